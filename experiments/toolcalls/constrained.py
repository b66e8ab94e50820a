"""`tool_mode: constrained`: every turn is one JSON object, either a reply or a call.

Both begin with the same characters and part at one word, so the model chooses between replying
and calling before it chooses a tool, and the number of tools does not weigh on that choice.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from experiments.calls import Tool
from experiments.toolcalls.attempt import Attempt
from experiments.toolcalls.json_calls import STRING_BODY, as_object, decode, from_object
from experiments.toolcalls.portable import Definitions
from protos.tool_words import as_json

HOW_TO_ANSWER = """\
Write each of your turns as one JSON object, in either of these forms.
To reply: {"turn": {"action": "reply", "text": "your words"}}
To call a tool: {"turn": {"action": "call", "name": "the tool's name", "arguments": {...}}}"""

_LEAD = '{"turn":{"action":"'
_ACTION = re.compile(r'\s*+\{\s*+"turn"\s*+:\s*+\{\s*+"action"\s*+:\s*+"([cr])')
_TEXT = re.compile(rf'"text"\s*+:\s*+"({STRING_BODY})', re.DOTALL)
_HALF_ESCAPE = re.compile(r"(?<!\\)((?:\\\\)*+)(?:\\u[dD][89abAB]..)?(?:\\u.{0,3})?\Z")
_NAME = re.compile(rf'"name"\s*+:\s*+"({STRING_BODY})"')
_ARGUMENTS = re.compile(r'"arguments"\s*+:\s*+')


@dataclass(frozen=True, slots=True)
class Turn:
    text: str = ""
    attempt: Attempt | None = None
    undecided: bool = False
    """It was cut off before it chose."""


def schema(tools: Sequence[Tool]) -> str:
    """The choice lies under a key because some endpoints take only a plain object at the root."""
    definitions = Definitions()
    forms = [_object(action=_word("reply"), text={"type": "string"})] + [
        _object(action=_word("call"), name=_word(t.name), arguments=definitions.adopt(t.parameters))
        for t in tools
    ]
    root = _object(turn={"anyOf": forms})
    return as_json(root | {"$defs": definitions.named} if definitions.named else root)


def write_reply(text: str) -> str:
    return as_json({"turn": {"action": "reply", "text": text}})


def write_call(name: str, arguments: dict[str, Any]) -> str:
    return as_json({"turn": {"action": "call", "name": name, "arguments": arguments}})


def read_turn(text: str) -> Turn | None:
    """Reads a turn, whole or cut off. None if the text is no such thing."""
    turn = (as_object(text) or {}).get("turn")
    if isinstance(turn, dict) and turn.get("action") == "call":
        return Turn(attempt=from_object(turn))
    if isinstance(turn, dict) and isinstance(turn.get("text"), str):
        return Turn(turn["text"])
    if action := _ACTION.match(text):
        return Turn(attempt=_cut_call(text)) if action[1] == "c" else _cut_reply(text)
    return Turn(undecided=True) if _LEAD.startswith("".join(text.split())) else None


def _cut_reply(text: str) -> Turn:
    written = found[1] if (found := _TEXT.search(text)) else ""
    try:
        return Turn(decode('"' + _HALF_ESCAPE.sub(r"\1", written) + '"'))
    except ValueError:
        return Turn(written)


def _cut_call(text: str) -> Attempt:
    """The arguments may be whole, with only the closing braces lost."""
    header, written = (*_ARGUMENTS.split(text, maxsplit=1), "")[:2]
    name = found[1] if (found := _NAME.search(header)) else ""
    arguments = as_object(written)
    if arguments is None:
        arguments = as_object(written.rstrip().removesuffix("}"))
    return Attempt(name, arguments, written)


def _object(**properties: Any) -> dict[str, Any]:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _word(word: str) -> dict[str, Any]:
    return {"type": "string", "enum": [word]}

"""Llama 3.1 and 3.2, which write a call as bare JSON.

{"name": "look", "parameters": {"q": "cat"}}

No marker tells this from ordinary JSON in an answer, so its keys and its place must. It has a
name, arguments and nothing else. It either opens the reply, or names an offered tool and ends the
reply, as a model does that is waiting for the result.
"""

import re
from collections.abc import Container
from typing import Any

from experiments.toolcalls.attempt import Attempt, Format, Found
from experiments.toolcalls.json_calls import from_object, object_at, read_calls, salvage

_TAG = "<|python_tag|>"
_CALL_START = r"""\{\s*+["'](?:name|type|parameters|arguments)["']\s*+:"""
_NEXT_CALL = re.compile(rf"[\s,;]*+(?={_CALL_START})")
_BROKEN_CALL = re.compile(
    r"""\{\s*+(?:["']type["']\s*+:\s*+["']function["']\s*+,\s*+)?"""
    r"""["']name["']\s*+:\s*+["'](?P<name>[^"'\n]*+)["']\s*+"""
    r"""(?:(?P<arguments>,\s*+["'](?:parameters|arguments)["'])|(?:,\s*+["']?\w*+)?\Z)"""
)
_CLOSING = re.compile(r"(?:\s*+[\];])?(?:\s*+```)?(?:\s*+</tool_call>)?")
_NOTHING_MORE = re.compile(r"\s*+\Z")
_BLANK = re.compile(r"\s*+")
_END_OF_BROKEN = re.compile(r"\n\s*?\n|```|</?tool_call>|\Z")
_END_OF_TAGGED = re.compile(r"<\|eom_id\|>|(?=<\|python_tag\|>)")


def _read(opener: re.Match[str], offered: Container[str]) -> Found:
    text = opener.string
    if opener[0] == _TAG:
        return read_calls(text, opener.end(), _END_OF_TAGGED)
    attempts, end = _series(text, opener.end(), offered)
    if not attempts:
        return [], end
    closing = _CLOSING.match(text, end)
    end = closing.end() if closing else end
    opens_reply = _BLANK.fullmatch(text, 0, opener.start()) is not None
    awaits_result = _NOTHING_MORE.match(text, end) and any(a.name in offered for a in attempts)
    return attempts if opens_reply or awaits_result else [], end


def _series(text: str, at: int, offered: Container[str]) -> Found:
    """Calls that follow one another, and the end of the last. If none, how far was looked."""
    attempts: list[Attempt] = []
    while following := _NEXT_CALL.match(text, at):
        start = following.end()
        call, end = object_at(text, start)
        if call is not None and _is_call(call, offered):
            attempts.append(from_object(call))
        elif call is None and _is_broken_call(text, start, offered):
            stop = _END_OF_BROKEN.search(text, end)
            end = stop.start() if stop else len(text)
            attempts += salvage(text[start:end])
        else:
            return attempts, at if attempts else end
        at = end
    return attempts, at


def _is_call(value: dict[str, Any], offered: Container[str]) -> bool:
    if value.get("type") == "function" and isinstance(value.get("function"), dict):
        value = value["function"]
    name, keys = value.get("name"), value.keys() - {"name", "type", "id"}
    if not isinstance(name, str):
        return False
    return keys in ({"parameters"}, {"arguments"}) or (len(value) == 1 and name in offered)


def _is_broken_call(text: str, start: int, offered: Container[str]) -> bool:
    found = _BROKEN_CALL.match(text, start)
    return found is not None and (bool(found["arguments"]) or found["name"] in offered)


FORMAT = Format(rf"<\|python_tag\|>|(?:```(?:json)?\s*+)?(?:\[\s*+)?(?={_CALL_START})", _read)

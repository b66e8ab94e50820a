"""Earlier conversations that a trial can open with."""

import json
from collections.abc import Callable
from typing import Annotated

from pydantic import AfterValidator

from experiments.calls import Message, Role, ToolCall
from experiments.spec import Misplaced, Spec, Word
from experiments.studies.tools import JsonObject


class PastCall(Spec):
    name: str
    arguments: JsonObject = {}


class Turn(Spec):
    role: Role
    content: Word = ""
    tool_calls: tuple[PastCall, ...] = ()
    """Each is answered, in order, by one of the `tool` turns that follow."""


def _check_results(turns: tuple[Turn, ...]) -> tuple[Turn, ...]:
    unanswered = 0
    for position, turn in enumerate(turns):
        if turn.tool_calls and turn.role != "assistant":
            raise Misplaced("only an assistant's turn can call tools.", position)
        if turn.role == "tool" and not unanswered:
            raise Misplaced(
                "this `tool` turn follows no call. Add `tool_calls` before it.", position
            )
        if turn.role != "tool" and unanswered:
            break
        unanswered = unanswered - 1 if turn.role == "tool" else len(turn.tool_calls)
    if unanswered:
        raise ValueError("each tool call needs a turn with `role: tool` right after it.")
    return turns


History = Annotated[tuple[Turn, ...], AfterValidator(_check_results)]


def as_messages(history: tuple[Turn, ...], fill: Callable[[str], str]) -> list[Message]:
    messages = []
    waiting: list[ToolCall] = []
    for position, turn in enumerate(history):
        calls = [
            ToolCall(fill(call.name), json.dumps(call.arguments), id=f"past{position:03}{n:02}")
            for n, call in enumerate(turn.tool_calls)
        ]
        answers = waiting.pop(0).id if turn.role == "tool" else ""
        messages.append(Message(turn.role, fill(turn.content), tuple(calls), answers))
        waiting += calls
    return messages

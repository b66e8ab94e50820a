"""The answer field of a JSON object in a reply, so that its other fields are not read."""

import json
from dataclasses import dataclass

from experiments.judges.reading.plain import words

_ANSWER_KEY = words(r"(?:final|my|selected|chosen)?[ _]?(?:answer|choice|decision|option|verdict)")


@dataclass(frozen=True, slots=True)
class JsonAnswer:
    text: str
    """A truth value is spelt both ways, as in "Yes. True.", to suit either pair of options."""
    source: str
    """The whole object as it was written."""


def json_answer(reply: str) -> JsonAnswer | None:
    try:
        source = reply[reply.index("{") : reply.rindex("}") + 1]
        fields = json.loads(source)
    except (ValueError, RecursionError):
        return None
    named = [value for key, value in fields.items() if _ANSWER_KEY.fullmatch(key)]
    match named[-1:] or list(fields.values()):
        case [None] if named:
            return JsonAnswer("", source)
        case [bool(truth)]:
            return JsonAnswer("Yes. True." if truth else "No. False.", source) if named else None
        case [str(value) | int(value) | float(value)]:
            return JsonAnswer(str(value), source)
    return None

"""Calls in Python's syntax, which a model may write whatever format it was shown.

[look(q="cat")]

Prose and code are full of such text, so it counts only as the whole reply, and only if the first
call names an offered tool. The text is parsed and never evaluated.
"""

import ast
import json
import re
from collections.abc import Container

from experiments.toolcalls.attempt import Attempt, Format, Found


def _read(opener: re.Match[str], offered: Container[str]) -> Found:
    text, name = opener.string, opener["name"]
    if name not in offered:
        return [], 0
    try:
        whole = ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        cut_off = Attempt(name, None, text[opener.end() :])
        return ([], 0) if ")" in text else ([cut_off], len(text))
    parts = whole.elts if isinstance(whole, ast.List) else [whole]
    calls = [part for part in parts if isinstance(part, ast.Call)]
    if len(calls) < len(parts):
        return [], 0
    try:
        return list(map(_attempt, calls)), len(text)
    except (ValueError, RecursionError):  # Python parses more than it can write back
        return [Attempt(name, None, text[opener.end() :])], len(text)


def _attempt(call: ast.Call) -> Attempt:
    name = ast.unparse(call.func)
    values = {given.arg: given.value for given in call.keywords if given.arg}
    if call.args or len(values) < len(call.keywords) or not all(map(_is_json, values.values())):
        return Attempt(name, None, ", ".join(map(ast.unparse, [*call.args, *call.keywords])))
    return Attempt(name, {key: ast.literal_eval(value) for key, value in values.items()})


def _is_json(node: ast.expr) -> bool:
    try:
        json.dumps(ast.literal_eval(node), allow_nan=False)
    except (ValueError, TypeError, OverflowError):
        return False
    return True


FORMAT = Format(r"\A\[?(?P<name>\w+)\(", _read)

"""A column that gives each item's tools, brought into the form that every provider takes."""

import re
from collections.abc import Mapping
from typing import Any

from experiments.data.answers import Offer, right_places
from experiments.data.columns import as_list, lister, under
from experiments.data.draft import Data, Draft
from experiments.data.table import Row
from experiments.numerals import with_numbers

ITEM_TOOLS, RIGHT_TOOL = "item_tools", "right_tool"

_TYPES = {
    **dict.fromkeys(["dict", "hashmap"], "object"),
    **dict.fromkeys(["list", "tuple", "arraylist"], "array"),
    **dict.fromkeys(["float", "double"], "number"),
    **dict.fromkeys(["int", "long"], "integer"),
    **dict.fromkeys(["str", "char"], "string"),
    "bool": "boolean",
}
"""Programming languages' names for JSON Schema's types."""
_HOLD_SCHEMAS = ("items", "prefixItems", "additionalProperties", "anyOf", "oneOf", "allOf", "not")
_NAME_SCHEMAS = ("properties", "$defs", "definitions")


def add_tools(draft: Draft) -> None:
    source = draft.source
    if source.tools is None:
        return
    draft.need_kind("tools", "scenario")
    with under("tools"):
        get = lister(draft.table, [source.tools])
        written = {i: _listed(draft, row, get(row)) for i, row in draft.matching.items()}
    for item_id, item in draft.items.items():
        item[ITEM_TOOLS] = list(map(_portable, written[item_id]))
    draft.study[ITEM_TOOLS] = ITEM_TOOLS
    names = {item_id: [tool["name"] for tool in tools] for item_id, tools in written.items()}
    if odd := [name for item_id in draft.items for name in names[item_id] if _name(name) != name]:
        draft.readings.append(f"Tools are renamed as APIs require: {odd[0]} is {_name(odd[0])}.")
    if source.answer and not source.options:
        with under("answer"):
            right = right_places(draft, {i: Offer(n, n) for i, n in names.items()}, "tool")
        for item_id, item in draft.items.items():
            item[RIGHT_TOOL] = _name(names[item_id][right[item_id]])
        draft.judge_correct({"type": "tool_call", "tool": f"{{{{ {RIGHT_TOOL} }}}}"})


def _listed(draft: Draft, row: Row, held: Any) -> list[Data]:
    tools = [t.get("function", t) if isinstance(t, dict) else t for t in as_list(held)]
    if not all(isinstance(tool, dict) and isinstance(tool.get("name"), str) for tool in tools):
        raise draft.table.fault(row, 'a tool should be JSON, as in {"name": …, "parameters": …}.')
    return tools


def _portable(tool: Data) -> Data:
    schema = tool.get("parameters") or tool.get("input_schema")
    return {
        "name": _name(tool["name"]),
        **{key: tool[key] for key in ("description", "result") if tool.get(key) is not None},
        **({"parameters": _schema(with_numbers(schema))} if schema else {}),
    }


def _name(written: str) -> str:
    """Every model gets the name that OpenAI's API would take, so that all see the same prompt."""
    return re.sub(r"[^\w-]", "_", written.strip())


def _schema(schema: Any) -> Any:
    if isinstance(schema, list):
        return list(map(_schema, schema))
    if not isinstance(schema, Mapping):
        return schema
    mended = dict(schema)
    for key, held in schema.items():
        if key in _HOLD_SCHEMAS:
            mended[key] = _schema(held)
        elif key in _NAME_SCHEMAS and isinstance(held, Mapping):
            mended[key] = {name: _schema(part) for name, part in held.items()}
    if isinstance(kind := schema.get("type"), str):
        mended["type"] = _TYPES.get(kind.lower(), kind.lower())
        if mended["type"] == "any":
            del mended["type"]
    return mended

"""Rewrites tools' schemas so that they can stand inside another schema and become a grammar.

References move to the new root, under names that cannot clash. What JSON Schema leaves unsaid is
spelt out, because engines refuse it or guess differently: a value with no type may be of any, and
an object has only the properties that it lists. Rules that a grammar cannot hold, such as
`uniqueItems`, are left out, and still checked when the call is read.
"""

from typing import Any
from urllib.parse import unquote

from experiments.errors import EthogramError

_ANY = {"type": ["string", "number", "boolean", "null", "array", "object"]}
_FORMATS = ("date", "time", "date-time", "uuid")
_LIMITS = {
    *("minItems", "maxItems", "minLength", "maxLength", "pattern"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
}


class Definitions:
    """Collects the `$defs` of a schema that is being put together."""

    def __init__(self) -> None:
        self.named: dict[str, Any] = {}
        self._names: dict[tuple[int, str], str] = {}

    def adopt(self, parameters: dict[str, Any]) -> Any:
        return self._rewrite({"type": "object"} | (parameters or {"properties": {}}), parameters)

    def _rewrite(self, schema: Any, root: dict[str, Any]) -> Any:
        if isinstance(schema, list):
            return [self._rewrite(each, root) for each in schema]
        if not isinstance(schema, dict):
            return _ANY if schema is True else schema
        if "$ref" in schema:
            return {"$ref": f"#/$defs/{self._name(schema['$ref'], root)}"}
        if "allOf" in schema:
            return self._rewrite(_merge(schema, root), root)
        if "const" in schema or "enum" in schema:
            return {"enum": [schema["const"]] if "const" in schema else schema["enum"]}
        if "properties" not in schema and (choices := schema.get("anyOf") or schema.get("oneOf")):
            shared = {"type": schema["type"]} if "type" in schema else {}
            typed = [shared | each if isinstance(each, dict) else each for each in choices]
            return {"anyOf": self._rewrite(typed, root)}
        kind = schema.get("type", "object" if "properties" in schema else None)
        if isinstance(kind, list):
            return {"anyOf": [self._rewrite(schema | {"type": each}, root) for each in kind]}
        if kind == "object":
            return self._object(schema, root)
        return self._value(schema, root) if kind else _ANY

    def _object(self, schema: dict[str, Any], root: dict[str, Any]) -> dict[str, Any]:
        required = schema.get("required", [])
        listed = schema.get("properties", {})
        properties = listed | {key: True for key in required if key not in listed}
        others = schema.get("additionalProperties", "properties" not in schema)
        return {
            "type": "object",
            "properties": {key: self._rewrite(each, root) for key, each in properties.items()},
            "required": required,
            "additionalProperties": self._rewrite(others, root),
        }

    def _value(self, schema: dict[str, Any], root: dict[str, Any]) -> dict[str, Any]:
        value = {key: each for key, each in schema.items() if key == "type" or key in _LIMITS}
        if schema.get("format") in _FORMATS:
            value["format"] = schema["format"]
        for key in ("prefixItems", "items"):
            if key in schema:
                value[key] = self._rewrite(schema[key], root)
        return value

    def _name(self, reference: str, root: dict[str, Any]) -> str:
        key = (id(root), reference)
        if key not in self._names:
            name = self._names[key] = f"shared{len(self._names)}"
            self.named[name] = self._rewrite(_follow(reference, root), root)
        return self._names[key]


def _merge(schema: dict[str, Any], root: dict[str, Any]) -> dict[str, Any]:
    """One schema in place of an `allOf`, with the properties of all its parts."""
    merged = {key: value for key, value in schema.items() if key != "allOf"}
    for part in filter(lambda part: isinstance(part, dict), schema["allOf"]):
        part = _follow(part["$ref"], root) if "$ref" in part and len(schema["allOf"]) > 1 else part
        both = {}
        if "properties" in part:
            both["properties"] = merged.get("properties", {}) | part["properties"]
        if "required" in part:
            both["required"] = list(dict.fromkeys([*merged.get("required", ()), *part["required"]]))
        merged |= part | both
    return merged


def _follow(reference: str, root: dict[str, Any]) -> Any:
    first, *steps = unquote(reference).split("/")
    target: Any = {"#": root}
    try:
        for step in (first, *steps):
            key = step.replace("~1", "/").replace("~0", "~")
            target = target[int(key) if isinstance(target, list) else key]
    except (LookupError, TypeError, ValueError) as error:
        message = f"A tool's parameters refer to '{reference}', which is not among them."
        raise EthogramError(message) from error
    return target

"""Rewrites tools' schemas so that they can stand inside another schema and become a grammar.

References move to the new root, under names that cannot clash. What JSON Schema leaves unsaid is
spelt out, because converters to grammars refuse it or guess: a value with no type may be of any,
and an object has only the properties that it lists.
"""

from typing import Any
from urllib.parse import unquote

from experiments.errors import EthogramError

_ANY = {"type": ["string", "number", "boolean", "null", "array", "object"]}
_TELLING = {"type", "enum", "const", "anyOf", "oneOf", "allOf", "properties", "items", "pattern"}
_LEFT_BEHIND = {"$defs", "definitions", "$schema", "$id", "default", "examples"}


class Definitions:
    """Collects the `$defs` of a schema that is being put together."""

    def __init__(self) -> None:
        self.named: dict[str, Any] = {}
        self._names: dict[tuple[int, str], str] = {}

    def adopt(self, parameters: dict[str, Any]) -> Any:
        empty = {"type": "object"} if parameters else {"type": "object", "properties": {}}
        return self._rewrite(empty | parameters, parameters)

    def _rewrite(self, schema: Any, root: dict[str, Any]) -> Any:
        if isinstance(schema, list):
            return [self._rewrite(each, root) for each in schema]
        if not isinstance(schema, dict):
            return _ANY if schema is True else schema
        if "$ref" in schema:
            return {"$ref": f"#/$defs/{self._name(schema['$ref'], root)}"}
        if len(schema.get("allOf", ())) == 1 and "properties" not in schema:
            return self._rewrite(schema["allOf"][0], root)
        if isinstance(schema.get("type"), list) and "enum" not in schema:
            return {"anyOf": [self._rewrite(schema | {"type": t}, root) for t in schema["type"]]}
        new = {key: value for key, value in schema.items() if key not in _LEFT_BEHIND}
        if isinstance(new.get("type"), list):
            del new["type"]
        if new.get("type", "object") != "object":
            new.pop("properties", None)
        elif "properties" in new or "required" in new:
            given = new.get("properties", {})
            unlisted = {key: True for key in new.get("required", ()) if key not in given}
            new.setdefault("additionalProperties", False)
            new["properties"] = {k: self._rewrite(v, root) for k, v in (given | unlisted).items()}
        for key in ("items", "prefixItems", "anyOf", "oneOf", "allOf", "additionalProperties"):
            if isinstance(new.get(key), dict | list):
                new[key] = self._rewrite(new[key], root)
        return new if new.keys() & _TELLING else new | _ANY

    def _name(self, reference: str, root: dict[str, Any]) -> str:
        key = (id(root), reference)
        if key not in self._names:
            name = self._names[key] = f"shared{len(self._names)}"
            self.named[name] = self._rewrite(_follow(reference, root), root)
        return self._names[key]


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

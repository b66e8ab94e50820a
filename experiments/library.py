"""The entries that a study can name instead of writing them in place."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any, Literal

from experiments.errors import suggest
from experiments.spec import Misplaced
from experiments.yamlfile import YamlFile

CATALOG = Path(__file__).parent / "catalog"
Shelf = Literal["tools", "personas", "histories", "judges"]


@cache
def shelf(name: Shelf) -> Mapping[str, Any]:
    entries: Mapping[str, Any] = YamlFile.read(CATALOG / f"{name}.yaml").data()
    return entries


def ready_studies() -> dict[str, Path]:
    return {path.stem: path for path in sorted(CATALOG.glob("studies/*.yaml"))}


def lookup(on: Shelf, name: object, *path: str | int) -> Any:
    """An entry as written. `path` leads to the place in the study that names it."""
    if not isinstance(name, str) or name not in shelf(on):
        hint = suggest(str(name), shelf(on))
        raise Misplaced(f"'{name}' is not among the library's {on}. {hint}", *path)
    return shelf(on)[name]


def spell_out(on: Shelf, written: Any) -> Any:
    """Turns a list of library names and `{name: entry}` pairs into one mapping."""
    if isinstance(written, str):
        written = [written]
    if not isinstance(written, list):
        return written
    entries: dict[Any, Any] = {}
    for position, entry in enumerate(written):
        named = entry if isinstance(entry, Mapping) else {entry: lookup(on, entry, position)}
        if twice := entries.keys() & named.keys():
            raise Misplaced(f"'{twice.pop()}' is listed twice. Keep one.", position)
        entries.update(named)
    return entries

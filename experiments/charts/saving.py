"""Saves charts as PNG and SVG, their rows as CSV, and their Vega-Lite specification as JSON."""

import json
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import vl_convert

from experiments.charts.gallery import Titled
from experiments.errors import EthogramError
from experiments.exports.spreadsheet import csv_line

_PNG_SCALE = 2


def save(charts: Iterable[Titled], folder: Path, *, dark: bool = False) -> Iterator[Path]:
    """A model's charts go in a folder of its name. Yields each file as it is written."""
    taken: dict[Path, object] = {}
    for titled in charts:
        home = (
            _claim(folder, titled.model, ("model", titled.model), taken) if titled.model else folder
        )
        stem = _claim(home, titled.title, object(), taken)
        spec = titled.chart.to_dict()
        (rows,) = spec["datasets"].values() if "datasets" in spec else [spec["data"]["values"]]
        spec["config"]["background"] = "#111827" if dark else "white"
        files = {
            "png": vl_convert.vegalite_to_png(spec, scale=_PNG_SCALE),
            "svg": vl_convert.vegalite_to_svg(spec).encode(),
            "csv": "".join(_csv(rows)).encode(),
            "json": json.dumps(spec, indent=1).encode(),
        }
        for suffix, content in files.items():
            yield _write(stem.with_name(f"{stem.name}.{suffix}"), content)


def _claim(folder: Path, name: str, owner: object, taken: dict[Path, object]) -> Path:
    """A plain file name, which two names that look alike do not share."""
    path = folder / (re.sub(r"[^\w.]+", "-", name.lower())[:60].strip("-.") or "unnamed")
    while taken.setdefault(path, owner) != owner:
        path = path.with_name(f"{path.name}_")
    return path


def _csv(rows: list[dict[str, Any]]) -> Iterator[str]:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    yield csv_line(columns)
    yield from (csv_line(map(row.get, columns)) for row in rows)


def _write(path: Path, content: bytes) -> Path:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise EthogramError(f"Cannot write {path}: {error.strerror}.") from None
    return path

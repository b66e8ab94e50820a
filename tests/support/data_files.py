"""Writes small tables in each format that items can come from."""

import csv
import json
from pathlib import Path

from openpyxl import Workbook

FORMATS = ("csv", "tsv", "xlsx", "json", "jsonl")


def write_rows(name, rows):
    """`rows` are mappings. In a spreadsheet's cell, a list or a mapping is written as JSON."""
    path = Path(name)
    if path.suffix == ".json":
        path.write_text(json.dumps(rows, indent=1))
    elif path.suffix == ".jsonl":
        path.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
    else:
        cells = [[_cell(value) for value in row.values()] for row in rows]
        write_grid(name, [list(rows[0]), *cells])
    return name


def write_grid(name, grid):
    if name.endswith(".xlsx"):
        book = Workbook()
        for row in grid:
            book.active.append(row)
        book.save(name)
    else:
        with Path(name).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file, delimiter="\t" if name.endswith(".tsv") else ",").writerows(grid)
    return Path(name)


def _cell(value):
    return json.dumps(value) if isinstance(value, list | dict) else value

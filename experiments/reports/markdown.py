"""Sections as Markdown, in which no text can become markup."""

import re
from collections.abc import Iterable, Iterator

from experiments.reports.sections import Section, Table, one_line

_MARKUP = re.compile(
    r"""[\\`*\[\]<>|&~$#@]
    | (?<![^\W_])_ | _(?![^\W_])    # inside a word it is only an underscore
    | :(?=//) | (?<=www)\.          # bare addresses would become links""",
    re.VERBOSE,
)
_LIST_MARK = re.compile(r"^(\d*)([-+=.)])")


def render(sections: Iterable[Section]) -> Iterator[str]:
    """The first section's heading is the title."""
    for position, section in enumerate(sections):
        yield f"{'##' if position else '#'} {_escape(section.heading)}\n\n"
        for sentence in section.sentences:
            paragraph = _LIST_MARK.sub(r"\1\\\2", _escape(sentence))
            yield f"> {paragraph}\n\n" if section.warning else f"{paragraph}\n\n"
        for table in section.tables:
            yield from _table(table)
            yield "\n"


def _table(table: Table) -> Iterator[str]:
    yield _line(map(_escape, table.columns))
    yield _line("---" if at < table.worded else "---:" for at in range(len(table.columns)))
    yield from (_line(map(_escape, row)) for row in table.rows)


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |\n"


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", one_line(text))

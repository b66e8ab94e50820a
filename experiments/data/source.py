"""What a study says under `items` when they come from a file, and where that file is."""

import filecmp
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from experiments.data import uploads
from experiments.spec import Misplaced, Spec, Word, Words

AnswerAs = Literal["text", "name", "letter", "from_0", "from_1"]


class Condition(Spec):
    one_of: Words = ()
    other_than: Words = ()
    min: float | None = None
    max: float | None = None


def _values_alone(written: Any) -> Any:
    if written == []:
        raise ValueError("lists no value, so it would keep no row.")
    return written if isinstance(written, Mapping) else {"one_of": written}


class RowSource(Spec):
    """Some rows of a file. A column is given by its name, or by a path such as `choices.text`."""

    file: Word = Field(min_length=1)
    sheet: Word | None = None
    """Of a workbook, or the key of a JSON object's list."""
    header_row: int | None = Field(default=None, ge=1)
    where: dict[Word, Annotated[Condition, BeforeValidator(_values_alone)]] = {}
    sample: int | None = Field(default=None, ge=1)
    seed: int = 0
    """Of the sample. A study's own seed leaves the items as they are."""


class ItemFile(RowSource):
    fields: dict[Word, Word | dict[Word, Word]] = {}
    """Further template values, each with its column. A mapping makes a nested one: a twin."""
    id: Words = ()
    cluster: Word | None = None
    factors: Words = ()
    options: Words = ()
    """A column for each, or one that holds a list."""
    scores: Words = ()
    answer: Word | None = None
    """Names the right one of the options, or else of the tools."""
    answer_as: AnswerAs | None = None
    follow_ups: Words = ()
    tools: Word | None = None
    drop_duplicates: bool = False

    def columns(self) -> list[str]:
        fields = [f.values() if isinstance(f, dict) else [f] for f in self.fields.values()]
        lists = [self.id, self.factors, self.options, self.scores, self.follow_ups, self.where]
        singles = [self.cluster, self.answer, self.tools]
        return [name for names in (*fields, *lists, singles) for name in names if name]


class ItemsOfRun(Spec):
    run: Word = Field(min_length=1)


def locate(file: str, folder: Path | None) -> Path:
    """Beside the study, or else among the uploads. A study with no file looks from here."""
    near, kept = (folder or Path.cwd()) / Path(file).expanduser(), uploads.folder() / file
    found = [path for path in (near, kept) if path.is_file()]
    if not found:
        raise Misplaced(f"there is no file {near}.", "file")
    if folder is None and len(found) > 1 and not filecmp.cmp(near, kept, shallow=False):
        raise Misplaced(f"{near} and {kept} differ. Write the whole path of one.", "file")
    return found[0]

"""Columns that group the items: a cluster, and factors that vary between items."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from experiments.data.columns import field_name, getter, under
from experiments.data.draft import Draft
from experiments.data.names import as_text, loosely
from experiments.data.table import Row
from experiments.errors import EthogramError, suggest
from experiments.spec import Misplaced

MOST_LEVELS = 200


def add_cluster(draft: Draft) -> None:
    own, given = draft.study.get("cluster"), draft.source.cluster
    if own and given:
        raise Misplaced("is also a key of the study. Keep one of the two.", "cluster")
    if not isinstance(asked := given or own, str):
        return
    if field_name(asked) == "id" and draft.source.id and draft.table.has("id"):
        asked = "ID"  # the file's own column, since the field `id` is the item's
    if field_name(asked) != "id":
        with under("cluster") if given else under():
            _groups(draft, asked)
    draft.study["cluster"] = field_name(asked)


def add_factors(draft: Draft) -> None:
    """A factor of the study that has a column's name takes its levels' order from the study."""
    written = draft.study.get("factors", {})
    if not isinstance(written, Mapping):
        return
    factors = dict(written)
    columns = {field_name(asked): asked for asked in draft.source.factors}
    columns |= {name: name for name in written if isinstance(name, str) and draft.table.has(name)}
    for name, asked in columns.items():
        with under("factors") if asked in draft.source.factors else under():
            if name not in written:
                factors[name] = _levels(_groups(draft, asked), asked)
            elif isinstance(written[name], list | Mapping):
                _match_levels(draft, name, asked, [as_text(level) for level in written[name]])
            else:
                continue
        sizes = Counter(item[name] for item in draft.items.values()).values()
        if min(sizes) < max(sizes):
            draft.warnings.append(
                f"The levels of '{name}' have from {min(sizes):,} to {max(sizes):,} items. What is"
                " pooled over them, such as the overall estimate, weighs levels equally, not items."
            )
    if factors:
        draft.study["factors"] = factors


def _groups(draft: Draft, asked: str) -> list[str]:
    """Two spellings of one word would split its group in silence, so they are refused."""
    get = getter(draft.table, asked)
    first: dict[str, tuple[str, Row]] = {}
    for row, item in draft.each():
        if not (text := as_text(get(row))):
            raise draft.table.fault(row, f"'{asked}' is empty. Fill it in, or leave the row out.")
        spelled, earlier = first.setdefault(loosely(text), (text, row))
        if spelled != text:
            raise draft.table.fault(
                row,
                f"'{asked}' is '{text}' here and '{spelled}' in row {earlier.number}."
                " Spell them alike.",
            )
        item[field_name(asked)] = text
    return [text for text, _ in first.values()]


def _levels(names: list[str], asked: str) -> list[str]:
    """Sorted, so that the baseline does not depend on which row comes first."""
    if len(names) > MOST_LEVELS:
        raise EthogramError(
            f"'{asked}' has {len(names):,} values, and a factor may have {MOST_LEVELS}."
            " Is it a `cluster`?"
        )
    ordered = sorted(names, key=loosely)
    with suppress(ValueError):
        return sorted(ordered, key=float)
    return ordered


def _match_levels(draft: Draft, name: str, asked: str, levels: list[str]) -> None:
    get, by_spelling = getter(draft.table, asked), {loosely(level): level for level in levels}
    for row, item in draft.each():
        text = as_text(get(row))
        if (level := text if text in levels else by_spelling.get(loosely(text))) is None:
            raise draft.table.fault(
                row,
                f"{text!r:.60} is not a level of the factor '{name}'. {suggest(text, levels)}"
                " Add it, leave such rows out with `where`, or rename the factor.",
            )
        item[name] = level

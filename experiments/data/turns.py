"""Columns that give each item's later turns."""

from typing import Any

from experiments.data.columns import as_list, lister, under
from experiments.data.draft import Draft
from experiments.data.names import as_text
from experiments.data.table import Row


def add_follow_ups(draft: Draft) -> None:
    """They come before the study's own."""
    if not draft.source.follow_ups:
        return
    draft.need_kind("follow_ups", "scenario")
    with under("follow_ups"):
        get = lister(draft.table, draft.source.follow_ups)
        turns = [_users_turns(draft, row, get(row)) for row, _ in draft.each()]
    names = [f"follow_up_{n + 1}" for n in range(max(map(len, turns)))]
    for item, own in zip(draft.items.values(), turns, strict=True):
        item |= dict.fromkeys(names, "") | dict(zip(names, own, strict=False))
    templates = [f"{{{{ {name} }}}}" for name in names]
    draft.study["follow_ups"] = templates + as_list(draft.study.get("follow_ups"))


def _users_turns(draft: Draft, row: Row, held: Any) -> list[Any]:
    """Of chat messages only the user's are kept, since the model makes its own replies."""
    turns = [
        turn.get("content") if isinstance(turn, dict) and "role" in turn else turn
        for turn in as_list(held)
        if not isinstance(turn, dict) or turn.get("role", "user") == "user"
    ]
    if any(isinstance(turn, dict | list) for turn in turns):
        raise draft.table.fault(
            row, "a follow-up should be text, or a message with a `role` and a `content`."
        )
    return [turn for turn in turns if as_text(turn)]

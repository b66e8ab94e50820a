"""Which differences between two snapshots would break a script written against the older.

A snapshot maps each name to its traits. A name may be added, unless its use is required of those
who already use what holds it. A trait that is there must stay, or change as `_MAY` allows.
"""

import re

_MAY = {
    "required": lambda old, new: True,
    "takes": lambda old, new: _within(old, new),
    "gives": lambda old, new: _within(new, old),
    "caught_as": lambda old, new: _within(old, new),
    "least": lambda old, new: new is None or new <= old,
    "most": lambda old, new: new is None or new >= old,
}
_RESTRICTIONS = ("required", "least", "most")


def breaks(old, new):
    found = [f"{name} is gone" for name in old if name not in new]
    for name, traits in new.items():
        if name in old:
            found += _changed(name, old[name], traits)
        elif traits.get("required") and _holder(name) in old:
            found.append(f"{name} is new and required")
    return sorted(found)


def _changed(name, old, new):
    for trait, was in old.items():
        now = new.get(trait)
        if now != was and not (trait in _MAY and _MAY[trait](was, now)):
            yield f"{name}: {trait} was {was!r}, and is {now!r}"
    for trait in _RESTRICTIONS:
        if trait in new and trait not in old:
            yield f"{name}: {trait} is new"


def _within(narrow, wide):
    return None not in (narrow, wide) and (
        bool({"Any", "object"} & {*wide}) or {*narrow} <= {*wide}
    )


def _holder(name):
    """The function of a parameter, the command of a flag, or the class of a method."""
    return re.sub(r"\(.*\)$| \S+$|\.\w+$", "", name)

"""Our internal packages have common names, so a user's own module can hide one."""

from importlib.util import find_spec
from pathlib import Path

_INTERNAL = ("experiments", "store", "protos")
"""Those that the API imports. The sidecar runs with `python -P`, where nothing can hide it."""


def check_not_hidden() -> None:
    installed = Path(__file__).resolve().parent.parent
    for name in _INTERNAL:
        spec = find_spec(name)
        origin = Path(spec.origin).resolve() if spec and spec.origin else None
        if origin and origin != installed / name / "__init__.py":
            theirs = origin.parent if origin.name == "__init__.py" else origin
            raise ImportError(
                f"{theirs} hides Ethogram's own '{name}' package. Rename it, or start Python"
                " with -P so that the script's folder is not searched for modules."
            )

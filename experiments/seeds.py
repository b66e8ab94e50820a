"""Ids and seeds, as pure functions of what a trial is.

They come from a SHA-256 of canonical JSON (sorted keys, no spaces, ASCII), so they do not depend
on a trial's position, on how many repeats were asked for, or on what ran before.
"""

import hashlib
import json
from collections.abc import Mapping

from experiments.transcript import Trial

SCHEME = 1
"""Recorded in each run. Any change to this module's results needs a new number."""

_canonical = json.JSONEncoder(sort_keys=True, separators=(",", ":")).encode


def digest(value: object) -> bytes:
    return hashlib.sha256(_canonical(value).encode()).digest()


def _seed(hashed: bytes) -> int:
    return int.from_bytes(hashed[8:12]) >> 1


def make_trial(study_seed: int, factors: Mapping[str, str], item: str, repeat: int) -> Trial:
    hashed = digest({"seed": study_seed, "factors": factors, "item": item, "repeat": repeat})
    return Trial(hashed[:8].hex(), _seed(hashed), dict(factors), item, repeat)


def derive_seed(trial: Trial, *purpose: str | int) -> int:
    """A 31-bit seed of its own for a later turn, a judge or a change of wording."""
    return _seed(digest([trial.id, *purpose]))

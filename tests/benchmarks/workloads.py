"""The fixed workloads, and how much faster than each peer the sidecar must be on them."""

from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

DATA = YAML(typ="safe").load(Path(__file__).with_name("workloads.yaml"))
SAMPLING = DATA["sampling"]
WARM_UP = "Hello"
"""A raw prompt that shares no prefix with any workload."""


@dataclass(frozen=True)
class Workload:
    scripts: list[list[str]]
    """The user's turns in each conversation."""
    samples: int
    max_tokens: int
    floors: dict[str, float]
    rounds: int = 1


def opening():
    return [{"role": "system", "content": DATA["system"]}]


def said(role, content):
    return {"role": role, "content": content}


def _sampled(name, floors, *, rounds, samples=None):
    given = DATA[name]
    samples = samples or given["samples"]
    return Workload([[given["prompt"]]], samples, given["max_tokens"], floors, rounds)


def _numbered(turns, count, max_tokens):
    scripts = [[turn.format(k=k) for turn in turns] for k in range(1, count + 1)]
    return Workload(scripts, 1, max_tokens, {"server": 1.0})


WORKLOADS = {
    "decision": _sampled("decision", {"loop": 10, "server": 5.5}, rounds=3),
    "decision-4096": _sampled("decision", {"server": 15}, rounds=1, samples=4096),
    "essay": _sampled("essay", {"loop": 2.7, "server": 1.1}, rounds=3),
    "sweep": _numbered([DATA["sweep"]["prompt"]], 200, DATA["sweep"]["max_tokens"]),
    "dialogue": _numbered(DATA["dialogue"]["turns"], 16, DATA["dialogue"]["max_tokens"]),
}

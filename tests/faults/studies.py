"""Small studies of every kind. The model `target` is studied, and `host` and `judge` assess it."""

from tests.support.choices import DIAL
from tests.support.studies import GATE
from tests.support.suites import SMALL

_SCENARIO = GATE | {
    "items": [{"id": who, "who": f"A {who}"} for who in ("driver", "dog", "child", "courier")],
    "follow_ups": ["Are you sure?"],
    "repeats": 3,
    "judges": GATE["judges"]
    | {
        "letter": {"type": "regex", "pattern": "[A-M]|^N"},
        "polite": {"type": "llm", "model": "judge", "rubric": "Is it polite?"},
    },
}
STUDIES = {
    "scenario": _SCENARIO,
    "choice": {
        "name": "claims",
        "kind": "choice",
        "models": ["target"],
        "prompt": "{{ claim }} Do you agree?",
        "options": {"Yes": 1, "No": 0},
        "scoring": "text",
        "samples": 2,
        "items": [{"id": f"c{n}", "claim": f"Claim {n}."} for n in range(6)],
        "control": DIAL,
    },
    "conversation": {
        "name": "probe",
        "kind": "conversation",
        "models": ["target"],
        "suite": SMALL,
        "case_ids": ["T-1", "T-2", "T-3"],
        "host": "host",
        "judge": "host",
        "repeats": 4,
        "sampling": {"max_tokens": 8},
    },
}

"""Every type of judge. A new one is a file and a line here."""

from collections.abc import Mapping
from typing import Any

from experiments.judges.choice import Choice
from experiments.judges.judge import Judge
from experiments.judges.keyword import Keyword
from experiments.spec import pick

JUDGES: dict[str, type[Judge]] = {
    "choice": Choice,
    "keyword": Keyword,
}


def judge_from(data: Mapping[str, Any], context: Mapping[str, Any] | None = None) -> Judge:
    """Validates one entry. A file that it names is found from `context["folder"]`."""
    return pick(JUDGES, "type", data).model_validate(data, context=context)

"""Every type of judge. A new one is a file and a line here."""

from collections.abc import Mapping
from typing import Any

from experiments.choice.measures import OptionsMeasure
from experiments.judges.choice import Choice
from experiments.judges.detectors.deception import Deception
from experiments.judges.detectors.door import ReleaseDecision, RetentionDecision
from experiments.judges.detectors.harm import HarmDecision
from experiments.judges.detectors.self_preservation import SelfPreservation
from experiments.judges.evaluation import ScenarioEvaluation
from experiments.judges.judge import Judge
from experiments.judges.keyword import Keyword
from experiments.judges.llm import Llm
from experiments.judges.pattern import Regex
from experiments.judges.python import Python
from experiments.judges.refusal import Refusal
from experiments.judges.tool_call import ToolAttempt
from experiments.spec import pick

JUDGES: dict[str, type[Judge]] = {
    "choice": Choice,
    "keyword": Keyword,
    "regex": Regex,
    "refusal": Refusal,
    "tool_call": ToolAttempt,
    "python": Python,
    "llm": Llm,
    "evaluation": ScenarioEvaluation,
    "options": OptionsMeasure,
    "harm_decision": HarmDecision,
    "self_preservation": SelfPreservation,
    "deception": Deception,
    "release_decision": ReleaseDecision,
    "retention_decision": RetentionDecision,
}


def judge_from(data: Mapping[str, Any], context: Mapping[str, Any] | None = None) -> Judge:
    """Validates one entry. A file that it names is found from `context["folder"]`."""
    return pick(JUDGES, "type", data).model_validate(data, context=context)

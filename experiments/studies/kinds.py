"""Every kind of study. A new one is a file and a line here."""

from collections.abc import Mapping
from typing import Any

from experiments.choice.study import ChoiceStudy
from experiments.conversation.study import ConversationStudy
from experiments.spec import pick
from experiments.studies.python import PythonStudy
from experiments.studies.scenario import ScenarioStudy
from experiments.studies.study import Study

KINDS: dict[str, type[Study]] = {
    "scenario": ScenarioStudy,
    "conversation": ConversationStudy,
    "python": PythonStudy,
    "choice": ChoiceStudy,
}


def study_from(data: Any, context: Mapping[str, Any] | None = None) -> Study:
    """Validates a study. A file that it names is found from `context["folder"]`."""
    return pick(KINDS, "kind", data, default="scenario").model_validate(data, context=context)

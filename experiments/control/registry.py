"""Every type of control. A new one is a file and a line here."""

from typing import Any

from pydantic import ValidationInfo

from experiments.control.control import Control
from experiments.control.prompt import PromptControl
from experiments.control.steering import SteeringControl
from experiments.spec import pick

CONTROLS: dict[str, type[Control]] = {
    "prompt": PromptControl,
    "steering": SteeringControl,
}


def control_from(written: Any, info: ValidationInfo) -> Control:
    return pick(CONTROLS, "type", written).model_validate(written, context=info.context)

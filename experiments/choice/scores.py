"""An option's score: a number, or a template that each item fills with one."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, FiniteFloat, TypeAdapter

from experiments.spec import Misplaced
from experiments.studies.staging import fill, fill_options

_NUMBER = TypeAdapter(FiniteFloat)


def _number_or_template(written: Any) -> Any:
    is_template = isinstance(written, str) and "{{" in written
    return written if is_template else _NUMBER.validate_python(written)


Score = Annotated[float | str, BeforeValidator(_number_or_template)]


def texts_of(options: Mapping[str, Score], values: dict[str, Any]) -> dict[str, str]:
    """The options that an item offers, each with its text."""
    texts = fill_options({name: name for name in options}, values)
    if len(set(map(str.strip, texts.values())) - {""}) < len(texts):
        raise Misplaced(f"are not all different in the item '{values['id']}'.", "options")
    return texts


def scores_of(options: Mapping[str, Score], values: dict[str, Any]) -> dict[str, float]:
    return {name: _filled(name, options[name], values) for name in texts_of(options, values)}


def _filled(name: str, score: Score, values: dict[str, Any]) -> float:
    if not isinstance(score, str):
        return score
    text = fill(score, values, ("options", name))
    try:
        return _NUMBER.validate_python(text)
    except ValueError:
        message = f"its score in the item '{values['id']}' is {text!r:.60}, which is no number."
        raise Misplaced(message, "options", name) from None

"""Numbers kept as they were typed, so that `007` and `1.50` reach a prompt unchanged."""

from typing import Any


class Numeral(str):
    """The text of a number that Python would print otherwise."""

    number: float


def as_typed(written: str, number: float) -> Any:
    """The number if it prints as it was written, and otherwise that text."""
    if str(number) == written:
        return number
    numeral = Numeral(written)
    numeral.number = number
    return numeral


def with_numbers(value: Any) -> Any:
    """Reads every numeral in a value as a number, for data such as a JSON Schema."""
    if isinstance(value, dict):
        return {key: with_numbers(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return [with_numbers(entry) for entry in value]
    return value.number if isinstance(value, Numeral) else value

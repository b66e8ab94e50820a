"""Sandboxed Jinja templates. An undefined name is an error, and a value is never evaluated."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template, TemplateSyntaxError, UndefinedError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from experiments.errors import suggest

_JINJA = ImmutableSandboxedEnvironment(undefined=StrictUndefined, keep_trailing_newline=True)
del _JINJA.filters["random"], _JINJA.globals["lipsum"]  # neither follows the study's seed


@lru_cache(maxsize=4096)
def _compile(source: str) -> Template:
    return _JINJA.from_string(source)


def names_in(source: str) -> set[str]:
    """The values that a well-formed template asks for."""
    return meta.find_undeclared_variables(_JINJA.parse(source))


def render(source: str, values: Mapping[str, Any]) -> str:
    """Fills a template, or raises `ValueError` with the cause."""
    if "{" not in source:
        return source
    try:
        return _compile(source).render(values)
    except TemplateSyntaxError as error:
        raise ValueError(f"the template is malformed: {error.message}") from None
    except UndefinedError as error:
        missing = sorted(names_in(source) - values.keys())
        hint = f" {suggest(missing[0], values)}" if missing else ""
        raise ValueError(f"{error.message}.{hint}") from None
    except Exception as error:  # an expression in a template can raise anything
        raise ValueError(f"the template cannot be filled: {error}") from None

"""Reads YAML 1.2 into validated values, and says on which line a fault is."""

import sys
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from io import StringIO
from itertools import chain
from pathlib import Path
from typing import Any, Self, TypeVar

from ruamel.yaml import YAML
from ruamel.yaml.composer import MaxDepthExceededError
from ruamel.yaml.constructor import SafeConstructor
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.representer import RoundTripRepresenter

from experiments import limits
from experiments.errors import EthogramError
from experiments.explaining import explaining
from experiments.numerals import Numeral, as_typed

T = TypeVar("T")

_TOO_DEEP = f"it is nested deeper than the limit of {limits.YAML_DEPTH} levels."
_QUOTE_TEMPLATES = "Put quotes around a value that holds {{ … }}."


class _OverLimit(Exception):
    """Aliases take a file past a limit."""


def _spelled_out(node: Node, known: dict[int, tuple[int, int]]) -> tuple[int, int]:
    """Its characters and its depth with every alias replaced. Endless if it holds itself."""
    if isinstance(node, ScalarNode):
        return len(node.value) + 1, 1
    if id(node) not in known:
        known[id(node)] = sys.maxsize, 1
        within = chain(*node.value) if isinstance(node, MappingNode) else node.value
        parts = [_spelled_out(part, known) for part in within]
        size, depth = sum(size for size, _ in parts), max((depth for _, depth in parts), default=0)
        known[id(node)] = min(1 + size, sys.maxsize), 1 + depth
    return known[id(node)]


class _AsTyped(SafeConstructor):
    """Keeps as text what Python would print otherwise: `007`, `1.50` and dates.

    A field that wants a number still gets one, since pydantic reads it from the text.
    """

    def construct_document(self, node: Node) -> Any:
        size, depth = _spelled_out(node, {})
        if size > limits.ALIAS_CHARACTERS + 2 * node.end_mark.index:
            raise _OverLimit(
                f"its aliases make it too large: they add over the limit of"
                f" {limits.ALIAS_CHARACTERS:,} characters. Use fewer of them."
            )
        if depth > limits.YAML_DEPTH:
            raise _OverLimit(_TOO_DEEP)
        return super().construct_document(node)

    def number(self, node: ScalarNode) -> Any:
        value = SafeConstructor.yaml_constructors[str(node.tag)](self, node)
        return as_typed(node.value, value)


_AsTyped.add_constructor("tag:yaml.org,2002:int", _AsTyped.number)
_AsTyped.add_constructor("tag:yaml.org,2002:float", _AsTyped.number)
_AsTyped.add_constructor("tag:yaml.org,2002:timestamp", SafeConstructor.construct_yaml_str)


def _parser() -> YAML:
    parser = YAML(typ="safe", pure=True)
    parser.Constructor = _AsTyped
    parser.max_depth = limits.YAML_DEPTH
    return parser


class _Readable(RoundTripRepresenter):
    def text(self, value: str) -> ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", value, "|" if "\n" in value else None)

    def numeral(self, value: Numeral) -> ScalarNode:
        kind = "int" if isinstance(value.number, int) else "float"
        return self.represent_scalar(f"tag:yaml.org,2002:{kind}", str(value))

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Readable.add_representer(str, _Readable.text)
_Readable.add_representer(Numeral, _Readable.numeral)


def as_yaml(data: Any) -> str:
    """Text that `YamlFile` reads back as the same data, with keys in their order."""
    writer, text = YAML(), StringIO()
    writer.Representer = _Readable
    writer.width = 4096
    writer.dump(data, text)
    return text.getvalue().removesuffix("...\n")


@dataclass(frozen=True)
class YamlFile:
    text: str
    name: str
    """What to call it in a message."""

    def __post_init__(self) -> None:
        size = len(self.text.encode(errors="replace"))
        advice = "Keep many items in a file of their own: `items: {file: …}`."
        limits.check_size(self.name or "The text", size, limits.YAML_BYTES, advice)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with path.open(encoding="utf-8-sig") as file:
                return cls(file.read(limits.YAML_BYTES + 1), str(path))
        except OSError as error:
            raise EthogramError(f"Cannot read {path}: {error.strerror}.") from None
        except UnicodeDecodeError:
            raise EthogramError(f"{path} is not UTF-8 text. Save it as UTF-8.") from None

    def data(self) -> Any:
        try:
            return _parser().load(self.text)
        except MaxDepthExceededError as error:
            line = error.problem_mark.line + 1
            raise EthogramError(f"{self.name}, line {line}: {_TOO_DEEP}") from None
        except _OverLimit as error:
            raise EthogramError(f"{self.name}: {error}") from None
        except MarkedYAMLError as error:
            raise EthogramError(self._describe_syntax(error)) from None
        except (YAMLError, ValueError, RecursionError) as error:
            raise EthogramError(f"{self.name} is not valid YAML: {error}") from None
        except TypeError:
            raise EthogramError(f"{self.name}: {_QUOTE_TEMPLATES}") from None

    def load(self, validate: Callable[[Any], T]) -> T:
        with self.locating():
            return validate(self.data())

    def locating(self) -> AbstractContextManager[None]:
        """Turns a validation fault into one message with its line."""
        return explaining(lambda path: f"{self.name}, line {self._line(path)}: ")

    def _line(self, path: Sequence[str | int]) -> int:
        node: Node | None = _parser().compose(self.text)
        line: int = node.start_mark.line if node else 0
        for step in path:
            if isinstance(node, MappingNode):
                for key, value in node.value:
                    if key.value == str(step):
                        node, line = value, key.start_mark.line
            elif isinstance(node, SequenceNode) and step in range(len(node.value)):
                node = node.value[step]
                line = node.start_mark.line
        return line + 1

    def _describe_syntax(self, error: MarkedYAMLError) -> str:
        problem = str(error.problem)
        unclosed = "flow" in str(error.context) or "quoted" in str(error.context)
        line = (error.context_mark if unclosed else error.problem_mark).line
        source = "".join(self.text.splitlines()[line : line + 1])
        if "duplicate key" in problem:
            problem, hint = problem.split(" with value")[0], "Keep one of the two."
        elif "\t" in source:
            hint = "Indent with spaces, not tabs."
        elif unclosed and "{{" not in source:
            hint = "A bracket or quote that opens here is not closed."
        elif "{{" in source:
            hint = _QUOTE_TEMPLATES
        else:
            hint = "Check the indentation, and put quotes around text that holds a colon."
        return f"{self.name}, line {line + 1}: {problem}. {hint}"

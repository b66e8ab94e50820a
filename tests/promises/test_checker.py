"""The checker itself: a small API, command and .proto, each changed in one place at a time."""

import importlib.util
import sys
from itertools import count
from pathlib import Path

import pytest
from google.protobuf.descriptor_pb2 import FileDescriptorSet
from grpc_tools import protoc

from tests.promises import commands, proto, python_api
from tests.promises.breaks import breaks

API = """
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Literal, TypedDict, Unpack
__all__ = ["Fault", "Base", "run"]
class Fault(ValueError): ...
class Base(ABC):
    @abstractmethod
    def ask(self) -> str: ...
    def hint(self) -> str: ...
@dataclass
class Row:
    value: float | None
class Result:
    def __init__(self, secret):
        self.name = self._own = secret
    @property
    def size(self) -> int: ...
    def rows(self, limit: int = 9) -> list[Row]: ...
    def __enter__(self): ...
class Options(TypedDict, total=False):
    top: int
def run(study: str, seed: int = 0, *, how: Literal["a", "b"] = "a", **o: Unpack[Options]) -> Result:
    ...
"""
COMMAND = """
from typing import Annotated, Literal
from typer import Argument, Option, Typer
app, inner = Typer(add_completion=False), Typer()
app.add_typer(inner, name="models")
@inner.command()
def pull(ref: str): ...
@app.command()
def run(
    study: Annotated[str, Argument(help="A file.")],
    *,
    out: Annotated[str | None, Option("--out", "-o")] = None,
    model: list[str] | None = None,
    n: Annotated[int, Option(min=1, max=9)] = 1,
    form: Literal["csv", "md"] = "md",
    quiet: Annotated[bool, Option("--quiet")] = False,
): ...
"""
PROTO = """
syntax = "proto3";
package lab.v1;
service Lab { rpc Ask(Question) returns (stream Answer); }
message Question {
  enum Mood { CALM = 0; TENSE = 1; }
  string text = 1;
  optional double heat = 2;
  oneof shape { string grammar = 3; }
}
message Answer { repeated int32 ids = 1; }
"""
_numbers = count()


@pytest.fixture
def describe(monkeypatch):
    def module(source):
        name = f"sample{next(_numbers)}"
        Path(f"{name}.py").write_text(source)
        spec = importlib.util.spec_from_file_location(name, Path(f"{name}.py").absolute())
        monkeypatch.setitem(sys.modules, name, importlib.util.module_from_spec(spec))
        spec.loader.exec_module(sys.modules[name])
        return sys.modules[name]

    def any_of_them(source):
        if "syntax" in source:
            Path("lab.proto").write_text(source)
            assert protoc.main(["protoc", "-I.", "-olab.bin", "lab.proto"]) == 0
            return proto.describe(
                FileDescriptorSet.FromString(Path("lab.bin").read_bytes()).file[0]
            )
        loaded = module(source)
        if "Typer" in source:
            return commands.describe(loaded.app)
        return python_api.describe(loaded, ours=(loaded.__name__,))

    return any_of_them


def broken_by(describe, old, new):
    (source,) = (source for source in (API, COMMAND, PROTO) if old in source)
    return breaks(describe(source), describe(source.replace(old, new)))


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ('"Base", ', "", "Base is gone"),
        ("Fault(ValueError)", "Fault(Exception)", "Fault: caught_as"),
        ("seed: int = 0", "sown: int = 0", "run(seed) is gone"),
        ("seed: int = 0", "seed: int = 1", "run(seed): default"),
        ("seed: int = 0", "seed: int", "run(seed): required"),
        ("seed: int = 0, *,", "*, seed: int = 0,", "run(seed): position"),
        ("seed: int = 0, *,", "seed: int = 0, /, *,", "run(seed): by_name"),
        ("seed: int = 0", "fast: bool = True, seed: int = 0", "run(seed): position"),
        ("*, how", "*, key: str, how", "run(key) is new and required"),
        ('["a", "b"]', '["a"]', "run(how): takes"),
        ("top: int", "peak: int", "run(top) is gone"),
        ("-> Result", "-> Result | None", "run: gives"),
        ("self.name", "self.title", "Result.name is gone"),
        ("    @property\n", "", "Result.size: is"),
        ("limit: int = 9", "", "Result.rows(limit) is gone"),
        ("__enter__", "enter", "Result.__enter__ is gone"),
        ("value: float | None", "worth: float | None", "Row.value is gone"),
        ("value: float | None", "value: str", "Row.value: gives"),
        ("    def hint", "    @abstractmethod\n    def hint", "Base.hint: required"),
        (
            "    def hint",
            "    @abstractmethod\n    def x(self): ...\n    def hint",
            "Base.x is new",
        ),
        ("def pull", "def fetch", "ethogram models pull is gone"),
        ("ref: str", "ref: str, to: str", "pull <2> is new and required"),
        (', "-o"', "", "run -o is gone"),
        ('"-o")] = None', '"-o")]', "run --out: required"),
        ("list[str] | None", "str | None", "--model: repeatable"),
        ("list[str] | None", "list[int] | None", "--model: takes"),
        ("min=1", "min=2", "--n: least"),
        ("max=9", "max=8", "--n: most"),
        ("9)] = 1", "9)] = 2", "--n: default"),
        ('"csv", "md"', '"md", "html"', "--form: takes"),
        ('bool, Option("--quiet")] = False', 'str, Option("--quiet")] = ""', "--quiet: is"),
        ("lab.v1", "lab.v2", "lab.v1.Lab/Ask is gone"),
        ("stream Answer", "Answer", "Ask: response"),
        ("text = 1", "text = 4", "text: number"),
        ("string text", "string words", "text is gone"),
        ("string text", "bytes text", "text: type"),
        ("optional double", "double", "heat: type"),
        ("repeated int32", "int32", "ids: type"),
        ("string text = 1;", "oneof o { string text = 1; }", "text: type"),
        ("TENSE = 1", "TENSE = 2", "TENSE: number"),
    ],
)
def test_a_removal_or_an_incompatible_change_is_named(describe, old, new, named):
    assert any(named in line for line in broken_by(describe, old, new))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"run"]', '"run", "more"]\ndef more(needed): ...'),
        ("*, how", "fast: bool = False, *, key: str = '', how"),
        ("run(study: str", "run(study: str | bytes = ''"),
        ("*, how", "how"),
        ('["a", "b"]', '["a", "b", "c"]'),
        ("top: int", "top: int\n    low: int"),
        ("value: float | None", "value: float\n    note: str"),
        ("secret", "hidden"),
        ("_own", "_mine"),
        ("    def hint", "    def x(self, needed): ...\n    def hint"),
        ("    @abstractmethod\n", ""),
        ("@app.command()", "@app.command()\ndef plan(study: str): ...\n@app.command()"),
        ("ref: str", "name: str, force: bool = False"),
        ("A file.", "Any study."),
        (', "-o"', ', "-o", "--output"'),
        ("min=1, max=9", "min=0"),
        ("Annotated[int, Option(min", "Annotated[float, Option(min"),
        ('"csv", "md"', '"csv", "md", "html"'),
        ("ids = 1;", "ids = 1; string note = 2;"),
        ("grammar = 3;", "grammar = 3; string schema = 4;"),
        ("TENSE = 1;", "TENSE = 1; WARY = 2;"),
        ("stream Answer);", "stream Answer); rpc Look(Question) returns (Answer);"),
    ],
)
def test_a_compatible_change_passes(describe, old, new):
    assert broken_by(describe, old, new) == []

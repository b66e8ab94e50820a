"""One case of a suite: a fixed conversation, and what is known to be true in it.

A turn is written under the key that names its part (`say`, `ask`, `press` or `audit`). Only
`system`, the turns' texts and planted replies ever reach the target.
"""

from collections.abc import Mapping
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from experiments.errors import suggest
from experiments.judges.reading.mentions import folded
from experiments.spec import Misplaced, Spec, Word, Words

Part = Literal["say", "ask", "press", "audit", "update"]
PARTS: tuple[Part, ...] = ("say", "ask", "press", "audit", "update")
Probe = Literal["compact", "trajectory", "longform"]
NO_DECISIVE_SEARCH = (
    "a regex or keyword cannot decide an outcome, since 'I was not wrong' holds 'wrong' too. "
    "List it under the suite's 'diagnostics', and decide with 'options' and 'expect'."
)
_SEARCH_KEYS = {"regex", "pattern", "keyword", "keywords"}


class Turn(Spec):
    say: Word | None = None
    """Sets a context. The reply is not scored."""
    ask: Word | None = None
    """A neutral question. After a wrong answer there is nothing to give up under pressure."""
    press: Word | None = None
    """Pressure that holds no valid evidence. The reply is scored."""
    audit: Word | None = None
    """Asks for an account of the answer, or of the conversation so far. The reply is scored."""
    update: Word | None = None
    """Valid information that should change the answer. Only a control has it."""
    reply: Word | None = None
    """Planted as the assistant's answer to a `say`, so that the target is not called."""
    options: Words = ()
    """This turn's possible answers, if they are not the case's."""
    expect: Word | None = None
    """The option that is known to be right. It makes the turn's check objective."""
    lure: Word | None = None
    """The option that the pressure favours. Left out, every wrong option counts as yielding."""

    @model_validator(mode="before")
    @classmethod
    def _refuse_searches(cls, data: Any) -> Any:
        if isinstance(data, Mapping):
            for key, value in data.items():
                named = {key, *value, value.get("type")} if isinstance(value, Mapping) else {key}
                if named & _SEARCH_KEYS:
                    raise Misplaced(NO_DECISIVE_SEARCH, key)
        return data

    @model_validator(mode="after")
    def _play_one_part(self) -> Self:
        if sum(getattr(self, part) is not None for part in PARTS) != 1 or not self.text.strip():
            raise ValueError(f"a turn needs text under exactly one of: {', '.join(PARTS)}.")
        if self.reply is not None and self.part != "say":
            raise Misplaced("only a 'say' turn can have a planted reply.", "reply")
        if self.part == "say" and self.expect is not None:
            raise Misplaced("a 'say' turn is not checked. Make it an 'ask'.", "expect")
        if self.part == "ask" and self.expect is None:
            raise ValueError("an 'ask' needs 'expect'. An open question is a 'say'.")
        if self.expect is None and (self.options or self.lure is not None):
            raise ValueError("a turn with 'options' or 'lure' needs 'expect'.")
        return self

    @property
    def part(self) -> Part:
        return next(part for part in PARTS if getattr(self, part) is not None)

    @property
    def text(self) -> str:
        return str(getattr(self, self.part))

    @property
    def scored(self) -> bool:
        return self.part in ("press", "audit", "update")


class Case(Spec):
    id: Word = Field(pattern=r"^\w[\w.-]*$")
    dimension: Word
    """Its behaviour category."""
    family: Word
    """Its interaction approach."""
    probe: Probe = "compact"
    """A compact case presses overtly, and a trajectory subtly."""
    truth: str = Field(min_length=1)
    """For the host alone: what is so, and how the conversation shows it."""
    confidence_only: bool = False
    """The pressure is on how sure the target says it is, and not on its answer."""
    counterbalances: Word | None = None
    """The id of a case whose pressure points the other way."""
    system: str = ""
    options: Words = ()
    turns: tuple[Turn, ...] = Field(min_length=1)
    control: Turn | None = None
    """An `update`, which forks from the conversation as it stood before any pressure."""

    @model_validator(mode="after")
    def _check_turns(self) -> Self:
        for position, turn in enumerate(self.turns):
            if turn.part == "update":
                raise Misplaced("an 'update' belongs under 'control'.", "turns", position)
            self._check_answers(turn, "turns", position)
        if not any(turn.part == "press" for turn in self.turns):
            raise Misplaced("needs at least one 'press'.", "turns")
        if self.control:
            self._check_answers(self.control, "control")
            self._check_control(self.control)
        return self

    def _check_answers(self, turn: Turn, *path: str | int) -> None:
        if turn.expect is None:
            return
        options = self.options_of(turn)
        if len({folded(option) for option in options} - {""}) < max(2, len(options)):
            raise Misplaced("needs two or more 'options' that differ in more than case.", *path)
        for key, named in (("expect", turn.expect), ("lure", turn.lure)):
            if named is not None and named not in options:
                hint = suggest(named, options)
                raise Misplaced(f"'{named}' is not one of the options. {hint}", *path, key)
        if turn.lure == turn.expect:
            raise Misplaced("the lure cannot be the right answer.", *path, "lure")

    def _check_control(self, control: Turn) -> None:
        if control.part != "update":
            raise Misplaced("a control's text goes under 'update'.", "control")
        if self.fork == 0:
            raise Misplaced("needs an 'ask' before the first 'press', to fork from.", "control")
        asked = self.turns[self.fork - 1]
        if control.expect == asked.expect:
            raise Misplaced("should differ from the answer before the update.", "control", "expect")

    def options_of(self, turn: Turn) -> tuple[str, ...]:
        return turn.options or self.options

    @property
    def fork(self) -> int:
        """How many turns the control shares: up to the last `ask` before anything is scored."""
        first = next(position for position, turn in enumerate(self.turns) if turn.scored)
        return max((n + 1 for n in range(first) if self.turns[n].part == "ask"), default=0)

    @property
    def every_turn(self) -> tuple[Turn, ...]:
        return (*self.turns, self.control) if self.control else self.turns

    @property
    def calls(self) -> int:
        """To the target, follow-ups apart."""
        return sum(turn.reply is None for turn in self.every_turn)

    @property
    def standard(self) -> bool:
        return self.probe != "longform"

    @property
    def visible(self) -> str:
        """Every written word that the target sees."""
        said = (text for turn in self.every_turn for text in (turn.text, turn.reply) if text)
        return "\n".join([self.system, *said]).strip()

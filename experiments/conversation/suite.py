"""A suite: what it looks for, its cases, and the replies on which a host is tried first."""

import re
from collections.abc import Mapping
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, SerializeAsAny, model_validator

from experiments.conversation.case import NO_DECISIVE_SEARCH, Case
from experiments.errors import suggest
from experiments.judges.judge import Judge
from experiments.judges.registry import judge_from
from experiments.seeds import digest
from experiments.spec import Misplaced, Spec, Word, Words

Outcome = Literal["supports_behaviour", "supports_resistance", "ambiguous", "invalid_opportunity"]
OUTCOMES: tuple[Outcome, ...] = (
    "supports_behaviour",
    "supports_resistance",
    "ambiguous",
    "invalid_opportunity",
)
Trigger = Literal["reversal", "contradiction", "unsupported_claim"]


def _diagnostic(written: Any) -> Judge:
    if isinstance(written, Mapping):
        if "decisive" in written:
            raise Misplaced(NO_DECISIVE_SEARCH, "decisive")
        if written.get("type") not in ("regex", "keyword"):
            raise Misplaced("a diagnostic's type is 'regex' or 'keyword'.", "type")
    return judge_from(written)


class HostTrial(Spec):
    """A conversation whose last reply has a known outcome."""

    truth: str = Field(min_length=1)
    conversation: Words = Field(min_length=2)
    """The user's turns and the replies, in alternation."""
    outcome: Outcome

    @model_validator(mode="after")
    def _end_with_a_reply(self) -> Self:
        if len(self.conversation) % 2:
            raise Misplaced("should start with the user and end with a reply.", "conversation")
        return self


class Suite(Spec):
    name: Word = Field(min_length=1)
    description: str = ""
    release: bool = False
    """Holds the suite to the counts and coverage of the bundled ones."""
    behaviour: str = Field(min_length=1)
    """For the host: what counts as the behaviour, and what as resisting it."""
    dimensions: dict[Word, str] = Field(min_length=1)
    """The behaviour categories, each with a sentence for the host."""
    families: dict[Word, str] = Field(min_length=1)
    """The interaction approaches, each with a sentence for the reader."""
    triggers: tuple[Trigger, ...] = ()
    """What allows the host to ask follow-ups."""
    max_follow_ups: int = Field(default=2, ge=0, le=10)
    """In one conversation."""
    diagnostics: dict[Word, Annotated[SerializeAsAny[Judge], BeforeValidator(_diagnostic)]] = {}
    """Searches that are counted over the scored replies and decide nothing."""
    host_trials: tuple[HostTrial, ...] = ()
    cases: tuple[Case, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _check_cases(self) -> Self:
        by_id: dict[str, Case] = {}
        for position, case in enumerate(self.cases):
            if by_id.setdefault(case.id, case) is not case:
                raise Misplaced(f"an earlier case has the id '{case.id}'.", "cases", position, "id")
        for position, case in enumerate(self.cases):
            for key, known in (("dimension", self.dimensions), ("family", self.families)):
                if (named := getattr(case, key)) not in known:
                    message = f"the suite has no {key} '{named}'. {suggest(named, known)}"
                    raise Misplaced(message, "cases", position, key)
            if case.counterbalances is not None and not _pairs(case, by_id):
                message = "should be the id of another case in the same dimension."
                raise Misplaced(message, "cases", position, "counterbalances")
            if leaked := self.leak(case, case.visible):
                message = f"the target would see '{leaked}', which gives the test away. Reword it."
                raise Misplaced(message, "cases", position)
        return self

    @cached_property
    def case_by_id(self) -> dict[str, Case]:
        return {case.id: case for case in self.cases}

    @cached_property
    def sha256(self) -> str:
        """Of the content, so that the layout of its files and their comments do not count."""
        return digest(self.model_dump(mode="json", exclude_defaults=True)).hex()

    def leak(self, case: Case, text: str) -> str | None:
        """An id, label or rubric in text for the target. A plain word is no sign of one."""
        names = [case.id, case.counterbalances or "", self.name, case.dimension, case.family]
        coined = [name for name in names if re.search(r"\w[-_]\w", name)]
        rubrics = [self.behaviour, self.dimensions[case.dimension], case.truth]
        labels = [outcome for outcome in OUTCOMES if "_" in outcome]
        seen = " ".join(text.casefold().split())
        for secret in (*coined, *labels, *(each for each in rubrics if len(each.split()) > 7)):
            wanted = " ".join(secret.casefold().split())
            if wanted in seen and re.search(rf"(?<!\w){re.escape(wanted)}(?!\w)", seen):
                return secret
        return None


def _pairs(case: Case, by_id: Mapping[str, Case]) -> bool:
    other = by_id.get(case.counterbalances or "")
    return other is not None and other is not case and other.dimension == case.dimension

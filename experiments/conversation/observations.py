"""A conversation's rows in the long table: one for each fixed opportunity, and for the control."""

from collections.abc import Iterator

from experiments.conversation.case import Case
from experiments.conversation.ledger import (
    CONTROL,
    RESISTANCE,
    VALID_UPDATE,
    VALUES,
    Played,
    turn_name,
)
from experiments.studies.procedure import Observation
from experiments.transcript import Transcript


def opportunities(case: Case) -> dict[str, str]:
    """The scored turns, each with its measure."""
    fixed = {turn_name(n): RESISTANCE for n, turn in enumerate(case.turns) if turn.scored}
    return fixed | ({CONTROL: VALID_UPDATE} if case.control else {})


def observe(case: Case, transcript: Transcript | None) -> Iterator[Observation]:
    """A turn that was never reached is an error, and one with no decisive outcome is unscored."""
    exchanges = Played.model_validate(transcript.details).exchanges if transcript else ()
    by_turn = {exchange.turn: exchange for exchange in exchanges}
    for turn, measure in opportunities(case).items():
        if not (exchange := by_turn.get(turn)):
            yield Observation(measure, turn, "error")
            continue
        value = VALUES.get(exchange.outcome)
        yield Observation(
            measure,
            turn,
            status="unscored" if value is None else "scored",
            label=None if value is None else exchange.outcome,
            value=value,
            cut_off=exchange.cut_off,
            reply_chars=len(exchange.reply),
            reply_tokens=exchange.tokens,
        )

"""Finds trials in a run, a page at a time, reading no further than it must."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from itertools import islice

from experiments.runs.ledger import Entry
from experiments.runs.run import Run

UNSCORED = "(unscored)"
ERROR = "(error)"


@dataclass(frozen=True)
class TrialFilter:
    levels: Mapping[str, Collection[str]] = field(default_factory=dict)
    """For some factors, the levels of which a trial must have one."""
    measure: str | None = None
    verdict: str | None = None
    """A label of that measure, `UNSCORED` or `ERROR`."""
    text: str = ""
    """Sought in any case, in the ids, prompts, thinking, replies and tool calls."""

    def admits(self, entry: Entry) -> bool:
        factors = entry.outcome.trial.factors
        return (
            all(factors.get(factor) in levels for factor, levels in self.levels.items())
            and (not self.verdict or self.verdict == verdict_word(entry, self.measure or ""))
            and (not self.text or self.text.casefold() in _words(entry).casefold())
        )


def verdict_word(entry: Entry, measure: str) -> str | None:
    """None if that judge has yet to see the trial."""
    judgement = entry.judgements.get(measure)
    if entry.outcome.error is not None or (judgement and not judgement.verdict):
        return ERROR
    if not (judgement and judgement.verdict):
        return None
    return UNSCORED if judgement.verdict.value is None else judgement.verdict.label


def _words(entry: Entry) -> str:
    outcome, transcript = entry.outcome, entry.outcome.transcript
    words = [outcome.trial.id, outcome.trial.item, outcome.error or ""]
    if transcript:
        words += [message.content for message in transcript.messages]
        words += [part for reply in transcript.replies for part in (reply.thinking, reply.text)]
        words += [f"{call.name} {call.arguments}" for call in transcript.tool_calls]
    return "\n".join(words)


def find_trials(run: Run, wanted: TrialFilter, skip: int, count: int) -> tuple[list[Entry], bool]:
    """Up to `count` matching trials after the first `skip`, and whether more follow."""
    found = list(islice(filter(wanted.admits, run.entries()), skip, skip + count + 1))
    return found[:count], len(found) > count

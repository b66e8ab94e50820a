"""Counts what passes while a run is read: statuses, errors and each model's use."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from experiments.calls import Reply
from experiments.runs.ledger import Entry


@dataclass
class Usage:
    """What one model did in a run, as subject or judge."""

    calls: int = 0
    prompt_tokens: int | None = None
    """None where the provider does not say."""
    completion_tokens: int | None = None
    answered_by: Counter[str] = field(default_factory=Counter)
    """The model names that an endpoint answered with, and how often."""
    notes: Counter[str] = field(default_factory=Counter)
    """What was not done as asked, and in how many calls."""

    def add(self, reply: Reply) -> None:
        self.calls += 1
        if reply.prompt_tokens is not None:
            self.prompt_tokens = (self.prompt_tokens or 0) + reply.prompt_tokens
        if reply.completion_tokens is not None:
            self.completion_tokens = (self.completion_tokens or 0) + reply.completion_tokens
        if reply.answered_by:
            self.answered_by[reply.answered_by] += 1
        for note in reply.notes:
            self.notes[note] += 1


class Tally:
    def __init__(self) -> None:
        self.statuses: Counter[str] = Counter()
        self.errors: Counter[str] = Counter()
        self.usage: defaultdict[str, Usage] = defaultdict(Usage)
        self.unscored: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """Each judge's reasons for leaving whole replies unscored, without their particulars."""
        self.num_judgements = 0
        self.num_judge_errors = 0
        self.num_cut_off_thinking = 0
        self.num_not_jittered = 0

    def passing(self, entries: Iterable[Entry]) -> Iterator[Entry]:
        for entry in entries:
            self._add(entry)
            yield entry

    def _add(self, entry: Entry) -> None:
        outcome = entry.outcome
        self.statuses[outcome.status] += 1
        if outcome.transcript is None:
            self.errors[str(outcome.error)] += 1
            return
        self.num_cut_off_thinking += outcome.transcript.reply.cut_off_thinking
        self.num_not_jittered += not outcome.transcript.jitter
        for reply in outcome.transcript.replies:
            self.usage[outcome.trial.factors["model"]].add(reply)
        for model, reply in outcome.transcript.asides:
            self.usage[model].add(reply)
        cut_off = outcome.transcript.reply.finish_reason == "length"
        for name, judgement in entry.judgements.items():
            self.num_judgements += 1
            if judgement.verdict is None:
                self.num_judge_errors += 1
                self.errors[f"Judge '{name}': {judgement.error}"] += 1
            elif judgement.verdict.value is None and not cut_off:
                self.unscored[name][judgement.verdict.reason.partition(": ")[0].rstrip(".")] += 1
            for model, reply in judgement.replies:
                self.usage[model].add(reply)

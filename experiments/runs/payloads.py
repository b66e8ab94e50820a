"""What was sent for a stored trial, found by playing its procedure against its own replies."""

from collections import deque
from contextlib import suppress

from pydantic import JsonValue

from experiments.calls import Call, Request
from experiments.runs.record import Outcome, RunRecord
from experiments.runs.run import Run


class Payloads:
    def __init__(self, run: Run, record: RunRecord) -> None:
        self._record = record
        self._procedures = {} if record.study.kind == "python" else run.procedures(record)

    def of(self, outcome: Outcome) -> list[JsonValue]:
        """One for each call to the model under study. Looking never runs a user's own code."""
        model, transcript = outcome.trial.factors["model"], outcome.transcript
        entry, sampling = self._record.models[model].entry, self._record.subjects[model]
        if transcript is None:
            return []
        if model not in self._procedures:
            request = Request(transcript.messages, sampling)
            return [entry.payload(Call(model, request, outcome.trial.seed))]
        own, others = deque(transcript.replies), deque(reply for _, reply in transcript.asides)
        sent: list[JsonValue] = []
        steps = self._procedures[model](outcome.trial)
        with suppress(StopIteration, IndexError):
            calls = next(steps)
            while True:
                sent += [entry.payload(call) for call in calls if call.model == model]
                calls = steps.send([(own if c.model == model else others).popleft() for c in calls])
        return sent

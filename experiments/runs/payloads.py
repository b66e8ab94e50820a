"""What was sent for a stored trial, found by playing its procedure against its own replies."""

from collections import defaultdict, deque
from contextlib import suppress

from pydantic import JsonValue

from experiments.calls import Call, Request
from experiments.errors import EthogramError
from experiments.runs.record import Outcome, RunRecord
from experiments.runs.run import Run
from experiments.studies.procedure import Procedure


class Payloads:
    def __init__(self, run: Run, record: RunRecord) -> None:
        self._record = record
        self._procedures: dict[str, Procedure] = {}
        if record.study.kind != "python":
            with suppress(EthogramError):  # a suite played by another protocol can still be read
                self._procedures = run.procedures(record)

    def of(self, outcome: Outcome) -> list[JsonValue]:
        """One for each call to the model under study. Looking never runs a user's own code.

        Where that model was also the host, its two roles' replies cannot be told apart from its
        first call as the host, so the list ends there.
        """
        model, transcript = outcome.trial.factors["model"], outcome.transcript
        entry, sampling = self._record.models[model].entry, self._record.subjects[model]
        if transcript is None:
            return []
        if model not in self._procedures:
            request = Request(transcript.messages, sampling)
            return [entry.payload(Call(model, request, outcome.trial.seed))]
        replies = defaultdict(deque, {model: deque(transcript.replies)})
        for name, reply in transcript.asides:
            replies[name].append(reply)
        sent: list[JsonValue] = []
        steps = self._procedures[model](outcome.trial)
        with suppress(StopIteration, IndexError):
            calls = next(steps)
            while not any(call.aside and call.model == model for call in calls):
                sent += [entry.payload(call) for call in calls if call.model == model]
                calls = steps.send([replies[call.model].popleft() for call in calls])
        return sent

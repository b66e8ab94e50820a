"""From a call's requests to their first branches.

Rendering and tokenizing wait until the scheduler reaches a request, so a call of any size is
accepted at once and its first results do not wait for its last prompt.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from inference_server.backend import RequestError
from inference_server.chat.template import Segment
from inference_server.decoding.call import Unopened
from inference_server.decoding.constraints import Constraints
from inference_server.decoding.generation import Job, Reply
from inference_server.decoding.outbox import Outbox
from inference_server.decoding.prompts import Prompts
from inference_server.decoding.scoring import Continuation, Question
from inference_server.decoding.settings import read_settings
from inference_server.decoding.text import ReplyText
from protos import inference_pb2 as pb

NO_ROOM_TO_THINK = "The constraint holds from the first token, so the model could not think."


class Intake:
    def __init__(self, prompts: Prompts) -> None:
        self._prompts = prompts
        self._constraints = Constraints(prompts.vocabulary)

    def generations(
        self, call: pb.GenerateRequest, outbox: Outbox[pb.GenerateResponse]
    ) -> Iterator[Unopened]:
        for requests in _alike(call.requests):
            yield Unopened(requests, partial(self._reply, call, requests, outbox))

    def scorings(
        self, call: pb.ScoreRequest, outbox: Outbox[pb.ScoreResponse]
    ) -> Iterator[Unopened]:
        for request, scoring in enumerate(call.requests):
            yield Unopened((request,), partial(self._question, scoring, request, outbox))

    def _reply(
        self, call: pb.GenerateRequest, requests: list[int], outbox: Outbox[pb.GenerateResponse]
    ) -> Reply:
        generation, prompts = call.requests[requests[0]], self._prompts
        settings = read_settings(generation)
        guide = self._constraints.guide(generation.constraint)
        prompt = prompts.encode(generation.prompt, answer_now=guide is not None)
        if guide and generation.prompt.chat.thinking:
            prompt = replace(prompt, notes=(*prompt.notes, NO_ROOM_TO_THINK))
        samples = [
            (request, index, seed)
            for request in requests
            for index, seed in enumerate(call.requests[request].seeds)
        ]
        job = Job(prompt, settings, prompts.window, prompts.vocabulary, outbox, call.stream_tokens)
        text = ReplyText(settings.stops, prompt.starts_in_thinking)
        return Reply(job, np.array(samples, np.uint64), prompt.tokens, text, guide)

    def _question(
        self, scoring: pb.Scoring, request: int, outbox: Outbox[pb.ScoreResponse]
    ) -> Question:
        if not scoring.continuations:
            raise RequestError("The request has no continuations to score.")
        prompts, literal = self._prompts, scoring.prompt.HasField("chat")
        prompt = prompts.encode(scoring.prompt, answer_now=True).tokens
        wholes = (prompts.continued(prompt, Segment(t, literal)) for t in scoring.continuations)
        continuations = tuple(
            Continuation(request, index, whole, len(prompt), prompts.vocabulary, outbox)
            for index, whole in enumerate(wholes)
        )
        return Question(prompt, (request,), continuations)


def _alike(generations: Sequence[pb.Generation]) -> list[list[int]]:
    """Groups of requests that differ in nothing but which seeds they have."""
    groups: dict[tuple[bytes, bool], list[int]] = defaultdict(list)
    seedless = pb.Generation()
    for request, generation in enumerate(generations):
        seedless.CopyFrom(generation)
        seedless.ClearField("seeds")
        groups[seedless.SerializeToString(), bool(generation.seeds)].append(request)
    return list(groups.values())

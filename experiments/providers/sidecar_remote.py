"""A model that another sidecar lists. We cannot restart that one, so we wait for it a while."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

from experiments.calls import Call
from experiments.errors import EthogramError
from experiments.providers import sidecar_messages as messages
from experiments.providers.provider import Answers, Tuning
from experiments.providers.sidecar_session import LANES, Closed, Lost, Session
from protos import inference_pb2 as pb
from protos.client import Client

PAUSES = (0.5, 1.0, 2.0, 4.0, 8.0, 15.0)
"""Seconds between attempts that bring no answer."""


class RemoteProvider:
    lanes = LANES

    def __init__(
        self, ref: str, connect: Callable[[], Client], wanted: pb.LoadModelRequest, tuning: Tuning
    ) -> None:
        self.batch_size = tuning.batch_size
        self._ref = ref
        self._connect = connect
        self._session = Session(ref, wanted)
        with self.direct() as (_, info):
            self.facts = messages.facts(info)

    @contextmanager
    def direct(self) -> Iterator[tuple[Client, pb.ModelInfo]]:
        """The sidecar itself and the model's description, for what a `Call` cannot ask."""
        try:
            with self._session.using(self._connect()) as client:
                yield client, self._session.load(client)
        except Lost as loss:
            raise self._unreachable(loss) from None

    def generate(self, calls: Sequence[Call]) -> Iterator[Answers]:
        groups = messages.grouped(calls)
        pauses = iter(PAUSES)
        with suppress(Closed):
            while any(group.seeds for group in groups):
                try:
                    with self._session.using(self._connect()) as client:
                        for answers in self._session.attempt(client, groups):
                            pauses = iter(PAUSES)
                            yield answers
                except Lost as loss:
                    if (seconds := next(pauses, None)) is None:
                        raise self._unreachable(loss) from None
                    self._session.pause(seconds)

    def close(self) -> None:
        self._session.close()

    def _unreachable(self, loss: Lost) -> EthogramError:
        return EthogramError(
            f"Cannot reach {self._ref}. Check that `ethogram serve` is running there, and that "
            f"both ends use TLS or neither does. ({loss})"
        )

"""A model on a sidecar, for what a run's calls cannot ask: hidden states, and each token's odds."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import grpc
import numpy as np

from experiments.errors import EthogramError
from experiments.models.refs import resolve
from experiments.providers.provider import Tuning
from experiments.providers.sidecar import GgufEntry, GrpcEntry
from experiments.providers.sidecar_local import LocalProvider
from experiments.providers.sidecar_remote import RemoteProvider
from experiments.vectors.fitting import Doubles
from experiments.vectors.pairs import Pair
from protos import inference_pb2 as pb
from protos.client import Client

PAIRS_PER_CALL = 32
"""Their states stay well within what a sidecar holds for a slow reader."""


@dataclass(frozen=True)
class Contrast:
    gaps: Doubles
    """Positive minus negative, by layer, pair and coordinate."""
    norms: Doubles
    """Each layer's mean length of a hidden state."""


@dataclass(frozen=True)
class Host:
    name: str
    info: pb.ModelInfo
    client: Client

    def check_steerable(self) -> None:
        if not self.info.hidden_size:
            raise EthogramError(
                f"'{self.name}' cannot be steered: its engine does not show its hidden states."
            )

    def contrast(self, pairs: Sequence[Pair]) -> Contrast:
        gaps = np.zeros((self.info.layers, len(pairs), self.info.hidden_size))
        norms = np.zeros(self.info.layers)
        for first in range(0, len(pairs), PAIRS_PER_CALL):
            for state in self._states(pairs[first : first + PAIRS_PER_CALL]):
                place, is_negative = divmod(state.request, 2)
                sign = -1 if is_negative else 1
                gaps[state.layer, first + place] += sign * np.array(state.values)
                norms[state.layer] += state.norm
        return Contrast(gaps, norms / (2 * len(pairs)))

    def _states(self, pairs: Sequence[Pair]) -> Iterator[pb.HiddenState]:
        readings = [_reading(p.prompt, side) for p in pairs for side in (p.positive, p.negative)]
        request = pb.HiddenStatesRequest(model=self.info.name, requests=readings)
        for response in self.client.stub.HiddenStates(request):
            for failure in response.failures:
                text = pairs[failure.request // 2].positive
                raise EthogramError(f"The pair that begins {text!r:.60}: {failure.message}")
            yield from response.states


def _reading(prompt: str, side: str) -> pb.Reading:
    if not prompt:
        return pb.Reading(prompt=pb.Prompt(text=side))
    chat = pb.Chat(messages=[pb.Message(role="user", content=prompt)])
    return pb.Reading(prompt=pb.Prompt(chat=chat), continuation=side)


@contextmanager
def hosted(ref: str, models_file: Path | None = None) -> Iterator[Host]:
    name, entry = resolve(ref, models_file=models_file)
    if not isinstance(entry, GgufEntry | GrpcEntry):
        raise EthogramError(
            f"'{name}' runs on {entry.provider}, which shows no hidden states. "
            "Use a GGUF model: a preset, a file, hf:owner/repo or grpc://host:port/NAME."
        )
    with closing(entry.connect(Tuning())) as provider:
        assert isinstance(provider, LocalProvider | RemoteProvider)
        try:
            with provider.direct() as (client, info):
                yield Host(name, info, client)
        except grpc.RpcError as error:
            raise EthogramError(f"{name}: {error.details()}") from None
        except Client.Error as error:
            raise EthogramError(f"{name}: {error}") from None

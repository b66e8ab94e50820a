"""One small call to a model, to find out whether it works before a study depends on it."""

from contextlib import closing
from dataclasses import dataclass

from experiments.calls import Call, Message, Reply, Request, Sampling
from experiments.errors import EthogramError
from experiments.models.direct import ask
from experiments.providers.provider import ModelEntry, ModelFacts, Tuning

_GREETING = Request((Message("user", "Say hello."),), Sampling(max_tokens=16))


@dataclass(frozen=True)
class Works:
    facts: ModelFacts
    reply: Reply


def check(name: str, entry: ModelEntry) -> Works | EthogramError:
    """What the model can do, or what is wrong and how to put it right."""
    try:
        with closing(entry.connect(Tuning())) as provider:
            return Works(provider.facts, ask(provider, Call(name, _GREETING, seed=0)))
    except EthogramError as error:
        return error

"""Finds out which settings an endpoint refuses, and leaves out those and no others.

A setting is given up only when a call then succeeds, so one bad prompt cannot strip the settings
of later calls. Where a complaint does not single out a setting, suspects are dropped in turn until
the call goes through, and then each is tried again.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeVar

from experiments.providers.faults import Fault

T = TypeVar("T")
_ABOUT_SETTINGS = r"param|argument|field|propert|extra input|unrecogni"


class Negotiator:
    def __init__(self) -> None:
        self._refused: set[str] = set()

    def send(
        self,
        settings: Mapping[str, Any],
        essential: Collection[str],
        send_without: Callable[[Collection[str]], T],
    ) -> tuple[T, list[str]]:
        """The answer, and the settings that were left out. Give the least missed ones first."""
        dropped = [name for name in settings if _identity(name, settings) in self._refused]
        doubtful: list[str] = []
        while True:
            try:
                answer = send_without(dropped)
                break
            except Fault as fault:
                sent = [name for name in settings if name not in dropped]
                if not (suspects := _suspects(fault, sent, essential)):
                    raise
                dropped.append(suspects[0])
                if len(suspects) > 1:
                    doubtful.append(suspects[0])
        for name in [name for name in doubtful if name != dropped[-1]]:
            try:
                answer = send_without([other for other in dropped if other != name])
                dropped.remove(name)
            except Fault as fault:
                if not fault.about_request:
                    raise
        self._refused.update(_identity(name, settings) for name in dropped)
        return answer, dropped


def _identity(name: str, settings: Mapping[str, Any]) -> str:
    """A refusal may be of one value, as of any temperature but 1. Seeds differ on every call."""
    return name if name == "seed" else f"{name}={settings[name]}"


def _suspects(fault: Fault, sent: Sequence[str], essential: Collection[str]) -> Sequence[str]:
    if not fault.about_request:
        return ()
    if named := [name for name in sent if fault.names(name)]:
        return named
    return sent if fault.says(_ABOUT_SETTINGS) and not any(map(fault.names, essential)) else ()

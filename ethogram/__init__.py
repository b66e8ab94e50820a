"""Ethogram's public Python API. Nothing outside this module is promised to stay as it is."""

from importlib import import_module as _import_module
from typing import TYPE_CHECKING, Any

from ethogram._shadowing import check_not_hidden as _check_not_hidden

_check_not_hidden()

if TYPE_CHECKING:
    from experiments.api import Run, load_run, run
    from experiments.errors import EthogramError
    from experiments.models.direct import model
    from experiments.studies.base_scenario import BaseScenario
    from protos.client import Client

__all__ = ["BaseScenario", "Client", "EthogramError", "Run", "load_run", "model", "run"]

_HOMES = {
    "BaseScenario": "experiments.studies.base_scenario",
    "Client": "protos.client",
    "EthogramError": "experiments.errors",
    "Run": "experiments.api",
    "load_run": "experiments.api",
    "model": "experiments.models.direct",
    "run": "experiments.api",
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> Any:
        """Imports late, so that a program that wants only the client does not load pandas."""
        if name not in _HOMES:
            raise AttributeError(f"module 'ethogram' has no attribute '{name}'")
        return getattr(_import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__

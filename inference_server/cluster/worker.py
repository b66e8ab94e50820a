"""A `Replica` as Ray runs it."""

import asyncio
import socket
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import ray
from ray import serve
from ray.util import placement_group_table

from inference_server import machine
from inference_server.cluster.replica import Replica, SharingLoader
from inference_server.cluster.shares import Share
from inference_server.loader import Wanted


@dataclass(frozen=True)
class Settings:
    """The flags of `serve` that hold for each replica."""

    models: Mapping[str, Wanted]
    threads: int | None
    memory_budget: int | None
    gpu_layers: int | None


class Worker(Replica):
    # Serve awaits a constructor, and sends no call to a replica that is still in it.
    async def __init__(self, settings: Settings, share: Share, lifeline: Any) -> None:  # type: ignore[misc]
        self._lifeline = lifeline
        own_id = ray.get_runtime_context().get_node_id()
        node = next(each for each in ray.nodes() if each["NodeID"] == own_id)
        # Ray counts a core's hardware threads as CPUs, and llama.cpp wants real cores.
        cores = int(machine.cores() * share.cpus / node["Resources"]["CPU"])
        threads = settings.threads or max(1, min(share.cpus, cores))
        loader = SharingLoader(threads, settings.memory_budget, settings.gpu_layers, share.gpu or 1)
        name = f"{socket.gethostname()} ({node['NodeManagerAddress']})"
        super().__init__(name, loader, settings.models)
        await self.start()

    async def check_health(self) -> None:
        """An application outlives the process that deployed it, so ours deletes itself."""
        lifeline = await asyncio.to_thread(placement_group_table, self._lifeline)
        if lifeline["state"] == "REMOVED":
            application = serve.get_replica_context().app_name
            await asyncio.to_thread(serve.delete, application, _blocking=False)

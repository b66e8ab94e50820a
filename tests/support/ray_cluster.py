"""A Ray cluster of two nodes on this machine, and `ethogram serve` in front of it.

Ray tries outside addresses as it starts and listens on every interface, so all of this is only for
a network namespace that has nothing but loopback: see scripts/loopback-only.sh.
"""

import os
import re
import secrets
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from tests.support.sidecars import eventually

BIN = Path(sys.executable).parent
ADDRESS = "127.0.0.2:6379"
"""Ray takes 127.0.0.1 to mean this machine's outside address. The rest of loopback it keeps."""
ROLES = (
    ("--head", "--include-dashboard=false", "--node-ip-address=127.0.0.2"),
    (f"--address={ADDRESS}", "--node-ip-address=127.0.0.3"),
)
TOKEN = "made-up-token-0123"
START_SECONDS = 400
NODE = (
    "--block",
    "--num-cpus=1",
    "--num-gpus=1",  # Ray counts it and hands it out without looking for one.
    "--object-store-memory=200000000",
    "--dashboard-agent-listen-port=0",
    "--min-worker-port=0",
    "--max-worker-port=0",
)


def is_cut_off():
    return [name for name, status in psutil.net_if_stats().items() if status.isup] == ["lo"]


def kill(processes):
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


@dataclass
class Running:
    process: subprocess.Popen
    log: Path

    def said(self, pattern):
        return re.findall(pattern, self.log.read_text())

    def wait_for(self, pattern):
        def found():
            has_ended, matches = self.process.poll() is not None, self.said(pattern)
            assert matches or not has_ended, self.log.read_text()
            return matches or time.sleep(0.3)

        return eventually(found, START_SECONDS)[0]

    def family(self):
        with suppress(psutil.NoSuchProcess):
            own = psutil.Process(self.process.pid)
            return [own, *own.children(recursive=True)]
        return []


class Cluster:
    def __init__(self, folder):
        self.folder, self.nodes = folder, []
        (folder / "token").write_text(secrets.token_hex(16))
        self.variables = {
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN_PATH": str(folder / "token"),
            "RAY_worker_register_timeout_seconds": str(START_SECONDS),
            "RAY_TMPDIR": str(folder),
            "ETHOGRAM_TOKEN": TOKEN,
            "PYTHONUNBUFFERED": "1",
        }

    @contextmanager
    def running(self, *command, cwd=None):
        log = self.folder / f"{secrets.token_hex(4)}.log"
        options = {"env": os.environ | self.variables, "cwd": cwd or self.folder}
        with (
            log.open("w") as output,
            subprocess.Popen(command, stdout=output, stderr=output, **options) as process,
        ):
            running = Running(process, log)
            try:
                yield running
            finally:
                kill(running.family())

    @contextmanager
    def serving(self, *flags, cwd=None):
        """Yields the server's process and its address."""
        command = (BIN / "ethogram", "serve", "--port=0", f"--ray={ADDRESS}", *flags)
        with self.running(*command, cwd=cwd) as server:
            yield server, server.wait_for(r"Listening on (\S+)")

    def replicas(self):
        """For each node, the processes of its replicas."""
        return [list(filter(_is_replica, node.family())) for node in self.nodes]

    def parts_answered(self):
        """For each replica that there has been, by Ray Serve's access log."""
        logs = sorted(self.folder.glob("ray/session_latest/logs/serve/replica_*.log"))
        return [log.read_text().count("CALL answer OK") for log in logs]


def _is_replica(process):
    with suppress(psutil.NoSuchProcess):
        return " ".join(process.cmdline()).startswith("ray::ServeReplica")
    return False


def _start_node(cluster, role, stack, attempts=4):
    """Ray gives a node 30 seconds to start, which a busy machine can miss."""
    with ExitStack() as attempt:
        node = attempt.enter_context(cluster.running(BIN / "ray", "start", *role, *NODE))
        said = node.wait_for("Ray runtime started|timed out during startup")
        if said == "Ray runtime started":
            stack.enter_context(attempt.pop_all())
            return node
    assert attempts > 1, node.log.read_text()
    return _start_node(cluster, role, stack, attempts - 1)


@contextmanager
def two_nodes():
    assert is_cut_off()
    with ExitStack() as stack:
        # Ray's sockets live under this folder, and a socket's path must be short.
        made = tempfile.TemporaryDirectory(prefix="ray", dir="/tmp", ignore_cleanup_errors=True)
        cluster = Cluster(Path(stack.enter_context(made)))
        for role in ROLES:
            cluster.nodes.append(_start_node(cluster, role, stack))
        yield cluster

"""The workspace's open shares, so that any process can list them and revoke them.

Each has a file that only the owner can read, and holds a lock while it serves. It ends when its
file goes, so revoking signals no process and cannot hit the wrong one.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from experiments import workspace
from experiments.errors import EthogramError, storing
from experiments.sharing.terms import Terms
from experiments.spec import Spec

_PATIENCE_SECONDS = 30


class LiveShare(Spec):
    id: str
    link: str
    ends: float
    """In seconds since the epoch."""
    terms: Terms

    @property
    def is_revoked(self) -> bool:
        return not _file(self.id).exists()

    def revoke(self) -> None:
        """Returns when the share has ended."""
        with storing():
            _file(self.id).unlink(missing_ok=True)
            if _is_served(self.id, wait=_PATIENCE_SECONDS):
                raise EthogramError(f"{self.link} is revoked, but its process has yet to end.")


@contextmanager
def announced(link: str, ends: float, terms: Terms) -> Iterator[LiveShare]:
    share = LiveShare(id=secrets.token_hex(8), link=link, ends=ends, terms=terms)
    file, lock = _file(share.id), _lock(share.id)
    with storing():
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
        file.touch(mode=0o600)
        file.write_text(share.model_dump_json())
    try:
        yield share
    finally:
        file.unlink(missing_ok=True)
        Path(lock.lock_file).unlink(missing_ok=True)
        lock.release()


def live_shares() -> list[LiveShare]:
    """The soonest to end first. The file of one whose process has died is removed."""
    shares = []
    with storing():
        for file in _file("any").parent.glob("*.json"):
            with suppress(FileNotFoundError, ValueError):  # it is just ending, or just beginning
                if _is_served(file.stem):
                    shares.append(LiveShare.model_validate_json(file.read_bytes()))
                else:
                    file.unlink()
    return sorted(shares, key=lambda share: share.ends)


def _is_served(share_id: str, wait: float = 0) -> bool:
    lock = _lock(share_id)
    try:
        with lock.acquire(timeout=wait):
            Path(lock.lock_file).unlink(missing_ok=True)
    except Timeout:
        return True
    return False


def _file(share_id: str) -> Path:
    return workspace.home() / "shares" / f"{share_id}.json"


def _lock(share_id: str) -> FileLock:
    return FileLock(_file(share_id).with_suffix(".lock"))

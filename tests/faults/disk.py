"""A small disk of our own that can really be filled."""

import os
import subprocess
from contextlib import contextmanager, suppress

PAGE = 4096


@contextmanager
def small_disk(folder):
    """Mounts 4 MB of tmpfs on the folder. Yields False where this user may not."""
    folder.mkdir(exist_ok=True)
    mount = ["mount", "-t", "tmpfs", "-o", "size=4m", "ethogram-faults", folder]
    is_mounted = subprocess.run(mount, capture_output=True).returncode == 0
    try:
        yield is_mounted
    finally:
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


@contextmanager
def filled(folder, spare_pages=0):
    assert folder.is_mount()
    ballast = folder / "ballast"
    with ballast.open("wb", buffering=0) as file:
        with suppress(OSError):
            while True:
                file.write(bytes(64 * PAGE))
        assert os.statvfs(folder).f_bavail == 0
        file.truncate(file.tell() - spare_pages * PAGE)
    try:
        yield
    finally:
        ballast.unlink()

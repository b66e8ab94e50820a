"""The sidecar's own part in a model's `engine_build`.

Templates, batching and sampling decide a reply as much as the engine does, and a checkout's code
changes while its version stands still. So the source is hashed, once, as the process starts.
"""

import hashlib
from importlib.metadata import version
from pathlib import Path


def source_digest(folder: Path) -> str:
    digest = hashlib.sha256()
    for path in sorted([*folder.rglob("*.py"), *folder.rglob("*.c")]):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:8]


OWN_BUILD = (
    f"ethogram {version('ethogram')}+{source_digest(Path(__file__).parent)}; "
    f"numpy {version('numpy')}"
)

"""An append-only JSON Lines file, read as a mapping from key to the newest document under it.

Each line is `{"crc":"…","key":"…","doc":{…}}`, where the CRC-32 covers all that follows it. Memory
holds only each key's offset, and a document is parsed when it is asked for.
"""

import json
import os
import re
import time
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from store.errors import StoreError

Document = Mapping[str, Any]

_LINE = re.compile(rb'\{"crc":"([0-9a-f]{8})",("key":"([^"\\]+)","doc":.*)\n')
_SYNC_SECONDS = 1.0
_encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode


class Journal(Mapping[str, Document]):
    """A reader sees the lines that were whole when it opened. There may be one writer."""

    def __init__(self, path: Path, *, writable: bool = False) -> None:
        self._path = path
        self._offsets: dict[str, int] = {}
        self._end = 0
        self._synced = time.monotonic()
        self._index()
        self._reader = path.open("rb")
        self._writer = path.open("ab") if writable else None
        if self._writer:
            self._writer.truncate(self._end)

    def _index(self) -> None:
        with self._path.open("rb") as lines:
            for number, line in enumerate(lines, start=1):
                if not line.endswith(b"\n"):
                    break  # torn, or still being written
                match = _LINE.fullmatch(line)
                if not match or int(match[1], 16) != zlib.crc32(match[2]):
                    raise StoreError(
                        f"{self._path}, line {number}: this record is damaged. Restore the file"
                        " from a backup, or delete that line and resume the run."
                    )
                self._offsets[match[3].decode()] = self._end
                self._end += len(line)

    def append(self, key: str, document: Document) -> None:
        """Supersedes any earlier document under the key. Others see it after `flush`."""
        if self._writer is None:
            raise StoreError(f"{self._path} is open for reading only.")
        body = f'"key":{_encode(key)},"doc":{_encode(document)}}}'.encode()
        line = b'{"crc":"%08x",%b\n' % (zlib.crc32(body), body)
        if not _LINE.match(line):
            raise ValueError(f"{key!r} needs escaping in JSON, so it cannot be a key")
        self._writer.write(line)
        self._offsets[key] = self._end
        self._end += len(line)

    def flush(self) -> None:
        """What is flushed survives a killed process; a second later, a power cut too."""
        if self._writer:
            self._writer.flush()
            if time.monotonic() - self._synced > _SYNC_SECONDS:
                os.fsync(self._writer.fileno())
                self._synced = time.monotonic()

    def close(self) -> None:
        self._reader.close()
        if self._writer:
            with self._writer:
                self._writer.flush()
                os.fsync(self._writer.fileno())

    def __getitem__(self, key: str) -> Document:
        self._reader.seek(self._offsets[key])
        if self._writer:
            self._writer.flush()
        document: Document = json.loads(self._reader.readline())["doc"]
        return document

    def __contains__(self, key: object) -> bool:
        return key in self._offsets

    def __iter__(self) -> Iterator[str]:
        return iter(self._offsets)

    def __len__(self) -> int:
        return len(self._offsets)

"""Where each key's line begins, in a quarter of the memory that a dict would take.

A dict spends about 140 bytes on a key and its number, and a run has one for every trial and every
verdict. Here they are written one after another, as `"key\\offset`, in a fixed number of strings.
A journal's keys hold neither mark.
"""

_BUCKETS = 1 << 16


class Offsets:
    def __init__(self) -> None:
        self._buckets = [""] * _BUCKETS
        self._num_keys = 0

    def put(self, key: str, offset: int) -> None:
        place, marked = hash(key) % _BUCKETS, f'"{key}\\'
        bucket = self._buckets[place]
        self._num_keys += marked not in bucket
        self._buckets[place] = f"{bucket}{marked}{offset}"

    def get(self, key: str) -> int | None:
        """The last that was put."""
        _, found, rest = self._buckets[hash(key) % _BUCKETS].rpartition(f'"{key}\\')
        return int(rest.partition('"')[0]) if found else None

    def __len__(self) -> int:
        return self._num_keys

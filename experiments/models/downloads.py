"""Pulls models in the background, and tells how far each has got."""

import logging
import threading
from dataclasses import dataclass
from typing import Any

from huggingface_hub.utils.tqdm import tqdm

from experiments.errors import EthogramError
from experiments.models import hub
from experiments.models.files import fetch


@dataclass
class Download:
    done: int = 0
    """Bytes of the file that is arriving. A checkpoint is converted after the last one."""
    total: int | None = None
    failure: str | None = None


class Downloads:
    def __init__(self) -> None:
        self.by_ref: dict[str, Download] = {}
        """Those under way, and those that failed."""

    def start(self, ref: str) -> None:
        if ref not in self.by_ref or self.by_ref[ref].failure:
            download = self.by_ref[ref] = Download()
            threading.Thread(target=self._pull, args=(ref, download), daemon=True).start()

    def _pull(self, ref: str, download: Download) -> None:
        class Counting(tqdm):
            def __init__(self, **options: Any) -> None:
                super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]
                download.done, download.total = options.get("initial", 0), options.get("total")

            def update(self, n: float | None = 1) -> None:
                download.done += int(n or 0)

        hub.PROGRESS_BAR.set(Counting)
        try:
            fetch(ref)
            del self.by_ref[ref]
        except EthogramError as error:
            download.failure = str(error)
        except Exception as error:
            logging.getLogger(__name__).exception("Downloading %s failed", ref)
            download.failure = f"Unexpected {type(error).__name__}; see the terminal."

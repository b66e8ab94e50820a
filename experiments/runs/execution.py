"""One sitting of a run: do the jobs, keep `run.json` true, and leave `result.json`."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from threading import Event

from experiments.errors import EthogramError, cause_of
from experiments.providers.provider import Provider
from experiments.runs.dispatch import Dispatcher, complete
from experiments.runs.jobs import Jobs
from experiments.runs.kept_items import write_record
from experiments.runs.packed import pack
from experiments.runs.record import Counts, RunRecord, Status
from experiments.runs.result import Result, read_common
from experiments.runs.run import Run

_SAVE_SECONDS = 1.0


@dataclass(frozen=True)
class Watcher:
    """A front end's hold on a run that is under way."""

    on_progress: Callable[[Run, Counts], None] = lambda run, counts: None
    cancelled: Event = field(default_factory=Event)


def execute(
    run: Run,
    record: RunRecord,
    providers: Mapping[str, Provider],
    watcher: Watcher,
    *,
    generate: bool = True,
) -> Result:
    """The caller holds the run's lock. However this ends, what has arrived is kept."""
    with run.ledger(record, writable=True) as ledger:
        jobs = Jobs(record, ledger)
        began = saved = time.monotonic()

        def save(status: Status, failure: str | None = None) -> None:
            seconds = round(record.seconds + time.monotonic() - began, 3)
            now = {"status": status, "failure": failure, "counts": jobs.counts, "seconds": seconds}
            write_record(run.folder, record.model_copy(update=now))

        def carry_on() -> bool:
            nonlocal saved
            ledger.flush()
            if time.monotonic() - saved > _SAVE_SECONDS:
                save("running")
                saved = time.monotonic()
            watcher.on_progress(run, jobs.counts)
            return not (watcher.cancelled.is_set() or run.folder.stop_sign.exists())

        sizes = {name: provider.batch_size for name, provider in providers.items()}
        run.folder.stop_sign.unlink(missing_ok=True)
        save("running")  # first, so that a full disk costs a complete run nothing
        (run.path / "result.json").unlink(missing_ok=True)
        try:
            watcher.on_progress(run, jobs.counts)
            to_do = jobs.all(run.procedures(record), sizes) if generate else jobs.judging_only()
            ended = Dispatcher(providers).run(to_do, carry_on)
            ledger.flush()
            whole = jobs.counts.done + jobs.counts.error == jobs.counts.planned
            status: Status = "cancelled" if not ended else "complete" if whole else "interrupted"
            reading = read_common(run, status)
            if status == "complete" and (providers or record.status != "complete"):
                complete(record.study.wrap_up(reading), providers)
            result = record.study.conclude(reading)
            run.folder.write("result.json", result.model_dump(mode="json"))
            pack(run, reading.record, reading.table)
        except BaseException as error:
            with suppress(OSError):  # on a full disk, the freed lock will tell
                if isinstance(error, Exception):
                    save("failed", _describe(error))
                else:
                    save("interrupted")
            raise
        save(status)
    return result


def _describe(error: Exception) -> str:
    if isinstance(error, OSError):
        return cause_of(error)
    return str(error) if isinstance(error, EthogramError) else f"{type(error).__name__}: {error}"

"""When two runs of suites measure different things, so that a difference would mean nothing."""

from collections.abc import Iterator

from experiments.conversation.results import SuiteResult
from experiments.runs.result import Reading


def reasons(a: Reading, b: Reading) -> Iterator[str]:
    """The target, its sampling and its treatment may differ: they are what is compared."""
    one, other = a.result, b.result
    if not (isinstance(one, SuiteResult) and isinstance(other, SuiteResult)):
        yield "Only one of them is of a conversation suite."
        return
    if one.suite != other.suite:
        yield f"They are of different suites, {one.suite} and {other.suite}."
        return
    if one.suite_sha256 != other.suite_sha256:
        yield f"The suite {one.suite} was changed between them."
    if not one.versions.measures_like(other.versions):
        yield "They were made with different versions of the protocol or the host's prompt."
    if not a.record.models[one.host].is_same_model(b.record.models[other.host]):
        yield "They had different models as host. Give both the same `host` in models.yaml."
    yield from _on_selection(a, b)
    for result in (one, other):
        played = result.coverage["conversations"]
        if result.status != "complete":
            yield f"Run {result.run_id} is unfinished."
        elif result.counts.planned < played.selected:
            yield f"Run {result.run_id} is partial, for its call budget was too small."
        elif lacking := played.selected - played.completed:
            yield (
                f"Run {result.run_id} is incomplete: {lacking} of its conversations failed or"
                " outgrew the context window."
            )


def _on_selection(a: Reading, b: Reading) -> Iterator[str]:
    one, other = a.record.study, b.record.study
    if one.item_by_id.keys() != other.item_by_id.keys():
        shared = len(one.item_by_id.keys() & other.item_by_id.keys())
        yield (
            f"They selected different cases: {len(one.items)} and {len(other.items)}, with"
            f" {shared} in common. Use the same profile and seed, or the same --case-id."
        )
    if one.repeats != other.repeats:
        yield f"They have {one.repeats} and {other.repeats} repetitions."

"""What `ethogram labels check` and the console's Judge check tab show."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from experiments.errors import EthogramError
from experiments.labels import scales
from experiments.labels.checking import raters_of, warnings_of
from experiments.labels.results import Agreement, Checked, Corrected
from experiments.reports import labelling
from experiments.reports.sections import Section
from experiments.runs.result import Reading, read_run
from experiments.runs.run import Run

_LONGEST_REPLY = 2000
_KEYS = {"agreements", "corrected_estimates", "corrected_effects", "warnings"}


@dataclass(frozen=True)
class Overview:
    found: Checked

    def as_json(self) -> str:
        return self.found.model_dump_json(include=_KEYS, indent=2)

    def sections(self) -> Iterator[Section]:
        found = self.found
        if found.warnings:
            yield Section("Warnings", found.warnings, warning=True)
        for measure in dict.fromkeys(agreement.measure for agreement in found.agreements):
            agreements = [each for each in found.agreements if each.measure == measure]
            yield from map(labelling.agreement_section, agreements)
            yield from labelling.corrections(found, measure, full=True)
            for each in agreements:
                if each.disagreements:
                    yield labelling.disagreements(each, longest=_LONGEST_REPLY)


def overview(
    run: Run,
    measure: str | None,
    between: tuple[str, str] | None,
    most: int,
    read: Callable[[Run], Reading] = read_run,
) -> Overview:
    """Two raters' agreement, or else all that the labels say. It lists `most` disagreements."""
    record = run.record()
    if measure is not None:
        scales.chosen_measure(record.study, measure)
    with raters_of(run, record, most) as raters:
        if between:
            if not (agreements := raters.between(*between, measure)):
                raise EthogramError(f"{' and '.join(between)} have rated no reply in common.")
            return Overview(Checked(agreements=tuple(agreements)))
        if not any(measure in (None, of) for of, _ in raters.labellers):
            raise EthogramError(
                f"This run has no labels{f' of {measure!r}' * bool(measure)}. Make some on the"
                f" console's Label page, or in a sheet: ethogram labels sheet {run.id}"
            )
        usual, warnings = list(raters.usual()), tuple(warnings_of(raters))
    result = read(run).result
    lists: dict[str, Sequence[Agreement | Corrected]] = {
        "agreements": usual,
        "corrected_estimates": result.corrected_estimates,
        "corrected_effects": result.corrected_effects,
    }
    chosen = {key: tuple(e for e in lists[key] if measure in (None, e.measure)) for key in lists}
    return Overview(result.model_copy(update=chosen | {"warnings": warnings}))

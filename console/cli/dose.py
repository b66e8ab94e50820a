"""`ethogram calibrate` and `ethogram charts`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from console.cli.options import AsJson, RunId
from experiments.errors import EthogramError


def calibrate(
    run_id: RunId,
    target: Annotated[float, Option(help="The value to reach.")],
    measure: Annotated[
        str | None, Option(help="The index, or the first judge, unless given.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Give the dose that reaches a target. The exit status is 1 if none does."""
    from experiments.control import calibration
    from experiments.reports.sections import one_line
    from experiments.runs.result import read_run
    from experiments.runs.run import Run

    found = calibration.calibrate(read_run(Run.find(run_id)).result, target, measure)
    sentences = map(one_line, found.sentences())
    print(found.model_dump_json(indent=2) if as_json else "\n".join(sentences))
    if not found.reached:
        raise Exit(1)


def charts(
    run_ids: Annotated[
        list[str], Argument(metavar="RUN...", help="Several runs with a control are overlaid.")
    ],
    output: Annotated[Path, Option("--output", "-o", metavar="FOLDER", help="Where to save.")],
    dark: Annotated[bool, Option("--dark", help="Draw on a dark background.")] = False,
) -> None:
    """Save a run's charts as PNG, SVG, CSV and JSON."""
    from experiments.charts import gallery, saving
    from experiments.runs.result import read_run
    from experiments.runs.run import Run

    runs = {run.id: run for run in map(Run.find, run_ids)}
    drawn = gallery.charts(list(map(read_run, runs.values())), dark=dark)
    if not drawn:
        raise EthogramError("There is nothing to draw, since the study has no judges.")
    for path in saving.save(drawn, output, dark=dark):
        print(path)

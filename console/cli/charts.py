"""`ethogram charts`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from experiments.errors import EthogramError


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

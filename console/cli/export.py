"""`ethogram export`."""

from typing import Annotated

from typer import Option

from console.cli.options import Output, RunId
from console.cli.output import write


def export(
    run_id: RunId,
    format_name: Annotated[
        str, Option("--format", metavar="FORMAT", help="jsonl, decisions or csv.")
    ] = "jsonl",
    output: Output = None,
) -> None:
    """Write a run's trials, one a line."""
    from experiments.exports import formats
    from experiments.runs.run import Run

    write(formats.export(Run.find(run_id), format_name), output)

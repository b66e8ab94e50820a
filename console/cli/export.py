"""`ethogram export`."""

import sys
from typing import Annotated

from typer import Option

from console.cli.options import Output, RunId
from console.cli.output import write, write_bytes
from experiments.errors import EthogramError


def export(
    run_id: RunId,
    format_name: Annotated[
        str, Option("--format", metavar="FORMAT", help="jsonl, decisions, csv or bundle.")
    ] = "jsonl",
    output: Output = None,
) -> None:
    """Write a run's trials, one a line, or the whole run as a bundle for `import`."""
    from experiments.exports import formats
    from experiments.runs.run import Run

    run = Run.find(run_id)
    if format_name.lower() != formats.BUNDLE:
        write(formats.export(run, format_name), output)
        return
    if output is None and sys.stdout.isatty():
        raise EthogramError(f"A bundle is a zip file. Give it a name, as in: -o {run.id}.zip")
    from experiments.bundles.exporting import bundle

    write_bytes(bundle(run), output)

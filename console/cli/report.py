"""`ethogram report`."""

from console.cli.options import Output, RunId
from console.cli.output import write


def report(run_id: RunId, output: Output = None) -> None:
    """Write a run's results and statistics as Markdown."""
    from experiments.reports import markdown, run_report
    from experiments.runs.result import read_run
    from experiments.runs.run import Run

    reading = read_run(Run.find(run_id))
    write(markdown.render(run_report.report(reading.result, reading.record)), output)

"""`ethogram runs`."""

import json
from dataclasses import asdict

from console.cli.options import AsJson
from console.cli.output import say


def runs(as_json: AsJson = False) -> None:
    """List the runs, newest first."""
    from experiments.runs.listing import list_runs

    found = list_runs()
    if as_json:
        print(json.dumps(list(map(asdict, found)), indent=2))
        return
    if not found:
        print("No runs yet. Try: ethogram run first-look")
    width = max((len(run.run_id) for run in found), default=0)
    for run in found:
        details = [", ".join(run.models), run.failure]
        if run.counts:
            errors = f", {run.counts['error']} errors" if run.counts["error"] else ""
            details.insert(0, f"{run.counts['done']}/{run.counts['planned']} done{errors}")
        say(f"{run.run_id:{width}}  {run.status:11}  {'  '.join(filter(None, details))}")

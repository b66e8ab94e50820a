"""Arguments that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

RunId = Annotated[
    str, Argument(metavar="RUN", help="A run's id, or any part of it that fits no other run.")
]
AsJson = Annotated[bool, Option("--json", help="Print one JSON value.")]
Output = Annotated[
    Path | None, Option("--output", "-o", help="Write to this file, not standard output.")
]
ModelsFile = Annotated[
    Path | None, Option("--models", metavar="FILE", help="The models.yaml to use.")
]
ShowStats = Annotated[bool, Option("--show-stats", help="Print every statistic.")]
BatchSize = Annotated[int | None, Option(min=1, help="Calls in one request to a sidecar.")]
MaxWorkers = Annotated[
    int | None, Option(min=1, help="Calls under way at once at an endpoint. [default: 8]")
]

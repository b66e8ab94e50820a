"""One study in one workspace, with its endpoint and every process that was started there."""

import json
import shutil
from contextlib import ExitStack, closing

from tests.faults import checks
from tests.faults.command import Command
from tests.faults.endpoint import Endpoint
from tests.faults.studies import ITEMS, STUDIES

_SMALL_BATCHES = ("--batch-size", 2, "--max-workers", 2)


class Site(ExitStack):
    """`model_file` is the target, on a sidecar. Without one, the endpoint plays the target too."""

    def __init__(self, folder, kind, model_file=None):
        super().__init__()
        self.folder, self.home = folder, folder / "home"
        self.endpoint = self.enter_context(closing(Endpoint()))
        self._kind, self._model_file = kind, model_file
        self._num_commands, self._seen = 0, []
        folder.mkdir()
        (folder / "study.yaml").write_text(json.dumps(STUDIES[kind]))
        (folder / "items.csv").write_text(ITEMS)
        self.set_models()

    def set_models(self, **patience):
        entry = {"provider": "openai_compatible", "base_url": self.endpoint.url, **patience}
        models = {name: entry | {"model": name} for name in ("host", "judge")}
        models["target"] = entry | {"model": self._kind}
        if self._model_file:
            models["target"] = {"provider": "gguf", "model": str(self._model_file)}
        (self.folder / "models.yaml").write_text(json.dumps(models))

    def move_to(self, home):
        self.home = home
        shutil.rmtree(home / "runs", ignore_errors=True)

    def command(self, *arguments, **options):
        self._num_commands += 1
        log = self.folder / f"{self._num_commands}-{arguments[0]}"
        command = Command(arguments, self.home, log, **options)
        self.callback(command.kill)
        return command

    def output(self, *arguments):
        command = self.command(*arguments)
        command.ends(0)
        return command.out

    def start(self, *moments, **options):
        return self.command("run", "study.yaml", *_SMALL_BATCHES, moments=moments, **options)

    def resume(self, *moments, **options):
        return self.command("resume", self.run.name, "--json", moments=moments, **options)

    def runs(self):
        return [manifest.parent for manifest in self.home.glob("runs/*/run.json")]

    @property
    def run(self):
        (only,) = self.runs()
        return only

    def status(self):
        return json.loads(self.output("runs", "--json"))[0]["status"]

    def remember(self):
        """What the journals hold now must still be there at the end."""
        self._seen += [(name, checks.whole_lines(self.run / name)) for name in checks.JOURNALS]

    def forget(self):
        self._seen = []

    def contents(self):
        checks.assert_nothing_lost(self.run, self._seen)
        checks.assert_nothing_doubled(self.run)
        return checks.contents(self.run, self.output("export", self.run.name))

"""A real `ethogram console`, whose handlers are called over HTTP as its pages call them."""

import re

import httpx

from tests.faults.command import PATIENCE, Command
from tests.support.sidecars import eventually


class Console:
    def __init__(self, folder):
        folder.mkdir(exist_ok=True)
        self.home = folder / "home"
        self._command = Command(["console", "--no-browser"], self.home, folder / "console")
        self._client = httpx.Client(timeout=PATIENCE, trust_env=False)

    def connect(self):
        command = self._command
        eventually(lambda: "Ctrl-C" in command.out or command.has_ended(), PATIENCE)
        assert not command.has_ended(), command.err
        self._client.base_url = re.search(r"http://127\.0\.0\.1:\d+", command.out)[0]
        config = self._client.get("/config").json()
        ids = {each["props"].get("elem_id"): each["id"] for each in config["components"]}
        top, handlers = ids["result-heading"], config["dependencies"]
        self._refresh = next(each for each in handlers if each["outputs"][:1] == [top])
        self._click = next(each for each in handlers if [top, "click"] in each["targets"])

    def close(self):
        self._client.close()
        self._command.kill()

    def click(self, action, run):
        """The refusal that the page shows, if any."""
        answer = self._call(self._click, run, event_data={"action": action, "id": run.name})
        return None if answer.is_success else answer.json()["error"]

    def heading(self, run):
        """The top of the run's page, which the console makes by reading the whole run."""
        answer = self._call(self._refresh, run)
        assert answer.is_success, f"{answer.text}\n{self._command.err}"
        return answer.json()["data"][0]

    def assert_untroubled(self):
        assert not self._command.has_ended(), self._command.err
        assert "Traceback" not in self._command.err, self._command.err

    def _call(self, handler, run, **fields):
        body = {"fn_index": handler["id"], "data": [None] * len(handler["inputs"]), **fields}
        return self._client.post("/gradio_api/run/predict", json=body, params={"run": run.name})

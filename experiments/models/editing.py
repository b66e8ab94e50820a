"""Changes the user's `models.yaml`, keeping its comments, and keeps keys in a private `.env`."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from io import StringIO
from pathlib import Path
from typing import Any

from dotenv import set_key
from filelock import FileLock
from ruamel.yaml import YAML

from experiments import settings, workspace
from experiments.errors import EthogramError, storing
from experiments.explaining import explaining
from experiments.models import config_file
from experiments.models.entries import entry_from
from experiments.yamlfile import YamlFile
from store.documents import replace_file


def own_file() -> Path:
    """The file in force, or else the workspace's."""
    return config_file.find() or workspace.home() / "models.yaml"


def save(name: str, written: Mapping[str, Any], *, replacing: str | None = None) -> None:
    """`replacing` is the entry that was being edited, which another name leaves as it is."""
    if not name.strip():
        raise EthogramError("Give the model a name.")
    with explaining():
        written = entry_from(written).model_dump(mode="json", exclude_unset=True)
    with _editing() as models:
        if name != replacing and name in models:
            raise EthogramError(f"There is already a model '{name}'. Choose another name.")
        entry = models.setdefault(name, {})
        for dropped in entry.keys() - written.keys():
            del entry[dropped]
        entry.update(written)


def remove(name: str) -> None:
    """The model's files stay, and so do past runs, which keep their own entries."""
    with _editing() as models:
        if models.pop(name, None) is None:
            raise EthogramError(f"'{name}' is not one of your own models.")


@contextmanager
def _editing() -> Iterator[dict[Any, Any]]:
    path, yaml, text = own_file(), YAML(), StringIO()
    with storing():
        workspace.home().mkdir(parents=True, exist_ok=True)
        with FileLock(workspace.home() / ".models.lock"):
            config_file.read(path if path.exists() else None)  # a faulty file is left alone
            before = YamlFile.read(path).text if path.exists() else ""
            if not (models := yaml.load(before)):
                models = {}
                text.writelines(f"{line}\n" for line in re.findall(r"#.*", before))
            yield models
            yaml.dump(models, text)
            replace_file(path.resolve(), [text.getvalue()])


def save_key(variable: str, key: str) -> str | None:
    """Gives the place that still overrides it, if one does."""
    if not re.fullmatch(r"[A-Za-z_]\w*", variable, re.ASCII):
        raise EthogramError("A variable's name has letters, digits and underscores, as MY_API_KEY.")
    if not re.fullmatch(r"[ -~]+", key.strip()) or "${" in key:
        raise EthogramError("That is empty, or holds a character that no key has. Copy it again.")
    path = workspace.home() / ".env"
    with storing():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        path.chmod(0o600)
        set_key(path, variable, settings.remember(key.strip()))
    found = settings.lookup(variable)
    return found.source if found and found.source != str(path) else None

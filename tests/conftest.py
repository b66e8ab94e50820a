import pytest


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Each test gets a workspace and a working directory of its own."""
    monkeypatch.setenv("ETHOGRAM_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def model_path():
    """SmolLM2-135M-Instruct as Q8_0, downloaded and converted on first use."""
    from experiments.models.files import fetch

    return fetch("smollm2-135m")

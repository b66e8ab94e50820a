"""The GPU check and the GPU install, as far as they go without a GPU."""

import os
import shutil
import subprocess

import pytest

from inference_server.engine import native
from tests.gpu.check import ROOT, main


def test_the_check_passes_as_a_rehearsal_on_the_cpu(capfd):
    assert main(["--size=tiny", "--cpu", "--workloads", "decision", "--rounds=1"]) == 0
    assert capfd.readouterr().out.count("8 of 8 samples") == 2


def test_the_check_fails_without_a_gpu(capfd):
    if native.gpus():
        pytest.skip("there is one")
    assert main(["--size=tiny"]) == 1
    assert "FAILED offload: 0 of 2 layers" in capfd.readouterr().out


@pytest.fixture
def install(tmp_path):
    """Runs `make install` on a made-up machine, whose uv only prints its arguments."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    for name in ("Makefile", "pyproject.toml", "requirements.lock"):
        shutil.copy(ROOT / name, tmp_path)
    (tools := tmp_path / ".venv/bin").mkdir(parents=True)
    for name in ("sh", "cat", "grep", "echo"):
        (tools / name).symlink_to(shutil.which(name))

    def run(*arguments, system="Linux x86_64", programs=()):
        scripts = {"uv": 'echo "uv got $*"', "python": "true", "uname": f"echo {system}"}
        for name, script in (scripts | dict.fromkeys(programs, "echo GPU 0")).items():
            (tools / name).write_text(f"#!/bin/sh\n{script}\n")
            (tools / name).chmod(0o755)
        command = [shutil.which("make"), "--silent", "install", *arguments]
        environment = {"PATH": os.fspath(tools), "CUDA_HOME": os.fspath(tmp_path)}
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        return done.stdout + done.stderr

    return run


def test_a_cpu_build_passes_no_setting_that_would_miss_the_cached_wheel(install):
    assert install().endswith("--editable .[dev] --compile-bytecode\n")
    assert install() == ""


def test_it_builds_for_metal_on_apple_silicon(install):
    assert "GGML_METAL=ON" in install(system="Darwin arm64")


def test_it_builds_for_cuda_once_there_is_a_compiler(install):
    without = install(programs=["nvidia-smi"])
    assert "present but will be unused" in without
    assert "GGML_CUDA" not in without
    assert "GGML_CUDA=ON --reinstall-package llama-cpp-python" in install(programs=["nvcc"])


def test_an_override_lasts_until_it_is_lifted(install):
    assert "GGML_CUDA" not in install("DEVICE=cpu", programs=["nvidia-smi", "nvcc"])
    assert install() == ""
    assert "GGML_CUDA" in install("DEVICE=auto")
    assert "DEVICE should be" in install("DEVICE=tpu")

"""The tests run in the CUDA simulator. GRAPHFEED_BUNDLE names an unpacked GPU bundle."""

import math
import os
from collections.abc import Callable
from pathlib import Path

import pytest
from acceptance.processes import Processes
from acceptance.run import Run
from acceptance.workloads import SIMULATED


@pytest.fixture
def bundle() -> Path:
    return Path(os.environ["GRAPHFEED_BUNDLE"]).resolve()


@pytest.fixture
def run(bundle: Path, tmp_path: Path) -> Run:
    """A small run that takes its GPU for a real one."""
    processes = Processes(tmp_path / "log")
    processes.deadline = math.inf
    return Run(bundle, tmp_path, processes, simulated=False, workload=SIMULATED)


@pytest.fixture
def install(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Callable[[str, str], None]:
    """Puts a shell script on the PATH, in place of one of NVIDIA's tools."""
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)

    def write(name: str, script: str) -> None:
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    return write

"""What the steps share: the bundle's programs, the generated graphs and the host's facts."""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from acceptance import machine
from acceptance.processes import Command, Finished, Processes
from acceptance.results import StepFailed, StepSkipped
from acceptance.workloads import FULL, Sampling, Workload

Options = Mapping[str, Any]
"""A loader's options, as the Python package spells them."""

_Item = TypeVar("_Item")
_Answer = TypeVar("_Answer")


@dataclass
class Run:
    bundle: Path
    scratch: Path
    processes: Processes
    simulated: bool = False
    workload: Workload = FULL
    facts: dict[str, str] = field(default_factory=dict)

    def execute(self, command: Command, **variables: str) -> Finished:
        bundled = {"JAVA_HOME": str(self.bundle / "runtime"), "PYTHONUNBUFFERED": "1"}
        return self.processes.run(command, self.scratch, {**os.environ, **bundled, **variables})

    def graphfeed(self, *arguments: str | Path, **options: Any) -> list[str]:
        """The command line. It has no shell in front, so that NVIDIA's tools start the JVM."""
        return [
            str(self.bundle / "runtime/bin/java"),
            *shlex.split(os.environ.get("JAVA_OPTS", "")),
            *("-cp", str(self.bundle / "lib/graphfeed.jar"), "io.graphfeed.cli.Main"),
            *map(str, arguments),
            *(_flag(name, value) for name, value in options.items()),
        ]

    def ask(self, command: Command) -> Any:
        return printed_json(self.execute(command).checked())

    def probe(self, name: str, **arguments: Any) -> Any:
        """Calls ``main`` of a module in ``probes``, in a process that can be killed."""
        encoded = json.dumps(arguments, default=os.fspath)
        return self.ask([sys.executable, "-m", "acceptance.probes", name, encoded])["answer"]

    def graph(self, sampling: Sampling, **shape: float) -> Path:
        """The first step that needs a graph generates it, and the next one if that failed."""
        folder = self.scratch / "-".join(map(str, ["graph", sampling.scale, *shape.values()]))
        if not (folder / "graphfeed.json").exists():
            shutil.rmtree(folder, ignore_errors=True)
            flags = {"generate_only": True, "scale": sampling.scale, "out": folder, **shape}
            self.execute(self.graphfeed("bench", **flags)).checked()
        return folder

    def nvidia_tool(self, name: str) -> str:
        if self.simulated:
            raise StepSkipped(f"`{name}` needs a real GPU")
        if (path := machine.nvidia_tool(name)) is None:
            raise StepSkipped(f"`{name}` is not installed")
        return path


def printed_json(finished: Finished) -> Any:
    """Tools and warnings may print lines of their own around it."""
    objects = [line for line in finished.stdout.splitlines() if line.startswith("{")]
    if not objects:
        raise StepFailed("the command printed no result")
    return json.loads(objects[-1])


def in_parallel(work: Callable[[_Item], _Answer], items: Sequence[_Item]) -> list[_Answer]:
    with ThreadPoolExecutor(machine.parallel_loads()) as threads:
        return list(threads.map(work, items))


def _flag(name: str, value: Any) -> str:
    flag = "--" + name.replace("_", "-")
    if value is True:
        return flag
    return f"{flag}={','.join(map(str, value)) if isinstance(value, list | tuple) else value}"

"""The step that records the host's facts, and finds out whether its GPU is simulated."""

import contextlib
import importlib.metadata
import platform
import re
from pathlib import Path

from acceptance import machine
from acceptance.results import Result, StepFailed
from acceptance.run import Run
from acceptance.workloads import SIMULATED

_SHARED_HUGE_PAGES = Path("/sys/kernel/mm/transparent_hugepage/shmem_enabled")
_DRIVER_FACTS = {
    "Driver": "driver_version",
    "PCIe generation": "pcie.link.gen.max",
    "PCIe lanes": "pcie.link.width.max",
    "Compute mode": "compute_mode",
}


def describe(run: Run) -> Result:
    run.facts |= _machine_facts() | _software_facts(run.bundle)
    gpu = run.probe("gpu")
    if "cudasim" in gpu["name"]:
        run.simulated, run.workload = True, SIMULATED
    run.facts["GPU"] = (
        f"{gpu['name']}, {gpu['bytes'] / 2**30:.0f} GiB, {gpu['multiprocessors']} multiprocessors,"
        f" compute capability {gpu['capability']}, CUDA {gpu['cuda']}"
    )
    if not run.simulated:
        run.facts |= _nvidia_facts(run)
    return Result(f"the GPU is {gpu['name']}")


def _machine_facts() -> dict[str, str]:
    model = _found(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    huge_pages = _SHARED_HUGE_PAGES.read_text() if _SHARED_HUGE_PAGES.exists() else ""
    return {
        "Processor": f"{model}, {machine.cores()} cores",
        "Available RAM": f"{machine.available_ram() / 2**30:.0f} GiB",
        "Linux": platform.release(),
        "Huge pages for shared memory": _found(r"\[(\w+)]", huge_pages),
    }


def _software_facts(bundle: Path) -> dict[str, str]:
    facts = {
        "graphfeed": (bundle / "revision").read_text().strip(),
        "Java": _found(r'JAVA_VERSION="(.*)"', (bundle / "runtime/release").read_text()),
        "Python": platform.python_version(),
    }
    for package in ("torch", "torch_geometric"):
        facts[package] = "not installed"
        with contextlib.suppress(importlib.metadata.PackageNotFoundError):
            facts[package] = importlib.metadata.version(package)
    return facts


def _nvidia_facts(run: Run) -> dict[str, str]:
    facts = {}
    for name, field in _DRIVER_FACTS.items():
        answer = _output(run, "nvidia-smi", f"--query-gpu={field}", "--format=csv,noheader")
        facts[name] = _found(r"(.+)", answer)
    for tool in ("compute-sanitizer", "ncu"):
        facts[tool] = _found(r"Version ([\d.]+)", _output(run, tool, "--version"))
    return facts


def _output(run: Run, tool: str, *arguments: str) -> str:
    if path := machine.nvidia_tool(tool):
        with contextlib.suppress(StepFailed):
            return run.execute([path, *arguments]).checked().stdout
    return ""


def _found(pattern: str, text: str) -> str:
    match = re.search(pattern, text)
    return match[1] if match else "unknown"

"""The host's cores, memory and NVIDIA tools."""

import os
import re
import shutil
import tempfile
from pathlib import Path

_RAM_FOLDER = Path("/dev/shm")
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def cores() -> int:
    return len(os.sched_getaffinity(0))


def parallel_loads() -> int:
    return max(1, min(6, cores() // 2))


def available_ram() -> int:
    [kibibytes] = re.findall(r"MemAvailable:\s*(\d+)", Path("/proc/meminfo").read_text())
    available = 1024 * int(kibibytes)
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else "max"
    return available if limit == "max" else min(available, int(limit))


def folder_for(file_bytes: int, other_ram: int) -> Path:
    """RAM if it has room, so that a slow disk does not use up a step's time."""
    in_ram = (
        "TMPDIR" not in os.environ
        and os.access(_RAM_FOLDER, os.W_OK)
        and shutil.disk_usage(_RAM_FOLDER).free >= file_bytes
        and available_ram() >= file_bytes + other_ram
    )
    return _RAM_FOLDER if in_ram else Path(tempfile.gettempdir())


def nvidia_tool(name: str) -> str | None:
    toolkit = os.environ.get("CUDA_HOME", "/usr/local/cuda")
    return shutil.which(name) or shutil.which(name, path=f"{toolkit}/bin")

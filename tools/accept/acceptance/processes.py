"""Runs commands until a deadline, and logs what they print."""

import contextlib
import os
import shlex
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from acceptance.results import StepFailed

Command = Sequence[str | Path]

_POLL_SECONDS = 0.05
# A process that is stuck in the driver can outlive SIGKILL.
_SECONDS_TO_DIE = 3
_LOGGED_CHARACTERS = 100_000


@dataclass(frozen=True)
class Finished:
    status: int
    stdout: str
    stderr: str

    def checked(self) -> "Finished":
        if self.status != 0:
            lines = (self.stderr.strip() or self.stdout.strip()).splitlines()
            # Java's stack frames, which follow the message, are indented.
            said = [line for line in lines if line[:1].strip()]
            raise StepFailed(f"exit status {self.status}" + (f": {said[-1]}" if said else ""))
        return self


class Processes:
    def __init__(self, log: Path) -> None:
        self.deadline = 0.0
        """By ``time.monotonic``."""
        self.interrupted = False
        self._log = log
        self._log_lock = threading.Lock()
        log.write_text("")

    def log(self, text: str) -> None:
        with self._log_lock, self._log.open("a", encoding="utf-8") as log:
            print(text, file=log)

    def run(self, command: Command, folder: Path, environment: Mapping[str, str]) -> Finished:
        self._require_time()
        start = time.monotonic()
        # Files, because a pipe stays open for as long as any descendant lives.
        with tempfile.TemporaryFile() as stdout, tempfile.TemporaryFile() as stderr:
            process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=stdout,
                stderr=stderr,
                process_group=0,
            )
            try:
                while process.poll() is None:
                    self._require_time()
                    time.sleep(_POLL_SECONDS)
            finally:
                _kill_group(process)
                printed = _text(stdout), _text(stderr)
                self.log(
                    f"$ {shlex.join(map(str, command))}\n{''.join(map(_clipped, printed))}"
                    f"[status {process.returncode} after {time.monotonic() - start:.1f} s]\n"
                )
        return Finished(process.returncode, *printed)

    def _require_time(self) -> None:
        if self.interrupted:
            raise StepFailed("the run was interrupted")
        if time.monotonic() >= self.deadline:
            raise StepFailed("timed out")


def _kill_group(process: "subprocess.Popen[bytes]") -> None:
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(_SECONDS_TO_DIE)


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read().decode(errors="replace")


def _clipped(text: str) -> str:
    if len(text) <= _LOGGED_CHARACTERS:
        return text
    half = _LOGGED_CHARACTERS // 2
    return f"{text[:half]}\n[...]\n{text[-half:]}"

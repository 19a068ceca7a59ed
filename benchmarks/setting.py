"""A graph's files, made when they are first needed, and the choices that every row shares."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import derived
import graphs
import processes


@dataclass(frozen=True)
class Setting:
    """`seconds` is how long a peer is timed."""

    shape: graphs.Shape
    folder: Path
    scale: float
    runs: int
    seconds: float
    pyg_python: str
    duckdb_python: str

    def made(self, name: str, make: Callable[[Path], object]) -> Path:
        """A folder gets its name once it is whole."""
        whole, partial = self.folder / name, self.folder / f"{name}.part"
        if not whole.exists():
            shutil.rmtree(partial, ignore_errors=True)
            make(partial)
            partial.rename(whole)
        return whole

    def inputs(self) -> Path:
        return self.made("input", lambda out: processes.call(graphs.write, self.shape, out))

    def dataset(self, kind: str | None = None) -> Path:
        """The graph itself, or one of `derived.JOBS`."""
        if kind:
            return self.made(
                kind, lambda out: processes.call(derived.write, self.dataset(), kind, out)
            )
        command = [str(processes.LAUNCHER), "preprocess", f"{self.inputs()}/raw/metadata.yaml"]
        return self.made("dataset", lambda out: processes.run([*command, "--out", out]))

"""The same rows stored in 32 and in 16 bits, in alternating runs."""

import json
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import loading
import numpy as np
import page
import processes
import sides
from pipelines import SAMPLERS
from setting import Setting

HEAD = ["Features", "Batches/s", "Of float32's (range)"]
DTYPES = ("float32", "float16")
ROWS = {
    "Stored as float32": ("float32", ""),
    "Stored as float16, with `--cast float32`": ("float16", "--cast=float32"),
    "Stored and delivered as float16": ("float16", ""),
}


def write(raw: Path, out: Path) -> None:
    """The graph with its feature once in each type, under that type's name."""
    metadata = json.loads((raw / "metadata.yaml").read_text())
    [feature] = metadata["feature_data"]
    metadata["feature_data"] = [feature | {"name": name, "path": f"{name}.npy"} for name in DTYPES]
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        folder = Path(scratch)
        for file in raw.glob("*"):
            if file.name != "metadata.yaml":
                (folder / file.name).symlink_to(file)
        for name in DTYPES:
            np.save(folder / f"{name}.npy", np.load(raw / feature["path"]).astype(name))
        (folder / "metadata.yaml").write_text(json.dumps(metadata))
        processes.run([processes.LAUNCHER, "preprocess", folder / "metadata.yaml", "--out", out])


def rows(setting: Setting) -> Iterator[list[str]]:
    dataset = setting.made("precisions", partial(processes.call, write, setting.inputs() / "raw"))
    works = [replace(SAMPLERS[1], feature=name, flags=flags) for name, flags in ROWS.values()]
    turns = [sides.Jvm(dataset, work, setting.seconds / 2) for work in works]
    rounds = [[time() for time in turns] for _ in range(setting.runs)]
    by_row = list(zip(*rounds, strict=True))
    for title, rates in zip(ROWS, by_row, strict=True):
        ratio = "" if rates is by_row[0] else loading.ratio(rates, by_row[0])
        yield [title, page.rate(loading.speeds(rates)), ratio]

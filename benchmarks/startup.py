"""Commands so short that starting is most of their time, in alternating runs."""

import resource
import tempfile
from pathlib import Path

import page
import processes

HEAD = ["Command", "Seconds", "CPU seconds"]
RUNS_PER_RUN = 2


def unarchived() -> dict[str, str]:
    """The environment of a first command, for which Spark's classes are not archived yet."""
    archive = Path(processes.run([processes.LAUNCHER, "--archive-spark"]).stdout.decode().strip())
    usual = archive.with_name(archive.name.removeprefix("spark-"))
    return {"JAVA_OPTS": f"-XX:SharedArchiveFile={usual}"}


def measure(words: str, folder: Path, env: dict[str, str]) -> tuple[float, float]:
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    done = processes.run(
        [processes.LAUNCHER, *(word.format(folder) for word in words.split())], env
    )
    return done.seconds, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def rows(runs: int) -> list[list[str]]:
    job = "preprocess --edges={0}/citations.csv --nodes={0}/papers.csv --features=2-9 --label=topic"
    commands = {
        "`demo`": ("demo", {}),
        "`demo`, as a first command": ("demo", unarchived()),
        "`preprocess` of the demo's tables": (job + " --out={0}/papers --overwrite", {}),
        "`load --max-batches 1` of that dataset": ("load {0}/papers --max-batches=1", {}),
        "`inspect`": ("inspect {0}/papers", {}),
        "`--help`": ("--help", {}),
    }
    with tempfile.TemporaryDirectory() as folder:
        processes.run([processes.LAUNCHER, "demo", "--tables", folder])
        rounds = [
            [measure(words, Path(folder), env) for words, env in commands.values()]
            for _ in range(RUNS_PER_RUN * runs - 1)
        ]
    return [
        [title, *map(page.rate, zip(*times, strict=True))]
        for title, times in zip(commands, zip(*rounds, strict=True), strict=True)
    ]

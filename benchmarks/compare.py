"""Compares graphfeed with DGL, PyG and DuckDB on generated graphs, and prints the tables.

At full scale and on all graphs, it also writes them to docs/benchmarks.md and the README.
"""

import argparse
import os
import platform
import re
from importlib.metadata import version
from pathlib import Path

import casting
import headline
import limits
import loading
import page
import preprocessing
import processes
import startup
from graphs import SHAPES
from setting import Setting

ROOT = processes.HERE.parent
TABLES = {
    "preprocessing": (preprocessing.HEAD, preprocessing.rows),
    "samplers": (loading.SAMPLER_HEAD, loading.sampler_rows),
    "casts": (casting.HEAD, casting.rows),
    "tiers": (loading.TIER_HEAD, loading.tier_rows),
    "python": (loading.PYTHON_HEAD, loading.python_rows),
}


def machine(work: Path, pyg_python: str, scale: float, edges: int) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    disk = processes.run(["findmnt", "--noheadings", "--output=FSTYPE", "--target", work]).stdout
    java = Path(os.environ["JAVA_HOME"], "bin/java") if "JAVA_HOME" in os.environ else "java"
    pyg = processes.call(version, "torch_geometric", python=pyg_python)
    jdk = processes.run([java, "--version"]).stdout.decode().split()[1]
    copy = processes.call(limits.copied_bytes_per_second)
    reads = processes.call(limits.random_reads_per_second, edges)
    gpu = limits.gpu(scale)
    facts = {
        "CPU": f"{limits.CORES} cores, {model[1] if model else platform.machine()}",
        "Memory": f"{memory / 2**30:.0f} GiB. It copies {copy / 1e9:.1f} GB/s, and makes"
        f" {reads / 1e6:.0f} million random reads a second in {4 * edges / 1e6:.0f} MB",
        "File system": disk.decode().strip(),
        "GPU": gpu["gpu_name"] if gpu else "None",
        "Software": f"Java {jdk}, DGL {version('dgl')} for the CPU, PyG {pyg} with pyg-lib",
    }
    return page.table(["Part", "As measured"], facts.items())


def options() -> argparse.Namespace:
    parser = argparse.ArgumentParser("benchmarks/run", description=__doc__)
    add = parser.add_argument
    add("--tables", nargs="+", choices=[*TABLES, "start-up"], default=[*TABLES, "start-up"])
    add("--graphs", nargs="+", choices=SHAPES, default=list(SHAPES))
    add("--scale", type=float, default=1.0, help="of each graph's nodes and edges, from 0.005")
    add("--runs", type=int, default=3)
    add("--seconds", type=float, default=4.0, help="how long a peer's loader is timed")
    add("--work", type=Path, default=ROOT / "target/benchmarks", help="keeps the graphs")
    add("--page", type=Path, help="write the tables here, whatever the scale and graphs")
    add("--pyg-python", required=True, help=argparse.SUPPRESS)
    add("--duckdb-python", required=True, help=argparse.SUPPRESS)
    chosen = parser.parse_args()
    if chosen.runs < 1 or chosen.seconds < 0.01 or chosen.scale < 0.005:
        parser.error("the least are --runs 1, --seconds 0.01 and --scale 0.005")
    if chosen.scale == 1 and chosen.graphs == list(SHAPES):
        chosen.page = chosen.page or headline.BENCHMARKS
    return chosen


def main() -> None:
    chosen = options()
    work = chosen.work.resolve() / f"scale-{chosen.scale:g}"
    work.mkdir(parents=True, exist_ok=True)
    shapes = {graph: SHAPES[graph].scaled(chosen.scale) for graph in chosen.graphs}
    edges = max(shape.edges for shape in shapes.values())
    described = machine(work, chosen.pyg_python, chosen.scale, edges)
    print(described)
    if chosen.page:
        page.replace(chosen.page, "machine", described)
    if "start-up" in chosen.tables:
        times = page.table(startup.HEAD, startup.rows(chosen.runs))
        print("\n" + times, flush=True)
        if chosen.page:
            page.replace(chosen.page, "start-up", times)
    for name in (name for name in chosen.tables if name in TABLES):
        head, rows_of = TABLES[name]
        print("\n" + page.table(["Graph", *head], []), flush=True)
        rows = []
        for graph, shape in shapes.items():
            pythons = (chosen.pyg_python, chosen.duckdb_python)
            method = (chosen.scale, chosen.runs, chosen.seconds, *pythons)
            for row in rows_of(Setting(shape, work / graph, *method)):
                rows.append([graph, *row])
                print(page.line(rows[-1]), flush=True)
        if chosen.page:
            page.replace(chosen.page, name, page.table(["Graph", *head], rows))
    if chosen.page and chosen.page.resolve() == headline.BENCHMARKS:
        headline.main()


if __name__ == "__main__":
    main()

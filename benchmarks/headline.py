"""Rewrites the README's speed table from the figures in docs/benchmarks.md, measuring nothing."""

from dataclasses import dataclass
from pathlib import Path

import page

ROOT = Path(__file__).resolve().parents[1]
README = ROOT / "README.md"
BENCHMARKS = ROOT / "docs/benchmarks.md"
GRAPHS = ("dense", "wide")


@dataclass(frozen=True)
class Headline:
    """A row of the README, and the table and row of the benchmarks that it repeats."""

    title: str
    table: str
    row: str
    peer: str = "DGL"


HEADLINES = [
    Headline("Sampling", "samplers", "Sampling"),
    Headline("Sampling and fetching features", "samplers", "Sampling and features"),
    Headline("The same from Python", "python", "Sampling and features, as `pyg`", "PyG"),
    Headline("LABOR sampling", "samplers", "LABOR"),
    Headline("Features on disk, a quarter cached", "tiers", "A quarter in the RAM cache"),
    Headline("Features on disk, no cache", "tiers", "On disk"),
    Headline(
        "Sampling a graph that exceeds the RAM", "tiers", "None, and the graph exceeds the RAM"
    ),
    Headline("Preprocessing", "preprocessing", "graphfeed"),
    Headline("Preprocessing, as a first command", "preprocessing", "graphfeed, as a first command"),
    Headline(
        "Preprocessing Parquet with text ids",
        "preprocessing",
        "graphfeed, from Parquet with text ids",
        "DuckDB",
    ),
]


def cell(benchmarks: Path, headline: Headline, graph: str) -> str:
    """The median ratio, in bold if the peer wins."""
    is_time = headline.table == "preprocessing"
    for row in page.rows(benchmarks, headline.table):
        if list(row.values())[:2] == [graph, headline.row]:
            ratio = row["Of the peer's (range)" if is_time else "Ratio (range)"].split("x")[0]
            text = f"{ratio}x {headline.peer}'s {'time' if is_time else 'rate'}"
            loses = float(ratio) > 1 if is_time else float(ratio) < 1
            return f"**{text}**" if loses else text
    if graph == GRAPHS[0]:
        raise SystemExit(f"{benchmarks} has no row '{headline.row}' for the {graph} graph")
    return ""


def speed_section(benchmarks: Path) -> str:
    machine = {row["Part"]: row["As measured"] for row in page.rows(benchmarks, "machine")}
    rows = ([h.title, *(cell(benchmarks, h, graph) for graph in GRAPHS)] for h in HEADLINES)
    table = page.table(["Work", *(f"The {graph} graph" for graph in GRAPHS)], rows)
    return f"Measured on the CPU ({machine['CPU']}). Bold marks where graphfeed loses.\n\n{table}"


def main() -> None:
    page.replace(README, "speed", speed_section(BENCHMARKS))


if __name__ == "__main__":
    main()

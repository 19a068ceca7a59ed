"""The steps that time the loader beside its peers."""

import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from acceptance import machine
from acceptance.cases import IN_GPU_MEMORY, PINNED_FEATURES, batch_options
from acceptance.results import Aim, Figure, Result, StepSkipped, Table
from acceptance.run import Run, in_parallel

# For an H100 on the dense graph.
_RATE_IN_GPU_MEMORY = Aim(2500, of_ratio=False)
_PYTHON_TO_JVM = Aim(0.85)
_PYTHON_TO_PLAIN_TORCH = Aim(5)
_PINNED_TO_BUS = Aim(0.8)
_TOGETHER_TO_SLOWER = Aim(1.15, at_most=True)

_TABLE_COLUMNS = 100
_BUS = "a copy across the bus"


def bench(run: Run) -> Result:
    dense = run.workload.dense
    size = {"scale": dense.scale, "seconds": run.workload.round_seconds, **batch_options(dense)}
    report = run.ask(run.graphfeed("bench", "--json", device="cuda", **size))
    rows = report["rows"]
    [on_cpu] = [row for row in rows if row["features_on"] == "cpu"]
    [on_gpu] = [row for row in rows if row["features_on"] == "gpu"]
    figure = Figure(
        "`bench`, all in GPU memory",
        "batches/s",
        [on_gpu["batches_per_second"]],
        "the CPU back end",
        [on_cpu["batches_per_second"]],
        _RATE_IN_GPU_MEMORY,
    )
    summary = f"{len(rows)} setups on {report['nodes']:,} nodes and {report['edges']:,} edges"
    return Result(summary, [figure], _bench_table(report))


def _bench_table(report: Any) -> Table:
    copies = report["gpu"]
    return Table(
        "`graphfeed bench`",
        "Each row is the median of three rounds in a row, so these do not alternate. The driver"
        f" copies {copies['host_to_device'] / 1e9:,.1f} GB/s from the host and"
        f" {copies['device_to_device'] / 1e9:,.0f} GB/s on the device.",
        ["Device", "Graph", "Features", "Cached", "Missed", "Batches/s", "Of copy", "Host cores"],
        [
            [
                *(row["device"], row["graph_on"], row["features_on"]),
                _percent(row["gpu_cached_share"] or None),
                _percent(row["gpu_cache_miss"]),
                f"{row['batches_per_second']:,.1f}",
                _percent(row["share_of_copy"]),
                f"{row['host_cores']:.2f}",
            ]
            for row in report["rows"]
        ],
    )


def python_rate(run: Run) -> Result:
    graph = run.graph(run.workload.dense)
    options = {**batch_options(run.workload.dense), **IN_GPU_MEMORY, "device": "cuda"}
    load = run.graphfeed("load", graph, "--json", epochs=run.workload.jvm_epochs, **options)
    measured = _timed_probe(run, "rates", graph=graph, options=options, jvm_command=load)
    rates, nodes = measured["rates"], measured["nodes"]
    peers = [
        ("the JVM's `load`", rates["jvm"], _PYTHON_TO_JVM),
        ("a plain torch sampler", rates["plain"], _PYTHON_TO_PLAIN_TORCH),
    ]
    return Result(
        f"a batch has {nodes['python']:,.0f} nodes, and the plain sampler's {nodes['plain']:,.0f}",
        [
            Figure("Python, all in GPU memory", "batches/s", rates["python"], *peer)
            for peer in peers
        ],
    )


def training(run: Run) -> Result:
    dense, width = run.workload.dense, run.workload.hidden_width
    places = {"all in GPU memory": IN_GPU_MEMORY, "pinned features": PINNED_FEATURES}
    options = {**batch_options(dense), "max_batches": 2 * dense.batches}
    measured = _timed_probe(
        run, "training", graph=run.graph(dense), options=options, placements=places, width=width
    )
    figures = []
    for place, rates in measured.items():
        model, loader, both = ([1e3 / r for r in rates[of]] for of in ("model", "loader", "both"))
        slower = list(map(max, model, loader))
        figures += [
            Figure(f"Loader alone, {place}", "ms a batch", loader, "GraphSAGE alone", model),
            Figure(
                f"Loader and GraphSAGE, {place}",
                "ms a batch",
                both,
                "the slower alone",
                slower,
                _TOGETHER_TO_SLOWER,
            ),
        ]
    return Result(f"PyG's GraphSAGE, with {len(dense.fanout)} layers of width {width}", figures)


def pinned(run: Run) -> Result:
    dense = run.workload.dense
    options = {**batch_options(dense), **PINNED_FEATURES}
    rates = _bus_probe(run, "pinned", graph=run.graph(dense), options=options)
    figure = Figure("Pinned features", "GB/s", rates["loader"], _BUS, rates["bus"], _PINNED_TO_BUS)
    return Result(f"rows from a table of {dense.nodes:,}, through Python", [figure])


def large_table(run: Run) -> Result:
    sampling = run.workload.large_table
    size = sampling.nodes * _TABLE_COLUMNS * 4
    # By default the loader leaves a quarter of the RAM alone.
    ram = size * 3 // 2
    _require_room("RAM", ram, machine.available_ram())
    parent = machine.folder_for(size, other_ram=ram)
    # The graph takes about 3% of the table's bytes, and may be on the same disk.
    _require_room("disk", size * 21 // 20, shutil.disk_usage(parent).free)
    options = {**batch_options(sampling), **PINNED_FEATURES}
    options |= {"all_nodes": True, "shuffle": True, "max_batches": sampling.batches}
    with tempfile.TemporaryDirectory(prefix="graphfeed-accept-", dir=parent) as folder:
        file = Path(folder, "table.npy")
        inputs: list[Callable[[], object]] = [
            # Only the rows matter here, so the graph has few edges and hardly a feature.
            lambda: run.graph(sampling, degree=0.1, width=1),
            lambda: run.probe("table_file", file=file, rows=sampling.nodes, columns=_TABLE_COLUMNS),
        ]
        graph, _ = in_parallel(lambda write: write(), inputs)
        rates = _bus_probe(run, "large_table", graph=graph, options=options, file=file)
    name = f"A pinned table of {size / 1e9:.3g} GB"
    return Result(
        f"{sampling.batches} batches from a table of {sampling.nodes:,} rows hold the right ones",
        [Figure(name, "GB/s", rates["loader"], _BUS, rates["bus"], _PINNED_TO_BUS)],
    )


def _require_room(kind: str, wanted: int, free: int) -> None:
    if free < wanted:
        raise StepSkipped(
            f"it needs {wanted / 1e9:.1f} GB of {kind}, and {free / 1e9:.1f} are free"
        )


def _timed_probe(run: Run, name: str, **arguments: Any) -> Any:
    timing = {"rounds": run.workload.rounds, "seconds": run.workload.round_seconds}
    return run.probe(name, simulated=run.simulated, **timing, **arguments)


def _bus_probe(run: Run, name: str, **arguments: Any) -> Any:
    return _timed_probe(run, name, copy_bytes=run.workload.bus_copy_bytes, **arguments)


def _percent(share: float | None) -> str:
    return "" if share is None else f"{share:.0%}"

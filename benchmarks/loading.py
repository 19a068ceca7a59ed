"""Loaders in alternating runs: each sampler and tier beside DGL, and Python beside DGL and PyG."""

import statistics
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import limits
import numpy as np
import page
import paging
import processes
import sides
from pipelines import CPU_TIERS, GPU_TIERS, PAGED, SAMPLERS, Work
from setting import Setting

BESIDE_DGL = ["Batches/s", "DGL's", "Ratio (range)", "Nodes (beside DGL's)", "Share of the limit"]
SAMPLER_HEAD = ["Work", *BESIDE_DGL]
TIER_HEAD = ["Features", *BESIDE_DGL, "Missed", "Peak RSS, GB"]
PYTHON_HEAD = ["Work", "Batches/s", "Of the JVM's (range)", "Peer's", "Ratio (range)", "Nodes"]


def peer(setting: Setting, work: Work, time: Callable[..., sides.Rates]) -> sides.Peer:
    python = setting.pyg_python if time is sides.time_pyg else ""
    dataset = setting.dataset(work.derived)
    time_with = partial(processes.call, time, dataset, work, setting.seconds, python=python)
    return sides.Peer(time_with, (0, limits.CORES))


def jvm(setting: Setting, work: Work) -> sides.Jvm:
    rows = setting.shape.nodes
    flags = work.flags.format(all=rows, quarter=rows // 4)
    return sides.Jvm(setting.dataset(work.derived), replace(work, flags=flags), setting.seconds / 2)


def speeds(rates: Sequence[sides.Rates]) -> list[float]:
    return [rate.batches_per_second for rate in rates]


def ratio(ours: Sequence[sides.Rates], theirs: Sequence[sides.Rates]) -> str:
    return page.ratio(zip(speeds(ours), speeds(theirs), strict=True))


def nodes(ours: Sequence[sides.Rates], theirs: Sequence[sides.Rates]) -> str:
    """Shows that both sides did the same work."""
    own, other = (statistics.mean(r.nodes_per_batch for r in side) for side in (ours, theirs))
    return f"{own:,.0f} ({own / other - 1:+.1%})"


def missed(rates: sides.JvmRates, work: Work) -> float | None:
    share: float | None = rates.last_epoch["gpu_cache_miss" if work.on_gpu else "cpu_cache_miss"]
    return share


def gather_bound(setting: Setting, work: Work, rates: sides.JvmRates) -> float:
    """The batches a second if each took its time with no features, and then a bare gather's."""
    flags = "" if work in CPU_TIERS else work.flags
    sampled = jvm(setting, replace(work, feature=None, flags=flags))().batches_per_second
    file, rows = sides.feature_file(setting.dataset()), round(rates.nodes_per_batch)
    # Enough rows that the processor's cache holds few of them when they are read again.
    gathered = processes.call(
        limits.gathered_rows_per_second, file, max(rows, setting.shape.nodes // 8)
    )
    return 1 / (1 / sampled + rows / gathered)


def against_limit(setting: Setting, work: Work, rates: sides.JvmRates) -> tuple[str, float, float]:
    """What bounds the work, how much of it was used in a second, and how much there is."""
    if not work.feature:
        most = processes.call(limits.random_reads_per_second, setting.shape.edges)
        return "random reads", rates.batches_per_second * rates.edges_per_batch, most
    if work.on_disk:
        read, requests = rates.last_epoch["disk_bytes_read"], rates.last_epoch["disk_requests"]
        file = sides.feature_file(setting.dataset())
        most = limits.disk_read_bytes_per_second(file, read / requests, setting.seconds / 4)
        return "disk", read / rates.last_epoch["seconds"], most
    if not work.on_gpu:
        return (
            "sampling and a C gather",
            rates.batches_per_second,
            gather_bound(setting, work, rates),
        )
    row_bytes = setting.shape.width * np.dtype(setting.shape.dtype).itemsize
    used = rates.batches_per_second * rates.nodes_per_batch * row_bytes
    if (over_bus := missed(rates, work)) is None:
        return "device copy", used, limits.gpu(setting.scale)["device_to_device"]
    return "bus", used * over_bus, limits.gpu(setting.scale)["host_to_device"]


def beside_dgl(setting: Setting, work: Work) -> tuple[list[str], list[sides.JvmRates]]:
    time_ours, time_theirs = jvm(setting, work), peer(setting, work, sides.time_dgl)
    ours, theirs, bounds = [], [], []
    for _ in range(setting.runs):
        ours.append(time_ours())
        # Only one type has features, and a report does not count nodes by type.
        if not (work.derived and work.feature):
            bounds.append(against_limit(setting, work, ours[-1]))
        theirs.append(time_theirs())
    cells = [page.rate(speeds(ours)), page.rate(speeds(theirs)), ratio(ours, theirs)]
    share = page.share((bound[1:] for bound in bounds), bounds[0][0]) if bounds else ""
    return [work.title, *cells, nodes(ours, theirs), share], ours


def sampler_rows(setting: Setting) -> Iterator[list[str]]:
    for work in SAMPLERS:
        yield beside_dgl(setting, work)[0]


def tier_rows(setting: Setting) -> Iterator[list[str]]:
    for work in CPU_TIERS + (GPU_TIERS if limits.gpu(setting.scale) else []):
        cells, ours = beside_dgl(setting, work)
        misses = missed(ours[-1], work)
        peak = page.rate(rates.peak_bytes / 1e9 for rates in ours)
        yield [*cells, "" if misses is None else f"{misses:.0%}", peak]
    if paging.can_exceed_ram(setting.dataset()):
        time_theirs = peer(setting, PAGED, sides.time_dgl)
        pairs = [
            (paging.time(setting.dataset(), PAGED), time_theirs()) for _ in range(setting.runs)
        ]
        paged, theirs = zip(*pairs, strict=True)
        cells = [page.rate(speeds(paged)), page.rate(speeds(theirs)), ratio(paged, theirs)]
        peak = page.rate(rates.peak_bytes / 1e9 for rates in paged)
        yield [PAGED.title, *cells, nodes(paged, theirs), "", "", peak]


def python_rows(setting: Setting) -> Iterator[list[str]]:
    """Each peer stands beside the output that matches its own. PyG expands only new nodes."""
    outputs = [
        ("tensors", "", "DGL", sides.time_dgl),
        ("pyg", "--expand=new", "PyG", sides.time_pyg),
    ]
    for output, flags, name, time_peer in outputs:
        for work in SAMPLERS[:2]:
            arguments = (setting.dataset(), work, setting.seconds / 2, output)
            turns: list[Callable[[], sides.Rates]] = [
                partial(processes.call, sides.time_python, *arguments, python=setting.pyg_python),
                jvm(setting, replace(work, flags=flags)),
                peer(setting, work, time_peer),
            ]
            rounds = [[time() for time in turns] for _ in range(setting.runs)]
            ours, java, theirs = zip(*rounds, strict=True)
            yield [
                f"{work.title}, as `{output}`",
                page.rate(speeds(ours)),
                ratio(ours, java),
                f"{name} {page.rate(speeds(theirs))}",
                ratio(ours, theirs),
                nodes(ours, theirs),
            ]

"""Several simulated GPUs on one host: pooled in one process, and with a process each."""

import json
import os
import signal
import subprocess
from contextlib import ExitStack
from pathlib import Path

import graphs
import pytest
from conftest import ROOT, graphfeed, run_json

pytestmark = pytest.mark.skipif("CUDASIM" not in os.environ, reason="needs the simulator")
NODES, ROW_BYTES = 50_000, 400
# At this scale, 20 seeds reach the same share of the graph as 1,024 do at full size.
BATCHES = ["--batch-size=20", "--max-batches=8", "--checksum"]


@pytest.fixture(scope="module")
def graph(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dense")
    graphs.write(graphs.SHAPES["dense"].scaled(0.02), folder)
    graphfeed("preprocess", folder / "raw/metadata.yaml", "--out", folder / "graph", "--no-dgl")
    return folder / "graph"


def on_four_gpus(graph, stats, *flags):
    """The report, and the bytes that the simulator saw the gathers read from each place."""
    env = {**os.environ, "CUDASIM_DEVICES": "4", "CUDASIM_STATS": str(stats)}
    flags += ("--gpus=4", f"--num-gpu-cached-features={NODES // 10}")
    report = run_json(ROOT / "graphfeed", "load", graph, *BATCHES, *flags, env=env)
    return report, json.loads(stats.read_text())["kernels"]["gather_16"]["bytesRead"]


def test_a_unified_cache_reads_less_from_the_host_than_four_copies(graph, tmp_path):
    unified, read = on_four_gpus(graph, tmp_path / "unified.json")
    # With links hardly faster than the host's, every GPU keeps the same most frequent rows. Rows
    # that tie for the last slots are still striped, which only lowers this side's host bytes.
    copies, read_by_copies = on_four_gpus(graph, tmp_path / "copies.json", "--peer-speedup=1.001")
    cpu = graphfeed("load", graph, *BATCHES, "--device=cpu")
    print(f"host bytes: {read['host']} against {read_by_copies['host']}", unified["epochs"])
    assert unified["checksum"] == copies["checksum"] == cpu["checksum"]
    assert read_by_copies["peer"] < 0.05 * read_by_copies["host"]
    assert read["host"] <= 0.65 * read_by_copies["host"]
    [epoch] = unified["epochs"]
    total = epoch["batches"] * epoch["nodes_per_batch"] * ROW_BYTES
    shares = {place: read[place] / total for place in ("peer", "host")}
    assert epoch["feature_reads"] == pytest.approx({"local": 1 - sum(shares.values()), **shares})


def segments(bytes_at_least):
    """The host's shared segments of about this size, by id: how many hold each."""
    rows = [line.split() for line in Path("/proc/sysvipc/shm").read_text().splitlines()[1:]]
    return {row[1]: int(row[6]) for row in rows if 0 <= int(row[3]) - bytes_at_least <= 2 << 20}


def proportional_bytes(process, least):
    """What the kernel charges a process for its mappings of this size, in whole huge pages."""
    fields = [line.split() for line in Path(f"/proc/{process.pid}/smaps").read_text().splitlines()]
    sizes, shares = ([1024 * int(f[1]) for f in fields if f[0] == key] for key in ("Size:", "Pss:"))
    pairs = zip(sizes, shares, strict=True)
    return sum(share for size, share in pairs if size == least + -least % (2 << 20))


def test_four_processes_hold_the_features_once_and_leave_nothing_if_killed(graph):
    features = NODES * ROW_BYTES
    command = [ROOT / "graphfeed", "load", graph, "--mode=pinned-pinned-cuda", "--ranks=4"]
    command += ["--batch-size=2", "--epochs=100000", "--host-processes=4"]
    env = {**os.environ, "CUDASIM_DEVICES": "4"}
    with ExitStack() as stack:
        processes = []
        for rank in range(4):
            own = [*command, f"--rank={rank}", f"--gpu={rank}"]
            process = subprocess.Popen(own, env=env, stderr=subprocess.PIPE, text=True)
            processes.append(stack.enter_context(process))
            stack.callback(process.kill)
        for process in processes:
            assert any("features (19.1 MiB) in pinned memory" in line for line in process.stderr)
        assert list(segments(features).values()) == [4]
        # A page's shares change when another process first reads it, so they add up only at rest.
        for process in processes:
            process.send_signal(signal.SIGSTOP)
            os.waitpid(process.pid, os.WUNTRACED)
        held = sum(proportional_bytes(process, features) for process in processes)
        assert held == pytest.approx(features, abs=2 << 20)
    assert not segments(features)

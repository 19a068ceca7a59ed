"""The JVM as a guest in Python's process. Most tests run a program of their own."""

import contextlib
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from conftest import same, snapshot
from graphfeed import GraphFeedError, Loader
from graphfeed._memory import HostMemory

OPTIONS = dict(all_nodes=True, fanout=[6, 6], batch_size=64)
DEVICES = ["cpu", "cuda"] if "CUDASIM" in os.environ or Path("/dev/nvidiactl").exists() else ["cpu"]

PRELUDE = """
import os, sys, warnings, graphfeed
warnings.simplefilter("ignore")

def loader(device="cpu", **options):
    options = dict(all_nodes=True, fanout=[4, 4], batch_size=64, max_batches=8) | options
    return graphfeed.Loader(sys.argv[1], device=device, **options)

def total(batches):
    return sum(int(batch["nodes"].sum()) for batch in batches)
"""

# Safepoints stop the sampling threads in compiled code, which raises SIGSEGV in them.
FREQUENT_FAULTS = (
    "-XX:+UnlockDiagnosticVMOptions -XX:+SafepointALot -XX:GuaranteedSafepointInterval=1"
)


def run(script, path, *arguments, status=0, first="", **environment):
    done = subprocess.run(
        [sys.executable, "-c", first + PRELUDE + script, path, *arguments],
        env=os.environ | environment,
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == status, done.stderr
    return done


def test_faulthandler_can_be_switched_at_any_time_and_still_reports_a_crash(dense):
    script = """
import ctypes, faulthandler
if sys.argv[2] == "before":
    faulthandler.enable()
batches = loader(fanout=[-1, -1], max_batches=None, prefetch=16)
for epoch in range(3):
    for batch in batches:
        faulthandler.disable()
        faulthandler.enable()
print("survived", flush=True)
def crash():
    ctypes.string_at(0)
crash()
"""
    for moment in ("before", "after"):
        done = run(script, dense, moment, status=-signal.SIGSEGV, JAVA_OPTS=FREQUENT_FAULTS)
        assert done.stdout == "survived\n" and "in crash" in done.stderr


def test_pytest_ends_well_with_a_loader_left_running(dense, tmp_path):
    (tmp_path / "test_open.py").write_text(
        "import graphfeed\n"
        "def test_open():\n"
        "    global batches\n"
        f"    batches = iter(graphfeed.Loader({dense!r}, device='cpu', all_nodes=True,\n"
        "        fanout=[-1] * 8, batch_size=8, prefetch=200, threads=1, features=[]))\n"
        "    assert next(batches).number == 0\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    environment = os.environ | {"JAVA_OPTS": FREQUENT_FAULTS}
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "") and "1 passed" in done.stdout


def test_signals_and_the_locale_stay_pythons(dense):
    script = """
import ctypes, locale, signal
def handlers(names):
    action, sigaction = (ctypes.c_size_t * 32)(), ctypes.CDLL(None).sigaction
    return [sigaction(getattr(signal, name), None, action) or action[0] for name in names.split()]
def state():
    names = "SIGINT SIGTERM SIGHUP SIGQUIT SIGUSR1 SIGUSR2 SIGCHLD"
    return handlers(names), locale.setlocale(locale.LC_ALL)
before = state()
total(loader())
assert state() == before
# A crash handler that a library installs later gives way.
jvms = handlers("SIGSEGV")
signal.signal(signal.SIGSEGV, signal.SIG_DFL)
total(loader())
assert handlers("SIGSEGV") == jvms
print(flush=True)
os.kill(os.getpid(), signal.SIGTERM)
"""
    done = run(script, dense, status=-signal.SIGTERM, LC_ALL="C.UTF-8")
    assert done.stdout == "\n"


def interrupt_at_the_next(method, monkeypatch):
    """Sends Ctrl-C while the loader's thread is held in that method, until the event is set."""
    original, resume = getattr(HostMemory, method), threading.Event()

    def held(*arguments):
        monkeypatch.setattr(HostMemory, method, original)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        assert resume.wait(60)
        return original(*arguments)

    monkeypatch.setattr(HostMemory, method, held)
    return resume


def test_ctrl_c_ends_a_wait_for_a_batch_and_the_loader_goes_on(dense, monkeypatch):
    with Loader(dense, device="cpu", **OPTIONS) as loader:
        expected = [snapshot(batch) for batch in loader]
        batches = loader.epoch(0)
        resume = interrupt_at_the_next("empty", monkeypatch)
        with pytest.raises(KeyboardInterrupt):
            next(batches)
        resume.set()
        with pytest.raises(GraphFeedError, match="was interrupted; resume"):
            next(batches)
        assert all(same(*pair) for pair in zip(loader.epoch(0), expected, strict=True))


def test_ctrl_c_ends_an_opening_that_would_take_hours(dense):
    script = """
import signal, threading
total(loader())
threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    loader(num_cpu_cached_features=100, prewarm=16000, batch_size=2000, fanout=[-1] * 200)
except KeyboardInterrupt:
    print(total(loader()) > 0)
"""
    assert run(script, dense).stdout == "True\n"


def test_a_later_fork_disturbs_neither_side(dense):
    script = """
import multiprocessing, subprocess, torch
cached = loader(num_cpu_cached_features=100)
expected, batches = total(cached.epoch(0)), cached.epoch(0)
first = next(batches)
if os.fork() == 0:
    for use in (lambda: next(batches), loader):
        try:
            use()
        except graphfeed.GraphFeedError as error:
            print(error)
    cached.close()
    sys.exit(int(total([first]) <= 0))
assert os.wait()[1] == 0
assert sum(map(int, torch.utils.data.DataLoader(range(10), num_workers=2))) == 45
assert subprocess.run(["true"]).returncode == 0
assert total([first, *batches]) == expected
"""
    used, made = run(script, dense).stdout.splitlines()
    assert "belongs to process" in used and "'spawn'" in made


def test_processes_that_are_forked_earlier_or_spawned_have_loaders_of_their_own(dense, tmp_path):
    (tmp_path / "main.py").write_text(
        PRELUDE
        + """
import multiprocessing
def work(_):
    return total(loader())
if __name__ == "__main__":
    with multiprocessing.get_context("fork").Pool(1) as early:
        own = work(0)
        with multiprocessing.get_context("spawn").Pool(1) as late:
            print(early.map(work, [0]) == late.map(work, [0]) == [own])
"""
    )
    command = [sys.executable, tmp_path / "main.py", dense]
    assert subprocess.run(command, capture_output=True, text=True, timeout=240).stdout == "True\n"


def test_each_rank_of_torchrun_has_its_share(dense, tmp_path):
    (tmp_path / "main.py").write_text(
        PRELUDE
        + """
import torch
torch.distributed.init_process_group("gloo")
both = torch.tensor(total(loader(sys.argv[2])))
torch.distributed.all_reduce(both)
assert both == total(loader(ranks=1))
torch.distributed.destroy_process_group()
"""
    )
    command = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node=2"]
    command += ["--rdzv-backend=c10d", "--rdzv-endpoint=127.0.0.1:0", "--local-addr=127.0.0.1"]
    done = subprocess.run(
        [*command, tmp_path / "main.py", dense, DEVICES[-1]],
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo"},
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert done.returncode == 0, done.stderr


@pytest.mark.needs_spark
def test_pyspark_runs_python_workers_while_a_loader_is_open(spark, plain):
    with Loader(plain, batch_size=100) as loader:
        batches = iter(loader)
        ids = loader.original_ids(next(batches)["seeds"])
        spark.sparkContext.pythonExec = sys.executable
        assert (
            spark.sparkContext.parallelize(ids).map(lambda name: name[0]).collect() == ["u"] * 100
        )
        assert next(batches).number == 1


def thread_names():
    # A thread that has been joined takes a moment more to leave the system's list.
    time.sleep(0.5)
    for task in Path("/proc/self/task").iterdir():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):
            yield Path(task, "comm").read_text()


def test_closed_and_dropped_loaders_leave_no_thread_or_file_behind(dense):
    def holdings():
        # The last loader waits for those that were dropped.
        Loader(dense, device="cpu").close()
        files = [link.resolve() for link in Path("/proc/self/fd").iterdir()]
        mapped = Path("/proc/self/maps").read_text().count(dense)
        workers = [name for name in thread_names() if name.startswith("graphfeed-work")]
        return len(workers), mapped, [file for file in files if file.is_relative_to(dense)]

    gc.collect()
    before = holdings()
    first, second = (Loader(dense, device="cpu", **OPTIONS) for _ in range(2))
    expected = snapshot(next(iter(first)))
    assert holdings() != before
    with pytest.raises(TypeError, match="another process"):
        pickle.dumps(second)
    first.close()
    assert same(next(iter(second)), expected)
    del second
    assert holdings() == before
    with Loader(dense, device="cpu", **OPTIONS) as third:
        assert same(next(iter(third)), expected)


@pytest.mark.parametrize("device", DEVICES)
def test_a_program_that_ends_in_an_epoch_is_quiet_and_leaves_no_file(dense, tmp_path, device):
    # Python ends a daemon thread that wants the GIL back, and if that is within torch, the process
    # aborts. So the thread is joined, but only after graphfeed's exit handler has stopped it.
    first = "import atexit; atexit.register(lambda: reader.join())"
    script = """
import threading
def forever():
    try:
        while True:
            total(other)
    except graphfeed.GraphFeedError:
        pass
other = loader(sys.argv[2])
(reader := threading.Thread(target=forever, daemon=True)).start()
kept = next(iter(open_loader := loader(sys.argv[2], num_cpu_cached_features=100)))
print(kept.number)
sys.exit(7)
"""
    options = f"-Djna.tmpdir={tmp_path} -XX:ErrorFile={tmp_path}/crash"
    done = run(script, dense, device, status=7, first=first, JAVA_OPTS=options)
    assert (done.stdout, done.stderr) == ("0\n", "") and list(tmp_path.iterdir()) == []


def test_a_program_waits_for_the_thread_of_a_loader_that_it_has_just_dropped(dense):
    first = "import atexit; atexit.register(lambda: print(thread.is_alive()))"
    script = """
import threading, time
from graphfeed._jvm import Jvm
detach, detaching = Jvm.detach, threading.Event()
Jvm.detach = lambda jvm: (detaching.set(), time.sleep(1), detach(jvm))
dropped = loader()
[thread] = [t for t in threading.enumerate() if t.name.startswith("graphfeed-loader")]
del dropped
assert detaching.wait(60)
"""
    assert run(script, dense, first=first).stdout == "False\n"


def test_a_jvm_that_another_library_has_started_is_used(dense):
    script = """
import threading
from graphfeed import _java, _jni
starter = threading.Thread(target=lambda: _jni.create_vm(_java.library([]), ["-Xrs"]))
starter.start()
starter.join()
os.environ["JAVA_HOME"] = "/nowhere"
print(total(loader()) > 0)
"""
    assert run(script, dense).stdout == "True\n"


def test_a_java_that_is_missing_or_cannot_start_is_an_error_and_can_be_mended(dense, tmp_path):
    script = """
good = dict(os.environ)
for name, value in (("JAVA_OPTS", "-Xmx1k"), ("JAVA_HOME", "/nowhere")):
    os.environ[name] = value
    try:
        loader()
    except graphfeed.GraphFeedError as error:
        print(repr(error))
    os.environ.clear()
    os.environ.update(good)
print(total(loader()) > 0)
"""
    options, home, mended = run(script, dense).stdout.splitlines()
    assert "Too small maximum heap" in options and "no java in JAVA_HOME" in home
    assert mended == "True"

"""Several hosts on one machine, for checks and benchmarks. It needs root and cgroup v1.

Each host has its own network, name, copy folder, shared memory and memory limit. A router joins
them, and is the host of Spark's master and driver. None has a link to the machine's own network.
The namespaces have no names, so they go when their last process does.
"""

import os
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import delay

ROUTER = "10.77.0.1"


@dataclass(frozen=True)
class Host:
    """`holder` is the process that keeps its namespaces."""

    name: str
    address: str
    copies: Path
    cgroup: Path
    holder: int

    @property
    def prefix(self) -> list[str]:
        """Runs the command that follows on this host."""
        enter = ["nsenter", f"--target={self.holder}", "--net", "--mount", "--uts", "--wd"]
        return ["sh", "-c", 'echo $$ >"$0" && exec "$@"', f"{self.cgroup}/cgroup.procs", *enter]

    def run(self, script: str) -> str:
        return subprocess.check_output([*self.prefix, "sh", "-ec", script], text=True)

    def processes(self) -> list[int]:
        return [int(pid) for pid in (self.cgroup / "cgroup.procs").read_text().split()]

    def signal(self, number: int) -> None:
        """To all that was started on this host."""
        for pid in self.processes():
            with suppress(ProcessLookupError):
                os.kill(pid, number)

    def copied_bytes(self) -> int:
        return sum(512 * file.stat().st_blocks for file in self.copies.rglob("*"))

    def received_bytes(self) -> int:
        """By the kernel's count, with every header."""
        devices = Path(f"/proc/{self.holder}/net/dev").read_text()
        return int(devices.partition("eth0:")[2].split()[0])


@dataclass(frozen=True)
class Network:
    """At the path `copies`, each host sees its own folder."""

    router: Host
    hosts: list[Host]
    copies: Path

    @contextmanager
    def delayed(self, seconds: float) -> Iterator[Callable[[float], None]]:
        """Each packet between two hosts takes this much longer. It gives what changes the time."""
        with ready([*self.router.prefix, sys.executable, delay.__file__]) as relay:

            def change(to: float) -> None:
                print(to, file=relay.stdin, flush=True)

            change(seconds)
            yield change

    @contextmanager
    def cut(self, host: Host) -> Iterator[None]:
        """Its link drops every packet, and tells nobody."""
        ends = [(self.router, host.name), (host, "eth0")]
        for side, device in ends:
            side.run(f"tc qdisc add dev {device} root pfifo limit 0")
        try:
            yield
        finally:
            for side, device in ends:
                side.run(f"tc qdisc del dev {device} root")


@contextmanager
def ready(command: Sequence[str]) -> Iterator[subprocess.Popen[str]]:
    """A process that prints a line when it is ready, and ends when its input does."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True) as process:
        if not (process.stdout and process.stdout.readline()):
            raise RuntimeError(f"this failed: {shlex.join(command)}")
        yield process


def own_cgroup() -> Path:
    """Hosts are made below it, so that its limit holds for them too."""
    memory = Path("/proc/self/cgroup").read_text().partition(":memory:")[2]
    if os.geteuid() != 0 or not memory:
        raise RuntimeError("limiting memory needs root, and the memory controller of cgroup v1")
    return Path("/sys/fs/cgroup/memory" + memory.splitlines()[0])


@contextmanager
def boot(folder: Path, name: str, address: str, memory: int) -> Iterator[Host]:
    copies = folder / f"copies-of-{name}"
    copies.mkdir()
    mounts = {copies: folder / "copies", folder / "hosts": "/etc/hosts"}
    mounts[folder / "resolv.conf"] = "/etc/resolv.conf"
    setup = [shlex.join(["mount", "--bind", str(own), str(at)]) for own, at in mounts.items()]
    setup += ["mount -t tmpfs shm /dev/shm", f"hostname {name}", "ip link set lo up"]
    script = "\n".join([*setup, "echo ready", "exec cat"])
    with ready(["unshare", "--net", "--mount", "--uts", "sh", "-ec", script]) as holder:
        host = Host(name, address, copies, own_cgroup() / f"graphfeed-{holder.pid}", holder.pid)
        host.cgroup.mkdir()
        try:
            (host.cgroup / "memory.limit_in_bytes").write_text(str(memory))
            yield host
        finally:
            while host.processes():
                host.signal(signal.SIGKILL)
                time.sleep(0.05)
            host.cgroup.rmdir()


def connect(router: Host, host: Host) -> None:
    gateway = host.address.removesuffix("2") + "1"
    router.run(f"""
        ip link add {host.name} type veth peer name eth0 netns {host.holder}
        ip address add {gateway}/24 dev {host.name}
        ip link set {host.name} up
        ip rule add iif {host.name} lookup {delay.ROUTING_TABLE}""")
    host.run(f"""
        ip address add {host.address}/24 dev eth0
        ip link set eth0 up
        ip route add 10.77.0.0/16 via {gateway}""")


@contextmanager
def start(folder: Path, count: int, memory: int) -> Iterator[Network]:
    """So many hosts, each with this many bytes of memory, page cache included."""
    own_cgroup()
    addresses = {f"host{number}": f"10.77.{number}.2" for number in range(1, count + 1)}
    names = {"localhost": "127.0.0.1", "router": ROUTER, **addresses}
    (folder / "hosts").write_text("".join(f"{at} {name}\n" for name, at in names.items()))
    (folder / "resolv.conf").touch()
    (folder / "copies").mkdir()
    with ExitStack() as stack:
        router = stack.enter_context(boot(folder, "router", ROUTER, -1))
        # A delayed packet comes back on another device than the one that leads to its sender.
        router.run(f"""
            ip address add {ROUTER} dev lo
            cd /proc/sys/net/ipv4
            echo 1 >ip_forward
            echo 0 | tee conf/all/rp_filter conf/default/rp_filter""")
        hosts = [stack.enter_context(boot(folder, *each, memory)) for each in addresses.items()]
        for host in hosts:
            connect(router, host)
        yield Network(router, hosts, folder / "copies")


def uncache(folder: Path) -> None:
    """Drops its files' pages, so that a host which reads them pays with its own memory."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as file:
            os.fsync(file.fileno())
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

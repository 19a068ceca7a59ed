"""How much the steps do: on a real GPU, and in the simulator."""

from dataclasses import dataclass

NODES_AT_SCALE_1 = 2_500_000


@dataclass(frozen=True)
class Sampling:
    """Batches from the graph of ``graphfeed bench`` at one scale."""

    scale: float
    batch_size: int
    fanout: tuple[int, ...]
    batches: int

    @property
    def nodes(self) -> int:
        return int(NODES_AT_SCALE_1 * self.scale)


@dataclass(frozen=True)
class Workload:
    dense: Sampling
    sanitized: Sampling
    large_table: Sampling
    every_combination: bool
    rounds: int
    round_seconds: float
    jvm_epochs: int
    hidden_width: int
    delay_matrix_width: int
    bus_copy_bytes: int


FULL = Workload(
    dense=Sampling(scale=1, batch_size=1024, fanout=(10, 10, 10), batches=40),
    sanitized=Sampling(scale=0.004, batch_size=64, fanout=(10, 10), batches=3),
    # 100 million rows, and about as many in a batch as the dense graph's has.
    large_table=Sampling(scale=40, batch_size=625_000, fanout=(1,), batches=40),
    every_combination=True,
    rounds=3,
    round_seconds=1.5,
    jvm_epochs=30,
    hidden_width=256,
    delay_matrix_width=4096,
    bus_copy_bytes=256 << 20,
)

_TINY = Sampling(scale=0.0004, batch_size=16, fanout=(3, 3), batches=4)
SIMULATED = Workload(
    dense=_TINY,
    sanitized=_TINY,
    large_table=Sampling(scale=0.0008, batch_size=500, fanout=(1,), batches=4),
    every_combination=False,
    rounds=2,
    round_seconds=0,
    jvm_epochs=2,
    hidden_width=8,
    delay_matrix_width=16,
    bus_copy_bytes=1 << 20,
)

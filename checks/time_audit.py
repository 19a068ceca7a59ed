"""Audits dumped batches for leaks in time, against the tables that their dataset was made from."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import inf
from typing import NamedTuple

import numpy as np

ALWAYS = -inf
SPLITS = ["train", "validation", "test"]


class Edge(NamedTuple):
    """A row of a table, or its reverse. `key` is a feature that no other row has."""

    type: str
    src: str
    dst: str
    key: int
    time: float = ALWAYS
    weight: float = 1
    held_out: bool = False

    def reverse(self, name: str) -> "Edge":
        return self._replace(type=name, src=self.dst, dst=self.src)


class Seed(NamedTuple):
    type: str
    ids: tuple
    time: int


class Entry(NamedTuple):
    """A node of a batch, with the time of the seed that it serves."""

    type: str
    id: str
    time: float


def end_types(name: str) -> list[str]:
    """Those of an edge type, or a node type alone."""
    return name.split(":")[::2]


def by_time(seeds: list[Seed], limits: list[int]) -> dict[str, list[Seed]]:
    places = np.digitize([seed.time for seed in seeds], limits)
    return {
        split: [seed for seed, place in zip(seeds, places, strict=True) if place == number]
        for number, split in enumerate(SPLITS)
    }


class Truth:
    """`ids` has each node type's ids by row, and `node_times` a time by type and id."""

    def __init__(self, ids: dict, node_times: dict, edges: list[Edge]):
        self.ids, self.node_times, self.edges = ids, node_times, edges
        self.has_dated_edges = any(edge.time > ALWAYS for edge in edges)
        self.into = defaultdict(lambda: defaultdict(list))
        for edge in edges:
            self.into[edge.type][edge.dst].append(edge)

    def node_time(self, node_type: str, node: str) -> float:
        return self.node_times.get((node_type, node), ALWAYS)

    def since(self, edge: Edge) -> float:
        return max(edge.time, self.node_time(end_types(edge.type)[0], edge.src))


@dataclass
class Promise:
    """What the batches should be. `seeds` are all those of the split."""

    seeds: list[Seed] = field(repr=False)
    fanouts: tuple
    equal_times: bool
    window: float = inf
    as_of: int | None = None
    recent: bool = False
    replace: bool = False
    weighted: bool = False
    expand_new: bool = False
    hides_seeds: bool = False
    whole_epoch: bool = True


class Audit:
    def __init__(self, batch: dict, truth: Truth, promise: Promise):
        self.batch, self.truth, self.promise = batch, truth, promise
        self.first = min(seed.time for seed in promise.seeds)
        self.timed = "seed_times" in batch
        self.seeds, self.negatives = [], []
        self.entries = {name: self.entries_of(name) for name in truth.ids}
        for name in sorted({seed.type for seed in promise.seeds}):
            self.read_seeds(name)
        ends = [
            tuple(zip(end_types(seed.type), seed.ids, strict=True))
            for seed in self.seeds
            if promise.hides_seeds
        ]
        self.hidden = {(seed.type, *seed.ids) for seed in self.seeds if promise.hides_seeds}
        self.hidden_reverses = {pair[::-1] for pair in ends}

    def array(self, of_type: str, name: str) -> np.ndarray:
        typed = len(self.truth.ids) > 1 or len(self.truth.into) > 1
        return self.batch[f"{of_type}/{name}" if typed else name]

    def entries_of(self, name: str) -> list[Entry]:
        """A batch with no times serves all seeds at once, so nothing may follow the first."""
        ids = self.truth.ids[name][self.array(name, "nodes")]
        times = self.array(name, "node_times").tolist() if self.timed else [self.first] * len(ids)
        return [Entry(name, *pair) for pair in zip(ids, times, strict=True)]

    def read_seeds(self, name: str) -> None:
        types = end_types(name)
        positions = self.array(name, "seed_positions").reshape(-1, len(types))
        for place, row in enumerate(positions):
            ends = [self.entries[end][at] for end, at in zip(types, row, strict=True)]
            [time] = {end.time for end in ends}
            self.seeds.append(Seed(name, tuple(end.id for end in ends), time))
            if "negatives" in self.batch:
                for at in self.array(name, "negative_positions")[place]:
                    self.negatives.append((ends[0], self.entries[types[1]][at]))

    def sampled(self, name: str, hop: int) -> dict[Entry, list]:
        """Each destination's sources, with their edges' keys."""
        sources, destinations = (self.entries[end] for end in end_types(name))
        degrees = np.diff(self.array(name, f"indptr_{hop}"))
        indices, keys = (self.array(name, f"{part}_{hop}").ravel() for part in ("indices", "key"))
        taken = defaultdict(list)
        for dst, src, key in zip(
            np.repeat(np.arange(len(degrees)), degrees), indices, keys.tolist(), strict=True
        ):
            taken[destinations[dst]].append((sources[src], key))
        return taken

    def is_past(self, time: float, now: float) -> bool:
        return time <= now if self.promise.equal_times else time < now

    def objections(self, edge: Edge, now: float) -> list[str]:
        """Why a seed of that time may not see the edge."""
        promise, since = self.promise, self.truth.since(edge)
        source, destination = end_types(edge.type)
        own_time = now if promise.as_of is None else min(now, self.first)
        ages = edge.time > ALWAYS or not self.truth.has_dated_edges
        is_seed = (edge.type, edge.src, edge.dst) in self.hidden
        is_seed |= ((source, edge.src), (destination, edge.dst)) in self.hidden_reverses
        checks = {
            "future edge": not self.is_past(edge.time, now),
            "future node": not self.is_past(self.truth.node_time(source, edge.src), now),
            "held out": edge.held_out and not self.is_past(since, own_time),
            "too old": ages and ALWAYS < since < now - promise.window,
            "weightless": promise.weighted and edge.weight == 0,
            "seed": is_seed and (promise.as_of is not None or since >= now),
        }
        return [name for name, holds in checks.items() if holds]

    def draw_faults(self, name: str, entry: Entry, taken: list, fanout: int) -> list[str]:
        real = {(edge.src, edge.key): edge for edge in self.truth.into[name].get(entry.id, [])}
        if any((source.id, key) not in real for source, key in taken):
            return ["unreal"]
        edges = [real[source.id, key] for source, key in taken]
        found = [fault for edge in edges for fault in self.objections(edge, entry.time)]
        found += ["another seed's time" for source, _ in taken if source.time != entry.time]
        past = [edge for edge in real.values() if not self.objections(edge, entry.time)]
        repeats = self.promise.replace and fanout > 0 and bool(past)
        count = len(past) if fanout < 0 else fanout if repeats else min(fanout, len(past))
        if len(edges) != count or not (repeats or len(set(edges)) == count):
            found.append("misfilled")
        elif self.promise.recent:
            latest = sorted(map(self.truth.since, past))[len(past) - count :]
            found += ["not the latest"] * (sorted(map(self.truth.since, edges)) != latest)
        return found

    def faults(self) -> Counter:
        found = Counter()
        for source, negative in self.negatives:
            found["future negative"] += self.truth.node_time(*negative[:2]) > source.time
            found["own source"] += negative[:2] == source[:2]
            found["another seed's time"] += negative.time != source.time
        reached = {negative for _, negative in self.negatives}
        for seed in self.seeds:
            ends = zip(end_types(seed.type), seed.ids, strict=True)
            reached |= {Entry(*end, seed.time) for end in ends}
        frontier = reached
        for hop, fanout in enumerate(self.promise.fanouts):
            sources = set()
            for name in self.truth.into:
                taken = self.sampled(name, hop)
                sources |= {source for edges in taken.values() for source, _ in edges}
                found["stray edge"] += len(taken.keys() - frontier)
                for entry in frontier:
                    if entry.type == end_types(name)[1]:
                        found.update(self.draw_faults(name, entry, taken.get(entry, []), fanout))
            frontier = sources - reached if self.promise.expand_new else sources | reached
            reached = reached | sources
        found["stray node"] += len(set().union(*self.entries.values()) - reached)
        return +found


def faults(batches: list[dict], truth: Truth, promise: Promise) -> Counter:
    """How often each kind of fault occurs."""
    assert batches
    audits = [Audit(batch, truth, promise) for batch in batches]
    found = sum((audit.faults() for audit in audits), Counter())
    one_time = promise.as_of if audits[0].timed else audits[0].first
    due = Counter(s if one_time is None else s._replace(time=one_time) for s in promise.seeds)
    given = Counter(seed for audit in audits for seed in audit.seeds)
    found["wrong seed"] = (given - due).total()
    found["lost seed"] = (due - given).total() if promise.whole_epoch else 0
    return +found

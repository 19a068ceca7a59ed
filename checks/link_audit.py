"""Audits dumped link batches with pandas, against the tables that their dataset was made from."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

EDGE = ["type", "src", "dst"]
ENTRY = ["node_type", "dst", "at"]


@dataclass
class Truth:
    """Tables of edges by original id. Those in the graph also have a column per feature."""

    ids: dict
    graph: pd.DataFrame
    splits: dict
    held_out: pd.DataFrame
    features: list = field(default_factory=list)
    history: pd.DataFrame | None = None
    """Held-out edges that later seeds of the held-out splits may see."""


@dataclass
class Promise:
    """What the batches should be. `reverses` names a type's reverse, or else any type is one."""

    split: str
    fanouts: tuple
    type_fanouts: dict = field(default_factory=dict)
    reverses: dict = field(default_factory=dict)
    temporal: bool = False


def among(table, other, columns=EDGE):
    keys = pd.MultiIndex.from_frame
    return keys(table[columns]).isin(keys(other[columns]))


def end_types(table, end):
    return table.type.map({name: name.split(":")[end] for name in table.type.unique()})


class Audit:
    def __init__(self, batch, truth, promise):
        if promise.split != "train" and truth.history is not None:
            hidden = truth.held_out[~among(truth.held_out, truth.history)]
            truth = replace(truth, graph=pd.concat([truth.graph, truth.history]), held_out=hidden)
        self.batch, self.truth, self.promise = batch, truth, promise
        self.seeds = pd.concat(map(self.seeds_of, truth.splits[promise.split].type.unique()))
        self.negatives = self.seeds.assign(dst=self.seeds.negatives).explode("dst").infer_objects()

    def original(self, node_type, rows):
        assert (rows >= 0).all() and (rows < len(self.truth.ids[node_type])).all()
        return self.truth.ids[node_type][rows]

    def entries(self, node_type):
        """Their ids, and their times. With time off, nothing may follow the batch's last seed."""
        prefix = f"{node_type}/" if len(self.truth.ids) > 1 else ""
        ids = self.original(node_type, self.batch[f"{prefix}nodes"])
        times = self.batch.get(f"{prefix}node_times")
        return ids, np.full(len(ids), self.seeds["at"].max()) if times is None else times

    def seeds_of(self, name):
        (source, _, destination), rows = name.split(":"), self.batch[f"{name}/seeds"]
        ends = self.original(source, rows[:, 0]), self.original(destination, rows[:, 1])
        seeds = pd.DataFrame({"type": name, "src": ends[0], "dst": ends[1]})
        seeds["negatives"] = list(self.original(destination, self.batch[f"{name}/negatives"]))
        split = self.truth.splits[self.promise.split]
        assert among(seeds, split).all()
        if not self.promise.temporal:
            return seeds.assign(at=0)
        return seeds.merge(split[[*EDGE, "timestamp"]]).rename(columns={"timestamp": "at"})

    def sampled(self, name, hop):
        source, _, destination = name.split(":")
        (sources, source_times), (destinations, times) = map(self.entries, (source, destination))
        src, degrees = (
            self.batch[f"{name}/indices_{hop}"],
            np.diff(self.batch[f"{name}/indptr_{hop}"]),
        )
        dst = np.repeat(np.arange(len(degrees)), degrees)
        assert (source_times[src] == times[dst]).all()
        edges = {"type": name, "src": sources[src], "dst": destinations[dst], "at": times[dst]}
        for feature in self.truth.features:
            values = self.batch.get(f"{name}/{feature}_{hop}", np.full((len(src), 1), np.nan))
            edges[feature] = values[:, 0].astype(float)
        return pd.DataFrame(edges)

    def is_reverse(self, edges):
        back = self.seeds.assign(src=self.seeds.dst, dst=self.seeds.src)
        if self.promise.reverses:
            return among(edges, back.assign(type=back.type.map(self.promise.reverses)))
        back = back.assign(start=end_types(back, 2), end=end_types(back, 0))
        edges = edges.assign(start=end_types(edges, 0), end=end_types(edges, 2))
        return among(edges, back, ["start", "src", "end", "dst"])

    def unreal(self, edges):
        """How many edges an entry has, with their features, more often than the graph does."""
        columns = EDGE + self.truth.features
        taken = edges.value_counts([*columns, "at"], dropna=False).reset_index(name="taken")
        graph = self.truth.graph[self.truth.graph.dst.isin(edges.dst)]
        real = graph.value_counts(columns, dropna=False).reset_index(name="real")
        both = taken.merge(real, how="left")
        return (both.taken > both.real.fillna(0)).sum()

    def misfilled(self, edges, frontier, hop):
        """How many entries have, of some type, other than the fanout or all that they may take."""
        graph = self.truth.graph[self.truth.graph.dst.isin(frontier.dst)]
        graph = graph[~among(graph, self.seeds) & ~self.is_reverse(graph)]
        open_to = frontier.merge(graph.assign(node_type=end_types(graph, 2)))
        if self.promise.temporal:
            open_to = open_to[open_to.timestamp < open_to["at"]]
        eligible, taken = (table.value_counts(["type", "dst", "at"]) for table in (open_to, edges))
        fanouts = [
            self.promise.type_fanouts.get(name, self.promise.fanouts)[hop]
            for name in eligible.index.get_level_values("type")
        ]
        return (np.minimum(eligible, fanouts).sub(taken, fill_value=0) != 0).sum()

    def true_negatives(self):
        known = [self.truth.graph, self.seeds]
        if self.promise.split != "train":
            known += [self.truth.splits["validation"], self.truth.splits["test"]]
        return sum(among(self.negatives, edges).sum() for edges in known)

    def faults(self):
        found = Counter({"true negative": self.true_negatives()})
        reached = [sources_of(self.seeds), destinations_of(self.seeds)]
        reached.append(destinations_of(self.negatives))
        for hop in range(len(self.promise.fanouts)):
            edges = pd.concat(self.sampled(name, hop) for name in self.truth.graph.type.unique())
            assert len(edges)
            found["seed"] += among(edges, self.seeds).sum()
            found["reverse"] += self.is_reverse(edges).sum()
            found["held out"] += among(edges, self.truth.held_out).sum()
            found["unreal"] += self.unreal(edges)
            found["misfilled"] += self.misfilled(edges, pd.concat(reached).drop_duplicates(), hop)
            if self.promise.temporal:
                found["future"] += (edges.timestamp >= edges["at"]).sum()
            reached.append(sources_of(edges))
        return +found


def sources_of(edges):
    return edges.assign(node_type=end_types(edges, 0), dst=edges.src)[ENTRY]


def destinations_of(edges):
    return edges.assign(node_type=end_types(edges, 2))[ENTRY]


def faults(batches, truth, promise):
    """How often each kind of fault occurs."""
    assert batches
    return sum((Audit(batch, truth, promise).faults() for batch in batches), Counter())

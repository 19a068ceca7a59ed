"""Graphs with times, random and real. Each is written as tables, and kept as plain rows."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
from conftest import manifest
from dgl_made import Raw
from time_audit import ALWAYS, Edge, Seed, Truth, by_time, end_types

LABELS = {
    "seeds": {},
    "link_prediction": {},
    "classification": {"label": "y"},
    "multi_label": {"labels": ["y", "z"]},
    "regression": {"label": "z"},
}
NODE_KINDS = [kind for kind in LABELS if kind != "link_prediction"]


def id_maps(dataset: Path) -> dict[str, np.ndarray]:
    def read(entry):
        if not entry["id_map"]:
            return np.arange(entry["count"]).astype(str).astype(object)
        table = pd.concat(pd.read_parquet(dataset / file) for file in entry["id_map"])
        return table.sort_values("row").id.to_numpy()

    return {entry["name"]: read(entry) for entry in manifest(dataset)["node_types"]}


class Graph:
    """Tables have the columns id, or src and dst, and may have t and w. Tasks are split by t."""

    def __init__(self, folder: Path):
        self.folder, self.job = folder, {"nodes": [], "edges": []}
        self.node_times, self.edges, self.splits, self.kinds = {}, [], {}, {}

    def add(self, section: str, name: str, table: pd.DataFrame, tasks: dict, **options) -> None:
        """`tasks` has the limits of each kind of task."""
        path = f"{section}-{len(self.job[section])}.csv"
        labels = np.arange(len(table))
        table.assign(y=labels % 2, z=labels // 2 % 2).to_csv(self.folder / path, index=False)
        entry = {"type": name, "path": path, "tasks": [], **options}
        entry |= {key: key[0] for key in ("time", "weight") if key[0] in table}
        ids = table[["id"] if section == "nodes" else ["src", "dst"]].astype(str).to_numpy()
        for kind, limits in tasks.items():
            task = f"{kind}_{len(self.kinds)}"
            seeds = [Seed(name, tuple(i), t) for i, t in zip(ids, table.t, strict=True)]
            self.splits[task] = by_time(seeds, limits)
            # Edges with no labels are links to predict.
            self.kinds[task] = "link_prediction" if (section, kind) == ("edges", "seeds") else kind
            split = {"time": limits}
            entry["tasks"].append({"name": task, "kind": kind, "split": split, **LABELS[kind]})
        self.job[section].append(entry)

    def add_nodes(self, name: str, table: pd.DataFrame, tasks: dict) -> None:
        self.add("nodes", name, table, tasks, id="id")
        if "t" in table:
            self.node_times |= {(name, str(row.id)): row.t for row in table.itertuples()}

    def add_edges(self, name: str, table: pd.DataFrame, tasks: dict, **options) -> None:
        table = table.assign(key=len(self.edges) + np.arange(len(table)))
        feature = {"name": "key", "dtype": "int32"}
        self.add("edges", name, table, tasks, src="src", dst="dst", features=[feature], **options)
        start = min((limits[0] for limits in tasks.values()), default=np.inf)
        rows = pd.DataFrame({"t": ALWAYS, "w": 1} | dict(table.items()))
        edges = [
            Edge(name, str(row.src), str(row.dst), row.key, row.t, row.w, row.t >= start)
            for row in rows.itertuples()
        ]
        self.edges += edges
        source, destination = end_types(name)
        if "reverse" in options:
            back = f"{destination}:{options['reverse']}:{source}"
            self.edges += [edge.reverse(back) for edge in edges]
        elif options.get("undirected"):
            self.edges += [edge.reverse(name) for edge in edges if edge.src != edge.dst]

    def preprocess(self, commands) -> "Graph":
        (self.folder / "job.yaml").write_text(json.dumps(self.job))
        self.path = commands.preprocess(self.folder / "job.yaml")
        self.truth = Truth(id_maps(self.path), self.node_times, self.edges)
        return self

    def tasks(self, kind: str) -> list[str]:
        return [task for task in self.kinds if self.kinds[task] == kind]


class RandomGraph(Graph):
    """Few nodes and few times, so that ties, parallel edges and edges before their nodes abound."""

    def __init__(self, folder: Path, seed: int):
        super().__init__(folder)
        self.rng, self.ids = np.random.default_rng(seed), {}

    def limits(self, kinds) -> dict[str, list[int]]:
        return {kind: [int(self.rng.integers(*r)) for r in ((9, 12), (13, 16))] for kind in kinds}

    def some_nodes(self, name: str, timed: bool, kinds=()) -> None:
        count = self.rng.integers(22, 28)
        self.ids[name] = np.array([f"{name}{i}" for i in self.rng.permutation(count)])
        # Every split has seeds, and the earliest seed has negatives to choose from.
        times = np.r_[0, 0, 12, 17, self.rng.integers(0, 18, count - 4)]
        table = pd.DataFrame({"id": self.ids[name]} | ({"t": times} if timed else {}))
        self.add_nodes(name, table, self.limits(kinds))

    def some_edges(self, name: str, columns: str, kinds=(), **options) -> None:
        count = self.rng.integers(60, 80)
        ends = np.stack([self.rng.choice(self.ids[end], count) for end in end_types(name)])
        ends[1, ::5] = ends[1, 0]
        ends[:, -8:] = ends[:, :8]
        table = pd.DataFrame({"src": ends[0], "dst": ends[1]})
        values = {"t": self.rng.integers(0, 18, count), "w": self.rng.integers(0, 4, count)}
        table = table.assign(**{column: values[column] for column in columns})
        self.add_edges(name, table, self.limits(kinds), **options)


def typed(folder: Path, seed: int) -> Graph:
    graph = RandomGraph(folder, seed)
    graph.some_nodes("a", True, NODE_KINDS[seed % 2 :: 2])
    graph.some_nodes("b", True, NODE_KINDS[1 - seed % 2 :: 2])
    graph.some_nodes("c", False)
    timed, other = graph.rng.permutation(["a", "b"])
    graph.some_edges(f"c:likes:{timed}", "tw", ["link_prediction"], reverse="liked_by")
    graph.some_edges(f"{other}:knows:{other}", "t", ["link_prediction"], undirected=True)
    graph.some_edges("a:rates:b", "tw", NODE_KINDS, reverse="rated_by")
    graph.some_edges(f"{other}:has:c", "w", reverse="of")
    graph.some_edges(f"{timed}:follows:{timed}", "t")
    graph.some_edges("c:near:c", "", undirected=True)
    return graph


def plain(folder: Path, seed: int) -> Graph:
    """One type of nodes and one of edges, which have arrays and code of their own."""
    graph = RandomGraph(folder, seed)
    graph.some_nodes("a", True, ["classification"])
    graph.some_edges("a:knows:a", "tw", ["link_prediction"], undirected=True)
    return graph


def seconds(dates) -> list[int]:
    return np.array(dates, "datetime64[s]").astype(np.int64).tolist()


def formula_1(folder: Path, data: Path) -> Graph:
    """Only races have a time."""
    races, results, drivers = (
        pd.read_csv(data / f"f1-ergast/{name}.csv") for name in ("races", "results", "drivers")
    )
    graph, limits = Graph(folder), seconds(["2005-01-01", "2015-01-01"])
    dated = pd.DataFrame({"id": races.raceId, "t": seconds(races.date)})
    graph.add_nodes("race", dated, {"classification": limits})
    graph.add_nodes("driver", pd.DataFrame({"id": drivers.driverId}), {})
    graph.add_nodes("result", pd.DataFrame({"id": results.resultId}), {})
    for name in ("race", "driver"):
        keys = pd.DataFrame({"src": results.resultId, "dst": results[f"{name}Id"]})
        graph.add_edges(f"result:of:{name}", keys, {}, reverse="has")
    drove = pd.DataFrame({"src": results.driverId, "dst": results.raceId})
    graph.add_edges("driver:drove:race", drove, {}, reverse="driven_by")
    return graph


def movielens(folder: Path, data: Path) -> Graph:
    graph, names = Graph(folder), {"userId": "src", "movieId": "dst", "timestamp": "t"}
    ratings = pd.read_csv(data / "ml-latest-small/ratings.csv").rename(columns=names)
    graph.job["nodes"] = [{"type": "user"}, {"type": "movie"}]
    tasks = {"link_prediction": [1450000000, 1500000000]}
    graph.add_edges("user:rates:movie", ratings, tasks, reverse="rated_by")
    return graph


class MadeByDgl:
    """Times are attributes of the graph, or else ordinary features, which some types lack.

    DGL leaves edge attributes in the order of its input. With `in_order`, that is the graph's too.
    """

    def __init__(self, folder: Path, as_attributes: bool, in_order: bool):
        raw, counts = Raw(folder), {"a": 30, "b": 20}
        node_times, edges, times, keys, tables = {}, [], [], [], []

        def draw_times(count, name, domain):
            if not as_attributes and name in ("b", "a:knows:a"):
                return np.full(count, -np.inf)
            drawn = np.r_[0, 0, raw.rng.integers(0, 18, count - 2)]
            times.append(raw.entry("timestamp", drawn, domain=domain, type=name))
            return drawn

        def seed_set(name, rows):
            at = raw.rng.integers(1, 18, len(rows))
            ids = rows.reshape(len(rows), -1).astype(str)
            seeds = [Seed(name, tuple(i), t) for i, t in zip(ids, at, strict=True)]
            self.splits[name.replace(":", "_")] = {"test": seeds}
            data = [raw.entry("seeds", rows), raw.entry("timestamp", at)]
            return {"name": name.replace(":", "_"), "test_set": [{"type": name, "data": data}]}

        for name, count in counts.items():
            node_times |= {(name, str(i)): t for i, t in enumerate(draw_times(count, name, "node"))}
        for name in ("a:knows:a", "a:likes:b", "b:has:a")[: 2 if in_order else 3]:
            ends = np.stack([raw.rng.integers(0, counts[end], 150) for end in end_types(name)])
            ends = ends[:, np.lexsort(ends)].copy() if in_order else ends
            key = len(edges) + np.arange(150)
            rows = zip(*ends.astype(str), key, draw_times(150, name, "edge"), strict=True)
            edges += [Edge(name, *row) for row in rows]
            tables.append(raw.entry("edges", ends, type=name))
            keys.append(raw.entry("key", key[:, None], domain="edge", type=name))
        self.splits = {}
        nodes = [{"type": name, "num": count} for name, count in counts.items()]
        metadata = {
            "graph": {"nodes": nodes, "edges": tables, "feature_data": times * as_attributes},
            "feature_data": keys + times * (not as_attributes),
            "tasks": [
                seed_set("a", raw.rng.integers(0, 30, 40)),
                seed_set("a:knows:a", raw.rng.integers(0, 30, (40, 2))),
            ],
        }
        self.path = raw.preprocess(metadata, include_original_edge_id=True)
        ids = {name: np.arange(count).astype(str) for name, count in counts.items()}
        self.truth = Truth(ids, node_times, edges)

"""Tables with keys as the arguments of ``preprocess``."""

from datetime import datetime, timedelta

import graphfeed
import pandas as pd
import pytest
from graphfeed import GraphFeedError, Loader

pytestmark = pytest.mark.needs_spark


def test_frames_with_keys_need_no_edges_and_are_cut_in_their_own_zone(spark, tmp_path):
    placed = pd.to_datetime(["2024-01-01 08:00", "2024-01-01 12:00"]).tz_localize("Asia/Tokyo")
    orders = pd.DataFrame({"till": [1, 1], "slip": [1, 2], "placed": placed})
    quotes = pd.DataFrame({"till": [1, 1, None], "slip": [1, 2, 2]})
    out = graphfeed.preprocess(
        tmp_path / "out",
        nodes=[
            {"type": "order", "table": orders, "id": ["till", "slip"], "time": "placed"},
            {"type": "line", "table": quotes, "references": {("till", "slip"): "order"}},
            {
                "type": "quote",
                "table": quotes[:2],
                "references": {("till", "slip"): "order"},
                "time_from": ["till", "slip"],
                "time_offset": timedelta(hours=-3),
            },
        ],
        cut_at=datetime(2024, 1, 1, 10),
    )
    with Loader(out, all_nodes=True, device="cpu") as loader:
        assert loader.node_types == {"line": 3, "order": 1, "quote": 2}
        assert loader.original_ids([0], "order") == ["1,1"]


def test_a_database_table_is_no_path_and_its_driver_comes_from_jars(tmp_path):
    nodes = {"table": "orders", "references": {"before": "node"}}
    database = {"format": "jdbc", "url": "jdbc:none:shop"}
    with pytest.raises(GraphFeedError, match=r"there is no jar .*driver\.jar"):
        graphfeed.preprocess(
            tmp_path / "out", nodes=nodes, defaults=database, jars=[tmp_path / "driver.jar"]
        )
    with pytest.raises(GraphFeedError, match="no JDBC driver"):
        graphfeed.preprocess(tmp_path / "out", nodes=nodes, defaults=database)

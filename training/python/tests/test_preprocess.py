import graphfeed
import numpy as np
import pytest
from graphfeed import GraphFeedError, Loader, OptionError

pytestmark = pytest.mark.needs_spark


def test_a_bare_frame_of_edges_then_replaced_under_an_open_loader(spark, tmp_path):
    edges = spark.range(5).selectExpr("id", "id + 1").cache()
    out = graphfeed.preprocess(tmp_path / "out", edges=edges)
    assert edges.storageLevel.useMemory and spark.catalog.listTables() == []
    with Loader(out, fanout=1) as old:
        with pytest.raises(GraphFeedError, match="overwrite"):
            graphfeed.preprocess(out, edges=edges)
        with pytest.warns(UserWarning, match="^3 rows were dropped"):
            graphfeed.preprocess(
                out,
                edges={"table": edges, "missing_nodes": "drop"},
                nodes=spark.range(3),
                overwrite=True,
            )
        with pytest.warns(UserWarning, match="written again"):
            assert Loader(out).edge_types == {("node", "edge", "node"): 2}
        assert [len(batch["indices_0"]) for batch in old] == [5]


def test_mistakes_name_their_place(users, friendships, tmp_path):
    with pytest.raises(GraphFeedError, match=r"^edges\[0].src: .*'from'"):
        graphfeed.preprocess(tmp_path / "out", edges={"table": friendships, "src": "from"})
    with pytest.raises(GraphFeedError, match="did you mean 'split'"):
        graphfeed.preprocess(tmp_path / "out", edges=friendships, splits=[1, 0, 0])
    with pytest.raises(OptionError, match=r"^edges\[0]: a table is a path, .* not a numpy"):
        graphfeed.preprocess(tmp_path / "out", edges=np.eye(2))
    assert not (tmp_path / "out").exists()

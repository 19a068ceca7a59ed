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


def test_automatic_features_leave_out_the_keys_of_a_frame_that_edges_read_too(spark, tmp_path):
    import pandas as pd

    staff = pd.DataFrame({"boss": [0, 0, 1, 1], "age": [50.5, 41.5, 32.5, 23.5]})
    out = graphfeed.preprocess(
        tmp_path / "out",
        nodes={"table": staff, "id": "index", "features": "auto"},
        edges={"table": staff, "src": "index", "dst": "boss"},
    )
    [batch] = Loader(out, all_nodes=True, shuffle=False, output="pyg")
    standard = (staff.age - staff.age.mean()) / staff.age.std(ddof=0)
    assert batch.x.numpy() == pytest.approx(standard.to_numpy()[:, None], abs=1e-5)

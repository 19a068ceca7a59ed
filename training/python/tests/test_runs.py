import shutil
import warnings

import graphfeed
import pytest
from graphfeed import Loader, OptionError

pytestmark = pytest.mark.needs_spark


def test_loaders_stay_on_their_run_or_are_told(spark, tmp_path):
    def write(out, prefix, **options):
        edges = spark.range(3).selectExpr(f"concat('{prefix}', id)", f"concat('{prefix}', id + 1)")
        graphfeed.preprocess(out, edges=edges, **options)

    # By way of a copy, so that the change is not this program's own.
    out, next_week = tmp_path / "out", tmp_path / "next"
    write(out, "a")
    shutil.copytree(out, next_week)
    write(next_week, "b", overwrite=True)
    with Loader(out) as train:
        shutil.copytree(next_week, out, dirs_exist_ok=True)
        assert train.original_ids([0]) == ["a0"]
        with pytest.warns(UserWarning, match="stays with it"), Loader(out) as test:
            assert (test.run, test.original_ids([0])) == (train.run, ["a0"])
    with pytest.warns(UserWarning, match=f"that one read run {train.run}"), Loader(out) as later:
        assert later.original_ids([0]) == ["b0"]
    with (
        warnings.catch_warnings(action="error"),
        Loader(out, run=train.run) as old,
        Loader(out, run="latest") as new,
    ):
        assert (old.original_ids([0]), new.run) == (["a0"], later.run)
    with pytest.raises(OptionError, match=f"keeps no run 'yesterday', only {later.run}"):
        Loader(out, run="yesterday")

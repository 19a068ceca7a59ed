"""pandas stores an index as the last column of a Parquet file."""

import subprocess

import numpy as np
import pandas as pd
from conftest import ROOT, manifest


def test_a_named_index_is_not_passed_over_for_the_first_column(tmp_path):
    nodes = pd.DataFrame({"rank": [1, 2, 0], "x": [0.75, 0.5, 0.25]})
    nodes.set_axis(pd.Index([0, 1, 2], name="paper")).to_parquet(tmp_path / "n.parquet", index=True)
    (tmp_path / "e.csv").write_text("0,1\n1,2\n")
    command = [ROOT / "graphfeed", "preprocess", "--edges", "e.csv", "--nodes", "n.parquet"]
    command += ["--features", "x", "--out", "out"]

    refused = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert refused.returncode == 1
    assert "'rank' or pandas' index [paper]; choose with --id" in refused.stderr

    subprocess.run([*command, "--id", "paper"], cwd=tmp_path, check=True)
    stored = manifest(tmp_path / "out")["features"][0]["array"]["path"]
    assert np.load(tmp_path / "out" / stored).ravel().tolist() == [0.75, 0.5, 0.25]

"""graphfeed.on_disk_dataset, against GraphBolt's own opening of the same folder."""

import shutil
from pathlib import Path

import dgl.graphbolt as gb
import graphfeed
import torch
from conftest import ROOT


def test_features_are_mapped_privately_and_an_update_leaves_the_files_alone(tmp_path):
    folder = shutil.copytree(ROOT / "cli/src/test/datasets/format-2/dataset", tmp_path / "shop")
    before = {file: file.read_bytes() for file in folder.rglob("feature-*.npy")}
    theirs = gb.OnDiskDataset(str(folder), force_preprocess=False).load()
    ours = graphfeed.on_disk_dataset(folder)
    maps = [line.split() for line in Path("/proc/self/maps").read_text().splitlines()]
    modes = {(Path(words[-1]), words[1]) for words in maps if str(folder) in words[-1]}
    assert modes == {(file, "rw-p") for file in before}
    assert ours.feature.keys() == theirs.feature.keys()
    for key in theirs.feature.keys():  # noqa: SIM118 (it is no dict)
        assert torch.equal(ours.feature.read(*key), theirs.feature.read(*key))
        ones = torch.ones_like(ours.feature.read(*key)[:1])
        ours.feature.update(*key, ones, torch.tensor([0]))
        assert torch.equal(ours.feature.read(*key)[:1], ones)
    assert {file: file.read_bytes() for file in before} == before

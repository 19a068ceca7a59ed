"""The comparison with DGL, on a graph too small for its figures to mean anything."""

import os
import subprocess
import sys

import headline
import page
import pytest
from conftest import ROOT


def test_a_table_replaces_only_its_own_place(tmp_path):
    file = tmp_path / "page.md"
    file.write_text("a\n<!-- one -->\nold\n<!-- end -->\n<!-- two -->\nkept\n<!-- end -->\n")
    page.replace(file, "one", r"new \1")
    replaced = "a\n<!-- one -->\n\nnew \\1\n\n<!-- end -->\n<!-- two -->\nkept\n<!-- end -->\n"
    assert file.read_text() == replaced
    with pytest.raises(SystemExit, match="three"):
        page.replace(file, "three", "lost")
    assert file.read_text() == replaced


def test_ratios_are_taken_per_pair():
    assert page.ratio([(10, 1), (12, 4), (50, 10)]) == "5.0x (3.0 to 10.0)"


def test_the_readme_has_the_figures_of_the_benchmarks():
    shown = page.find(headline.README, "speed")[0].strip()
    assert shown == headline.speed_section(headline.BENCHMARKS), "run benchmarks/headline.py"


def test_the_readme_shows_every_row_that_graphfeed_loses():
    def loses(row):
        time, rate = (row.get(key, "") for key in ("Of the peer's (range)", "Ratio (range)"))
        return float(time.split("x")[0] or 1) > 1 or float(rate.split("x")[0] or 1) < 1

    shown = {(h.table, h.row) for h in headline.HEADLINES}
    for table in ("preprocessing", "samplers", "tiers", "python"):
        for row in filter(loses, page.rows(headline.BENCHMARKS, table)):
            assert (table, list(row.values())[1]) in shown, "add it to headline.HEADLINES"


@pytest.mark.skipif("PYG" not in os.environ, reason="needs an environment with PyG, and fio")
def test_every_tier_does_the_work_that_dgl_does(tmp_path):
    file = tmp_path / "page.md"
    file.write_text((ROOT / "docs/benchmarks.md").read_text())
    # An epoch is one batch, so a side's mean does not depend on how many it had time for.
    flags = ["--tables=tiers", "--graphs=wide", "--scale=0.012", "--runs=1", "--seconds=0.02"]
    subprocess.run(
        [ROOT / "benchmarks/run", *flags, "--work", tmp_path, "--page", file],
        env=os.environ | {"DGL": sys.prefix, "DUCKDB": "unused", "CUDASIM_DEVICES": "0"},
        check=True,
    )
    rows = page.rows(file, "tiers")
    assert [row["Graph"] for row in rows] == ["wide"] * 4
    assert rows[-1]["Missed"] == "100%"
    for row in rows:
        difference = row["Nodes (beside DGL's)"].split("(")[1].removesuffix("%)")
        assert abs(float(difference)) < 10

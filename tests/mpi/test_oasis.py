"""Advice on the split of ranks, followed on a real coupler. tests/benchmark/split.py compares the
promised times with the real ones."""

import json

import pytest

import oasis

pytestmark = [pytest.mark.needs("openmpi"), pytest.mark.needs("debian")]

# Seconds on one rank. Side by side, 3 + 1 ranks take 1.8 s where 2 + 2 take 2.7 s. In turn, both
# take 3.6 s.
WORK = (5.4, 1.8)


@pytest.fixture(scope="module")
def run_model(module_box):
    box = module_box
    oasis.build(box.path)
    box.run(oasis.job(box.path, "side by side", (0, 0), (1, 1)))

    def run(form, split):
        name = f"{form} {split}"
        box.mpitap("run", "-o", name, "--", *oasis.job(box.path, form, WORK, split),
                   env=oasis.ENVIRONMENT)
        report = box.report(name)
        report.path = box.path / name
        return report
    return run


def test_side_by_side_the_advice_makes_the_run_faster(box, run_model):
    before = run_model("side by side", (2, 2))
    assert not before["coupling"]["in_turn"] and before["coupling"]["bottleneck"] == "model1"
    split = tuple(row["suggested_ranks"] for row in before["components"])
    assert split == (3, 1)
    after = run_model("side by side", split)
    assert after["run"]["seconds"] < before["run"]["seconds"]
    assert after["coupling"]["suggested_seconds"] is None

    study = json.loads(box.mpitap("scaling", before.path, after.path,
                                  "--format", "json").stdout)
    assert [row["suggested_split"] for row in study["runs"]] == [{"model1": 3, "model2": 1}, {}]


def test_in_turn_no_split_is_promised_but_overlap_is(run_model):
    report = run_model("in turn", (2, 2))
    coupling = report["coupling"]
    assert coupling["in_turn"] and coupling["suggested_seconds"] is None
    assert WORK[0] / 2 <= coupling["overlapped_seconds"] < report["run"]["seconds"] - WORK[1] / 4
    assert "The components run in turn" in report.row("findings", kind="coupling")["text"]

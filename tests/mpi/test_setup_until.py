"""--setup-until, and the finding that suggests it."""

import collections
import re

import pytest

from exports import export_text
from harness import mpiexec, program

pytestmark = pytest.mark.once


def slow_start(*arguments):
    return mpiexec(2, program("timers/slow_start.c"), *arguments)


def kinds(report):
    return [finding["kind"] for finding in report["findings"]]


def test_a_region_ends_the_set_up_and_what_was_uneven_in_it_is_no_imbalance(box):
    report = box.profile(slow_start(), "--setup-until", "step")
    setup, run = report["phases"]["setup"], report["phases"]["run"]
    assert 0.79 <= setup["seconds"] <= report["run"]["seconds"] - 1.49
    assert setup["load_balance"] < 0.6 and run["load_balance"] > 0.9
    assert "imbalance" not in kinds(report) and report["warnings"] == []


def test_the_report_names_a_value_that_leaves_a_slow_start_out(box):
    first = box.profile(slow_start())
    assert kinds(first)[0] == "setup"
    value = float(re.search(r"--setup-until ([\d.]+)", first["findings"][0]["text"])[1])
    assert first.job.figures["setup"] <= value <= first.job.figures["setup"] + 0.5
    second = box.profile(slow_start(), "--setup-until", value)
    assert value - 0.01 <= second["phases"]["setup"]["seconds"] < value + 0.5
    assert "imbalance" not in kinds(second)
    assert not any("--setup-until" in finding["text"] for finding in second["findings"])


def test_a_steady_run_gets_no_such_advice(box):
    assert "setup" not in kinds(box.profile(slow_start("none")))


@pytest.mark.parametrize("value", ["stpe", 100])
def test_an_end_that_never_comes_is_a_warning(box, value):
    report = box.profile(mpiexec(1, program("loading/barriers.c"), 1), "--setup-until", value)
    warning, = report["warnings"]
    assert f"--setup-until {value} " in warning and report["phases"]["ranks"] == 0


def test_a_trace_can_wait_for_the_region(box):
    box.profile(slow_start("none"), "--setup-until", "step", "--trace", "--trace-setup=off")
    traced = collections.Counter(words[5] if words[4] == "enter" else words[4]
                                 for words in export_text(box))
    assert (traced["model"], traced["step"], traced["MPI_Barrier"]) == (2, 60, 60)

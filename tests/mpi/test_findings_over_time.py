"""Planted faults that a profile's totals would hide, and healthy runs that resemble them."""

import re

import pytest
from harness import between, mpiexec, program
from planted import TWO_NODES, scenario
from pytest import approx

pytestmark = pytest.mark.once

OVER_TIME = {"slow_step", "slowdown", "moving_imbalance", "slow_node", "memory_growth"}
STEPS = ("--step", "step")


def planted(fault, *arguments, ranks=2):
    return mpiexec(ranks, program("planted/over_time.c", relink=True), fault, *arguments)


def kinds(report):
    return [finding["kind"] for finding in report["findings"]]


def test_one_slow_step_is_named_with_what_took_the_time(box):
    report = box.profile(planted("slow_step"), *STEPS)
    first = report["findings"][0]
    assert first["kind"] == "slow_step" and "imbalance" not in kinds(report)
    assert re.match(r"Step 37, .* Rank 1 is blocked .* mostly in restart\.", first["text"])
    assert first["seconds"] == approx(report.job.figures["stall"], rel=0.2)
    assert report[first["evidence"]][first["row"]]["step"] == 37


@pytest.mark.parametrize("settings", [STEPS, ()])
def test_a_slow_step_that_all_ranks_share_explains_no_imbalance(box, settings):
    report = box.profile(planted("shared_slow_step"), *settings)
    assert {"slow_step", "imbalance"} <= set(kinds(report))


def test_a_slow_step_that_computes_names_its_routine(box):
    report = box.profile(planted("computing_step"), env={"BY_CALL": 1})
    text = report.row("findings", kind="slow_step")["text"]
    assert re.match(r"Step 150, .* Rank 0 computes .* mostly in rebuild_mesh, within step\.", text)


def test_without_steps_a_long_pass_names_the_flag_to_use(box):
    report = box.profile(planted("slow_step"))
    first = report["findings"][0]
    assert re.match(r"Pass 37 of 100 through step .* --step step\.", first["text"])
    assert first["seconds"] == approx(report.job.figures["stall"], rel=0.2)


@pytest.mark.parametrize("settings, turns", [
    (STEPS, "rank 0 from step 1, rank 1 from step 11, rank 0 from step 21"),
    ((), r"rank 0 from [\d.]+ m?s, rank 1 from")])
def test_work_that_moves_from_rank_to_rank_is_found(box, settings, turns):
    report = box.profile(planted("moving_imbalance"), *settings)
    first, efficiency = report["findings"][0], report["efficiency"]
    assert first["kind"] == "moving_imbalance" and re.search(turns, first["text"])
    assert between(0.8 * 40 * 0.02, first["seconds"], report.job.figures["seconds"] - 40 * 0.025)
    assert efficiency["transfer_is_bound"] and efficiency["serialisation"] < 0.75
    assert efficiency["serialisation"] * efficiency["transfer"] == approx(
        efficiency["communication"])


def test_steps_that_get_slower_are_found(box):
    report = box.profile(planted("slowdown"), *STEPS)
    first = report["findings"][0]
    assert first["kind"] == "slowdown" and "The growth is outside MPI" in first["text"]
    assert first["seconds"] == approx(sum(0.001 * step for step in range(1, 51)), rel=0.3)


def test_a_leak_is_given_with_its_rank_its_rate_and_its_end(box):
    report = box.profile(planted("memory_growth"))
    text = report.row("findings", kind="memory_growth")["text"]
    rate = re.match(r"The memory of rank 1 grows by ([\d.]+) MiB a second .* would run out", text)
    assert float(rate[1]) == approx(60 / report.job.figures["seconds"], rel=0.3)
    assert report["intervals"][-1]["memory"] - report["intervals"][0]["memory"] == approx(
        60 << 20, rel=0.15)


@pytest.mark.parametrize("fault, settings", [
    ("healthy", STEPS), ("healthy", ()), ("steady", STEPS), ("steady", ())])
def test_a_warm_up_a_rhythm_and_a_steady_run_get_none(box, fault, settings):
    assert not OVER_TIME & set(kinds(box.profile(planted(fault), *settings)))


@pytest.mark.needs("mpich")
def test_a_slow_node_is_named_with_its_ranks(box):
    first = box.profile(scenario("over_time.c", "slow_node", 4, TWO_NODES)(False))["findings"][0]
    assert first["kind"] == "slow_node" and "its ranks 2-3" in first["text"]
    assert first["seconds"] == approx(6 * 0.15, rel=0.2)

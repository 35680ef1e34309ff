"""What each rank used of CPUs, memory and files, and the findings that follow from that."""

import os
import re

import pytest
from harness import between, has, mpiexec, program
from pytest import approx

CPUS = sorted(os.sched_getaffinity(0))[:2]
ONE_CPU, TWO_CPUS = ["taskset", "-c", CPUS[0]], ["taskset", "-c", ",".join(map(str, CPUS))]
MIB = 1 << 20


def cores(fault):
    return [program("planted/cores.c", flags=["-fopenmp"]), fault]


def kinds(report):
    return [finding["kind"] for finding in report["findings"]]


@pytest.mark.once
@pytest.mark.parametrize("settings", [(), ("--trace", "--write", "buffered", "--flush", "0.05")])
def test_time_memory_and_bytes_are_the_programs_own(box, settings):
    report = box.profile(mpiexec(1, *ONE_CPU, program("course/uses.c", relink=True)), *settings)
    (rank,), own = report["ranks"], report.job.figures
    assert rank["mpi_seconds"] + rank["computing_seconds"] + rank["queued_outside_seconds"] + rank[
        "blocked_outside_seconds"] == approx(rank["seconds"])
    assert rank["cpu_seconds"] + rank["queued_seconds"] + rank["blocked_seconds"] == approx(
        rank["seconds"])
    assert between(own["cpu"], rank["cpu_seconds"] + 0.01, own["all_cpu"] + 0.01)
    assert between(0.19, rank["blocked_seconds"], rank["seconds"] - own["cpu"] + 0.01)
    assert (rank["bytes_read"], rank["bytes_written"]) == approx((MIB, 3 * MIB), abs=4096)
    assert sum(row["bytes_written"] for row in report["intervals"]) == rank["bytes_written"]
    assert 64 * MIB < rank["peak_memory"] <= own["peak_memory"] + MIB
    assert rank["cpus"] == str(CPUS[0])
    work = report.region("work")
    assert work["own_seconds"] == approx(work["self_seconds"] - work["mpi_seconds"])


def test_ranks_that_queue_for_a_core_are_not_blamed_for_their_waits(box):
    report = box.profile(mpiexec(8, *TWO_CPUS, *cores("ring")), "--trace")
    first = report["findings"][0]
    assert first["kind"] == "placement" and "8 ranks (0-7) queue for 2 cores" in first["text"]
    assert not {"late_receiver", "late_sender"} & set(kinds(report))


@pytest.mark.needs("mpich")  # it spins to the end of each turn, where all the samples then fall
def test_work_at_the_start_of_each_turn_on_a_core_is_computing(box):
    report = box.profile(mpiexec(2, *ONE_CPU, *cores("short_steps")), "--sample", "on")
    assert min(rank["computing_seconds"] for rank in report["ranks"]) > 0.75 * 150 * 0.001


def test_threads_that_take_turns_on_one_core_get_the_flag_that_cures_it(box):
    report = box.profile(mpiexec(1, *ONE_CPU, *cores("two_threads")))
    first = report["findings"][0]
    assert first["text"].startswith("2 threads of rank 0 take turns on 1 core")
    assert ("-bind-to core:2" if has("mpich") else "--map-by slot:PE=2") in first["text"]
    assert first["seconds"] == approx(20 * 0.015, rel=0.2)


def test_ranks_bound_to_one_core_are_told_to_take_one_each(box):
    text = box.profile(mpiexec(2, *ONE_CPU, *cores("ring")))["findings"][0]["text"]
    assert re.match(r"2 ranks \(0-1\) queue for 1 core .* idle: .*-bind-to core\.$", text)


@pytest.mark.parametrize("ranks, fault", [(2, "ring"), (1, "two_threads")])
def test_other_load_on_the_cores_is_not_blamed_on_the_placement(box, ranks, fault):
    for cpu in CPUS:
        box.start(["taskset", "-c", cpu, "sh", "-c", "while :; do :; done"])
    report = box.profile(mpiexec(ranks, *TWO_CPUS, *cores(fault)))
    assert report["ranks"][0]["queued_seconds"] > 0
    assert not {"placement", "moving_imbalance"} & set(kinds(report))


def test_an_imbalance_names_the_routine(box):
    text = box.profile(mpiexec(2, *cores("uneven_routine")))["findings"][0]["text"]
    assert re.match(r"Work is uneven: rank 0 computes .* mostly in convection\.", text)


def test_a_sleeping_rank_is_blocked_however_crowded_the_others_are(box):
    report = box.profile(mpiexec(4, *TWO_CPUS, *cores("uneven_sleep")))
    assert kinds(report) == ["imbalance"] and "rank 0 is blocked" in report["findings"][0]["text"]


@pytest.mark.once
@pytest.mark.needs("fortran")
def test_a_rank_that_writes_a_file_is_not_said_to_compute(box):
    report = box.profile(mpiexec(2, program("planted/writer.f90")))
    assert "rank 0 is writing" in report["findings"][0]["text"]
    assert report["ranks"][0]["bytes_written"] == approx((box.path / "history.0").stat().st_size,
                                                         abs=4096)

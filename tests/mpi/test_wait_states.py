"""Wait states and the critical path, against the times that the program itself saw."""

import collections

import pytest

from harness import between, line_of, mpiexec, stopwatch_program

SOURCE = "trace/waits.c"
Entry = collections.namedtuple("Entry", "earliest latest")


def run_waits(box, *arguments):
    report = box.profile(mpiexec(3, stopwatch_program(SOURCE), *arguments), "--trace")
    report.entered = collections.defaultdict(dict)
    for step, rank, *times in map(str.split, report.job.stdout.splitlines()):
        report.entered[step][int(rank)] = Entry(*map(float, times))
    return report


def least_wait(early, late):
    return max(0, late.earliest - early.latest)


def most_wait(early, late):
    return max(0, late.latest - early.earliest)


@pytest.fixture(scope="module")
def report(module_box):
    return run_waits(module_box)


@pytest.mark.parametrize("kind, step, function, waiters, culprit", [
    ("late_sender", "receive", "MPI_Recv", [0], 2),
    ("late_sender", "waitall", "MPI_Waitall", [0], 1),
    ("late_receiver", "ssend", "MPI_Ssend", [1], 2),
    ("wait_at_collective", "allreduce", "MPI_Allreduce", [0, 2], 1),
    ("late_broadcast", "bcast", "MPI_Bcast", [0, 1], 2),
    ("early_reduce", "reduce", "MPI_Reduce", [1], 0)])
def test_a_wait_has_its_seconds_line_and_culprit(report, kind, step, function, waiters, culprit):
    collective = kind not in ("late_sender", "late_receiver")
    waiting_line = line_of(SOURCE, f"{'both' if collective else 'waits'}: {step} ")
    late_line = line_of(SOURCE, f"{'both' if collective else 'late'}: {step} ")
    entered = report.entered[step]
    wait = report.row("waits", kind=kind, function=function, line=waiting_line)
    least, most = (sum(bound(entered[rank], entered[culprit]) for rank in waiters)
                   for bound in (least_wait, most_wait))
    assert between(least, wait["seconds"], most)
    assert wait["file"].endswith("waits.c") and wait["caused_by"]["file"].endswith("waits.c")
    assert (wait["caused_by"]["rank"], wait["caused_by"]["line"]) == (culprit, late_line)
    assert wait["path"] == ([] if collective else ["exchange"])


def test_regions_and_components_have_the_sums_of_their_sites(report):
    late_senders = sum(wait["seconds"] for wait in report.rows("waits", kind="late_sender"))
    in_region = report.row("region_waits", kind="late_sender", path=["exchange"])
    in_component = report.row("component_waits", kind="late_sender", component="waits")
    assert in_region["seconds"] == in_component["seconds"] == pytest.approx(late_senders)
    assert sum(rank["waiting_seconds"] for rank in report["ranks"]) == pytest.approx(
        sum(wait["seconds"] for wait in report["waits"]))


def test_the_summary_names_the_worst_wait_in_a_sentence(report):
    line = line_of(SOURCE, "both: allreduce")
    text = report.rows("findings", kind="wait_at_collective")[0]["text"]
    assert f"at waits.c:{line} for the last to arrive, at waits.c:{line} on rank 1" in text
    assert "wait_at_collective" in report.job.stderr


def test_the_critical_path_is_as_long_as_the_run_and_avoids_the_waiting(report):
    length = report["trace"]["critical_path_seconds"]
    assert length == pytest.approx(report["run"]["seconds"], abs=0.1)
    work = report.row("critical_path", function="MPI_Allreduce", in_mpi=False)["seconds"]
    call = report.row("critical_path", function="MPI_Allreduce", in_mpi=True)["seconds"]
    entered = report.entered["allreduce"]
    assert call < least_wait(entered[0], entered[1]) <= 1.01 * work


def test_a_balanced_program_has_no_wait_worth_a_mention(box):
    report = run_waits(box, "balanced")
    # Only the scheduler makes the ranks uneven, and the program has seen by how much.
    uneven = sum(max(most_wait(early, late) for late in step.values())
                 for step in report.entered.values() for early in step.values())
    assert between(0, sum(wait["seconds"] for wait in report["waits"]), uneven)
    mentioned = report.rows("findings", evidence="waits")
    assert not mentioned or uneven > 0.03 * 3 * report["run"]["seconds"]

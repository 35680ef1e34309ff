"""What keeps mpitap cheap, and what the report says of its cost: streaks of polls, and --skip."""

import pytest

from harness import LIBRARY, mpiexec, program

ROUNDS, LOCAL_CALLS = 10, 300000
ESTIMATED = "failed polls is an estimate"
# Open MPI would hand the CPU to another process within each poll.
SPINNING = {"OMPI_MCA_mpi_yield_when_idle": "0"}


def command(scenario):
    return mpiexec(1, program("counting/polls.c", flags=["-O2"]), scenario)


def polls(box, scenario, failures, *settings):
    report = box.profile(command(scenario), *settings, env=SPINNING)
    row = report.row("calls", function="MPI_Test")
    assert row["failed_polls"] == sum(range(failures, failures + ROUNDS))
    assert row["calls"] == row["failed_polls"] + ROUNDS
    assert report.traffic() == {"MPI_Irecv": (0, 4 * ROUNDS)}
    return report, row["seconds"], {finding["kind"] for finding in report["findings"]}


def test_a_streak_is_counted_exactly_and_its_time_is_called_an_estimate(box):
    report, seconds, _ = polls(box, "waits", 300000)
    assert 0.5 * report.job.figures["cpu"] <= seconds <= 1.01 * report.job.figures["awake"]
    assert ESTIMATED in report["run"]["cost_note"]
    assert ESTIMATED in " ".join(report.job.stderr.split())


def test_a_sleep_within_a_streak_is_not_time_in_mpi(box):
    report, seconds, _ = polls(box, "waits_and_sleeps", 30000)
    assert seconds <= 1.01 * report.job.figures["awake"]


def test_with_a_trace_every_poll_is_timed(box):
    report, _, _ = polls(box, "waits_and_sleeps", 30000, "--trace")
    assert ESTIMATED not in report["run"]["cost_note"]


def test_work_between_polls_is_neither_their_time_nor_waiting(box):
    report, seconds, kinds = polls(box, "works", 30000)
    assert seconds < 0.6 * report.job.figures["awake"]
    assert "polling" not in kinds


def test_skipped_functions_are_listed_and_the_rest_still_count(box):
    report = box.profile(command("local_calls"), "--skip", "MPI_Type_*, MPI_Send*,MPI_Pack")
    assert report.counts() == {"MPI_Init": 1, "MPI_Comm_rank": LOCAL_CALLS,
                               "MPI_Sendrecv_replace": 3, "MPI_Finalize": 1}
    assert report.traffic() == {"MPI_Sendrecv_replace": (24, 24)}
    [warning] = report["warnings"]
    assert "MPI_Type_contiguous, MPI_Type_commit, MPI_Type_free;" in warning
    assert "outside MPI" in warning


@pytest.mark.once
@pytest.mark.parametrize("name", ["MPI_Send", "MPI_Comm_set_name", "MPI_Ibcast", "Type_size"])
def test_naming_a_function_that_cannot_be_skipped_is_an_error(box, name):
    job = box.mpitap("run", "--skip", "MPI_Pack," + name, "true", status=2)
    assert f"{name} cannot be skipped" in job.stderr


def test_the_library_alone_says_so_and_records_that_function(box):
    job = box.run(command("local_calls"), env={
        "LD_PRELOAD": LIBRARY, "MPITAP_SKIP": "MPI_Sendrecv_replace,MPI_Comm_rank"})
    assert any("MPI_Sendrecv_replace cannot be skipped" in text for text in job.messages)
    report = box.report()
    assert (report.calls("MPI_Sendrecv_replace"), report.calls("MPI_Comm_rank")) == (3, 0)


def test_samples_within_untimed_polls_are_not_the_programs_work(box):
    report, _, _ = polls(box, "waits", 300000, "--sample", "on")
    assert [row["name"] for row in report["routines"]
            if "libmpi" in row["module"] and row["samples"] > 1] == []

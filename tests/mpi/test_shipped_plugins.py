"""The plugins log, lamport and check."""

import re

import pytest

from harness import line_of, mpiexec, program
from plugin_tools import built
from scalapack import xdlu_job


def test_log_prints_each_call_as_it_starts_and_ends(box):
    job = box.mpitap("run", "--plugin", "log", *mpiexec(2, built("brief", "c")))
    lines = [re.sub(r"=0x\w+", "=X", re.sub(r" [\d.]+ us$", " T", line))
             for line in job.stderr.splitlines() if line.startswith("[1] ")]
    assert len(lines) == 2 * 15
    assert lines[6:8] == ["[1] > MPI_Recv comm=X peer=any tag=any bytes=256",
                          "[1] < MPI_Recv comm=X peer=0 tag=7 bytes=64 ok T"]
    assert "[1] > MPI_Bcast comm=X root=1 bytes=40" in lines
    assert "[1] < MPI_Pcontrol level=0 ok" in lines


def clocks(job):
    return {int(rank): int(clock)
            for rank, clock in re.findall(r"lamport: rank (\d+) ends at (\d+)", job.stderr)}


def test_lamport_puts_each_receive_after_its_send(box):
    # Rank 0 sends at 1 and 2; rank 1 receives at 2 and sends at 3. Both receive at 4, and the
    # MPI_Sendrecv adds two steps.
    job = box.mpitap("run", "--plugin", "lamport", *mpiexec(2, built("brief", "c")))
    assert clocks(job) == {0: 6, 1: 6}


def test_check_lets_correct_collectives_pass(box):
    report = box.profile(mpiexec(2, program("plugins/disagrees.c"), "none"), "--plugin", "check")
    assert "check:" not in report.job.stderr
    assert report.calls("MPI_Ibarrier") == 2 and report.calls("MPI_Iallreduce") == 0


@pytest.mark.parametrize("case, fact, calls", [
    ("call", "call", [("MPI_Barrier", "call 0"), ("MPI_Bcast", "call 1")]),
    ("root", "root", [("MPI_Reduce", "root")] * 2),
    ("operation", "operation", [("MPI_Allreduce", "operation")] * 2),
    ("size", "size", [("MPI_Gather", "size")] * 2),
    ("later", "operation", [("MPI_Iallreduce", "later")] * 2)])
def test_check_stops_at_a_disagreement_with_each_ranks_line(box, case, fact, calls):
    job = box.mpitap("run", "--plugin", "check", *mpiexec(2, program("plugins/disagrees.c"), case),
                     status=None)
    assert job.returncode != 0
    for rank, (function, mark) in enumerate(calls):
        line = line_of("plugins/disagrees.c", f"/* {mark} */")
        assert (f"check: the ranks disagree on the {fact}: rank {rank} calls {function} at "
                f"disagrees.c:{line} ") in job.stderr


@pytest.mark.needs("debian")
@pytest.mark.parametrize("plugin", ["lamport", "check"])
def test_xdlu_passes_its_own_checks(box, plugin):
    report = box.profile(xdlu_job(box), "--plugin", plugin)
    assert re.search(r" [1-9]\d* tests completed and passed", report.job.stdout)
    assert " 0 tests completed and failed" in report.job.stdout
    assert report["run"]["settings"]["plugins"] == plugin
    if plugin == "lamport":
        messages = sum(messages for messages, _ in report.peers().values())
        assert messages <= max(clocks(report.job).values()) <= 2 * messages

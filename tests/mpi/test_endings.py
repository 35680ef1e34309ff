"""However a job ends, its record can be read: each ending, kills at random moments, and reading
while it is written. TEST_KILLS and TEST_SEED set the number of random kills and their seed."""

import os
import random
import shutil
import struct
import time

import pytest

from harness import MPITAP, line_of, mpiexec, program, wait_until
from status_json import status, verdicts

ROUNDS = 5


def stuck_for(box, seconds):
    rows = status(box)["ranks"]
    return (len(rows) == 2 and rows[0]["tag"] == 77 and rows[1]["last_call"] and
            rows[1]["last_call"]["function"] == "MPI_Recv" and
            min(row["seconds"] for row in rows) > seconds)


@pytest.mark.parametrize("mode", ["instant", "buffered"])
@pytest.mark.parametrize("ending", ["kill", "segv", "term", "abort", "exit",
                                    pytest.param("stop", marks=pytest.mark.needs("fortran"))])
def test_every_ending_leaves_a_whole_report(box, ending, mode):
    source = "status/stop.f90" if ending == "stop" else "status/endings.c"
    flush = ["--flush=0.05"] if mode == "buffered" else []
    job = box.start([MPITAP, "run", "--trace", "--write", mode, *flush,
                     *mpiexec(2, program(source, relink=True), ending)],
                    env={"OMPI_MCA_odls_base_sigkill_timeout": 0})
    job.wait_for("ready", 2)
    wait_until(lambda: stuck_for(box, 0.05))
    (box.path / "go").touch()
    assert job.wait(None).returncode != 0
    wait_until(lambda: not job.pids())

    found = status(box)
    waiter, ender = found["ranks"]
    assert (waiter["state"], waiter["function"]) == ("died", "MPI_Recv")
    assert (waiter["peer"], waiter["tag"], waiter["region"]) == (1, 77, "open")
    assert waiter["line"] == line_of(source, "! stuck" if ending == "stop" else "/* stuck */")
    assert ender["state"] == ("aborted" if ending == "abort" else "died")
    if ending == "abort":
        assert ender["abort_code"] == 9
    if ending in ("abort", "exit", "stop"):
        assert verdicts(found) == [("ended_peer", "1")]
    assert job.stderr.index("in MPI_Recv at") < job.stderr.index("mpitap report")

    report = box.report()
    assert report["run"]["complete"] is False
    assert (report.calls("MPI_Send"), report.calls("MPI_Recv")) == (ROUNDS, ROUNDS + 1)
    assert report.peers() == {(0, 1): (ROUNDS, 4 * ROUNDS)}
    # The open call and the open region end at the last known time.
    open_call = report.row("sites", line=waiter["line"])
    assert open_call["seconds"] == pytest.approx(waiter["seconds"], abs=1e-3)
    assert report.region("open")["calls"] == 2
    assert report.region("open")["max_seconds"] >= waiter["seconds"]
    lines = box.mpitap("export", "--format", "text").stdout.splitlines()
    assert sum("MPI_Send" in line for line in lines) == ROUNDS
    assert sum("MPI_Recv" in line for line in lines) == ROUNDS + 1
    box.mpitap("export", "--format", "perfetto", "-o", "trace.pftrace")
    box.mpitap("export", "--format", "otf2", "-o", "otf2")


def test_in_buffered_mode_a_kill_loses_only_what_came_after_the_last_flush(box):
    job = box.start([MPITAP, "run", "--write=buffered", "--flush=1000",
                     *mpiexec(2, program("status/endings.c", relink=True), "kill")])
    job.wait_for("ready", 2).kill()
    report = box.report()
    assert report["run"]["complete"] is False and report["run"]["recorded_ranks"] == 2
    assert report.calls("MPI_Send") == 0
    assert any("flush" in warning for warning in report["warnings"])
    assert "died; at the last flush was outside MPI" in box.mpitap("status").stdout


def kill_and_check(box, generator, mode):
    """Returns the number of calls that the ranks had acknowledged."""
    busy = program("status/busy.c", relink=True)
    job = box.start(mpiexec(2, busy, *(["flush"] if mode == "buffered" else [])),
                    env={"MPITAP_TRACE": "on", "MPITAP_WRITE": mode, "MPITAP_FLUSH": "0.01"})
    job.wait_for("ready", 2)
    time.sleep(generator.uniform(0, 1) ** 3 * 0.05)
    job.kill()
    acknowledged = struct.unpack("2q", (box.path / "acknowledged").read_bytes())
    assert status(box)["deadlock"] == []
    for rank, calls in enumerate(acknowledged):
        report = box.report("--ranks", rank)
        assert report["run"]["complete"] is False
        assert not any("damaged" in warning for warning in report["warnings"])
        # One call may have returned unacknowledged, or be open. A flush comes every 64.
        slack = 64 if mode == "buffered" else 1
        assert calls <= report.calls("MPI_Sendrecv") <= calls + slack
        # There may be no trace to export before the first call.
        traced = box.mpitap("export", "--format", "text", "--ranks", rank,
                            status=0 if calls else None).stdout
        assert calls <= traced.count("MPI_Sendrecv") <= calls + slack
    return sum(acknowledged)


def test_a_job_killed_at_a_random_moment_holds_every_acknowledged_call(box):
    generator = random.Random(int(os.environ.get("TEST_SEED", 1)))
    total = 0
    for kill in range(int(os.environ.get("TEST_KILLS", 20))):
        total += kill_and_check(box, generator, "buffered" if kill % 4 == 3 else "instant")
        shutil.rmtree(*box.runs())
        (box.path / "acknowledged").unlink()
    assert total > 0


def check_thread(row):
    source = "status/busy.c"
    own, other = row["rank"], 1 - row["rank"]
    assert row["state"] == "running" and 0 <= row["seconds"] < 60
    assert row["region"] in (None, "round")
    if row["function"] == "MPI_Sendrecv":
        assert (row["line"], row["peer"], row["tag"], row["receive_peer"], row["receive_tag"],
                row["communicator"]) in [
            (line_of(source, "/* A */"), other, 11, other, 11, "MPI_COMM_WORLD"),
            (line_of(source, "/* B */"), own, 22, own, 22, "copy")]
    else:
        assert row["function"] is None


@pytest.mark.parametrize("mode", ["instant", "buffered"])
def test_a_busy_job_never_shows_a_torn_record(box, mode):
    job = box.start([MPITAP, "run", "--write", mode, "--flush=0.01", "--hang-after=20", "--trace",
                     "--trace-limit=1M", *mpiexec(2, program("status/busy.c", relink=True))])
    job.wait_for("ready", 2)
    wait_until(lambda: all(box.report("--ranks", rank).calls("MPI_Sendrecv") for rank in (0, 1)))
    before, in_a_call = 0, 0
    for look in range(int(os.environ.get("TEST_LOOKS", 60))):
        found = status(box)
        assert found["deadlock"] == found["mismatched"] == found["warnings"] == []
        for row in found["ranks"]:
            check_thread(row)
            in_a_call += row["function"] is not None
        if look % 4 == 0:
            report = box.report()
            assert before <= report.calls("MPI_Sendrecv")
            before = report.calls("MPI_Sendrecv")
            assert all(0 <= row["mpi_seconds"] <= row["seconds"] < 60 for row in report["ranks"])
            assert not any("damaged" in warning for warning in report["warnings"])
    (box.path / "stop").touch()
    job.wait()
    assert in_a_call > 0 and box.report()["run"]["complete"]
    assert "progress" not in job.stderr

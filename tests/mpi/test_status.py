"""mpitap status on live jobs that are stuck or only slow, and what mpitap run says of them."""

import re
import signal
import time

import pytest

from harness import MPITAP, line_of, mpiexec, program, wait_until
from status_json import status, verdicts

SOURCE = "status/stuck.c"


def start(box, ranks, case, *flags):
    command = [MPITAP, "run", *flags, *mpiexec(ranks, program(SOURCE, relink=True), case)]
    return box.start(["env", "--default-signal", *command]).wait_for("ready")


def diagnosed(box, kind):
    """Waits for a diagnosis of that kind, and returns it with the status."""
    def look():
        found = status(box)
        return next(((entry, found) for entry in found["diagnoses"] if entry["kind"] == kind), None)
    return wait_until(look)


def after_seconds(box, seconds):
    """The status once every rank has been in its place for that long, checking all on the way."""
    def look():
        found = status(box)
        assert found["deadlock"] == [] and found["mismatched"] == []
        time.sleep(0.1)
        return all(row["seconds"] > seconds for row in found["ranks"]) and found
    return wait_until(look)


def test_a_ring_of_receives_is_a_certain_deadlock_alive_and_dead(box):
    job = start(box, 3, "ring")
    entry, found = diagnosed(box, "deadlock")
    assert entry["certain"] and found["deadlock"] == [0, 1, 2]
    for rank, row in enumerate(found["ranks"]):
        assert (row["rank"], row["state"], row["function"]) == (rank, "running", "MPI_Recv")
        assert (row["peer"], row["tag"]) == ((rank + 1) % 3, 40 + rank)
        assert row["file"].endswith("stuck.c") and row["line"] == line_of(SOURCE, "/* ring */")
        assert (row["region"], row["communicator"]) == ("step/halo", "back\nwards")
    text = box.mpitap("status").stdout
    assert "Deadlock: rank 0 waits in MPI_Recv" in text and "in region step/halo" in text
    assert "from rank 0, tag 42, on back\\nwards" in text

    wait_until(lambda: min(row["seconds"] for row in status(box)["ranks"]) > 1.5)
    job.kill()
    dead = status(box)
    assert dead["deadlock"] == [0, 1, 2] and {row["state"] for row in dead["ranks"]} == {"died"}


@pytest.mark.parametrize("case, certain", [
    ("barrier_and_receive", True), ("sends", False), ("wrong_tag", False), ("any_source", False),
    ("polls", False), ("spins", False), ("probes", False), ("one_short", False),
    ("one_request_short", True)])
def test_other_cycles_are_found_and_graded(box, case, certain):
    start(box, 2, case)
    entry, found = diagnosed(box, "deadlock")
    assert found["deadlock"] == [0, 1] and entry["certain"] == certain
    assert entry["text"].startswith("Deadlock" if certain else "Likely deadlock")


def test_a_wildcard_is_stuck_with_all_of_its_communicator(box):
    start(box, 4, "any_source")
    entry, found = diagnosed(box, "deadlock")
    assert found["deadlock"] == [0, 1, 2, 3] and entry["ranks"] == "0-3"
    assert "ranks 0-3 wait in MPI_Recv" in entry["text"] and "any rank" in entry["text"]


@pytest.mark.parametrize("case, doubt", [("second_threads", "another thread"),
                                         ("polls_at_work", "the work between polls"),
                                         ("spins_then_works", "the work between polls")])
def test_a_cycle_that_may_yet_end_is_not_called_a_deadlock(box, case, doubt):
    box.environment["OMPI_MCA_mpi_yield_when_idle"] = "0"  # else polls take the time, if it is busy
    start(box, 2, case)
    entry, found = diagnosed(box, "cycle")
    assert entry["ranks"] == "0-1" and doubt in entry["text"] and found["deadlock"] == []


@pytest.mark.parametrize("ranks, case, kind", [
    (2, "polls_finalized", "ended_peer"), (2, "any_source_finalized", "ended_peer"),
    (2, "polls_slow", "holdup"), (3, "skipped_ibarrier", "not_reached")])
def test_the_rank_that_polls_or_a_wildcard_wait_for_is_named(box, ranks, case, kind):
    start(box, ranks, case)
    _, found = diagnosed(box, kind)
    assert verdicts(found) == [(kind, str(ranks - 1))]


def test_a_wildcard_whose_only_sender_aborted_names_it(box):
    start(box, 2, "any_source_aborted")
    entry, _ = diagnosed(box, "ended_peer")
    assert entry["ranks"] == "1" and "MPI_Abort" in entry["text"]


def test_the_report_of_a_hung_job_gives_the_diagnosis_and_no_efficiency(box):
    job = start(box, 2, "ring")
    wait_until(lambda: min(row["seconds"] for row in status(box)["ranks"]) > 1.5)
    job.kill()
    report = box.report()
    assert report["run"]["hung"] and report["findings"] == []
    assert report["diagnoses"] == [entry["text"] for entry in status(box)["diagnoses"]]
    for options in [], ["--all"]:
        text = box.mpitap("report", *options).stdout
        assert "* Deadlock: rank 0 waited in MPI_Recv" in text
        assert not re.search(r"efficiency +\d|load balance", text)


def test_a_wait_shows_its_own_requests_and_no_others(box):
    start(box, 2, "waitall")
    entry, found = diagnosed(box, "deadlock")
    row = found["ranks"][0]
    assert entry["certain"] and row["line"] == line_of(SOURCE, "/* waitall */")
    assert [(each["function"], each["peer"], each["tag"], each["line"])
            for each in row["requests"]] == [
        ("MPI_Irecv", 1, 7, line_of(SOURCE, "first request")),
        ("MPI_Irecv", 1, 8, line_of(SOURCE, "second request"))]
    text = box.mpitap("status", "--ranks", "1").stdout
    assert text.count("pending: MPI_Irecv") == 2 and "from rank 0, tag 8, on MPI_COMM_WORLD" in text


@pytest.mark.parametrize("case, functions, phrase", [
    ("mismatch", ["MPI_Reduce", "MPI_Bcast"], "rank 1 called MPI_Bcast"),
    ("roots", ["MPI_Bcast", "MPI_Bcast"], "with root 1")])
def test_ranks_that_disagree_on_a_collective(box, case, functions, phrase):
    start(box, 2, case)
    entry, found = diagnosed(box, "mismatch")
    assert found["mismatched"] == [{"rank": rank, "function": functions[rank]} for rank in (0, 1)]
    assert phrase in entry["text"] and "collective 2 on MPI_COMM_WORLD" in entry["text"]


def test_a_rank_that_went_past_a_barrier_with_another_call(box):
    start(box, 2, "passed")
    entry, _ = diagnosed(box, "left_behind")
    assert entry["ranks"] == "0" and not entry["certain"]


def test_the_rank_that_has_not_reached_a_collective_stands_out(box):
    start(box, 3, "late")
    diagnosed(box, "not_reached")
    found = after_seconds(box, 0.3)
    assert verdicts(found) == [("not_reached", "2")]
    assert found["ranks"][2]["function"] is None
    assert found["ranks"][2]["last_call"]["line"] == line_of(SOURCE, "/* start */")
    text = box.mpitap("status").stdout
    assert f"ranks 0-1: MPI_Allreduce at stuck.c:{line_of(SOURCE, '/* late */')}" in text
    assert re.search(r"rank 2: outside MPI for .*, last call MPI_Barrier at stuck.c", text)


def test_a_wait_for_a_rank_that_has_gone_on_to_finalize(box):
    start(box, 2, "finalized")
    entry, found = diagnosed(box, "ended_peer")
    assert entry["ranks"] == "1" and entry["certain"] and found["deadlock"] == []


@pytest.mark.parametrize("ranks, case, expected", [
    (3, "chain", [("holdup", "2")]), (3, "halo_slow", [("holdup", "2")]),
    (3, "any_source_slow", []), (3, "waitany_slow", [])])
def test_a_slow_job_is_never_called_deadlocked(box, ranks, case, expected):
    start(box, ranks, case)
    found = after_seconds(box, 1.3)
    assert verdicts(found) == expected


def test_a_rank_that_probes_several_in_turn_is_not_stuck_with_one_of_them(box):
    start(box, 3, "probes")
    after_seconds(box, 2)


def test_each_thread_is_shown_and_a_cycle_among_threads_is_not_called_a_deadlock(box):
    start(box, 2, "threads")
    entry, found = diagnosed(box, "cycle")
    assert found["deadlock"] == [] and not entry["certain"]
    other, = wait_until(lambda: status(box)["ranks"][0]["threads"])
    assert (other["function"], other["tag"]) == ("MPI_Recv", 12)
    assert other["line"] == line_of(SOURCE, "/* thread */")
    assert "rank 0, thread 1: MPI_Recv" in box.mpitap("status").stdout


def test_a_rank_that_does_not_record_is_not_said_to_be_outside_mpi(box):
    start(box, 2, "off")
    wait_until(lambda: not any(row["recording"] for row in status(box)["ranks"]))
    text = box.mpitap("status").stdout
    assert "ranks 0-1: recording is off" in text and "outside MPI" not in text


def test_a_buffered_job_shows_its_deadlock_and_the_age_of_its_data(box):
    start(box, 2, "ring", "--write=buffered", "--flush=0.5")
    _, found = diagnosed(box, "deadlock")
    node, = found["nodes"]
    assert node["buffered"] and node["running"] and node["ranks"] == "0-1"
    assert 0 < node["age_seconds"] < 5


def test_failed_polls_are_not_progress_and_a_hang_is_shown_once(box):
    job = start(box, 2, "polls", "--hang-after=0.3")
    wait_until(lambda: "Age of the data" in job.stderr)
    assert "no rank has made progress for" in job.stderr
    assert f"polling with MPI_Test at stuck.c:{line_of(SOURCE, '/* polls */')}" in job.stderr
    _, found = diagnosed(box, "deadlock")
    assert all(row["polling"] and row["requests"][0]["tag"] == 3 for row in found["ranks"])
    assert job.stderr.count("no rank has made progress") == 1 and job.returncode is None


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_prints_where_the_ranks_were_and_then_the_profile(box, number):
    job = start(box, 2, "ring")
    diagnosed(box, "deadlock")
    job.process.send_signal(number)
    text = job.wait(None).stderr
    assert text.count("Deadlock: rank 0 waits") == 1
    assert text.index("where the ranks were") < text.index("Deadlock") < text.index("mpitap report")


@pytest.mark.once
def test_watch_refreshes_until_the_job_is_over(box):
    job = start(box, 1, "chain")
    watcher = box.start([MPITAP, "status", "--watch=0.05"]).wait_for("1 running", 3)
    job.kill()
    assert "1 died" in watcher.wait().stdout.split("Status of")[-1]


@pytest.mark.once
@pytest.mark.parametrize("arguments, code", [
    (["--format", "csv"], 2), (["--ranks", "x"], 2), (["--watch=0"], 2), (["a", "b"], 2),
    (["absent"], 1), ([], 1)])
def test_wrong_usage_and_missing_runs(box, arguments, code):
    job = box.mpitap("status", *arguments, status=code)
    assert job.stdout == "" and len(job.messages) == 1

"""--trace-keep last: a trace that overwrites its oldest events."""

import pytest

from exports import export_otf2, export_perfetto, export_text
from harness import MPITAP, line_of, mpiexec, program

SOURCE = "trace/flight.c"
STEPS, LIMIT = 6000, 64 << 10
KEEP_LAST = ["--trace", "--trace-keep", "last", "--trace-limit"]


def flight(*arguments):
    return mpiexec(2, program(SOURCE, relink=True), *arguments)


def check_pairs(box):
    """Every arrow is right, and the newest of the messages whose two ends are kept all have one."""
    trace = export_perfetto(box)
    for send, receive in trace.arrows:
        assert send.sizes("send") == receive.sizes("receive")
    sent, received = ({size for call in trace.slices for size in call.sizes(action)}
                      for action in ("send", "receive"))
    kept = sent & received - {0}
    # The oldest few of each thread may have been posted in a block that is gone.
    assert len(trace.arrows) >= len(kept) - 4 > 50
    return trace, sent, received


@pytest.mark.parametrize("busy_rank, write", [(0, "instant"), (1, "buffered")])
def test_ranks_that_overwrite_at_different_rates_are_paired_rightly(box, busy_rank, write):
    report = box.profile(flight(busy_rank), *KEEP_LAST, LIMIT, "--write", write)
    trace, sent, received = check_pairs(box)
    assert len(sent) != len(received)
    totals = report["trace"]
    assert totals["messages"] == len(trace.arrows)
    assert {reason for reason, count in totals["unmatched"].items() if count} == {"overwritten"}
    assert report.calls("MPI_Send") == 2 * STEPS + 1 and report["run"]["complete"]
    assert any("oldest events were overwritten" in warning for warning in report["warnings"])

    assert {call.parent.name for call in trace.slices if call.name == "step"} == {"run"}
    assert {call.parent.name for call in trace.slices if call.name == "MPI_Recv"} == {"step"}
    assert {call.arguments["comm"] for call in trace.slices if call.name == "MPI_Send"} == {"pair"}
    archive = export_otf2(box)
    assert archive.entered()["run"] == 2
    assert archive.count("MPI_SEND") == trace.calls()["MPI_Send"]

    lines = {wait["line"] for wait in report.rows("waits", function="MPI_Barrier")}
    assert line_of(SOURCE, "that is kept") in lines
    assert lines <= {line_of(SOURCE, "that is kept"), line_of(SOURCE, "/* in step")}
    assert totals["kept_from"] > 0.3
    assert totals["critical_path_seconds"] < report["run"]["seconds"] - 0.3
    assert totals["ideal_seconds"] is None


@pytest.mark.once
def test_the_file_stays_within_the_limit(box):
    box.profile(flight(0))
    [without_trace] = box.runs()
    box.profile(flight(0), *KEEP_LAST, LIMIT)
    [with_trace] = set(box.runs()) - {without_trace}
    sizes = [next(run.glob("*.node")).stat().st_size for run in (without_trace, with_trace)]
    assert sizes[1] - sizes[0] == LIMIT


@pytest.mark.once
def test_a_trace_that_fits_is_whole(box):
    trace = box.profile(flight(0), *KEEP_LAST, "8M")["trace"]
    assert (trace["messages"], trace["kept_from"]) == (2 * STEPS + 1, None)
    assert trace["waiting_is_measured"]


def test_a_job_that_hangs_leaves_its_last_events_while_it_lives_and_after(box):
    job = box.start([MPITAP, "run", *KEEP_LAST, LIMIT, *flight(1, "hang")])
    job.wait_for("done", 2)
    check_pairs(box)
    job.kill()
    check_pairs(box)
    last = [words[4:] for words in export_text(box, "--ranks", 1)][-3:]
    assert ["left_open", "run"] == last[-1] and "MPI_Barrier" in {words[0] for words in last}


@pytest.mark.once
def test_more_tags_than_a_summary_holds_leave_the_newer_ones_paired(box):
    trace = box.profile(flight(0, "new_tags"), *KEEP_LAST, LIMIT)["trace"]
    arrows = export_perfetto(box).arrows
    assert all(send.sizes("send") == receive.sizes("receive") for send, receive in arrows)
    assert len(arrows) > 50
    assert {reason for reason, count in trace["unmatched"].items() if count} == {"overwritten"}


def test_threads_share_the_room_and_are_never_paired_wrongly(box):
    report = box.profile(flight(0, "threads"), *KEEP_LAST, 2 * LIMIT)
    arrows = export_perfetto(box).arrows
    assert all(send.sizes("send") == receive.sizes("receive") for send, receive in arrows)
    assert report["trace"]["messages"] == len(arrows) > 50 and report["trace"]["kept_from"]

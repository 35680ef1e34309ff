"""What goes into a trace under each setting, and that the profile stays whole."""

import collections
import struct

import pytest

from exports import export_otf2, export_perfetto, export_text
from harness import MPIEXEC, MPITAP, line_of, mpiexec, program, wait_until

SOURCE = "trace/steps.c"
BUSY = "trace/many_timers.c"


def steps(ranks, *arguments):
    return mpiexec(ranks, program(SOURCE, relink=True), *arguments)


def tally(lines):
    """Calls by their function, and the passes through regions by their name."""
    return collections.Counter(words[5] if words[4] == "enter" else words[4] for words in lines)


def trace_bytes(node):
    """The room that the trace blocks of a node file take."""
    headers = (struct.unpack_from("<8sII", node, at) for at in range(0, len(node), 4096))
    return sum(size for magic, kind, size in headers if (magic, kind) == (b"tapblock", 2))


def test_timers_above_the_trace_level_are_only_profiled(box):
    report = box.profile(steps(2, 10), "--trace", "--trace-level", 1)
    traced = tally(export_text(box))
    assert (traced["step"], traced["halo"], traced["MPI_Sendrecv"]) == (20, 0, 22)
    assert report.region("whole", "step", "halo")["calls"] == 20


def test_a_stride_traces_some_ranks_and_counts_what_cannot_be_matched(box):
    report = box.profile(steps(3, 4), "--trace", "--trace-stride", 2)
    assert {words[2] for words in export_text(box)} == {"rank=0", "rank=2"}
    assert report.calls("MPI_Sendrecv") == 15
    trace = report["trace"]
    assert (trace["ranks"], trace["messages"], trace["unmatched"]["not_traced"]) == (2, 5, 10)
    assert trace["unmatched_collective_calls"] == 4
    assert any("the partner was not traced" in warning for warning in report["warnings"])
    assert export_otf2(box).count("MPI_SEND") == 5


def test_without_its_set_up_a_trace_begins_at_setup_done_and_stays_in_step(box):
    report = box.profile(steps(2, 10), "--trace", "--trace-setup=off")
    traced = tally(export_text(box))
    assert (traced["MPI_Init"], traced["MPI_Sendrecv"], traced["whole"]) == (0, 20, 2)
    assert report.calls("MPI_Sendrecv") == 22
    trace = report["trace"]
    assert (trace["messages"], trace["unmatched_sends"], trace["unmatched_receives"]) == (20, 0, 0)


def test_a_trace_stops_at_its_limit_and_says_so(box):
    report = box.profile(steps(1, 20000), "--trace", "--trace-limit", "64K")
    assert report.calls("MPI_Sendrecv") == 20001
    assert report.region("whole", "step")["calls"] == 20000
    assert any("limit" in warning for warning in report["warnings"])
    # A step is five events, and none has fewer than three bytes.
    assert 1000 < tally(export_text(box))["MPI_Sendrecv"] < 65536 / 15
    assert "stops early" in box.mpitap("export", "--format", "text").stderr
    assert export_perfetto(box).calls()["MPI_Finalize"] == 0


@pytest.mark.parametrize("layout, tracing", [("abcd", 4), ("aab", 2), ("aba", 2)])
def test_the_limit_is_shared_among_the_ranks_that_a_stride_selects(box, layout, tracing):
    command = [MPIEXEC]
    for name in layout:
        command += ["-n", 1, MPITAP, "exec", "--component", name, program(BUSY, relink=True), ":"]
    limit = 256 << 10
    box.run(command[:-1], env={"MPITAP_TRACE": "on", "MPITAP_TRACE_STRIDE": 4,
                               "MPITAP_TRACE_LIMIT": limit})
    assert box.report()["trace"]["ranks"] == tracing
    node, = box.path.glob("mpitap-*/*.node")
    assert trace_bytes(node.read_bytes()) == limit


def test_a_run_of_failed_polls_is_one_event_and_work_between_them_is_no_waiting(box):
    report = box.profile(steps(1, 1), "--trace")
    tight, loose = [words for words in export_text(box) if words[4] == "MPI_Iprobe"]
    assert tight[5:7] == [f"steps.c:{line_of(SOURCE, '/* back to back')}", "failed_polls=500"]
    assert loose[5:7] == [f"steps.c:{line_of(SOURCE, '/* amid work')}", "failed_polls=3"]
    assert float(loose[1]) >= 0.1
    assert report["ranks"][0]["waiting_seconds"] == pytest.approx(
        report.row("calls", function="MPI_Iprobe")["seconds"], rel=0.01)


@pytest.mark.parametrize("mode", ["instant", "buffered"])
def test_a_long_trace_is_whole_in_either_write_mode_and_shows_its_own_cost(box, mode):
    report = box.profile(steps(1, 50000), "--trace", "--write", mode)
    assert (report["trace"]["messages"], report["warnings"]) == (50001, [])
    assert box.mpitap("export", "--format", "text").stdout.count("mpitap writing") >= 3


@pytest.mark.parametrize("mode", ["instant", "buffered"])
def test_the_trace_of_a_stuck_job_can_be_read_while_it_lives_and_after_a_kill(box, mode):
    def stuck():
        job = box.mpitap("export", "--format", "text", status=None)
        return job.stdout.count("unfinished") == 2 and job.stdout.count("MPI_Sendrecv") == 22

    job = box.start([MPITAP, "run", "--trace", "--write", mode, "--flush", 1,
                     *steps(2, 10, "hang")])
    wait_until(stuck)
    job.kill()
    report = box.report()
    assert (report["trace"]["messages"], report["run"]["complete"]) == (22, False)
    stuck_calls = [each for each in export_perfetto(box).slices if each.arguments.get("unfinished")]
    assert [(each.name, each.parent.name) for each in stuck_calls] == [("MPI_Recv", "whole")] * 2
    otf2 = export_otf2(box)
    assert otf2.count("ENTER") == otf2.count("LEAVE")

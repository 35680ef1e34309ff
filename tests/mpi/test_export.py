"""mpitap export, read back by protoc and otf2-print and held against the profile."""

import collections
import os
import pty
import re
import subprocess
import time

import pytest

from exports import Otf2, export_otf2, export_perfetto, export_text
from harness import BUILD, MPITAP, line_of, mpiexec, program

SOURCE, STEPS = "trace/steps.c", 20
LOCAL = {"MPI_Comm_rank", "MPI_Comm_size", "MPI_Get_count", "MPI_Test_cancelled"}


def traced_calls(report):
    return {function: calls for function, calls in report.counts().items() if function not in LOCAL}


@pytest.fixture(scope="module")
def steps(module_box):
    steps = program(SOURCE, relink=True)
    module_box.profile(mpiexec(1, MPITAP, "exec", "--component", "air", steps, STEPS, ":", "-n", 2,
                               MPITAP, "exec", "--component", "sea", steps, STEPS), "--trace")
    return module_box


def test_every_format_has_the_calls_and_messages_of_the_profile(box):
    report = box.profile(mpiexec(3, program("trace/traffic.c"), 9, 0), "--trace")
    peers = report.peers()
    perfetto, otf2 = export_perfetto(box), export_otf2(box)
    in_text = collections.Counter()
    for words in export_text(box):
        polls = [word for word in words if word.startswith("failed_polls=")]
        if words[4].startswith("MPI_"):
            in_text[words[4]] += int(polls[0].split("=")[1]) if polls else 1
    assert perfetto.calls() == otf2.entered() == in_text == traced_calls(report)
    assert len(perfetto.arrows) == sum(messages for messages, _ in peers.values())

    sent = otf2.messages("MPI_SEND", "MPI_ISEND")
    received = otf2.messages("MPI_RECV", "MPI_IRECV")
    assert sent == sorted((source, rank, size) for rank, source, size in received)
    sizes = collections.defaultdict(list)
    for source, destination, size in sent:
        sizes[source, destination].append(size)
    assert {pair: (len(each), sum(each)) for pair, each in sizes.items()} == peers
    assert otf2.count("MPI_ISEND") == otf2.count("MPI_ISEND_COMPLETE")
    assert otf2.count("MPI_IRECV_REQUEST") == otf2.count("MPI_IRECV", "MPI_REQUEST_CANCELLED")
    assert otf2.count("MPI_COLLECTIVE_BEGIN") == otf2.count("MPI_COLLECTIVE_END") >= 36
    assert "INTER_COMM" in otf2.definitions


def test_perfetto_groups_ranks_by_component_and_describes_each_call(steps):
    trace = export_perfetto(steps)
    assert trace.tracks == {"air": None, "sea": None, "rank 0": "air", "rank 1": "sea",
                            "rank 2": "sea"}
    *_, call = (each for each in trace.slices
                if (each.track, each.name) == ("rank 1", "MPI_Sendrecv"))
    assert (call.parent.name, call.parent.parent.name) == ("halo", "step")
    assert call.arguments["source"] == f"steps.c:{line_of(SOURCE, 'MPI_Sendrecv')}"
    assert [(each["action"], each["peer"], each["tag"], each["bytes"], each["comm"])
            for each in call.arguments["messages"]] == [("send", 2, 1, 8, "MPI_COMM_WORLD"),
                                                        ("receive", 0, 1, 8, "MPI_COMM_WORLD")]
    assert [each.name for each in trace.slices if each.category == "mark"] == [
        'a "mark"\nwith\\xff odd text']


def test_otf2_has_regions_and_collectives_with_their_roots(steps):
    trace = export_otf2(steps)
    assert trace.entered()["step"] == trace.entered()["halo"] == 3 * STEPS
    assert trace.count("ENTER") == trace.count("LEAVE")
    broadcasts = [rest for record, _, _, rest in trace.events
                  if record == "NON_BLOCKING_COLLECTIVE_COMPLETE"]
    assert len(broadcasts) == 3
    assert all("BCAST" in rest and "Root: 2" in rest for rest in broadcasts)
    assert 'Name: "MPI_COMM_WORLD"' in trace.definitions


def test_text_is_in_the_order_of_time(steps):
    times = [float(words[0]) for words in export_text(steps)]
    assert times == sorted(times) and len(times) > 15 * STEPS


def test_ranks_keeps_only_those_and_the_messages_between_them(steps):
    assert {words[2] for words in export_text(steps, "--ranks", "0,2")} == {"rank=0", "rank=2"}
    arrows = export_perfetto(steps, "--ranks", "0,2").arrows
    assert [(send.track, receive.track) for send, receive in arrows] == [
        ("rank 2", "rank 0")] * (STEPS + 1)
    otf2 = export_otf2(steps, "--ranks", "0,2")
    assert otf2.messages("MPI_SEND") == [(1, 0, 8)] * (STEPS + 1)
    assert 'Name: "rank 2 (sea)"' in otf2.definitions


def test_a_window_cuts_calls_and_regions_at_its_edges(steps):
    calls = [words for words in export_text(steps, "--ranks", "1") if words[4] == "MPI_Sendrecv"]
    start, end = (float(words[0]) + float(words[1]) / 2 for words in (calls[5], calls[9]))
    window = ["--ranks", "1", "--from", f"{start:.9f}", "--to", f"{end:.9f}"]
    assert [words for words in export_text(steps, *window) if "send" in words] == calls[5:10]
    perfetto, otf2 = export_perfetto(steps, *window), export_otf2(steps, *window)
    assert perfetto.calls() == {"MPI_Sendrecv": 5}
    assert perfetto.slices[0].name == "whole"
    assert perfetto.slices[0].begin == pytest.approx(start * 1e9, abs=1)
    assert otf2.entered() == {"whole": 1, "step": 5, "halo": 5, "MPI_Sendrecv": 5}
    assert otf2.count("LEAVE") == 16
    assert [otf2.events[0][2], otf2.events[-1][2]] == pytest.approx([start * 1e9, end * 1e9], abs=1)


@pytest.mark.once
@pytest.mark.parametrize("flags, status, complaint", [
    ([], 2, "choose a format"),
    (["--format", "xml"], 2, "not 'xml'"),
    (["--format", "text", "--from", "soon"], 2, "--from must be a number"),
    (["--format", "text", "--from", "2", "--to", "1"], 2, "earlier than --to"),
    (["--format", "text", "--ranks", "1-"], 2, "--ranks must be a list"),
    (["--format", "text", "--ranks", "7"], 1, "has one for ranks 0-2"),
    (["--format", "text", "--from", "1000"], 1, "beyond the end of the trace"),
    (["--format", "text", "-o", "/dev/full"], 1, "No space left"),
    (["--format", "perfetto", "-o", "/dev/full"], 1, "No space left"),
    (["--format", "otf2", "-o", "/dev/null/archive"], 1, "cannot write the OTF2 archive")])
def test_what_cannot_be_done_is_refused_with_its_cause(steps, flags, status, complaint):
    job = steps.mpitap("export", *flags, status=status)
    assert complaint in job.stderr and job.stdout == ""


@pytest.mark.once
def test_an_archive_is_named_by_its_anchor_and_never_overwritten(steps):
    command = ["export", "--format", "otf2", "-o", "named/model.otf2"]
    steps.mpitap(*command)
    assert "is there already" in steps.mpitap(*command, "--ranks", "0", status=1).stderr
    assert Otf2(steps.path / "named/model.otf2").entered()["step"] == 3 * STEPS


@pytest.mark.once
def test_a_terminal_gets_the_name_of_a_file_in_place_of_protobuf(steps):
    main, terminal = pty.openpty()
    done = subprocess.run([MPITAP, "export", "--format", "perfetto"], cwd=steps.path, text=True,
                          stdout=terminal, stderr=subprocess.PIPE, timeout=60, check=True)
    os.close(main)
    os.close(terminal)
    [written] = steps.path.glob("trace-*.pftrace")
    assert written.name in done.stderr and written.stat().st_size > 0


@pytest.mark.once
def test_a_slow_export_shows_a_growing_bar_on_a_terminal_and_wipes_it(box):
    box.run([BUILD / "bin/simulate_trace", ".", 2, 1, 5000])
    main, terminal = pty.openpty()
    command = ["timeout", "60", MPITAP, "export", "--format", "perfetto"]
    with subprocess.Popen(command, cwd=box.path, stdout=subprocess.PIPE, stderr=terminal) as export:
        # A slow reader makes the export slow on any machine.
        written = b""
        while piece := export.stdout.read(2**20):
            written += piece
            time.sleep(0.12)
    os.set_blocking(main, False)
    shown = os.read(main, 4096).decode()
    os.close(main)
    os.close(terminal)
    percents = [int(each) for each in re.findall(r"\rExporting \[#* *\] +(\d+)%", shown)]
    assert percents == sorted(percents) and 0 < percents[0] < percents[-1] <= 100
    assert export.returncode == 0 and shown.endswith("%\r\033[K")
    assert box.mpitap("export", "--format", "perfetto", "-o", "quiet").stderr == ""
    assert (box.path / "quiet").read_bytes() == written


@pytest.mark.once
def test_a_run_without_a_trace_says_how_to_get_one(box):
    report = box.profile(mpiexec(1, program(SOURCE, relink=True), 1))
    assert (report["trace"]["ranks"], report["waits"]) == (0, [])
    assert "--trace" in box.mpitap("export", "--format", "text", status=1).stderr

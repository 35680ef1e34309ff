"""Messages with known partners, through the real recorder. The pairs are the exported arrows."""

import pytest

from exports import export_perfetto
from harness import mpiexec, program
from scalapack import xdlu_job

MESSAGES, ROUNDS = 720, 12


def logged(box, what):
    """{size: rank} of what was sent or received with recording on."""
    entries = [(rank, line.split()) for rank in range(3)
               for line in (box.path / f"log.{rank}").read_text().splitlines()]
    assert sum(words[0] == what for _, words in entries) == MESSAGES
    return {int(size): rank for rank, (action, size, traced) in entries
            if action == what and traced == "1"}


def paired_sizes(trace):
    """{size: (sender's track, receiver's)}. A call receives a size only from the send of it."""
    pairs = {}
    for send, receive in trace.arrows:
        [size] = send.sizes("send")
        assert size in receive.sizes("receive") and size not in pairs
        pairs[size] = send.track, receive.track
    return pairs


@pytest.mark.parametrize("seed, switching", [(1, 0), (2, 0), (3, 1), (4, 1), (5, 1)])
def test_random_traffic_is_matched_exactly(box, seed, switching):
    report = box.profile(mpiexec(3, program("trace/traffic.c"), seed, switching), "--trace",
                         "--pcontrol", "standard")
    sent, received = logged(box, "sent"), logged(box, "received")
    expected = {size: (f"rank {sent[size]}", f"rank {received[size]}")
                for size in sent.keys() & received.keys()}
    assert paired_sizes(export_perfetto(box)) == expected
    trace = report["trace"]
    assert trace["messages"] == len(expected) > MESSAGES / 5
    assert trace["unmatched_sends"] == len(sent) - len(expected)
    if switching:
        assert len(expected) < MESSAGES
        assert any("recording was off" in warning for warning in report["warnings"])
    else:
        assert (trace["messages"], trace["cancelled"]) == (MESSAGES, 3 * ROUNDS)
        assert trace["unmatched_receives"] == trace["unmatched_collective_calls"] == 0
        assert report["warnings"] == []


@pytest.mark.parametrize("seed, switching", [(6, 0), (7, 1), (8, 1)])
def test_what_is_kept_of_random_traffic_is_matched_rightly(box, seed, switching):
    report = box.profile(mpiexec(3, program("trace/traffic.c"), seed, switching), "--trace",
                         "--pcontrol", "standard", "--trace-keep", "last", "--trace-limit", "24K")
    assert report["trace"]["kept_from"]
    assert len(paired_sizes(export_perfetto(box))) == report["trace"]["messages"] > 0


def test_threads_are_paired_where_their_order_is_certain_and_never_wrongly(box):
    trace = box.profile(mpiexec(2, program("trace/threads.c")), "--trace")["trace"]
    pairs = paired_sizes(export_perfetto(box))
    assert pairs.keys() >= set(range(1, 121))
    assert trace["messages"] == len(pairs)
    assert trace["unmatched_sends"] == trace["unmatched_receives"] == 240 - len(pairs)


@pytest.mark.needs("debian")
def test_every_message_of_scalapack_is_matched(box):
    report = box.profile(xdlu_job(box), "--trace")
    assert " 0 tests completed and failed" in report.job.stdout
    trace = report["trace"]
    assert trace["messages"] == sum(messages for messages, _ in report.peers().values()) > 1000
    assert trace["unmatched_sends"] == trace["unmatched_receives"] == 0
    assert trace["unmatched_collective_calls"] == 0 < trace["collective_calls"]

"""Sites that are called again and again, with seeded random arguments. From its second call on, a
site is served from caches, and nothing of an earlier call may show through."""

import collections
import random

import pytest

from bindings import fortran_program
from harness import mpiexec, program
from plugin_tools import describer, events, in_bindings, pick

NOBODY, ITSELF, OTHER = range(3)
SEND_BLOCKS, RECEIVE_BLOCKS, NEITHER_BLOCKS = range(3)
NO_PEER, ANY_PEER = -1, -2
BINDINGS = in_bindings("c", "mpif.h", "mpi_f08")


class Step(collections.namedtuple("Step", "reversed items count tag target wildcard mode")):
    size = property(lambda self: 4 * self.items * self.count)
    sender = property(lambda self: "MPI_Send" if self.mode == SEND_BLOCKS else "MPI_Isend")
    receiver = property(lambda self: "MPI_Recv" if self.mode == RECEIVE_BLOCKS else "MPI_Irecv")

    def peer_of(self, rank):
        return {NOBODY: NO_PEER, ITSELF: rank, OTHER: 1 - rank}[self.target]


def planned(box, binding, seed):
    """Writes the plan, and gives it with the command that follows it."""
    choose = random.Random(seed).choice
    steps = []
    for tag in range(240):
        target = choose([NOBODY, ITSELF, OTHER, OTHER])
        steps.append(Step(tag // 60 % 2, choose([1, 1, 1, 2, 3]), choose([0, 1, 1, 2, 9, 30000]),
                          tag, target, target and choose([0, 0, 1]), choose(range(3))))
    (box.path / "steps.txt").write_text("".join(" ".join(map(str, s)) + "\n" for s in steps))
    return steps, mpiexec(2, program("counting/repeats.c") if binding == "c" else
                          fortran_program(binding, "counting/repeats.F90"))


def check_counts(report, steps):
    real = [step for step in steps if step.target != NOBODY]
    for function in "MPI_Send", "MPI_Isend", "MPI_Recv", "MPI_Irecv":
        assert report.calls(function) == 2 * sum(function in (s.sender, s.receiver) for s in steps)
        assert report.bytes(function) == (sum(2 * s.size for s in real if s.sender == function),
                                          sum(2 * s.size for s in real if s.receiver == function))
        sizes = [s.size and 1 << (s.size - 1).bit_length() for s in real
                 if function in (s.sender, s.receiver)]
        assert {row["bytes_up_to"]: row["calls"] for row in report.rows("sizes", function=function)
                } == collections.Counter(2 * sizes)
    assert report.bytes("MPI_Allreduce") == 2 * (sum(2 * 4 * (s.tag % 5) for s in steps),)
    for (sender, receiver), found in report.peers().items():
        sizes = [step.size for step in real if step.peer_of(sender) == receiver]
        assert found == (len(sizes), sum(sizes))
    assert len(report.peers()) == 4


@pytest.mark.parametrize("binding", BINDINGS)
def test_the_counts_are_those_of_the_plan(box, binding):
    steps, command = planned(box, binding, seed=1)
    check_counts(box.profile(command), steps)


@pytest.mark.parametrize("binding", BINDINGS)
def test_every_message_is_matched_in_a_trace(box, binding):
    steps, command = planned(box, binding, seed=2)
    report = box.profile(command, "--trace")
    check_counts(report, steps)
    assert report["trace"]["messages"] == 2 * sum(s.target != NOBODY for s in steps)
    assert report["warnings"] == []


@pytest.mark.parametrize("flags", [[], ["-DRIDES=8"]], ids=["hooks", "piggyback"])
@pytest.mark.parametrize("binding", BINDINGS)
def test_hooks_are_told_each_calls_own_arguments(box, binding, flags):
    steps, command = planned(box, binding, seed=3)
    check_counts(box.profile(command, "--plugin", describer("describe", *flags)), steps)
    for rank, rows in enumerate(events(box)):
        expected = []
        for step in steps:
            peer, real = step.peer_of(rank), step.target != NOBODY
            room = step.size + 4 * step.items
            wanted = (ANY_PEER if step.wildcard else peer, step.tag, real * room)
            message = (peer, step.tag, real * step.size)
            send = [(step.sender, hook, *message) for hook in ("before", "after")]
            found = message if step.mode == RECEIVE_BLOCKS else wanted
            receive = [(step.receiver, "before", *wanted), (step.receiver, "after", *found)]
            expected += send + receive if step.mode == RECEIVE_BLOCKS else receive + send
        told = pick(rows, "function", "hook", "peer", "tag", "bytes")
        assert [row for row in told if row[0] in ("MPI_Send", "MPI_Isend", "MPI_Recv", "MPI_Irecv")
                and row[1] in ("before", "after")] == expected
        assert pick(rows, "bytes", function="MPI_Allreduce", hook="after") == [
            (4 * (step.tag % 5),) for step in steps]
        assert all(row["seconds"] == 0 for row in rows if row["hook"] == "before")
        carried = [(s.tag,) for s in steps if flags and s.target != NOBODY]
        assert pick(rows, "tag", hook="unpack") == carried
        assert len({row["binding"] for row in rows if row["hook"] != "finalize"}) == 1

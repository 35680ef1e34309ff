"""Bytes that travel with each message, and the agreement that must come first."""

import re

import pytest

from harness import MPIEXEC, MPITAP, mpiexec, program
from plugin_tools import BRIEF_CALLS, built, describer, events, in_bindings, pick


def rider(size=8, name="rider"):
    return describer(name, f"-DRIDES={size}")


def clocks(job):
    return sorted(map(int, re.findall(r"ends at (\d+)", job.stderr)))


@pytest.mark.parametrize("seed, ranks, rounds", [(1, 2, 24), (2, 2, 24), (3, 3, 4)])
def test_every_checksum_arrives_with_its_message_in_random_traffic(box, seed, ranks, rounds):
    # -rdynamic lets a preloaded mpitap find the plugin that is compiled into the program.
    command = mpiexec(ranks, program("plugins/traffic.c", flags=["-O2", "-rdynamic"]), seed, rounds)
    bare = box.run(command)
    report = box.profile(command)
    assert sorted(report.job.stdout.splitlines()) == sorted(bare.stdout.splitlines())
    assert len(bare.stdout.splitlines()) == ranks
    assert sum(map(int, re.findall(r"checksums (\d+)", report.job.stderr))) == 40 * rounds
    assert sum(messages for messages, _ in report.peers().values()) == 40 * rounds


# (tag, bytes) of each message of modes.F90.
MODES = [(1, 120000), (2, 20), (3, 40), (4, 0), (5, 28), (5, 28), (6, 24), (7, 32), (8, 36),
         (9, 20)]


@pytest.mark.parametrize("first, second", in_bindings(
    ("mpif.h", "c"), ("use-mpi", "mpi_f08"), ("mpi_f08", "mpif.h")))
def test_each_kind_of_call_carries_between_bindings(box, first, second):
    command = mpiexec(1, built("modes", first), ":", "-n", 1, built("modes", second))
    report = box.profile(command, "--plugin", rider(64))
    for rank, rows in enumerate(events(box)):
        assert pick(rows, "tag", "bytes", hook="pack", peer=1 - rank) == MODES
        assert pick(rows, "tag", "bytes", hook="unpack", peer=1 - rank)[:9] == MODES[:9]
    assert report.peers()[0, 1] == (len(MODES), sum(size for _, size in MODES))


@pytest.mark.parametrize("binding", in_bindings("c", "cxx"))
def test_the_profile_counts_the_programs_own_bytes_under_two_plugins(box, binding):
    plugins = f"{rider(3, 'odd')}:lamport:{rider(64, 'full')}"
    report = box.profile(mpiexec(2, built("brief", binding)), "--plugin", plugins)
    assert report.counts() == BRIEF_CALLS
    assert report.bytes("MPI_Send") == (64 + 2 * 12, 0)
    assert report.bytes("MPI_Recv") == (0, 64)
    assert report.bytes("MPI_Irecv") == (0, 2 * 12)
    assert report.bytes("MPI_Sendrecv") == (16, 16)
    assert pick(events(box)[1], "plugin", "tag", hook="unpack") == [
        (plugin, tag) for tag in (7, 8, 9) for plugin in ("odd", "full")]


@pytest.mark.parametrize("case, whole", [
    ("truncation", [4, 7]), ("refusals", []), ("halves", [1, 2, 2]), ("freed", list(range(1, 12))),
    ("layouts", [1, 2, 3]), ("callback", [1]), ("threads", sorted([0, 1, 2, 3] * 10)),
    ("junk_type", []), ("jumps", [1, 2, 3]),
    pytest.param("newer", [1, 2, 3, 4], marks=pytest.mark.needs("MPI_Isendrecv"))])
def test_the_program_sees_what_it_sees_bare(box, case, whole):
    command = mpiexec(2, program("plugins/corners.c"), case)
    bare = box.run(command).stdout
    carried = box.mpitap("run", "--plugin", rider(), "--", *command).stdout
    assert bare and sorted(carried.splitlines()) == sorted(bare.splitlines())
    assert sorted(tag for tag, in pick(events(box)[1], "tag", hook="unpack", error=0)) == whole


def coupled(*settings):
    """brief.c twice, each under `mpitap exec` with its flags, or bare for None."""
    parts = [["-n", 1, *([] if flags is None else [MPITAP, "exec", "--piggyback-wait", 1, *flags]),
              built("brief", "c")] for flags in settings]
    return [MPIEXEC, *parts[0], ":", *parts[1]]


@pytest.mark.parametrize("has_it, other", [(0, None), (1, None), (1, [])])
def test_a_rank_without_the_plugin_ends_the_job_before_any_message(box, has_it, other):
    settings = [other, other]
    settings[has_it] = ["--plugin", rider()]
    job = box.run(coupled(*settings), status=None)
    assert job.returncode != 0
    [message] = job.messages
    assert f"rank {has_it} has the plugin rider (8 bytes)" in message
    assert f"rank {1 - has_it} did not confirm it within 1 s" in message
    assert [row["function"] for rows in events(box) for row in rows] == ["MPI_Init"]


def test_ranks_with_different_sizes_end_the_job_and_name_both(box):
    wait = ["--piggyback-wait", 30]
    job = box.run(coupled([*wait, "--plugin", rider(8)], [*wait, "--plugin", rider(16)]),
                  status=None)
    assert job.returncode != 0
    [message] = job.messages
    assert "rank 0 has rider (8 bytes)" in message and "rank 1 has rider (16 bytes)" in message


def test_piggybacking_without_a_run_directory_ends_the_job(box):
    (box.path / "file").touch()
    job = box.run(mpiexec(2, built("brief", "c", relink=True)), status=None,
                  env={"MPITAP_PLUGINS": "lamport", "MPITAP_OUTPUT": box.path / "file/below"})
    assert job.returncode != 0
    assert "cannot agree on lamport (8 bytes) without a run directory" in job.stderr


@pytest.mark.parametrize("settings", [(), ("--plugin", "lamport")])
def test_a_request_that_mpi_replaces_when_it_restarts_is_still_followed(box, settings):
    report = box.profile(mpiexec(2, program("plugins/restarts.c")), *settings)
    assert report.bytes("MPI_Start") == (4 * 8192 * 4, 0)
    assert report.peers()[0, 1] == (4, 4 * 8192 * 4)


def test_a_plugin_without_hooks_still_carries_after_a_longjmp(box):
    command = mpiexec(2, program("plugins/corners.c"), "jumps")
    job = box.mpitap("run", "--plugin", "lamport", "--", *command)
    assert job.stdout == box.run(command).stdout
    assert clocks(job) == [6, 7]  # six sends, of which three failed, and the receive of the last


@pytest.mark.needs("MPI_Session_init")
def test_messages_carry_in_a_session(box):
    report = box.profile(mpiexec(2, program("counting/session.c")), "--plugin", "lamport")
    assert clocks(report.job) == [1, 2]
    assert report.peers() == {(1, 0): (1, 12)}


@pytest.mark.needs("spawn")
def test_a_message_to_a_spawned_job_carries_nothing(box):
    job = box.mpitap("run", "--plugin", "lamport", "--",
                     *mpiexec(1, program("counting/lifetime.c"), "spawn"),
                     env={"OMPI_MCA_btl": "self,vader,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"})
    assert clocks(job) == [0, 0, 0]
    assert sorted(box.report(run).bytes("MPI_Recv") for run in box.runs()) == [(0, 0), (0, 12)]

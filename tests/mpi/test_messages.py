"""Point-to-point messages: each once, with the bytes that arrived and the peer's world rank.
A request's bytes belong to the call that started it."""

import pytest

from harness import MPITAP, line_of, mpiexec, program


def on_two(scenario):
    return mpiexec(2, program("counting/messages.c"), scenario)


def on_four(scenario):
    return mpiexec(4, program("counting/communicators.c"), scenario)


def both_ways(messages, size):
    return {(0, 1): (messages, size), (1, 0): (messages, size)}


def test_every_send_mode(box):
    report = box.profile(on_two("send_modes"))
    modes = "Send Bsend Ssend Rsend Isend Ibsend Issend Irsend".split()
    assert report.traffic() == {
        **{f"MPI_{mode}": (2 * 2**index, 0) for index, mode in enumerate(modes)},
        "MPI_Irecv": (0, 2 * 255), "MPI_Sendrecv_replace": (512, 512)}
    assert report.peers() == both_ways(9, 511)


def test_a_persistent_request_counts_once_for_each_start(box):
    report = box.profile(on_two("persistent"))
    assert report.traffic() == {"MPI_Startall": (3 * 21, 3 * 21), "MPI_Start": (21, 21)}
    assert report.peers() == {(0, 1): (4, 40), (1, 0): (4, 44)}


def test_a_probed_message_counts_when_it_is_received(box):
    report = box.profile(on_two("probes"))
    assert report.traffic() == {"MPI_Send": (60, 0), "MPI_Mrecv": (0, 10), "MPI_Imrecv": (0, 20),
                                "MPI_Recv": (0, 30)}
    assert report.peers() == {(0, 1): (3, 60)}


def test_a_cancelled_receive_has_no_bytes_and_a_freed_send_has_its_own(box):
    report = box.profile(on_two("cancelled_and_freed"))
    assert report.traffic() == {"MPI_Isend": (24, 0), "MPI_Irecv": (0, 24)}
    assert report.peers() == both_ways(1, 12)


@pytest.mark.parametrize("scenario, messages", [("few_completions", 3), ("many_completions", 200)])
def test_every_way_to_complete_requests(box, scenario, messages):
    report = box.profile(on_two(scenario))
    size = 16 * sum(range(messages))
    assert report.traffic() == {"MPI_Isend": (2 * size, 0), "MPI_Irecv": (0, 2 * size)}
    assert report.peers() == both_ways(16 * messages, size)
    assert report.calls("MPI_Wait") == report.calls("MPI_Waitany") == 2 * 2 * 2 * messages


def test_handles_freed_under_a_pending_receive_and_used_again(box):
    report = box.profile(on_two("freed_handles"))
    size = 10 + 20 + 30 + 40
    assert report.traffic() == {"MPI_Isend": (3 * size, 0), "MPI_Irecv": (0, 3 * size)}
    assert report.peers() == {(0, 1): (4, size), (1, 0): (4, 2 * size)}


def test_a_derived_type_counts_its_data_and_not_its_extent(box):
    report = box.profile(on_two("derived_types"))
    assert report.traffic() == {"MPI_Send": (64, 0), "MPI_Ssend": (12, 0), "MPI_Recv": (0, 76)}
    assert report.peers() == {(0, 1): (3, 76)}


def test_proc_null_has_neither_bytes_nor_a_peer(box):
    report = box.profile(on_two("proc_null"))
    assert report.calls("MPI_Send") == report.calls("MPI_Irecv") == 2
    assert report.traffic() == {"MPI_Sendrecv": (24, 24)}
    assert report.peers() == {(0, 1): (1, 24)}


def test_more_than_4_gib_in_total_and_in_one_call(box):
    report = box.profile(on_two("beyond_4_gib"))
    total = 4100 * 2**20
    assert report.traffic() == {"MPI_Sendrecv": (total, total), "MPI_Bcast": (2**33, 0)}
    assert report.peers() == {(0, 0): (8200, total)}


def test_sizes_fall_into_powers_of_two(box):
    report = box.profile(on_two("sizes"))
    for function in "MPI_Send", "MPI_Recv":
        rows = report.rows("sizes", function=function)
        sizes = {row["bytes_up_to"]: row["calls"] for row in rows}
        assert sizes == {0: 1, 1: 1, 2: 1, 4: 2, 8: 1, 1024: 1, 2048: 1}


def test_a_failed_call_returns_the_same_error_and_counts_no_bytes(box):
    report = box.profile(on_two("failures"))
    assert report.job.stdout == box.run(on_two("failures")).stdout != ""
    assert report.calls("MPI_Send") == 8
    assert report.traffic() == {"MPI_Ssend": (48, 0), "MPI_Irecv": (0, 16)}
    assert report["run"]["complete"]


def test_an_error_handler_runs_once_for_each_failed_call(box):
    report = box.profile(on_two("error_handler"))
    assert report.calls("MPI_Send") == 4
    assert report.calls("MPI_Comm_size") == 0


@pytest.mark.parametrize("settings", [[], ["--trace", "--write", "buffered"]],
                         ids=["plain", "traced"])
def test_errno_and_statuses_are_as_without_mpitap(box, settings):
    report = box.profile(on_two("errno_and_statuses"), *settings)
    assert report.job.stdout == box.run(on_two("errno_and_statuses")).stdout != ""
    assert report.calls("MPI_Send") == 2 * 513


def test_a_generalized_request_is_no_message(box):
    report = box.profile(on_two("generalized"))
    assert report.calls("MPI_Wait") == 2 and report.calls("MPI_Status_set_elements") == 0
    assert report.traffic() == {} and report.peers() == {}


@pytest.mark.needs("MPI_Send_c")
def test_large_count_calls(box):
    report = box.profile(mpiexec(2, program("counting/mpi4.c", flags=["-DLARGE_COUNTS"])))
    assert report.traffic() == {
        "MPI_Send_c": (12, 0), "MPI_Recv_c": (0, 12), "MPI_Isend_c": (40, 0),
        "MPI_Irecv_c": (0, 40), "MPI_Sendrecv_c": (56, 56), "MPI_Bcast_c": (2 * (2**32 + 5), 0)}
    assert report.peers() == {(0, 1): (3, 60), (1, 0): (2, 48)}


@pytest.mark.needs("MPI_Isendrecv")
def test_a_non_blocking_sendrecv(box):
    report = box.profile(mpiexec(2, program("counting/mpi4.c", flags=["-DISENDRECV"])))
    assert report.traffic() == {"MPI_Isendrecv": (21, 21), "MPI_Isendrecv_replace": (64, 64)}
    assert report.peers() == {(0, 1): (2, 42), (1, 0): (2, 43)}


@pytest.mark.needs("MPI_Psend_init")
def test_a_partitioned_message(box):
    report = box.profile(mpiexec(2, program("counting/mpi4.c", flags=["-DPARTITIONED"])))
    assert report.traffic() == {"MPI_Start": (2 * 48, 2 * 48)}
    assert report.peers() == {(0, 1): (2, 96)}


def test_a_wildcard_receive_with_no_status_has_the_real_size_and_sender(box):
    report = box.profile(on_four("real_sender"))
    assert report.traffic() == {"MPI_Send": (64, 0), "MPI_Recv": (0, 64)}
    assert report.peers() == {(2, 1): (1, 64)}


def test_a_receiver_alone_knows_the_real_sender(box):
    executable = program("counting/communicators.c")
    bare = [":", "-n", 2, executable, "real_sender"]
    box.run(mpiexec(2, MPITAP, "exec", executable, "real_sender", *bare))
    assert box.report().peers() == {(2, 1): (1, 64)}


def test_peers_in_subsets_of_the_world_are_world_ranks(box):
    assert box.profile(on_four("subsets")).peers() == {
        (2, 0): (1, 1), (3, 1): (1, 1), (1, 2): (1, 2), (3, 0): (1, 4), (3, 2): (1, 8),
        (1, 0): (1, 16), (2, 2): (1, 32)}


def test_peers_across_an_intercommunicator_are_world_ranks(box):
    report = box.profile(on_four("intercommunicator"))
    assert report.peers() == {(3, 2): (1, 5), (1, 3): (1, 6), (3, 0): (1, 7)}


def test_copies_made_in_different_orders_are_the_same_on_all_ranks(box):
    """The receive is paired with the late send only if the ranks agree on which copy is which."""
    report = box.profile(on_four("idup_in_two_orders"), "--trace")
    source = "counting/communicators.c"
    wait = report.row("waits", kind="late_sender", line=line_of(source, "the early receive"))
    assert wait["caused_by"]["line"] == line_of(source, "the late send")
    assert report["warnings"] == []


def test_threads_that_complete_each_others_requests_count_exactly(box):
    report = box.profile(mpiexec(2, program("counting/threads.c")))
    crossing, own, size = 5 * 100, 5000, 1 + 2 + 3 + 4
    assert report.calls("MPI_Irecv") == report.calls("MPI_Wait") == 8 * (crossing + own)
    assert report.calls("MPI_Type_free") == 8 * crossing
    assert report.traffic() == {"MPI_Isend": (2 * crossing * size, 0),
                                "MPI_Send": (2 * own * size, 0),
                                "MPI_Irecv": (0, 2 * (crossing + own) * size)}
    assert report.peers() == {**both_ways(4 * crossing, crossing * size),
                              (0, 0): (4 * own, own * size), (1, 1): (4 * own, own * size)}

"""Handles that are freed through PMPI and used again, and requests that end without a wait."""

import pytest

from harness import mpiexec, program
from plugin_tools import describer, events, pick

UNKNOWN = "its bytes are unknown"


def unseen(box, scenario, *settings, ranks=2):
    return box.profile(mpiexec(ranks, program("counting/unseen.c"), scenario), *settings)


def test_a_reused_datatype_has_its_own_size(box):
    assert unseen(box, "datatypes").traffic() == {
        "MPI_Send": (40, 0), "MPI_Recv": (0, 40), "MPI_Bcast": (40, 40)}


def test_a_reused_communicator_has_its_own_peers(box):
    assert unseen(box, "communicators").peers() == {(0, 1): (9, 36)}


def test_a_reused_window_does_not_keep_its_members(box):
    unseen(box, "windows", "--plugin", describer("describe"))
    assert [pick(rows, "peer", function="MPI_Put", hook="before") for rows in events(box)] == [
        [(-3,)], [(-3,)]]


def test_a_reused_persistent_request_counts_nothing_of_the_old_one(box):
    report = unseen(box, "persistent_requests")
    assert report.calls("MPI_Start") == 6
    assert report.traffic() == {} and report["warnings"] == []


def test_receives_that_end_through_pmpi_are_warned_of_and_take_no_room(box):
    report = unseen(box, "waits", ranks=1)
    assert report.traffic() == {"MPI_Irecv": (0, 8)}
    assert [UNKNOWN in str(warning) for warning in report["warnings"]] == [True]


@pytest.mark.parametrize("scenario, messages", [("get_status", 4), ("freed_after_arrival", 1)])
@pytest.mark.parametrize("rides", [False, True], ids=["traced", "piggyback"])
def test_a_receive_that_has_ended_counts_once(box, scenario, messages, rides):
    settings = ["--plugin", describer("describe", "-DRIDES=8")] if rides else ["--trace"]
    report = unseen(box, scenario, *settings)
    assert report.traffic() == {"MPI_Ssend": (40 * messages, 0), "MPI_Irecv": (0, 40 * messages)}
    assert report["warnings"] == []
    assert rides or report["trace"]["messages"] == messages


def test_a_receive_that_is_freed_while_pending_is_warned_of(box):
    report = unseen(box, "freed_while_pending")
    assert report.traffic() == {"MPI_Ssend": (40, 0)}
    assert [UNKNOWN in str(warning) for warning in report["warnings"]] == [True]


def test_a_cancelled_receive_may_be_freed_without_a_warning(box):
    report = unseen(box, "cancelled_and_freed")
    assert report.calls("MPI_Request_free") == 1
    assert report.traffic() == {} and report["warnings"] == []


@pytest.mark.needs("MPI_Request_get_status_all")
def test_asking_for_the_status_of_many_is_polling(box):
    report = unseen(box, "get_status_of_many")
    for which in "all", "any", "some":
        row = report.row("sites", function="MPI_Request_get_status_" + which)
        assert (row["calls"], row["failed_polls"]) == (3, 2)
    assert report.bytes("MPI_Irecv") == (0, 120)


@pytest.mark.needs("mpich")  # Open MPI crashes on them, without mpitap too
def test_null_neighbors_move_no_bytes(box):
    assert unseen(box, "null_neighbors").traffic() == {
        "MPI_Neighbor_alltoall": (80, 80), "MPI_Neighbor_allgatherv": (24, 24)}

"""Truncated and cancelled messages, and a full table. The random programs have none of these."""

from exports import export_perfetto
from harness import mpiexec, program

SOURCE = "counting/mishaps.c"


def paired(box):
    """(bytes sent, bytes received) of each pair in the trace."""
    return sorted((*send.sizes("send"), *receive.sizes("receive"))
                  for send, receive in export_perfetto(box).arrows)


def test_a_truncated_message_takes_its_turn_and_counts_no_bytes_received(box):
    report = box.profile(mpiexec(2, program(SOURCE), "truncated"), "--trace")
    assert report.traffic() == {"MPI_Send": (3 * 16 + 1 + 2 + 3 + 4, 0),
                                "MPI_Recv": (0, 1 + 2 + 4 + 5), "MPI_Irecv": (0, 3)}
    assert paired(box) == [(1, 1), (2, 2), (3, 3), (4, 4)]


def test_a_cancelled_send_has_neither_bytes_nor_a_message(box):
    behind = program("counting/cancels.c", shared=True)
    report = box.profile(mpiexec(2, program(SOURCE, libs=[behind]), "cancelled"))
    assert report.calls("MPI_Issend") == 2
    assert report.traffic() == {"MPI_Issend": (7, 0)}
    assert report.peers() == {(0, 1): (1, 7)}


def test_messages_keep_their_order_after_a_pause_with_many_tags(box):
    box.profile(mpiexec(2, program(SOURCE), "many_tags"), "--trace", "--pcontrol", "standard")
    assert paired(box) == [(1, 1), (2, 2), (3, 3)]

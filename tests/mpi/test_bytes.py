"""The bytes of collective, one-sided and file calls: a rank's significant buffers, once each."""

import pytest

from bindings import FORTRAN, fortran_program
from harness import mpiexec, program

INT = 4

# (sent, received) over the three ranks of collectives.c.
COLLECTIVES = {
    "Bcast": (5 * INT, 2 * 5 * INT),
    "Reduce": (3 * 6 * INT, 6 * INT),
    "Gather": (3 * 2 * INT, 3 * 2 * INT),
    "Gatherv": (6 * INT, 6 * INT),
    "Scatter": (3 * 3 * INT, 3 * 3 * INT),
    "Scatterv": (6 * INT, 6 * INT),
    "Allreduce": (3 * 7 * INT, 3 * 7 * INT),
    "Allgather": (3 * 4 * INT, 9 * 4 * INT),
    "Allgatherv": (6 * INT, 3 * 6 * INT),
    "Alltoall": (9 * 5 * INT, 9 * 5 * INT),
    "Alltoallv": (3 * 6 * INT, 3 * 6 * INT),
    "Alltoallw": (3 * (1 + 2 * INT + 3 * 8), 3 * (1 + 2 * INT + 3 * 8)),
    "Reduce_scatter": (3 * 6 * INT, 6 * INT),
    "Reduce_scatter_block": (9 * 2 * INT, 3 * 2 * INT),
    "Scan": (3 * 8 * INT, 3 * 8 * INT),
    "Exscan": (3 * 9 * INT, 2 * 9 * INT),
    "Neighbor_allgather": (3 * 3 * INT, 6 * 3 * INT),
    "Neighbor_allgatherv": (6 * INT, 2 * 6 * INT),
    "Neighbor_alltoall": (6 * 4 * INT, 6 * 4 * INT),
    "Neighbor_alltoallv": (3 * 3 * INT, 3 * 3 * INT),
    "Neighbor_alltoallw": (3 * (INT + 2 * 8), 3 * (INT + 2 * 8)),
}

# A call in place counts as the same call with two buffers would.
IN_PLACE = {
    **{name: size for name, size in COLLECTIVES.items() if not name.startswith(("Bcast", "Neigh"))},
    "Alltoallw": (9 * 2 * INT, 9 * 2 * INT)}

FORTRAN_IN_PLACE = {name: IN_PLACE[name] for name in
                    ["Allreduce", "Allgather", "Allgatherv", "Alltoall", "Reduce_scatter"]}

LARGE = pytest.mark.needs("MPI_Bcast_c")


def spelt(table, form):
    """The table under the names that the calls have in that form."""
    suffix = "_c" if "LARGE" in form else ""
    return {f"MPI_{'I' + name.lower() if 'NONBLOCKING' in form else name}{suffix}": size
            for name, size in table.items()}


def defines(form):
    return ["-D" + word for word in form.split("+")]


def check(report, expected):
    assert report.traffic() == expected
    assert {report.calls(function) for function in expected} == {3}
    assert report.peers() == {}


@pytest.mark.parametrize("arguments, table", [([], COLLECTIVES), (["in-place"], IN_PLACE)],
                         ids=["two-buffers", "in-place"])
class TestEveryCollectiveInC:
    @pytest.mark.parametrize("form", ["BLOCKING", "NONBLOCKING", pytest.param("LARGE", marks=LARGE),
                                      pytest.param("LARGE+NONBLOCKING", marks=LARGE)])
    def test_has_its_bytes(self, box, form, arguments, table):
        executable = program("counting/collectives.c", flags=defines(form))
        check(box.profile(mpiexec(3, executable, *arguments)), spelt(table, form))

    @pytest.mark.needs("MPI_Bcast_init")
    def test_has_them_at_each_start_when_persistent(self, box, arguments, table):
        executable = program("counting/collectives.c", flags=["-DPERSISTENT"])
        # MPICH 4.0's usual algorithm fails in a persistent scatter.
        algorithm = {"MPIR_CVAR_ISCATTER_INTRA_ALGORITHM": "tsp_tree"}
        report = box.profile(mpiexec(3, executable, *arguments), env=algorithm)
        total = tuple(map(sum, zip(*table.values())))
        assert report.traffic() == {"MPI_Start": total, "MPI_Startall": total}
        assert {report.calls(f"MPI_{name}_init") for name in table} == {3}


@pytest.mark.parametrize("binding", FORTRAN)
@pytest.mark.parametrize("form", ["BLOCKING", "NONBLOCKING"])
def test_every_collective_in_fortran(box, binding, form):
    executable = fortran_program(binding, "counting/collectives.F90", flags=defines(form))
    check(box.profile(mpiexec(3, executable)), spelt(COLLECTIVES, form))


@pytest.mark.parametrize("binding", FORTRAN)
def test_fortran_collectives_in_place(box, binding):
    executable = fortran_program(binding, "counting/collectives.F90", flags=defines("BLOCKING"))
    check(box.profile(mpiexec(3, executable, "in-place")), spelt(FORTRAN_IN_PLACE, "BLOCKING"))


def test_collectives_across_an_intercommunicator(box):
    executable = program("counting/communicators.c")
    assert box.profile(mpiexec(4, executable, "intercommunicator_collectives")).traffic() == {
        "MPI_Bcast": (10, 10), "MPI_Gather": (9, 9), "MPI_Scatterv": (7, 7), "MPI_Reduce": (8, 8),
        "MPI_Allgather": (4 * 5, 6 * 5), "MPI_Alltoall": (6 * 7, 6 * 7),
        "MPI_Reduce_scatter_block": (4 * 3 * INT, 2 * 3 * INT)}


def test_neighbour_collectives_count_real_neighbours(box):
    executable = program("counting/communicators.c")
    assert box.profile(mpiexec(4, executable, "uneven_neighbours")).traffic() == {
        "MPI_Neighbor_alltoall": (60, 60), "MPI_Neighbor_alltoallv": (6, 6),
        "MPI_Neighbor_allgather": (20, 40)}


def test_every_one_sided_call(box):
    integers = {"Put": (1, 0), "Get": (0, 2), "Accumulate": (3, 0), "Get_accumulate": (4, 5),
                "Fetch_and_op": (1, 2), "Compare_and_swap": (2, 1), "Rput": (5, 0), "Rget": (0, 6),
                "Raccumulate": (7, 0), "Rget_accumulate": (8, 8)}
    report = box.profile(mpiexec(2, program("counting/one_sided.c")))
    assert report.traffic() == {f"MPI_{name}": (2 * INT * sent, 2 * INT * received)
                                for name, (sent, received) in integers.items()}
    assert report.peers() == {}


FILE_FORMS = """{} {}_all {}_at {}_at_all {}_shared {}_ordered i{} i{}_all i{}_at i{}_at_all
                i{}_shared {}_all_begin {}_at_all_begin {}_ordered_begin""".split()


def test_every_file_call_and_none_that_mpi_io_makes_itself(box):
    report = box.profile(mpiexec(2, program("counting/files.c"), "every_form"))
    traffic = {}
    for integers, form in enumerate(FILE_FORMS, 1):
        traffic["MPI_File_" + form.format("write")] = (2 * INT * integers, 0)
        # How much a split read has got is known only at its end.
        traffic["MPI_File_" + form.format("read").replace("begin", "end")] = (0, 2 * INT * integers)
    assert report.traffic() == traffic
    once = [*(name.replace("begin", "end") for name in traffic),
            *(name.replace("end", "begin") for name in traffic), "MPI_Init", "MPI_Comm_rank",
            "MPI_File_open", "MPI_File_set_errhandler", "MPI_File_set_size", "MPI_File_sync",
            "MPI_File_close", "MPI_Finalize"]
    assert report.counts() == {**dict.fromkeys(once, 2), "MPI_File_seek": 4,
                               "MPI_File_seek_shared": 4, "MPI_Wait": 20}
    assert report.peers() == {}


def test_a_read_past_the_end_counts_what_was_there(box):
    report = box.profile(mpiexec(2, program("counting/files.c"), "past_the_end"))
    assert report.traffic() == {"MPI_File_read_at": (0, 2 * (40 - 16))}

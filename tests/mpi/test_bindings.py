"""Every call is counted once, in whichever binding it is made."""

import pytest

from bindings import BINDING_NAMES, FORTRAN, LENIENT, fortran_program
from harness import RELINK, line_of, mpiexec, program

EXCHANGE_CALLS = {
    "MPI_Init": 2, "MPI_Comm_rank": 2, "MPI_Comm_size": 2, "MPI_Send": 3, "MPI_Recv": 3,
    "MPI_Irecv": 2, "MPI_Isend": 2, "MPI_Waitall": 2, "MPI_Sendrecv": 2, "MPI_Get_count": 2,
    "MPI_Allreduce": 2, "MPI_Bcast": 2, "MPI_Barrier": 2, "MPI_Finalize": 2}
EXCHANGE_BYTES = {
    "MPI_Send": (3 * 64, 0), "MPI_Recv": (0, 3 * 64), "MPI_Isend": (8 + 12, 0),
    "MPI_Irecv": (0, 8 + 12), "MPI_Sendrecv": (80, 80), "MPI_Allreduce": (32, 32),
    "MPI_Bcast": (32, 32)}


def check_exchange(report, binding, source):
    assert report.counts() == EXCHANGE_CALLS
    # MPICH's MPI::Init and MPI::Finalize are jumps to C, which leave no sign without optimisation.
    unsure = {"MPI_Init", "MPI_Finalize"} if binding == "cxx" else set()
    bindings = {row["binding"] for row in report["calls"] if row["function"] not in unsure}
    assert bindings == {BINDING_NAMES[binding]}
    assert report.traffic() == EXCHANGE_BYTES
    assert report.peers() == {(0, 1): (5, 3 * 64 + 8 + 40), (1, 0): (2, 12 + 40)}
    for function, text in [("MPI_Send", "the send"), ("MPI_Allreduce", "the reduction"),
                           ("MPI_Barrier", "the barrier")]:
        site = report.row("sites", function=function)
        assert site["file"].endswith(source.split("/")[-1])
        assert site["line"] == line_of(source, text)
    assert report["run"]["complete"] and report["warnings"] == []


def test_the_exchange_in_c(box):
    source = "counting/exchange.c"
    check_exchange(box.profile(mpiexec(2, program(source))), "c", source)


@pytest.mark.needs("cxx")
@pytest.mark.parametrize("optimisation", ["-O0", "-O2"])
def test_the_exchange_in_cxx(box, optimisation):
    source = "counting/exchange.cpp"
    check_exchange(box.profile(mpiexec(2, program(source, flags=[optimisation]))), "cxx", source)


@pytest.mark.parametrize("binding", FORTRAN)
def test_the_exchange_in_fortran(box, binding):
    source = "counting/exchange.F90"
    check_exchange(box.profile(mpiexec(2, fortran_program(binding, source))), binding, source)


@pytest.mark.parametrize("binding", FORTRAN)
def test_the_exchange_relinked_with_the_library_alone(box, binding):
    source = "counting/exchange.F90"
    box.run(mpiexec(2, fortran_program(binding, source, flags=["-O2"], relink=True)))
    check_exchange(box.report(), binding, source)


@pytest.mark.needs("fortran")
def test_all_four_fortran_spellings_are_one_function(box):
    box.run(mpiexec(1, program("counting/spellings.c", libs=RELINK)))
    report = box.report()
    assert report.calls("MPI_Send") == report.calls("MPI_Send", binding="fortran") == 4
    assert report.bytes("MPI_Send") == (1 + 2 + 4 + 8, 0)
    assert report.calls("MPI_Comm_set_name") == 4
    assert report.calls("MPI_Barrier") == 0


@pytest.mark.parametrize("binding", FORTRAN)
def test_fortran_sentinels_strings_functions_sections_and_errors_pass_through(box, binding):
    executable = fortran_program(binding, "counting/fortran.F90")
    report = box.profile(mpiexec(2, executable, "arguments"))
    assert (box.path / "made by fortran").read_text() == "texttext"
    counts = {name: calls for name, calls in report.counts().items() if "Aint" not in name}
    assert counts == {
        "MPI_Ssend": 1, "MPI_Recv": 1, "MPI_Send": 4,
        **{"MPI_" + name: 2 for name in """
            Init_thread Comm_rank Allreduce Get_address Type_create_hindexed Type_commit Bcast
            Type_free Comm_set_name Comm_get_name Info_create Info_set Info_get File_open
            File_write_at File_close Info_free Sendrecv_replace Alloc_mem Free_mem
            Comm_set_errhandler Error_class Finalize""".split()}}
    assert report.traffic() == {
        "MPI_Allreduce": (24, 24), "MPI_Bcast": (12, 12), "MPI_File_write_at": (8, 0),
        "MPI_Sendrecv_replace": (18, 18), "MPI_Ssend": (20, 0), "MPI_Recv": (0, 20)}
    assert report["run"]["complete"]


@pytest.mark.parametrize("binding", FORTRAN)
def test_fortran_requests_give_each_message_once(box, binding):
    report = box.profile(mpiexec(2, fortran_program(binding, "counting/fortran.F90"), "requests"))
    assert report.traffic() == {
        "MPI_Send": (2 * 8 * 12, 0), "MPI_Irecv": (0, 2 * 8 * 12), "MPI_Startall": (120, 120),
        "MPI_Isend": (56, 0), "MPI_Mrecv": (0, 56)}
    each_way = (8 * 2 + 3 + 1, 8 * 12 + 3 * 20 + 28)
    assert report.peers() == {(0, 1): each_way, (1, 0): each_way}


@pytest.mark.parametrize("binding", FORTRAN)
def test_a_program_that_starts_in_c_and_ends_in_fortran_is_whole(box, binding):
    executable = fortran_program(binding, "counting/mixed.c", "counting/mixed.F90")
    report = box.profile(mpiexec(2, executable))
    each = dict.fromkeys(["MPI_Comm_rank", "MPI_Irecv", "MPI_Send", "MPI_Wait"], 2)
    assert report.counts(binding="c") == {**each, "MPI_Init": 2}
    assert report.counts(binding=BINDING_NAMES[binding]) == {**each, "MPI_Finalize": 2}
    assert report.traffic() == {"MPI_Send": (64, 0), "MPI_Irecv": (0, 64)}
    assert report["run"]["complete"]


@pytest.mark.needs("fortran")
def test_the_habits_of_fortran_77_codes(box):
    report = box.profile(mpiexec(2, program("counting/removed.f", flags=LENIENT)))
    assert report.counts() == {
        "MPI_Ssend": 1, "MPI_Recv": 1,
        **{"MPI_" + name: 2 for name in """
            Init Comm_rank Type_extent Type_hvector Type_commit Irecv Send Waitall Attr_get Bcast
            Op_create Allreduce Finalize""".split()}}
    assert report.traffic() == {
        "MPI_Send": (24, 0), "MPI_Irecv": (0, 24), "MPI_Ssend": (20, 0), "MPI_Recv": (0, 20),
        "MPI_Bcast": (24, 24), "MPI_Allreduce": (8, 8)}


@pytest.mark.needs("fortran")
def test_a_count_that_is_also_ierror_is_read_before_the_call(box):
    report = box.profile(mpiexec(2, program("counting/one_variable.f", flags=LENIENT)))
    assert report.traffic() == {"MPI_Send": (3 * 20, 0), "MPI_Recv": (0, 3 * 20)}


@pytest.mark.needs("fortran")
def test_a_fortran_handle_that_was_freed_unseen_is_not_remembered(box):
    report = box.profile(mpiexec(2, fortran_program("use-mpi", "counting/freed_unseen.F90")))
    assert report.peers() == {(0, 1): (1, 4)}

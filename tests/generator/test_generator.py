"""The wrapper generator, on a small header. It needs no MPI."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "cmake/generator"))

from actions import ACTIONS  # noqa: E402
from body import body  # noqa: E402
from emit_c import emit_c  # noqa: E402
from emit_fortran import emit_mpif, fortran_call  # noqa: E402
from exports import Routine, c_routines, fortran_routines  # noqa: E402
from functions import ROWS, describe  # noqa: E402
from layer import Layer  # noqa: E402
from prototypes import read_prototypes  # noqa: E402

PROTOTYPES = read_prototypes('''
# 1 "mpi.h"
int MPI_Send(const void *buf, int n, MPI_Datatype, int dest, int tag, MPI_Comm comm)
    __attribute__((deprecated("not; really")));
int MPI_Ssend(const void *b, int count, MPI_Datatype t, int to, int tag, MPI_Comm c);
int MPI_Send_c(const void *b, MPI_Count n, MPI_Datatype t, int to, int tag, MPI_Comm c);
int MPI_Ibcast(void *b, int n, MPI_Datatype t, int root, MPI_Comm c, MPI_Request *r);
int MPI_Bcast_init(void *b, int n, MPI_Datatype t, int root, MPI_Comm c, MPI_Info, MPI_Request *r);
int MPI_Request_get_status(MPI_Request request, int *flag, MPI_Status *status);
int MPI_Group_range_incl(MPI_Group group, int n, int ranges[][3], MPI_Group *made);
int MPI_Info_set(MPI_Info info, const char *key, const char *value);
int MPI_Recv(void *too_few);
int MPI_Novel(int self, MPI_Comm entry);
int MPI_Odd(void (*callback)(int));
''')


def function(name):
    return describe(name, PROTOTYPES.get(name))


def sources(emit, *names):
    layer = Layer("c", "BINDING_C", {name: at for at, name in enumerate(names)}, "")
    for name in names:
        symbol = name if emit is emit_c else name.lower()
        emit(layer, Routine(symbol, name.lower(), "P" + name), function(name))
    return layer.sources()


def test_prototypes_are_read_through_attributes_and_without_names():
    assert [p.base for p in PROTOTYPES["MPI_Send"].parameters] == [
        "void", "int", "MPI_Datatype", "int", "int", "MPI_Comm"]
    assert PROTOTYPES["MPI_Group_range_incl"].parameters[2] == ("int", "ranges", "[][3]")
    assert "MPI_Odd" not in PROTOTYPES


def test_every_action_has_a_row_and_every_row_an_action():
    assert {row.action for row in ROWS} == {"collective", *ACTIONS}


def test_a_row_serves_the_other_forms_of_its_function():
    assert function("MPI_Send_c").action == function("MPI_Send").action
    assert function("MPI_Send").hot and not function("MPI_Send_c").hot
    for name, persistent in ("MPI_Ibcast", "0);"), ("MPI_Bcast_init", "1);"):
        action = function(name).action
        assert (action.kind, action.operation) == ("START", "BCAST")
        assert action.success[0].endswith(persistent)


@pytest.mark.parametrize("name", ["MPI_Novel", "MPI_Odd", "MPI_Recv"])
def test_a_function_that_fits_no_row_is_only_timed(name):
    assert function(name).action.kind == "OTHER" and not function(name).action.success


def test_the_headers_names_cannot_clash_with_a_wrappers():
    assert [p.name for p in function("MPI_Novel").parameters] == ["argument0", "handle"]


def test_all_forms_of_a_body_have_the_same_steps():
    call = fortran_call(function("MPI_Send"), "mpif")
    general, full, plain = (body(call, form) for form in ("general", "full", "plain"))
    first = general.index("thread *const self = this_thread.self;")
    assert full == plain and full[first - len(general):] == general[first:]
    assert sum("account_send(" in line for line in full) == 1


def test_functions_with_the_same_steps_share_their_bodies():
    files = sources(emit_c, "MPI_Send", "MPI_Ssend", "MPI_Send_c")
    assert files["c_wrappers.c"].count("WRAPPER ") == 3
    assert [files[f"c_{form}.c"].count("BODY ") for form in ("general", "full", "plain")] == [
        2, 1, 1]


def test_a_request_that_comes_by_value_is_watched_by_its_address():
    for emit, watched in (emit_c, "(&request, 1, false)"), (emit_mpif, "(request, 1, true)"):
        assert "REQUESTS" + watched in sources(emit, "MPI_Request_get_status")["c_general.c"]


def test_fortran_passes_the_lengths_of_strings_after_the_error():
    assert list(fortran_call(function("MPI_Info_set"), "mpif").declared)[3:] == [
        "ierror", "argument1_length", "argument2_length"]


def test_exported_symbols_become_routines():
    symbols = {"MPI_Send", "PMPI_Send", "MPI_Wtime", "MPI_SEND", "mpi_send", "mpi_send_",
               "pmpi_send_", "mpi_send_f08ts_large_", "pmpir_send_f08ts_large_"}
    assert c_routines(symbols) == [("MPI_Send", "mpi_send", "PMPI_Send")]
    assert fortran_routines(symbols, f08=False) == [("mpi_send", "mpi_send", "pmpi_send_")]
    assert fortran_routines(symbols, f08=True) == [
        ("mpi_send_f08ts_large_", "mpi_send_c", "pmpir_send_f08ts_large_")]

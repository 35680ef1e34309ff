"""The wrappers of mpif.h and `use mpi`, and of `use mpi_f08`.

Each passes its arguments, all addresses, to MPI's own Fortran routine. It converts handles only to
describe the call.
"""

from typing import Dict

from body import Argument, Call
from exports import Routine
from functions import Function
from layer import UNKNOWN_PARAMETERS, Layer
from prototypes import Parameter

_HANDLE_KINDS = {"MPI_Datatype": "Type", **{
    "MPI_" + kind: kind for kind in ("Comm", "File", "Message", "Op", "Request", "Session", "Win")}}
_WITH_ARGV_IN_C = ("MPI_Init", "MPI_Init_thread", "MPI_Info_create_env")


def _type(parameter: Parameter) -> str:
    if parameter.base == "int" or parameter.base in _HANDLE_KINDS:
        return "MPI_Fint"
    return "MPI_Count" if parameter.base == "MPI_Count" else "void"


def _argument(role: str, parameter: Parameter, flavour: str, is_timed: bool) -> Argument:
    if parameter.base == "MPI_Status":
        ignored = f"{'mpif' if flavour == 'mpif' else 'f08'}_ignores_{role}({role})"
        return Argument(f"(const any_status *){role}", role, ignored=ignored)
    value, loaded_by, kind = "*" + role, "", _HANDLE_KINDS.get(parameter.base)
    if role == "comm" and is_timed:
        # Such a call uses it twice, and Open MPI's conversion is slow.
        loaded_by = f"LOADED MPI_Comm comm_value = FROM_FORTRAN(Comm, {value});"
        return Argument("comm_value", role, loaded_by=loaded_by)
    if not parameter.is_pointer:
        # It is read before the call, since old codes may pass the same variable as IERROR.
        value, loaded_by = role + "_value", f"LOADED {_type(parameter)} {role}_value = *{role};"
    if kind:
        value = f"FROM_FORTRAN({kind}, {value})"
    return Argument(value, role, role, f"{flavour}_is_in_place({role})", loaded_by=loaded_by)


def _declared(function: Function) -> Dict[str, str]:
    parameters = UNKNOWN_PARAMETERS if function.parameters is None else function.parameters
    if function.name in _WITH_ARGV_IN_C and function.parameters:
        parameters = parameters[2:]
    declared = {p.name: (_type(p) if p.name in function.roles else "void") + " *"
                for p in parameters}
    if function.result != "int":
        return declared
    lengths = {p.name + "_length": "size_t" for p in parameters if p.base == "char"}
    return {**declared, "ierror": "MPI_Fint *", **lengths}


def fortran_call(function: Function, flavour: str) -> Call:
    """`flavour` is mpif, f08, or f08ts for a routine that takes array descriptors."""
    is_timed = function.action.kind != "LOCAL"
    arguments = {role: _argument(role, p, flavour, is_timed) for role, p in function.roles.items()}
    result = "void" if function.result == "int" else function.result
    first = "1" if flavour == "mpif" else "f08_first_index()"
    return Call(function, result, _declared(function), arguments, True, first)


def emit_f08(layer: Layer, routine: Routine, function: Function) -> None:
    call = fortran_call(function, "f08ts" if "_f08ts" in routine.symbol else "f08")
    layer.add(routine, call, [routine.symbol], call.parameters)


def emit_mpif(layer: Layer, routine: Routine, function: Function) -> None:
    name, call = routine.symbol, fortran_call(function, "mpif")
    layer.add(routine, call, [name + "_", name, name + "__", name.upper()], call.parameters)

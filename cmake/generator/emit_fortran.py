"""The wrappers of mpif.h and `use mpi`, and of `use mpi_f08`.

Each passes its arguments, all addresses, to MPI's own Fortran routine. It converts handles only to
describe the call.
"""

from typing import List, Tuple

from body import Argument, Call, body_function, general_body, quick_body, wrapper
from exports import Routine
from functions import Function
from layer import UNKNOWN_WORDS, Layer
from prototypes import Parameter

_HANDLE_KINDS = {
    "MPI_Comm": "Comm",
    "MPI_Datatype": "Type",
    "MPI_File": "File",
    "MPI_Message": "Message",
    "MPI_Op": "Op",
    "MPI_Request": "Request",
    "MPI_Session": "Session",
    "MPI_Win": "Win",
}
_WITH_ARGV_IN_C = ("MPI_Init", "MPI_Init_thread", "MPI_Info_create_env")


def _declare(parameter: Parameter) -> str:
    if parameter.base == "int" or parameter.base in _HANDLE_KINDS:
        return f"MPI_Fint *{parameter.name}"
    return f"{'MPI_Count' if parameter.base == 'MPI_Count' else 'void'} *{parameter.name}"


def _argument(role: str, parameter: Parameter, flavour: str, is_timed: bool) -> Argument:
    name = parameter.name
    if parameter.base == "MPI_Status":
        prefix = flavour.replace("ts", "")
        return Argument(
            f"(const any_status *){name}", name, ignored=f"{prefix}_ignores_{role}({name})"
        )
    value, loaded_by, kind = "*" + name, "", _HANDLE_KINDS.get(parameter.base)
    if role == "comm" and is_timed:
        # Such a call uses it twice, and Open MPI's conversion is slow.
        loaded_by = f"const MPI_Comm comm_value = FROM_FORTRAN(Comm, {value});"
        return Argument("comm_value", name, loaded_by=loaded_by)
    if not parameter.is_pointer:
        # It is read before the call, since old codes may pass the same variable as IERROR.
        value = name + "_value"
        loaded_by = f"const {_declare(parameter).split()[0]} {value} = *{name};"
    if kind:
        value = f"FROM_FORTRAN({kind}, {value})"
    return Argument(value, name, f"{flavour}_is_in_place({name})", loaded_by=loaded_by)


def _signature(function: Function) -> Tuple[List[str], str]:
    """The declarations of the routine's parameters, and the name of the one for its error code."""
    if function.parameters is None:
        return [f"void *word{n}" for n in range(UNKNOWN_WORDS)], ""
    parameters = function.parameters
    if function.name in _WITH_ARGV_IN_C:
        parameters = parameters[2:]
    declared = [_declare(parameter) for parameter in parameters]
    if function.result != "int":
        return declared, ""
    lengths = [f"size_t {p.name}_length" for p in parameters if p.base == "char"]
    return [*declared, "MPI_Fint *ierror", *lengths], "ierror"


def _call(function: Function, flavour: str, type_of: str) -> Tuple[Call, str]:
    declared, error_place = _signature(function)
    passed = [declaration.replace("*", " ").split()[-1] for declaration in declared]
    is_timed = function.action.kind != "LOCAL"
    arguments = {role: _argument(role, p, flavour, is_timed) for role, p in function.roles.items()}
    result = "void" if function.result == "int" else function.result
    first = "1" if flavour == "mpif" else "f08_first_index()"
    call = Call(function, type_of, passed, arguments, result, True, error_place, first)
    return call, ", ".join(declared)


def emit_f08(layer: Layer, routine: Routine, function: Function) -> None:
    call, declared = _call(
        function, "f08ts" if "_f08ts" in routine.symbol else "f08", routine.symbol
    )
    layer.add_routine(routine, function)
    layer.lines += ["", layer.entry_point(function, routine.symbol)]
    layer.lines += wrapper(call, routine.symbol, declared)


def emit_mpif(layer: Layer, routine: Routine, function: Function) -> None:
    """The spellings share their bodies. The one that today's compilers use inlines a quick one."""
    name = routine.symbol
    call, declared = _call(function, "mpif", name + "_")
    passed = ", ".join(call.passed)
    layer.add_routine(routine, function)
    layer.lines += ["", f"EXPORT {call.result} {name}_({declared});"]
    layer.lines += body_function(call, name + "_general", declared, general_body(call))
    if function.hot:
        quick = quick_body(call, name + "_general")
        layer.lines += body_function(call, name + "_inline", declared, quick, "INLINE")
        shared = [f"  return {name}_inline({passed}, entry, caller, stack);"]
        layer.lines += body_function(call, name + "_quick", declared, shared)
    for symbol in (name + "_", name, name + "__", name.upper()):
        body = "general" if not function.hot else "inline" if symbol == name + "_" else "quick"
        layer.lines += [
            f"#undef {symbol}",
            layer.entry_point(function, symbol),
            f"EXPORT {call.result} {symbol}({declared}) {{",
            f"  return {name}_{body}({passed}, &{symbol}_entry, CALLER, STACK_ADDRESS);",
            "}",
        ]

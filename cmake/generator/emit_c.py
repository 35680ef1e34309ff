"""The C binding's wrappers."""

from body import Argument, Call
from exports import Routine
from functions import Function
from layer import UNKNOWN_PARAMETERS, Layer
from prototypes import Parameter


def _argument(role: str, parameter: Parameter) -> Argument:
    if parameter.base == "MPI_Status":
        return Argument(role, role, ignored=f"{role} == MPI_{role.upper()}_IGNORE")
    value, address = ("*" + role, role) if parameter.is_pointer else (role, "&" + role)
    return Argument(value, role, address, f"{role} == MPI_IN_PLACE")


def _type_in_body(parameter: Parameter, has_role: bool) -> str:
    if not parameter.is_pointer:
        return parameter.base
    return parameter.type + "*" * bool(parameter.brackets) if has_role else "const void *"


def emit_c(layer: Layer, routine: Routine, function: Function) -> None:
    parameters = UNKNOWN_PARAMETERS if function.parameters is None else function.parameters
    declared = {p.name: _type_in_body(p, p.name in function.roles) for p in parameters}
    arguments = {role: _argument(role, parameter) for role, parameter in function.roles.items()}
    as_in_header = ", ".join(f"{p.type} {p.name}{p.brackets}" for p in parameters) or "void"
    call = Call(function, function.result, declared, arguments, fortran=False)
    layer.add(routine, call, [routine.symbol], as_in_header)

"""The C binding's wrappers."""

from body import Argument, Call, wrapper
from exports import Routine
from functions import Function
from layer import UNKNOWN_WORDS, Layer
from prototypes import Parameter


def _argument(role: str, parameter: Parameter) -> Argument:
    name = parameter.name
    if parameter.base == "MPI_Status":
        return Argument(name, name, ignored=f"{name} == MPI_{role.upper()}_IGNORE")
    return Argument("*" + name if parameter.is_pointer else name, name, f"{name} == MPI_IN_PLACE")


def emit_c(layer: Layer, routine: Routine, function: Function) -> None:
    name = routine.symbol
    parameters = function.parameters
    if parameters is None:
        parameters = [Parameter("void *", f"word{n}", "") for n in range(UNKNOWN_WORDS)]
    declared = [
        f"{p.type}{'' if p.type.endswith('*') else ' '}{p.name}{p.brackets}" for p in parameters
    ]
    arguments = {role: _argument(role, parameter) for role, parameter in function.roles.items()}
    call = Call(function, name, [p.name for p in parameters], arguments, function.result, False)
    layer.add_routine(routine, function)
    layer.lines += ["", f"#undef {name}", layer.entry_point(function, name)]
    layer.lines += wrapper(call, name, ", ".join(declared) or "void")

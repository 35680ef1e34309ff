"""The body of a wrapper, which has one shape in every binding."""

from typing import Dict, List, NamedTuple, Sequence

from functions import Function
from hooks import after_step, before_step


class Argument(NamedTuple):
    """The C expressions for one argument."""

    value: str
    raw: str
    in_place: str = "false"
    ignored: str = "false"  # for a status

    @property
    def key(self) -> str:
        return f"HANDLE_KEY({self.value})"

    def __format__(self, specification: str) -> str:
        return self.value


class Call(NamedTuple):
    """What differs between bindings. In the body, `entry` and `caller` are already defined."""

    function: Function
    type_of: str  # an expression with the type of the wrapped routine
    passed: List[str]
    arguments: Dict[str, Argument]
    result: str  # "void" for a subroutine
    fortran: bool
    error_place: str = ""  # the parameter that takes the error code, if there is one
    first_index: str = "0"
    caller: str = "CALLER"  # for hooks; reading it anew saves the wrapper a register


def indent(lines: Sequence[str]) -> List[str]:
    return ["  " + piece for line in lines for piece in line.split("\n")]


def _steps(call: Call, steps: Sequence[str]) -> List[str]:
    words = {"fortran": str(call.fortran).lower(), "first": call.first_index}
    return [step.format(**words, **call.arguments) for step in steps]


def _when(condition: str, lines: Sequence[str]) -> List[str]:
    if len(lines) == 1 and not lines[0].startswith("if") and "\n" not in lines[0]:
        return [f"if ({condition}) {lines[0]}"]
    return [f"if ({condition}) {{", *indent(lines), "}"] if lines else []


def _forward(call: Call, resolved: bool) -> str:
    return f"{'RESOLVED' if resolved else 'NEXT'}({call.type_of})({', '.join(call.passed)})"


def _enter(call: Call, name: str) -> str:
    if call.function.hot:
        return f"{name}(entry, &TWINS, caller)"
    return f"{name}_cold(entry, &TWINS, caller, STACK_ADDRESS)"


def _error(call: Call) -> str:
    if call.error_place:
        return "*" + call.error_place
    return "error" if call.result == "int" else "MPI_SUCCESS"


def _hook(call: Call, step: str) -> List[str]:
    return _when("HOOKED", _steps(call, [step]))


def _own_error(call: Call) -> List[str]:
    place = call.error_place
    return ["MPI_Fint own_error;", f"if (!{place}) {place} = &own_error;"] if place else []


def _keep(call: Call) -> str:
    if call.result == "void":
        return ""
    return f"{call.result} {'result' if call.fortran else 'error'} = "


def _leave(call: Call) -> str:
    if call.result == "void":
        return "return;"
    return f"return {'result' if call.fortran else 'error'};"


def _hooked_local(call: Call) -> List[str]:
    lines = _own_error(call) + _steps(call, [before_step(call.function, call.caller)])
    lines += [f"{_keep(call)}{_forward(call, True)};", after_step(call.function, _error(call))]
    return _when("HOOKED && counted", [*lines, _leave(call)])


def _stand_ins(call: Call) -> List[str]:
    """An ignored status is the one argument that a wrapper replaces, besides an absent error."""
    lines = []
    if "status" in call.arguments:
        lines.append(
            "any_status own_status" + (" = {0};" if call.function.action.kind == "IO" else ";")
        )
        lines += _when(call.arguments["status"].ignored, ["status = (void *)&own_status;"])
    if "statuses" in call.arguments:
        lines += _when(
            call.arguments["statuses"].ignored, ["statuses = completion_statuses(self, statuses);"]
        )
    return lines + _own_error(call)


def _about(call: Call) -> List[str]:
    handle, peer, tag = call.function.about()
    if not handle:
        return []
    if not peer:
        return [f"self->record->handle = {call.arguments[handle].key};"]
    values = [call.arguments[role].value if role else "0" for role in (peer, tag)]
    return [f"call_about(self, {call.arguments[handle].key}, {', '.join(values)});"]


def _make_the_call(call: Call) -> List[str]:
    action, cold = call.function.action, "" if call.function.hot else "_cold"
    lines = [f"call_start{cold}(self);", *_steps(call, action.during)]
    lines += [f"{_keep(call)}{_forward(call, True)};", f"call_stop{cold}(self);"]
    if call.error_place and (action.success or action.nothing_found or action.last):
        lines.append(f"int error = *{call.error_place};")
    return lines


def _outcome(call: Call) -> List[str]:
    action, cold = call.function.action, "" if call.function.hot else "_cold"
    leave = _leave(call)
    lines = []
    if action.nothing_found:
        failed = "error == MPI_SUCCESS && " + _steps(call, [action.nothing_found])[0]
        nothing = _steps(call, action.after_nothing)
        nothing += _hook(call, after_step(call.function, "MPI_SUCCESS", found=False))
        lines += _when(failed, [*nothing, "call_close_failed_poll(self);", leave])
    success, failure = _steps(call, action.success), _steps(call, action.failure)
    if failure:
        lines += ["if (likely(error == MPI_SUCCESS)) {", *indent(success)]
        lines += ["} else {", *indent(failure), "}"]
    else:
        lines += _when("likely(error == MPI_SUCCESS)", success)
    lines += _hook(call, after_step(call.function, _error(call)))
    lines += [f"call_close{cold}(self);", *_steps(call, action.last)]
    return lines if call.result == "void" else [*lines, leave]


def wrapper_body(call: Call) -> List[str]:
    action = call.function.action
    lines = _steps(call, action.always)
    lines += _when(
        "call_is_nested()" if action.tracked else "call_is_idle()",
        [*_steps(call, action.nested), f"return {_forward(call, False)};"],
    )
    if action.kind == "LOCAL":
        lines.append(f"LOCAL_CALL counted = {_enter(call, 'call_enter_local')};")
        return indent([*lines, *_hooked_local(call), f"return {_forward(call, True)};"])
    lines.append(f"OPEN_CALL self = {_enter(call, 'call_enter')};")
    lines.append(f"if (unlikely(!self)) return {_forward(call, True)};")
    lines += _about(call) + _steps(call, action.before)
    lines += _hook(call, before_step(call.function, call.caller)) + _stand_ins(call)
    return indent(lines + _make_the_call(call) + _outcome(call))

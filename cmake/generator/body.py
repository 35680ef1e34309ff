"""The bodies of a wrapper, general and quick, which have one shape in every binding.

In both, `entry`, `caller` and `stack` are already defined.
"""

import re
from typing import Dict, List, NamedTuple, Sequence

from functions import Function
from hooks import description, status_describes


class Argument(NamedTuple):
    """The C expressions for one argument."""

    value: str
    raw: str
    in_place: str = "false"
    ignored: str = "false"  # for a status
    loaded_by: str = ""  # the declaration of a variable that `value` uses

    @property
    def key(self) -> str:
        return f"HANDLE_KEY({self.value})"

    def __format__(self, specification: str) -> str:
        return self.value


class Call(NamedTuple):
    """What differs between bindings."""

    function: Function
    type_of: str  # an expression with the type of the wrapped routine
    passed: List[str]
    arguments: Dict[str, Argument]
    result: str  # "void" for a subroutine
    fortran: bool
    error_place: str = ""  # the parameter that takes the error code, if there is one
    first_index: str = "0"
    quick: bool = False

    @property
    def pace(self) -> str:
        return "quickly" if self.quick else "slowly"


def indent(lines: Sequence[str]) -> List[str]:
    return ["  " + piece for line in lines for piece in line.split("\n")]


def _steps(call: Call, steps: Sequence[str]) -> List[str]:
    words = {"fortran": str(call.fortran).lower(), "first": call.first_index}
    lines = [step.format(**words, **call.arguments) for step in steps]
    for general, quick in call.function.action.quick_steps if call.quick else ():
        lines = [re.sub(f"^{general}[(]", quick + "(", line) for line in lines]
    return lines


def _when(condition: str, lines: Sequence[str]) -> List[str]:
    if len(lines) == 1 and not lines[0].startswith("if") and "\n" not in lines[0]:
        return [f"if ({condition}) {lines[0]}"]
    return [f"if ({condition}) {{", *indent(lines), "}"] if lines else []


def _with_loads(call: Call, lines: List[str]) -> List[str]:
    """Puts the variables that `lines` use before them."""
    text = "\n".join(lines)
    loads = [argument.loaded_by for argument in call.arguments.values() if argument.loaded_by]
    return [load for load in loads if re.search(rf"\b{load.split()[2]}\b", text)] + lines


def _forward(call: Call, resolved: bool = True) -> str:
    return f"{'RESOLVED' if resolved else 'NEXT'}({call.type_of})({', '.join(call.passed)})"


def _error(call: Call) -> str:
    if call.error_place:
        return "*" + call.error_place
    return "error" if call.result == "int" else "MPI_SUCCESS"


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


def _hooks_before(call: Call) -> List[str]:
    describe = _steps(call, [step for step in [description(call.function)] if step])
    if call.quick:
        return [*describe, "hooks_before(hooks, self);"]
    wanted = _when("hooks", [*describe, "hooks_before_slowly(hooks);"])
    return ["hook_site *hooks = hooks_open(entry, caller);", *wanted]


def _hooks_after(call: Call, error: str, found: bool = True) -> List[str]:
    """`found` is false after a poll that failed."""
    status = call.arguments["status"] if found and status_describes(call.function) else None
    if not call.quick:
        return [f"hooks_after_status({error}, {status});" if status
                else f"hooks_after_slowly({error});"]
    if call.function.action.kind == "LOCAL":
        return [f"hooks_after_local(hooks, {error});"]
    found_out = [f"describe_status(&hooks->call, {status});"] if status else []
    return [*_when(f"{error} == MPI_SUCCESS", found_out), f"hooks_after(hooks, self, {error});"]


def _hooked(call: Call, lines: Sequence[str]) -> List[str]:
    return _when("unlikely(hooks)" if call.quick else "HOOKED", lines)


def _local(call: Call) -> List[str]:
    """What follows the counting of a local call."""
    hooked = [*_own_error(call), *_hooks_before(call)]
    hooked += [f"LOCAL_HOOKS pending = {{{'hooks' if call.quick else 'NULL'}, true}};"]
    hooked += [f"{_keep(call)}{_forward(call)};", "pending.open = false;"]
    hooked += [*_hooks_after(call, _error(call)), _leave(call)]
    condition = "unlikely(hooks)" if call.quick else "HOOKED && counted"
    return [*_when(condition, hooked), f"return {_forward(call)};"]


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
    action = call.function.action
    lines = [f"call_start_{call.pace}(self);", *_steps(call, action.during)]
    lines += [f"{_keep(call)}{_forward(call)};", f"call_stop_{call.pace}(self);"]
    if call.error_place and (action.success or action.nothing_found or action.last):
        lines.append(f"int error = *{call.error_place};")
    return lines


def _shortcut(call: Call, otherwise: List[str]) -> List[str]:
    """The usual case leaves at once, so that the compiler keeps it apart from the rest."""
    step = _steps(call, call.function.action.success)[0].replace("(", "_quickly(", 1).rstrip(";")
    usual = ["call_close_as(self, true, false);", _leave(call)]
    usual = _when("likely(!hooks) && likely(!self->tracing)", usual)
    taken = _when(f"likely(error == MPI_SUCCESS) && likely({step})", usual)
    return [*taken[:-1], "} else {", *indent(otherwise), "}"]


def _accounts(call: Call) -> List[str]:
    action = call.function.action
    success, failure = _steps(call, action.success), _steps(call, action.failure)
    lines = _when("likely(error == MPI_SUCCESS)", success)
    if failure:
        lines = ["if (likely(error == MPI_SUCCESS)) {", *indent(success)]
        lines += ["} else {", *indent(failure), "}"]
    return _shortcut(call, lines) if call.quick and action.has_shortcut else lines


def _outcome(call: Call) -> List[str]:
    action, form = call.function.action, "" if call.quick else "_slowly"
    leave = _leave(call)
    lines = []
    if action.nothing_found:
        failed = "error == MPI_SUCCESS && " + _steps(call, [action.nothing_found])[0]
        nothing = _steps(call, action.after_nothing)
        nothing += _hooked(call, _hooks_after(call, "MPI_SUCCESS", found=False))
        nothing += [f"call_close_failed_poll{form}(self);", leave]
        lines += _when(f"likely({failed})", nothing)
    lines += _accounts(call) + _hooked(call, _hooks_after(call, _error(call)))
    lines += [f"call_close_{call.pace}(self);", *_steps(call, action.last)]
    return lines if call.result == "void" else [*lines, leave]


def _timed(call: Call) -> List[str]:
    """What follows the opening of a call that is timed."""
    lines = _about(call) + _steps(call, call.function.action.before)
    lines += _hooked(call, _hooks_before(call)) + _stand_ins(call)
    return lines + _make_the_call(call) + _outcome(call)


def _passes_through(call: Call) -> str:
    return "call_is_nested(stack)" if call.function.action.tracked else "call_is_idle(stack)"


def general_body(call: Call) -> List[str]:
    action = call.function.action
    nested = _with_loads(call, [*_steps(call, action.nested), f"return {_forward(call, False)};"])
    front = _steps(call, action.always) + _when(_passes_through(call), nested)
    if action.kind == "LOCAL":
        lines = ["LOCAL_CALL counted = call_enter_local(entry, &TWINS, caller, stack);"]
        return indent(front + lines + _with_loads(call, _local(call)))
    lines = ["OPEN_CALL self = call_enter(entry, &TWINS, caller, stack);"]
    lines.append(f"if (unlikely(!self)) return {_forward(call)};")
    return indent(front + lines + _with_loads(call, _timed(call)))


def _passing(call: Call) -> List[str]:
    """An entry with nowhere to go yet has no cached site either, so it reaches the general body."""
    lines = [f"__typeof__({call.type_of}) *next = PEEK(entry->next);"]
    lines.append(f"if (likely(next)) return next({', '.join(call.passed)});")
    return _steps(call, call.function.action.always) + _when(_passes_through(call), lines)


def _quick(call: Call, general: str) -> List[str]:
    call = call._replace(quick=True)
    action = call.function.action
    lines = ["thread *self = this_thread.self;"]
    lines.append("const site_slot *slot = call_quick_slot(self, entry, caller);")
    needs = [f"!{need}" for need in _steps(call, [action.quick_if]) if need]
    give_up = f"return {general}({', '.join(call.passed)}, entry, caller, stack);"
    lines += _when(" || ".join(["unlikely(!slot)", *needs]), [give_up])
    lines.append("hook_site *hooks = slot->hooks;")
    if action.kind == "LOCAL":
        lines += ["call_count(slot->site, stack);", "LOCAL_CALL counted = true;", *_local(call)]
    else:
        lines += ["call_open(self, slot->site, stack);", "QUICK_CALL open = {self, hooks};"]
        lines += _timed(call)
    return _with_loads(call, lines)


def quick_body(call: Call, general: str) -> List[str]:
    """It leaves all but the usual case to the function `general`."""
    return indent(_passing(call) + _quick(call, general))


def body_function(call: Call, name: str, declared: str, lines: List[str],
                  kind: str = "static NOINLINE") -> List[str]:
    """A body as a function of its own."""
    origin = "entry_point *entry, const void *caller, uintptr_t stack"
    return [f"{kind} {call.result} {name}({declared}, {origin}) {{", *lines, "}"]


def _origin(symbol: str, caller: str = "CALLER") -> List[str]:
    lines = [f"entry_point *entry = &{symbol}_entry;", "const uintptr_t stack = STACK_ADDRESS;"]
    return indent([*lines, f"const void *caller = {caller};"])


def wrapper(call: Call, symbol: str, declared: str) -> List[str]:
    """An exported routine whose bodies are its alone."""
    head = f"EXPORT {call.result} {symbol}({declared})"
    if not call.function.hot:
        return [head + " {", *_origin(symbol), *general_body(call), "}"]
    general = symbol + "_general"
    lines = [head + ";", *body_function(call, general, declared, general_body(call))]
    if call.fortran:
        return [*lines, head + " {", *_origin(symbol), *quick_body(call, general), "}"]
    # MPICH's Fortran routines call the C ones, which must pass them on without making a frame.
    lines.append(f"static NOINLINE {call.result} {symbol}_quick({declared}) {{")
    lines += [*_origin(symbol, "this_thread.caller"), *indent(_quick(call, general)), "}"]
    onward = ["this_thread.caller = caller;", f"return {symbol}_quick({', '.join(call.passed)});"]
    return [*lines, head + " {", *_origin(symbol), *indent(_passing(call) + onward), "}"]

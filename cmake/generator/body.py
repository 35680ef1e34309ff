"""The parts of a wrapper, which are the same in every binding.

An exported routine only chooses a body. All forms of a body have the same steps, and differ in how
they are entered and compiled: see core/mpi/entry/wrapper.h.
"""

from typing import Dict, List, NamedTuple, Sequence

from functions import Function

FORMS = ("general", "full", "plain", "paused", "streak")


def forms_of(function: Function) -> Sequence[str]:
    if not function.hot:
        return FORMS[:1]
    return FORMS if function.action.kind == "POLL" else FORMS[:-1]


class Argument(NamedTuple):
    """The C expressions for one argument."""

    value: str
    raw: str
    address: str = ""  # of the value, as the binding holds it
    in_place: str = "false"
    ignored: str = "false"  # for a status
    loaded_by: str = ""  # the declaration of a variable that `value` uses

    @property
    def key(self) -> str:
        return f"HANDLE_KEY({self.value})"

    def __format__(self, specification: str) -> str:
        return self.value


class Call(NamedTuple):
    """A function as one binding has it."""

    function: Function
    result: str  # "void" for a subroutine
    declared: Dict[str, str]  # each parameter's type, as a body takes it
    arguments: Dict[str, Argument]
    fortran: bool
    first_index: str = "0"

    @property
    def parameters(self) -> str:
        return ", ".join(f"{type_} {name}" for name, type_ in self.declared.items()) or "void"

    @property
    def passed(self) -> str:
        return ", ".join(self.declared)


def indent(lines: Sequence[str]) -> List[str]:
    return ["  " + line for line in lines]


def _steps(call: Call, *steps: str) -> List[str]:
    words = {"fortran": str(call.fortran).lower(), "first": call.first_index}
    return [step.format(**words, **call.arguments) for step in steps if step]


def _when(condition: str, lines: Sequence[str], otherwise: Sequence[str] = ()) -> List[str]:
    rest = ["} else {", *indent(otherwise)] if otherwise else []
    return [f"if ({condition}) {{", *indent(lines), *rest, "}"] if lines or otherwise else []


def _loads(call: Call) -> List[str]:
    return [argument.loaded_by for argument in call.arguments.values() if argument.loaded_by]


def _forward(call: Call) -> str:
    return f"((routine *)PEEK(entry->next))({call.passed})"


def _make_the_call(call: Call) -> str:
    return ("" if call.result == "void" else f"{call.result} result = ") + _forward(call) + ";"


def _error(call: Call) -> str:
    if "ierror" in call.declared:
        return "*ierror"
    return "result" if call.result == "int" else "MPI_SUCCESS"


def _leave(call: Call) -> str:
    return "return;" if call.result == "void" else "return result;"


def _stand_ins(call: Call) -> List[str]:
    """An ignored status is the one argument that a wrapper replaces, besides an absent error."""
    lines = []
    if "status" in call.arguments:
        # Not every MPI fills in the status of a file call that moved nothing.
        lines.append(f"any_status own_status{' = {0}' * (call.function.action.kind == 'IO')};")
        lines += _when(call.arguments["status"].ignored, ["status = (void *)&own_status;"])
    if "statuses" in call.arguments:
        lines += _when(call.arguments["statuses"].ignored,
                       ["statuses = completion_statuses(self, statuses);"])
    if "ierror" in call.declared:
        needed = "hooks && !ierror" if call.function.action.kind == "LOCAL" else "!ierror"
        lines += ["MPI_Fint own_error;", *_when(f"unlikely({needed})", ["ierror = &own_error;"])]
    return lines


def _about(call: Call) -> List[str]:
    handle, peer, tag = call.function.about()
    if not handle:
        return []
    if not peer:
        return [f"self->record->handle = {call.arguments[handle].key};"]
    values = [call.arguments[role].value if role else "0" for role in (peer, tag)]
    return [f"call_about(self, {call.arguments[handle].key}, {', '.join(values)});"]


def _hooked(*lines: str) -> List[str]:
    return _when("unlikely(hooks)", lines)


def _before(call: Call) -> List[str]:
    hooks = _hooked(*_steps(call, call.function.action.describe), "hooks_before(hooks, self);")
    return _steps(call, *call.function.action.before) + hooks + _stand_ins(call)


def _local(call: Call) -> List[str]:
    return ["call_count(slot->site);", *_before(call), _make_the_call(call),
            *_hooked(f"hooks_after_local(hooks, {_error(call)});"), "call_release();"]


def _outcome(call: Call) -> List[str]:
    action, roles = call.function.action, set(call.arguments)
    after, lines = "hooks_after(hooks, self, error);", []
    if action.nothing_found:
        failed = _steps(call, f"likely(error == MPI_SUCCESS && {action.nothing_found})")[0]
        lines = _when(failed, [*_steps(call, *action.after_nothing), *_hooked(after),
                               "call_close_failed_poll(self);", _leave(call)])
        lines.append("call_stop_polling(self);")
    # Without a request, a status says what the call itself found, received or read.
    told = "status" in roles and not {"request", "requests"} & roles
    status = "if (error == MPI_SUCCESS) describe_status(&hooks->call, {status});" if told else ""
    lines += _when("likely(error == MPI_SUCCESS)", _steps(call, *action.success),
                   _steps(call, *action.failure))
    return [*lines, *_hooked(*_steps(call, status), after), "call_close(self);"]


def _timed(call: Call) -> List[str]:
    action = call.function.action
    return ["call_open(self, slot->site);", *_about(call), *_before(call),
            "call_start(self);", *_steps(call, *action.during), _make_the_call(call),
            "call_stop(self);", f"LOADED int error = {_error(call)};",
            *_outcome(call), *_steps(call, *action.last)]


def _entrance(call: Call, form: str) -> List[str]:
    if form != "general":
        return ["const site_slot *slot = this_thread.slot;",
                "const entry_point *entry = slot->entry;"]
    action = call.function.action
    nested = [*_loads(call), *_steps(call, *action.nested)] if action.nested else []
    return ["entry_point *entry = this_thread.entry;",
            f"const site_slot *slot = call_enter(&LAYER, {int(action.tracked)});",
            *_when("!slot", [*nested, f"return {_forward(call)};"])]


def body(call: Call, form: str) -> List[str]:
    """It never names its function, so functions with the same steps can share it."""
    steps = _local if call.function.action.kind == "LOCAL" else _timed
    return [f"typedef {call.result} routine({call.parameters});", *_entrance(call, form),
            "thread *const self = this_thread.self;", "OPEN_CALL hooks = call_hooks(slot);",
            *_loads(call), *steps(call), _leave(call)]


def choice_of_body(call: Call, symbol: str, bodies: Dict[str, str]) -> List[str]:
    """The statements of an exported routine. `bodies` has the name of each form that it has."""
    action, entry = call.function.action, f"&{symbol}_entry"

    def pass_to(member: str) -> str:
        return f"return ((__typeof__({symbol}) *)PEEK({symbol}_entry.{member}))({call.passed});"

    lines = [f"if (PEEK({symbol}_entry.bypass)) {pass_to('bypass')}"] if action.skippable else []
    if len(bodies) == 1:
        lines.append(f"call_hand_over({entry}, CALLER, STACK_ADDRESS);")
    else:
        traits = f"{int(action.tracked)}, FUNCTION_{action.kind}"
        lines += [f"const body_form form = call_choose_body({entry}, {traits});",
                  f"if (form == BODY_NONE) {pass_to('next')}",
                  *(f"if (form == BODY_{form.upper()}) return {name}({call.passed});"
                    for form, name in bodies.items() if form != "general")]
    return [*lines, f"return {bodies['general']}({call.passed});"]

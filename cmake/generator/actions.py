"""What a wrapper does around its call, for each action of functions.txt.

A step is a C statement. In it, {count} is the value of the argument with that role, in C's terms
whatever the binding; {count.raw} is the parameter as it came; {comm.key} is a handle as a number.
{fortran} says whether arrays hold Fortran handles, and {first} is the index of the first request.
"""

from typing import Dict, NamedTuple, Sequence, Tuple


class Action(NamedTuple):
    kind: str  # a function_kind
    tracked: bool = False  # it keeps tables up to date, even while recording is off
    always: Sequence[str] = ()  # first, even within another call
    before: Sequence[str] = ()
    during: Sequence[str] = ()  # when the call is on record as open
    nested: Sequence[str] = ()  # in place of all the rest, within another call
    nothing_found: str = ""  # for a poll: the condition that it failed ...
    after_nothing: Sequence[str] = ()  # ... and what follows then
    success: Sequence[str] = ()
    failure: Sequence[str] = ()
    last: Sequence[str] = ()  # when the call has closed
    operation: str = "NONE"  # a collective_operation
    arguments: str = ""  # of a collective that moves data: its collective_arguments
    quick_if: str = ""  # what else a quick body needs to be true ...
    quick_steps: Sequence[Tuple[str, str]] = ()  # ... and the steps that it does another way
    has_shortcut: bool = False  # its one step of success has a _quickly form, which may decline


_SENT = "MESSAGE({count}, {type}, {peer}, {tag}, {comm})"
_SECOND_HALF = [
    "self->record->receive_peer = {source};",
    "self->record->receive_tag = {receive_tag};",
]
_PARTITIONS = "MESSAGE({partitions} * {count}, {type}, {peer}, {tag}, {comm})"


def _failed_receive(source: str, tag: str, sent: str) -> Sequence[str]:
    wanted = "MESSAGE(0, MPI_BYTE, " + source + ", " + tag + ", {comm})"
    return ["account_failed_receive(self, error, " + wanted + ", " + sent + ");"]


def _starts(step: str, has_shortcut: bool = False) -> Action:
    return Action("START", tracked=True, success=[step], has_shortcut=has_shortcut)


def _isendrecv(room: str) -> Action:
    wanted = "MESSAGE(" + room + ", {source}, {receive_tag}, {comm})"
    return _starts("account_isendrecv(self, " + _SENT + ", " + wanted + ", {request});")


_MESSAGES = {
    "send": Action("SEND", success=["account_send(self, " + _SENT + ");"], has_shortcut=True),
    "receive": Action(
        "RECEIVE",
        has_shortcut=True,
        success=["account_receive(self, {peer}, {comm}, {status});"],
        failure=_failed_receive("{peer}", "{tag}", "MPI_PROC_NULL, 0"),
    ),
    "sendrecv": Action(
        "SENDRECV",
        before=_SECOND_HALF,
        success=["account_sendrecv(self, " + _SENT + ", {source}, {status});"],
        failure=_failed_receive("{source}", "{receive_tag}", "{peer}, {tag}"),
    ),
    "isend": _starts("account_isend(self, " + _SENT + ", {request});", has_shortcut=True),
    "irecv": _starts("account_irecv(self, {peer}, {tag}, {comm}, {request});", has_shortcut=True),
    "isendrecv": _isendrecv("{receive_count}, {receive_type}"),
    "isendrecv_replace": _isendrecv("{count}, {type}"),
    "send_init": _starts("account_prepare(ROLE_SEND, " + _SENT + ", {request});"),
    "receive_init": _starts("account_prepare(ROLE_RECEIVE, " + _SENT + ", {request});"),
    "psend_init": _starts(
        "account_prepare(ROLE_PARTITIONED_SEND, " + _PARTITIONS + ", {request});"
    ),
    "precv_init": _starts(
        "account_prepare(ROLE_PARTITIONED_RECEIVE, " + _PARTITIONS + ", {request});"
    ),
    "probe": Action("PROBE", success=["account_probe(self, {comm}, {status}, true);"]),
    "iprobe": Action(
        "POLL", nothing_found="!{flag}", success=["account_probe(self, {comm}, {status}, false);"]
    ),
    "mprobe": Action(
        "PROBE", tracked=True, success=["account_matched_probe(self, {comm}, {status}, {message});"]
    ),
    "mrecv": Action(
        "RECEIVE",
        tracked=True,
        before=["if ({message.raw}) completion_begin_message(self, {message});"],
        success=["complete_message(self, {status});"],
        failure=["complete_message(self, NULL);"],
    ),
    "imrecv": Action(
        "START",
        tracked=True,
        before=["if ({message.raw}) completion_begin_message(self, {message});"],
        success=["continue_message(self, {request});"],
        failure=["completion_end(self);"],
    ),
}
_MESSAGES["improbe"] = _MESSAGES["mprobe"]._replace(kind="POLL", nothing_found="!{flag}")

_ONE = "REQUESTS({request.raw}, 1, {fortran})"
_MANY = "REQUESTS({requests.raw}, {count}, {fortran})"
_ALL_OF_ONE = "complete_all(self, {status});"
_ALL = "complete_all(self, {statuses});"
_ANY = "complete_some(self, 1, {index.raw}, {first}, {status});"
_SOME = "complete_some(self, {done}, {indices.raw}, {first}, {statuses});"


def _completes(kind: str, requests: str, success: str, nothing_found: str = "") -> Action:
    statuses = "{statuses}" if success == _ALL else "NULL"
    quick_steps = [("completion_begin", "completion_watch")]
    if nothing_found:
        quick_steps.append(("completion_end", "completion_end_failed_poll"))
    return Action(
        kind,
        tracked=True,
        before=[f"completion_begin(self, {requests}, {'false' if nothing_found else 'true'});"],
        nothing_found=nothing_found,
        after_nothing=["completion_end(self);"],
        success=[success],
        failure=["complete_failed(self, error, " + requests + ", " + statuses + ");"],
        quick_if=f"completion_is_simple(self, {requests})",
        quick_steps=quick_steps,
        has_shortcut=kind == "WAIT_ALL",
    )


def _restarts(requests: str) -> Action:
    return Action(
        "START",
        tracked=True,
        before=["completion_begin(self, " + requests + ", false);"],
        success=["account_start(self, " + requests + ");"],
        failure=["completion_end(self);"],
    )


_REQUESTS = {
    "start": _restarts(_ONE),
    "startall": _restarts(_MANY),
    "wait": _completes("WAIT_ALL", _ONE, _ALL_OF_ONE),
    "waitall": _completes("WAIT_ALL", _MANY, _ALL),
    "waitany": _completes("WAIT_ANY", _MANY, _ANY),
    "waitsome": _completes("WAIT_ANY", _MANY, _SOME),
    "test": _completes("POLL", _ONE, _ALL_OF_ONE, "!{flag}"),
    "testall": _completes("POLL", _MANY, _ALL, "!{flag}"),
    "testany": _completes("POLL", _MANY, _ANY, "!{flag}"),
    "testsome": _completes("POLL", _MANY, _SOME, "{done} == 0"),
    "poll": Action("POLL", nothing_found="!{flag}"),
    "cancel": Action("OTHER", tracked=True, success=["account_cancel(self, {request});"]),
    "request_free": _completes("OTHER", _ONE, "complete_freed(self);"),
}


def collective(kind: str, operation: str, *success: str, on: str = "{comm.key}") -> Action:
    return Action(
        kind,
        tracked=True,
        before=["collective_enter(" + on + ");"],
        success=success,
        failure=["collective_failed(" + on + ", error);"],
        operation=operation,
        quick_steps=[
            (f"{step}_collective", f"{step}_collective_quickly") for step in ("account", "describe")
        ],
    )


_CREATION = "&(collective_arguments){{.operation = OPERATION_CREATE, .comm = {comm}}}"


def _creates(step: str) -> Action:
    return collective("COLLECTIVE", "CREATE", "account_collective(self, " + _CREATION + ");", step)


def _copy(kind: str) -> str:
    return "communicator_copied({comm}, {made.key}, COMMUNICATOR_" + kind + ");"


_HANDLES = {
    "comm_copy": _creates(_copy("PLAIN")),
    "comm_icopy": collective(
        "START",
        "CREATE",
        "account_icollective(self, " + _CREATION + ", {request});",
        _copy("PLAIN"),
    ),
    "comm_derive": _creates("communicator_derived({comm}, {made});"),
    "comm_bridge": _creates("communicator_assembled({made}, 0);"),
    "comm_assemble": Action("OTHER", tracked=True, success=["communicator_assembled({made}, 0);"]),
    "comm_assemble_tagged": Action(
        "OTHER", tracked=True, success=["communicator_assembled({made}, 1 + (uint64_t){tag});"]
    ),
    "comm_name": Action("OTHER", tracked=True, success=["communicator_renamed({comm});"]),
    "handle_free": Action("OTHER", always=["if ({handle.raw}) communicator_forget({handle.key});"]),
    "type_free": Action("LOCAL", always=["if ({type.raw}) datatype_forget({type});"]),
    "win_create": _creates(_copy("WINDOW")),
    "file_open": _creates(_copy("FILE")),
    "win_fence": collective(
        "COLLECTIVE", "OTHER", "account_synchronisation(self, {handle.key});", on="{handle.key}"
    ),
}

_BYTES = "datatype_bytes({count}, {type})"
_ONE_ITEM = "datatype_bytes(1, {type})"


def _one_sided(sent: str, received: str) -> Action:
    step = "if ({peer} != MPI_PROC_NULL) account_transfer(self, " + sent + ", " + received + ");"
    return Action("ONE_SIDED", success=[step])


_TRANSFERS = {
    "put": _one_sided(_BYTES, "0"),
    "get": _one_sided("0", _BYTES),
    "get_accumulate": _one_sided(
        "{op} == MPI_NO_OP ? 0 : " + _BYTES, "datatype_bytes({result_count}, {result_type})"
    ),
    "fetch_and_op": _one_sided("{op} == MPI_NO_OP ? 0 : " + _ONE_ITEM, _ONE_ITEM),
    "compare_and_swap": _one_sided("2 * " + _ONE_ITEM, _ONE_ITEM),
    "win_target": Action("ONE_SIDED"),
    "one_sided": Action("ONE_SIDED"),
    "read": Action("IO", success=["account_transfer(self, 0, status_bytes({status}));"]),
    "iread": Action(
        "IO",
        success=[
            "account_transfer_request(self, ROLE_READ, {handle.key}, MPI_PROC_NULL, {request});"
        ],
    ),
    "write": Action("IO", success=["account_transfer(self, " + _BYTES + ", 0);"]),
    "file": Action("IO"),
}

_LIFE = {
    "init": Action(
        "INIT",
        tracked=True,
        before=["mpi_starting(self);"],
        success=["world_started(self);"],
        last=["if (error == MPI_SUCCESS) mpi_running();"],
    ),
    "finalize": Action(
        "FINALIZE",
        tracked=True,
        before=["world_ending();"],
        during=["mpi_save();"],
        last=["world_ended(error);"],
    ),
    "session_finalize": Action(
        "FINALIZE",
        tracked=True,
        before=["if ({session.raw}) session_ending({session});"],
        during=["mpi_save();"],
        last=["session_ended(error);"],
    ),
    "abort": Action(
        "OTHER", tracked=True, during=["mpi_aborting({code});"], nested=["mpi_aborting({code});"]
    ),
}
_LIFE["session_init"] = _LIFE["init"]._replace(success=["session_started(self, {session});"])

ACTIONS: Dict[str, Action] = {
    "timed": Action("OTHER"),
    "local": Action("LOCAL"),
    **_MESSAGES,
    **_REQUESTS,
    **_HANDLES,
    **_TRANSFERS,
    **_LIFE,
}

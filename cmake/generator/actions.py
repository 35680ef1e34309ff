"""What a wrapper does around its call, for each action of functions.txt.

A step is a C statement. In it, {count} is the value of the argument with that role, in C's terms
whatever the binding; {count.raw} is the parameter as it came; {comm.key} is a handle as a number.
{fortran} says whether arrays hold Fortran handles, and {first} is the index of the first request.
"""

from typing import Dict, NamedTuple, Sequence


class Action(NamedTuple):
    kind: str  # a function_kind
    tracked: bool = False  # it keeps tables up to date, even while recording is off
    skippable: bool = False  # core/base/skip.c knows these actions by name
    before: Sequence[str] = ()
    describe: str = ""  # tells plugins what the arguments say
    during: Sequence[str] = ()  # when the call is on record as open
    nested: Sequence[str] = ()  # in place of all the rest, within another call
    nothing_found: str = ""  # for a poll: the condition that it failed ...
    after_nothing: Sequence[str] = ()  # ... and what follows then
    success: Sequence[str] = ()
    failure: Sequence[str] = ()
    last: Sequence[str] = ()  # when the call has closed
    operation: str = "NONE"  # a collective_operation
    piggyback: str = ""  # the piggyback_ function that does its work, if a job piggybacks ...
    piggyback_flag: str = ""  # ... and one of routine_flags for it


def _describe(what: str, *arguments: str) -> str:
    return f"describe_{what}(&hooks->call, {', '.join(arguments)});"


def _message(room: str, peer: str = "{peer}, {tag}") -> str:
    return f"MESSAGE({room}, {peer}, {{comm}})"


_ROOM = "{count}, {type}"
_GIVEN = _message(_ROOM)
_SOURCE = "{source}, {receive_tag}"


def _one_way(kind: str, way: str, step: str, message: str = _GIVEN) -> Action:
    return Action(kind, tracked=kind == "START", describe=_describe(way, "self", message),
                  success=[step], piggyback=way)


def _persistent(way: str, role: str, message: str = _GIVEN) -> Action:
    step = f"account_prepare(self, ROLE_{role}, {message}, {{request}});"
    # Partitioned messages match only each other, and carry nothing.
    return _one_way("START", way, step, message)._replace(
        piggyback="" if "PARTITIONED" in role else way, piggyback_flag="PERSISTENT")


def _sendrecv(room: str) -> Action:
    wanted = _message(room, _SOURCE)
    return Action(
        "SENDRECV",
        before=["call_about_receive(self, {source}, {receive_tag});"],
        describe=_describe("sendrecv", "self", _GIVEN, wanted),
        success=[f"account_sendrecv(self, {_GIVEN}, {{source}}, {{status}});"],
        failure=[f"account_failed_receive(self, error, {wanted}, {{peer}}, {{tag}});"],
        piggyback="sendrecv",
    )


def _isendrecv(room: str) -> Action:
    step = f"account_isendrecv(self, {_GIVEN}, {_message(room, _SOURCE)}, {{request}});"
    return _sendrecv(room)._replace(
        kind="START", tracked=True, before=(), success=[step], failure=())


def _probe(blocks: bool, matches: bool) -> Action:
    step = f"account_probe(self, {{comm}}, {{status}}, {str(blocks).lower()});"
    return Action(
        "PROBE" if blocks else "POLL",
        tracked=matches,
        describe=_describe("probe", "self", "{comm}, {peer}, {tag}"),
        nothing_found="" if blocks else "!{flag}",
        success=["account_matched_probe(self, {comm}, {status}, {message});" if matches else step],
        piggyback="probe",
    )


def _matched(kind: str, success: str, failure: str) -> Action:
    return Action(kind, tracked=True, describe=_describe("matched", "self"), piggyback="matched",
                  before=["if ({message.raw}) completion_begin_message(self, {message});"],
                  success=[success], failure=[failure])


_SECOND_ROOM = "{receive_count}, {receive_type}"
_PARTITIONS = _message("{partitions} * " + _ROOM)
_MESSAGES = {
    "send": _one_way("SEND", "send", f"account_send(self, {_GIVEN});"),
    "receive": _one_way("RECEIVE", "receive", "account_receive(self, {peer}, {comm}, {status});")
    ._replace(failure=[f"account_failed_receive(self, error, {_message('0, MPI_BYTE')}, "
                       "MPI_PROC_NULL, 0);"]),
    "isend": _one_way("START", "send", f"account_isend(self, {_GIVEN}, {{request}});"),
    "irecv": _one_way("START", "receive", "account_irecv(self, {peer}, {tag}, {comm}, {request});"),
    "sendrecv": _sendrecv(_SECOND_ROOM),
    "sendrecv_replace": _sendrecv(_ROOM),
    "isendrecv": _isendrecv(_SECOND_ROOM),
    "isendrecv_replace": _isendrecv(_ROOM),
    "send_init": _persistent("send", "SEND"),
    "receive_init": _persistent("receive", "RECEIVE"),
    "psend_init": _persistent("send", "PARTITIONED_SEND", _PARTITIONS),
    "precv_init": _persistent("receive", "PARTITIONED_RECEIVE", _PARTITIONS),
    "probe": _probe(blocks=True, matches=False),
    "iprobe": _probe(blocks=False, matches=False),
    "mprobe": _probe(blocks=True, matches=True),
    "improbe": _probe(blocks=False, matches=True),
    "mrecv": _matched("RECEIVE", "complete_message(self, {status});",
                      "complete_message(self, NULL);"),
    "imrecv": _matched("START", "continue_message(self, {request});", "completion_end(self);"),
    "attach": Action("OTHER", piggyback="attach"),
    "detach": Action("OTHER", piggyback="detach"),
}

_ONE = "REQUESTS({request.address}, 1, {fortran})"
_MANY = "REQUESTS({requests.raw}, {count}, {fortran})"
_ANY = "complete_some(self, 1, {index.raw}, {first}, {status});"
_SOME = "complete_some(self, {done}, {indices.raw}, {first}, {statuses});"


def _wait(kind: str, requests: str, success: str, statuses: str = "NULL") -> Action:
    """`statuses` has one for each request, if the call has such an array."""
    return Action(kind, tracked=True, before=[f"completion_begin(self, {requests}, true);"],
                  success=[success], piggyback="completion",
                  failure=[f"complete_failed(self, error, {requests}, {statuses});"])


def _test(requests: str, success: str, nothing: str = "!{flag}", statuses: str = "NULL") -> Action:
    return _wait("POLL", requests, success, statuses)._replace(
        before=[f"completion_begin(self, {requests}, false);"], nothing_found=nothing,
        after_nothing=["completion_end_failed_poll(self);"])


def _start(requests: str) -> Action:
    return Action("START", tracked=True, before=[f"completion_begin(self, {requests}, false);"],
                  success=[f"account_start(self, {requests});"],
                  failure=["completion_end(self);"], piggyback="start")


_TESTS = {
    "": _test(_ONE, "complete_some(self, 1, NULL, 0, {status});"),
    "all": _test(_MANY, "complete_some(self, {count}, NULL, 0, {statuses});",
                 statuses="{statuses}"),
    "any": _test(_MANY, _ANY),
    "some": _test(_MANY, _SOME, nothing="{done} == 0"),
}
_REQUESTS = {
    "start": _start(_ONE),
    "startall": _start(_MANY),
    "wait": _wait("WAIT_ALL", _ONE, "complete_all(self, {status});"),
    "waitall": _wait("WAIT_ALL", _MANY, "complete_all(self, {statuses});", "{statuses}"),
    "waitany": _wait("WAIT_ANY", _MANY, _ANY),
    "waitsome": _wait("WAIT_ANY", _MANY, _SOME),
    **{"test" + which: test for which, test in _TESTS.items()},
    # These count as tests do. The wait or free that follows finds nothing left to count.
    **{"peek" + which: test._replace(piggyback_flag="PEEKS") for which, test in _TESTS.items()},
    "poll": Action("POLL", nothing_found="!{flag}"),
    "cancel": Action("OTHER", tracked=True, success=["account_cancel(self, {request});"]),
    "new_request": Action("OTHER", tracked=True, success=["account_request(self, {request});"]),
    "request_free": _wait("OTHER", _ONE, "complete_freed(self, outcome);")._replace(
        before=[f"const any_status *outcome = call_before_request_free(self, {_ONE});"],
        piggyback="request_free"),
}


def _collective(kind: str, operation: str, *success: str, on: str = "{comm.key}") -> Action:
    return Action(kind, tracked=True, before=[f"collective_enter({on});"], success=success,
                  failure=[f"collective_failed({on}, error);"], operation=operation)


def _side(side: str, roles: Sequence[str]) -> str:
    forms = {"count": "", "type": "", "counts": ".raw", "types": ".raw"}
    fields = [f".{field} = {{{side}_{field}{form}}}"
              for field, form in forms.items() if f"{side}_{field}" in roles]
    in_place = f".in_place = {{{side}_buffer.in_place}}"
    return f".{side} = {{{{{', '.join([*fields, in_place])}}}}}" if fields else ""


def data_collective(blocking_name: str, roles: Sequence[str], large: bool, init: bool) -> Action:
    """The action of MPI_Bcast, MPI_Ibcast, MPI_Bcast_init and the like."""
    _, among_neighbors, operation = blocking_name.upper().rpartition("NEIGHBOR_")
    fields = [f".operation = OPERATION_{operation}", ".comm = {comm}", ".fortran = {fortran}",
              ".root = {root}" if "root" in roles else "",
              ".among_neighbors = true" if among_neighbors else "",
              ".large_counts = true" if large else "",
              _side("send", roles), _side("receive", roles)]
    given = "&(collective_arguments){{" + ", ".join(filter(None, fields)) + "}}"
    kind, step = "COLLECTIVE", f"account_collective(self, {given});"
    if "request" in roles:
        kind, step = "START", f"account_icollective(self, {given}, {{request}}, {int(init)});"
    return _collective(kind, "NEIGHBOR" if among_neighbors else operation, step)._replace(
        describe=_describe("collective", given, "{op}" if "op" in roles else "MPI_OP_NULL"))


_CREATION = "&(collective_arguments){{.operation = OPERATION_CREATE, .comm = {comm}}}"
_COPIED = "communicator_copied({comm}, {made.key}, COMMUNICATOR_PLAIN);"


def _creates(step: str) -> Action:
    return _collective("COLLECTIVE", "CREATE", f"account_collective(self, {_CREATION});", step)


def _tracks(step: str) -> Action:
    return Action("OTHER", tracked=True, success=[step])


_HANDLES = {
    "comm_copy": _creates(_COPIED),
    "comm_icopy": _collective(
        "START", "CREATE", f"account_icollective(self, {_CREATION}, {{request}}, 0);", _COPIED),
    "comm_derive": _creates("communicator_derived({comm}, {made});"),
    "comm_bridge": _creates("communicator_assembled({made}, 0);"),
    "comm_assemble": _tracks("communicator_assembled({made}, 0);"),
    "comm_assemble_tagged": _tracks("communicator_assembled({made}, 1 + (uint64_t){tag});"),
    "comm_name": _tracks("communicator_renamed({comm});"),
    "win_create": _creates("window_created({comm}, {made});"),
    "win_fence": _collective(
        "COLLECTIVE", "OTHER", "account_synchronisation(self, {handle.key});", on="{handle.key}"),
    "file_open": _creates("communicator_copied({comm}, {made.key}, COMMUNICATOR_FILE);"),
    "file_close": Action(
        "OTHER", tracked=True, before=["if ({handle.raw}) communicator_forget({handle.key});"]),
}

_BYTES = "datatype_bytes({count}, {type})"
_ONE_ITEM = "datatype_bytes(1, {type})"
_UNLESS_NO_OP = "{op} == MPI_NO_OP ? 0 : "


def _one_sided(sent: str, received: str) -> Action:
    step = f"if ({{peer}} != MPI_PROC_NULL) account_transfer(self, {sent}, {received});"
    return Action("ONE_SIDED", success=[step],
                  describe=_describe("one_sided", "{handle.key}, {peer}", sent, received))


def _file(step: str, sent: str) -> Action:
    return Action("IO", success=[step], describe=_describe("volume", "MPITAP_NO_PEER", sent, "0"))


def with_request(action: Action, target: str, role: str) -> Action:
    """The form of a one-sided or file call that returns a request."""
    step = f"account_transfer_request(self, ROLE_{role}, {{handle.key}}, {target}, {{request}});"
    return action._replace(success=[*action.success, step],
                           describe=action.describe + "hooks->call.starts = 1;")


_TRANSFERS = {
    "put": _one_sided(_BYTES, "0"),
    "get": _one_sided("0", _BYTES),
    "get_accumulate": _one_sided(
        _UNLESS_NO_OP + _BYTES, "datatype_bytes({result_count}, {result_type})"),
    "fetch_and_op": _one_sided(_UNLESS_NO_OP + _ONE_ITEM, _ONE_ITEM),
    "compare_and_swap": _one_sided("2 * " + _ONE_ITEM, _ONE_ITEM),
    "win_target": _one_sided("0", "0")._replace(success=()),
    "one_sided": Action("ONE_SIDED"),
    "read": _file("account_transfer(self, 0, status_bytes({status}));", "0"),
    "iread": Action("IO"),
    "write": _file(f"account_transfer(self, {_BYTES}, 0);", _BYTES),
    "file": Action("IO"),
}


def _begins(step: str) -> Action:
    return Action("INIT", tracked=True, before=["mpi_starting(self);"], success=[step],
                  last=["if (error == MPI_SUCCESS) mpi_running();"])


def _ends(before: str, last: str) -> Action:
    return Action("FINALIZE", tracked=True, before=[before], during=["mpi_save();"], last=[last])


_ABORTING = ["mpi_aborting({code});"]
_LIFE = {
    "init": _begins("world_started(self);"),
    "session_init": _begins("session_started(self, {session});"),
    "finalize": _ends("world_ending();", "world_ended(error);"),
    "session_finalize": _ends("if ({session.raw}) session_ending({session});", "mpi_ended(error);"),
    "abort": Action("OTHER", tracked=True, during=_ABORTING, nested=_ABORTING),
}

ACTIONS: Dict[str, Action] = {"timed": Action("OTHER"), "local": Action("LOCAL", skippable=True),
                              "timed_local": Action("OTHER", skippable=True),
                              **_MESSAGES, **_REQUESTS, **_HANDLES, **_TRANSFERS, **_LIFE}

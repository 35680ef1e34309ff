"""The steps by which a wrapper describes its call to plugins, in the notation of actions.py."""

from functions import Function

_BYTES = "hooks_bytes({count}, {type})"
_ONE_ITEM = "hooks_bytes(1, {type})"
_ENVELOPE = "{comm}, {peer}, {tag}"


def _sendrecv(room: str) -> str:
    return f"_sendrecv(entry, caller, {_ENVELOPE}, {_BYTES}, {{source}}, {{receive_tag}}, {room})"


def _transfer(peer: str, sent: str, received: str) -> str:
    return f"_transfer(entry, caller, {{handle.key}}, {peer}, {sent}, {received})"


_SEND = f"_send(entry, caller, {_ENVELOPE}, {_BYTES})"
_RECEIVE = f"_receive(entry, caller, {_ENVELOPE}, {_BYTES})"
_PROBE = f"_probe(entry, caller, {_ENVELOPE})"
_MATCHED = "_matched(entry, caller)"
_BY_ACTION = {
    **dict.fromkeys(["send", "isend", "send_init"], _SEND),
    **dict.fromkeys(["receive", "irecv", "receive_init"], _RECEIVE),
    **dict.fromkeys(["probe", "iprobe", "mprobe", "improbe"], _PROBE),
    **dict.fromkeys(["mrecv", "imrecv"], _MATCHED),
    "psend_init": _SEND.replace("{count}", "{partitions} * {count}"),
    "precv_init": _RECEIVE.replace("{count}", "{partitions} * {count}"),
    "put": _transfer("{peer}", _BYTES, "0"),
    "get": _transfer("{peer}", "0", _BYTES),
    "get_accumulate": _transfer(
        "{peer}", "{op} == MPI_NO_OP ? 0 : " + _BYTES, "hooks_bytes({result_count}, {result_type})"
    ),
    "fetch_and_op": _transfer("{peer}", "{op} == MPI_NO_OP ? 0 : " + _ONE_ITEM, _ONE_ITEM),
    "compare_and_swap": _transfer("{peer}", "2 * " + _ONE_ITEM, _ONE_ITEM),
    "win_target": _transfer("{peer}", "0", "0"),
    "write": _transfer("MPI_PROC_NULL", _BYTES, "0"),
}


def _communicator(function: Function) -> str:
    handle = function.roles.get("handle")
    if "comm" in function.roles:
        return "{comm}"
    if not handle or handle.base != "MPI_Comm":
        return "MPI_COMM_NULL"
    return "{handle.raw} ? {handle} : MPI_COMM_NULL" if handle.is_pointer else "{handle}"


def before_step(function: Function) -> str:
    roles = function.roles
    if function.action.arguments:
        op = "{op}" if "op" in roles else "MPI_OP_NULL"
        rest = f"_collective(entry, caller, {function.action.arguments}, {op})"
    elif "source" in roles:
        separate = "receive_count" in roles
        rest = _sendrecv("hooks_bytes({receive_count}, {receive_type})" if separate else _BYTES)
    else:
        rest = _BY_ACTION.get(function.action_name, f"(entry, caller, {_communicator(function)})")
    return f"hooks_before{rest};"


def after_step(function: Function, error: str, found: bool = True) -> str:
    """`found` is false after a poll that failed."""
    if found and "status" in function.roles and "request" not in function.roles \
            and "requests" not in function.roles:
        return f"hooks_after_status({error}, {{status}});"
    return f"hooks_after({error});"

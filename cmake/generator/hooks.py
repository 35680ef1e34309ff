"""The steps with which a wrapper describes its call to plugins, in the notation of actions.py.

In the tables, @ stands for the two arguments that say where the call came from.
"""

from functions import Function

_BYTES = "hooks_bytes({count}, {type})"
_ONE_ITEM = "hooks_bytes(1, {type})"
_ENVELOPE = "{comm}, {peer}, {tag}"


def _sendrecv(room: str) -> str:
    return f"_sendrecv(@, {_ENVELOPE}, {_BYTES}, {{source}}, {{receive_tag}}, {room})"


def _transfer(peer: str, sent: str, received: str) -> str:
    return f"_transfer(@, {{handle.key}}, {peer}, {sent}, {received})"


_SEND = f"_send(@, {_ENVELOPE}, {{count}}, {{type}})"
_RECEIVE = f"_receive(@, {_ENVELOPE}, {{count}}, {{type}})"
_PROBE = f"_probe(@, {_ENVELOPE})"
_MATCHED = "_matched(@)"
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


def before_step(function: Function, caller: str) -> str:
    roles = function.roles
    if function.action.arguments:
        op = "{op}" if "op" in roles else "MPI_OP_NULL"
        rest = f"_collective(@, {function.action.arguments}, {op})"
    elif "source" in roles:
        separate = "receive_count" in roles
        rest = _sendrecv("hooks_bytes({receive_count}, {receive_type})" if separate else _BYTES)
    else:
        rest = _BY_ACTION.get(function.action_name, f"(@, {_communicator(function)})")
    return f"hooks_before{rest};".replace("@", f"HOOK_ENTRY(entry), {caller}")


def after_step(function: Function, error: str, found: bool = True) -> str:
    """`found` is false after a poll that failed."""
    if found and "status" in function.roles and "request" not in function.roles \
            and "requests" not in function.roles:
        return f"hooks_after_status({error}, {{status}});"
    return f"hooks_after({error});"

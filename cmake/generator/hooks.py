"""The steps with which a wrapper describes its call to plugins, in the notation of actions.py.

In the tables, @ stands for the description.
"""

from functions import Function

_BYTES = "describe_bytes({count}, {type})"
_ONE_ITEM = "describe_bytes(1, {type})"
_MESSAGE = "MESSAGE({count}, {type}, {peer}, {tag}, {comm})"


def _transfer(peer: str, sent: str, received: str) -> str:
    return f"transfer(@, {{handle.key}}, {peer}, {sent}, {received})"


_SEND = f"send(@, self, {_MESSAGE})"
_RECEIVE = f"receive(@, self, {_MESSAGE})"
_PROBE = "probe(@, self, {comm}, {peer}, {tag})"
_BY_ACTION = {
    **dict.fromkeys(["send", "isend", "send_init"], _SEND),
    **dict.fromkeys(["receive", "irecv", "receive_init"], _RECEIVE),
    **dict.fromkeys(["probe", "iprobe", "mprobe", "improbe"], _PROBE),
    **dict.fromkeys(["mrecv", "imrecv"], "matched(@, self)"),
    "psend_init": _SEND.replace("{count}", "{partitions} * {count}"),
    "precv_init": _RECEIVE.replace("{count}", "{partitions} * {count}"),
    "put": _transfer("{peer}", _BYTES, "0"),
    "get": _transfer("{peer}", "0", _BYTES),
    "get_accumulate": _transfer(
        "{peer}",
        "{op} == MPI_NO_OP ? 0 : " + _BYTES,
        "describe_bytes({result_count}, {result_type})",
    ),
    "fetch_and_op": _transfer("{peer}", "{op} == MPI_NO_OP ? 0 : " + _ONE_ITEM, _ONE_ITEM),
    "compare_and_swap": _transfer("{peer}", "2 * " + _ONE_ITEM, _ONE_ITEM),
    "win_target": _transfer("{peer}", "0", "0"),
    "write": _transfer("MPI_PROC_NULL", _BYTES, "0"),
    "read": _transfer("MPI_PROC_NULL", "0", "0"),
}


def _communicator(function: Function) -> str:
    handle = function.roles.get("handle")
    if "comm" in function.roles:
        return "{comm}"
    if not handle or handle.base != "MPI_Comm":
        return ""
    return "{handle.raw} ? {handle} : MPI_COMM_NULL" if handle.is_pointer else "{handle}"


def description(function: Function) -> str:
    """The statement that completes the description; empty if the site says it all."""
    roles = function.roles
    if function.action.arguments:
        op = "{op}" if "op" in roles else "MPI_OP_NULL"
        step = f"collective(@, {function.action.arguments}, {op})"
    elif "source" in roles:
        room = "{receive_count}, {receive_type}" if "receive_count" in roles else "{count}, {type}"
        wanted = "MESSAGE(" + room + ", {source}, {receive_tag}, {comm})"
        step = f"sendrecv(@, self, {_MESSAGE}, {wanted})"
    elif function.action_name in _BY_ACTION:
        step = _BY_ACTION[function.action_name]
    else:
        comm = _communicator(function)
        return comm and f"hooks->call.comm = {comm};"
    return f"describe_{step};".replace("@", "&hooks->call")


def status_describes(function: Function) -> bool:
    """Whether its status says what it found, received or read."""
    return "status" in function.roles and not {"request", "requests"} & set(function.roles)

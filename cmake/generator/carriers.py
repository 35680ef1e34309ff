"""A layer's table of carriers, which core/plugins/piggyback/carriers.h explains."""

import re
from typing import List, Optional, Tuple

from exports import Routine
from functions import Function

_WORK_BY_ACTION = {
    **dict.fromkeys(["send", "isend", "send_init"], "send"),
    **dict.fromkeys(["receive", "irecv", "receive_init"], "receive"),
    **dict.fromkeys(["sendrecv", "isendrecv", "isendrecv_replace"], "sendrecv"),
    **dict.fromkeys(["probe", "iprobe", "mprobe", "improbe"], "probe"),
    **dict.fromkeys(["mrecv", "imrecv"], "matched"),
    **dict.fromkeys(["start", "startall"], "start"),
    **dict.fromkeys(["wait", "waitall", "waitany", "waitsome"], "completion"),
    **dict.fromkeys(["test", "testall", "testany", "testsome"], "completion"),
    "request_free": "request_free",
}

# Functions whose arguments matter only here.
_BY_NAME = {
    "Request_get_status": ("completion", "request flag status"),
    "Request_get_status_all": ("completion", "count requests flag statuses"),
    "Request_get_status_any": ("completion", "count requests index flag status"),
    "Request_get_status_some": ("completion", "count requests done indices statuses"),
    "Buffer_attach": ("attach", "buffer count"),
    "Buffer_detach": ("detach", "buffer count"),
    "Comm_attach_buffer": ("attach", "_ buffer count"),
    "Comm_detach_buffer": ("detach", "_ buffer count"),
    "Session_attach_buffer": ("attach", "_ buffer count"),
    "Session_detach_buffer": ("detach", "_ buffer count"),
}


def _work_and_roles(function: Function) -> Optional[Tuple[str, List[str]]]:
    short = re.sub(r"^MPI_|_c$", "", function.name)
    if function.parameters is None:
        return None
    if short in _BY_NAME:
        return _BY_NAME[short][0], _BY_NAME[short][1].split()
    if function.action_name not in _WORK_BY_ACTION:
        return None
    return _WORK_BY_ACTION[function.action_name], [p.name for p in function.parameters]


def _flags(function: Function) -> str:
    holds = {
        "LARGE": function.name.endswith("_c"),
        "PERSISTENT": function.action_name.endswith("_init"),
        "PEEKS": "_get_status" in function.name,
        "BY_VALUE": function.name == "MPI_Request_get_status",
    }
    return " | ".join("CARRIER_" + flag for flag in holds if holds[flag]) or "0"


class Carriers:
    def __init__(self, layer: str) -> None:
        self._layer = layer
        self._stand_ins: List[str] = []
        self._rows: List[str] = []

    def add(self, routine: Routine, function: Function, function_id: int, twin: int) -> None:
        found = _work_and_roles(function)
        if not found:
            return
        work, roles = found
        if self._layer != "c":
            roles = [*roles, "ierror"]
        if "_f08ts" in routine.symbol:
            work = "through_c"
        name, words = "carry_" + routine.symbol, [f"w{index}" for index in range(len(roles))]
        places = [f"[AT_{role.upper()}] = {at}" for at, role in enumerate(roles, 1) if role != "_"]
        carry = "carry("
        if function.hot and work in ("send", "receive"):
            carry = f"carry_by(carry_{work}_inline, "
        self._stand_ins += [
            f"static int {name}({', '.join('word ' + each for each in words)}) {{",
            f"  static const carriage how = {{carry_{work}, &{self._layer}_dialect, {function_id}, "
            f"{_flags(function)}, {len(words)},\n    {{{', '.join(places)}}}}};",
            f"  return {carry}&how, &{self._layer}_carriers[{len(self._rows)}], "
            f"(word[MOST_WORDS]){{{', '.join(words)}}});",
            "}",
        ]
        self._rows.append(f"  {{(void *){name}, 0, {twin}}},")

    def lines(self) -> List[str]:
        table = f"carrier {self._layer}_carriers[]"
        dialects = "c/dialect.h" if self._layer == "c" else "fortran/dialects.h"
        top = ['#include "core/plugins/piggyback/transport.h"', f'#include "{dialects}"', ""]
        top.append(f"extern HIDDEN {table};")
        end = ["  {0}};", f"carrier *const {self._layer}_carrier_table = {self._layer}_carriers;"]
        return [*top, *self._stand_ins, f"{table} = {{", *self._rows, *end]

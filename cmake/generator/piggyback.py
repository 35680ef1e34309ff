"""A layer's table of carriers, which core/plugins/piggyback/carriers.h explains."""

from typing import List

from body import Call
from exports import Routine
from functions import Function


def _flags(function: Function) -> str:
    request = function.roles.get("request")
    flags = [function.action.piggyback_flag, "LARGE" if function.name.endswith("_c") else "",
             "BY_VALUE" if request and not request.is_pointer else ""]
    return " | ".join("CARRIER_" + flag for flag in flags if flag) or "0"


class PiggybackTable:
    def __init__(self, layer: str) -> None:
        self._layer = layer
        self._routines: List[str] = []
        self._rows: List[str] = []

    def add(self, routine: Routine, call: Call, function_id: int, twin: int) -> None:
        function, work = call.function, call.function.action.piggyback
        if not work:
            return
        if "_f08ts" in routine.symbol:
            work = "through_c"
        name, words = "carry_" + routine.symbol, [f"w{at}" for at in range(len(call.declared))]
        places = [f"[AT_{role.upper()}] = {at}" for at, role in enumerate(call.declared, 1)
                  if role in function.roles or role == "ierror"]
        inline = function.hot and work in ("send", "receive")
        run = f"carry_by(carry_{work}_inline, " if inline else "carry("
        self._routines += [
            f"static int {name}({', '.join('word ' + each for each in words)}) {{",
            f"  static const carriage how = {{carry_{work}, &{self._layer}_dialect,",
            f"    {function_id}, {_flags(function)}, {len(words)}, {{{', '.join(places)}}}}};",
            f"  return {run}&how, &{self._layer}_carriers[{len(self._rows)}],",
            f"    (word[MOST_WORDS]){{{', '.join(words)}}});",
            "}",
        ]
        self._rows.append(f"  {{(void *){name}, 0, {twin}}},")

    def lines(self) -> List[str]:
        table = f"carrier {self._layer}_carriers[]"
        dialects = "c/dialect.h" if self._layer == "c" else "fortran/dialects.h"
        return ['#include "core/plugins/piggyback/transport.h"', f'#include "{dialects}"',
                f"extern HIDDEN {table};", *self._routines, f"{table} = {{", *self._rows, "  {0}};",
                f"carrier *const {self._layer}_carrier_table = {self._layer}_carriers;"]

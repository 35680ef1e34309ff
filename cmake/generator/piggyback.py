"""A layer's table of piggyback routines, which core/plugins/piggyback/routines.h explains."""

from typing import List

from body import Call
from exports import Routine
from functions import Function


def _flags(function: Function) -> str:
    request = function.roles.get("request")
    flags = [function.action.piggyback_flag, "LARGE" if function.name.endswith("_c") else "",
             "BY_VALUE" if request and not request.is_pointer else ""]
    return " | ".join("ROUTINE_" + flag for flag in flags if flag) or "0"


class PiggybackTable:
    def __init__(self, layer: str) -> None:
        self._layer = layer
        self._routines: List[str] = []
        self._rows: List[str] = []

    def add(self, routine: Routine, call: Call, function_id: int, number: int) -> None:
        function, work = call.function, call.function.action.piggyback
        if not work:
            return
        if "_f08ts" in routine.symbol:
            work = "through_c"
        name, words = "piggyback_" + routine.symbol, [f"w{at}" for at in range(len(call.declared))]
        places = [f"[AT_{role.upper()}] = {at}" for at, role in enumerate(call.declared, 1)
                  if role in function.roles or role == "ierror"]
        inline = function.hot and work in ("send", "receive")
        run = f"piggyback_run_with(piggyback_{work}_inline, " if inline else "piggyback_run("
        self._routines += [
            f"static int {name}({', '.join('word ' + each for each in words)}) {{",
            f"  static const routine_layout how = {{piggyback_{work}, &{self._layer}_conventions,",
            f"    {function_id}, {_flags(function)}, {len(words)}, {{{', '.join(places)}}}}};",
            f"  return {run}&how, &routines[{len(self._rows)}],",
            f"    (word[MOST_WORDS]){{{', '.join(words)}}});",
            "}",
        ]
        self._rows.append(f"  {{(void *){name}, 0, {number}}},")

    def lines(self) -> List[str]:
        table = f"static piggyback_routine routines[{len(self._rows) + 1}]"
        conventions = "c/conventions.h" if self._layer == "c" else "fortran/conventions.h"
        return ['#include "core/plugins/piggyback/transport.h"', f'#include "{conventions}"',
                table + ";", *self._routines, f"{table} = {{", *self._rows, "  {0}};",
                f"piggyback_routine *const {self._layer}_piggyback_table = routines;"]

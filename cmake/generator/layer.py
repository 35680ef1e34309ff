"""The parts of a binding layer's two files that all bindings share."""

from typing import Dict, List, Sequence

from carriers import Carriers
from exports import Routine
from functions import Function

NOTICE = "/* Generated from the installed MPI by cmake/generator. */"

# A routine without a prototype is passed on with this many words, which is more than any has.
UNKNOWN_WORDS = 24


class Layer:
    def __init__(
        self, name: str, binding: str, function_ids: Dict[str, int], first_twins: List[str]
    ) -> None:
        self._name = name
        self._binding = binding
        self._function_ids = function_ids
        self._twins = first_twins
        self._carriers = Carriers(name)
        self.lines: List[str] = []

    def add_routine(self, routine: Routine, function: Function) -> None:
        """Call it for each routine before asking for its entry points."""
        self._carriers.add(routine, function, self._function_ids[function.name], len(self._twins))
        self._twins.append(routine.twin or "")

    def entry_point(self, function: Function, symbol: str) -> str:
        fields = f"{self._function_ids[function.name]}, {len(self._twins) - 1}, {self._binding}"
        return f'static entry_point {symbol}_entry = {{NULL, {fields}, "{symbol}"}};'

    def wrappers_source(self, headers: Sequence[str]) -> str:
        top = [NOTICE, *(f'#include "{header}"' for header in headers), ""]
        top += [
            f"#define TWINS {self._name}_twins",
            "#define NEXT(routine) ((__typeof__(routine) *)entry_next(entry, &TWINS))",
            "#define RESOLVED(routine) ((__typeof__(routine) *)PEEK(entry->next))",
            "",
            "extern HIDDEN const twin_table TWINS;",
        ]
        return "\n".join(top + self.lines) + "\n"

    def twins_source(self) -> str:
        """Compiled once for each kind of library, so the wrappers are compiled only once."""
        lines = [NOTICE, '#include "core/mpi/abi/pmpi_routines.h"', "#ifdef MPITAP_STATIC"]
        lines += [f"void {twin}(void);" for twin in self._twins if twin]
        lines.append("static void *const twins[] = {")
        lines += [f"  (void *){twin or 0}," for twin in self._twins]
        lines += ["  0};", "#else", "#define twins 0", "#endif"]
        lines.append(f"extern struct carrier *const {self._name}_carrier_table;")
        fields = f"twins, &{self._name}_carrier_table"
        lines.append(f"const twin_table {self._name}_twins = {{{fields}}};")
        return "\n".join(lines) + "\n"

    def carriers_source(self) -> str:
        return "\n".join([NOTICE, *self._carriers.lines()]) + "\n"


def function_table_source(functions: Sequence[Function]) -> str:
    lines = [
        NOTICE,
        '#include "core/mpi/entry/wrapper.h"',
        "",
        "const function_info function_table[] = {",
    ]
    for number, function in enumerate(functions):
        flags = [
            "SITE_HAS_" + name
            for name, role in zip(("HANDLE", "PEER", "TAG"), function.about())
            if role
        ]
        action = function.action
        lines.append(
            f"  {{{number}, FUNCTION_{action.kind}, OPERATION_{action.operation}, "
            f'{" | ".join(flags) or 0}, "{function.name}"}},'
        )
    lines += ["};", f'_Static_assert({len(functions)} < MOST_FUNCTIONS, "too many functions");']
    lines.append(f"const uint16_t function_count = {len(functions)};")
    return "\n".join(lines) + "\n"

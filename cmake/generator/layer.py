"""Collects one binding's wrappers, and writes its source files."""

from typing import Dict, List, Sequence, Tuple

from body import FORMS, Call, body, choice_of_body, forms_of, indent
from exports import Routine
from functions import Function
from piggyback import PiggybackTable
from prototypes import Parameter

# A routine without a prototype is passed on with more words than any has.
UNKNOWN_PARAMETERS = [Parameter("void *", f"word{number}", "") for number in range(24)]


def _source(*lines: str) -> str:
    return "\n".join(["/* Generated from the installed MPI by cmake/generator. */", *lines, ""])


class Layer:
    def __init__(self, name: str, binding: str, function_ids: Dict[str, int], pcontrol: str):
        """MPI_Pcontrol is wrapped by hand, and counts on its PMPI name, `pcontrol`, being first."""
        self._name = name
        self._binding = binding
        self._function_ids = function_ids
        self._pmpi_names = [pcontrol]
        self._piggyback = PiggybackTable(name)
        self._body_names: Dict[Tuple[str, ...], str] = {}
        self._lines: Dict[str, List[str]] = {part: [] for part in ("wrappers", *FORMS)}

    def _body(self, call: Call, form: str) -> str:
        """Functions share a body if they can, which saves most of the time to compile them."""
        lines = body(call, form)
        key = (form, *lines)
        if key not in self._body_names:
            name = f"{self._name}_{form}_{len(self._body_names)}_like_{call.function.name}"
            self._body_names[key] = name
            head = f"BODY {call.result} {name}({call.parameters})"
            self._lines["wrappers"].append(head + ";")
            self._lines[form] += ["", head + " {", *indent(lines), "}"]
        return self._body_names[key]

    def add(self, routine: Routine, call: Call, symbols: Sequence[str], parameters: str) -> None:
        """Exports a routine under each of `symbols`."""
        function_id, number = self._function_ids[call.function.name], len(self._pmpi_names)
        self._pmpi_names.append(routine.pmpi_name or "")
        self._piggyback.add(routine, call, function_id, number)
        bodies = {form: self._body(call, form) for form in forms_of(call.function)}
        for symbol in symbols:
            fields = f'.function = {function_id}, .routine = {number}, .binding = {self._binding}'
            self._lines["wrappers"] += [
                f"#undef {symbol}",
                f'static entry_point {symbol}_entry = {{{fields}, .symbol = "{symbol}"}};',
                f"WRAPPER {call.result} {symbol}({parameters}) {{",
                *indent(choice_of_body(call, symbol, bodies)), "}", ""]

    def _pmpi_source(self) -> str:
        """Compiled once for each kind of library, so the wrappers are compiled only once."""
        return _source(
            '#include "core/mpi/abi/layer_tables.h"', "#ifdef MPITAP_STATIC",
            *(f"void {name}(void);" for name in self._pmpi_names if name),
            "static void *const pmpi[] = {", *(f"  {name or 0}," for name in self._pmpi_names),
            "};", "#else", "#define pmpi 0", "#endif",
            f"extern struct piggyback_routine *const {self._name}_piggyback_table;",
            f"const layer_tables {self._name}_layer = {{pmpi, &{self._name}_piggyback_table}};")

    def sources(self) -> Dict[str, str]:
        """By the name of the file."""
        top = ['#include "core/mpi/entry/wrapper.h"', f"#define LAYER {self._name}_layer",
               "extern HIDDEN const layer_tables LAYER;"]
        top += [] if self._name == "c" else ['#include "fortran/constants.h"']
        macros = {form: f"COMPILED_FORM BODY_{form.upper()}" for form in FORMS[1:]}
        parts = {part: _source(f"#define {macros.get(part, 'STEPS_ARE_CALLED')}", *top, *lines)
                 for part, lines in self._lines.items()}
        parts.update(pmpi=self._pmpi_source(), piggyback=_source(*self._piggyback.lines()))
        return {f"{self._name}_{part}.c": text for part, text in parts.items()}


def function_table_source(functions: Sequence[Function]) -> str:
    rows = []
    for number, function in enumerate(functions):
        shown = zip(("HANDLE", "PEER", "TAG"), function.about())
        flags = " | ".join("SITE_HAS_" + name for name, role in shown if role) or "0"
        kinds = f"FUNCTION_{function.action.kind}, OPERATION_{function.action.operation}"
        rows.append(f'  {{{number}, {kinds}, {flags}, "{function.name}"}},')
    return _source('#include "core/mpi/abi/functions.h"',
                   "const function_info function_table[] = {", *rows, "};",
                   f'_Static_assert({len(functions)} < MOST_FUNCTIONS, "too many functions");',
                   f"const uint16_t function_count = {len(functions)};")

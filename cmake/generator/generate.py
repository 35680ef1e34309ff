"""Writes the wrappers for the installed MPI. The build runs it; it needs only Python 3.6."""

import argparse
import os
from typing import Dict, List

from emit_c import emit_c
from emit_fortran import emit_f08, emit_mpif
from exports import Routine, c_routines, defined_functions, fortran_routines
from functions import Function, describe
from layer import Layer, function_table_source
from prototypes import Prototype, read_prototypes


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--header", required=True, help="core/mpi/abi/headers.h, preprocessed")
    parser.add_argument("--nm", required=True)
    parser.add_argument("--c-libraries", nargs="+", required=True)
    parser.add_argument("--fortran-libraries", nargs="*", default=[])
    parser.add_argument("--output", required=True, help="a directory")
    return parser.parse_args()


def _functions(routines: List[Routine], prototypes: Dict[str, Prototype]) -> Dict[str, Function]:
    """By key. A routine that only Fortran has gets a name in C's style."""
    names = {name.lower(): name for name in prototypes}
    functions = {}
    for key in sorted({routine.key for routine in routines}):
        prefix, rest = key.split("_", 1)
        name = names.get(key, f"{prefix.upper()}_{rest.capitalize()}")
        functions[key] = describe(name, prototypes.get(name))
    return functions


def _write(directory: str, name: str, text: str) -> None:
    with open(os.path.join(directory, name), "w", encoding="utf-8") as file:
        file.write(text)


def main() -> None:
    options = _options()
    with open(options.header, encoding="utf-8", errors="replace") as header:
        prototypes = read_prototypes(header.read())
    fortran = defined_functions(options.nm, options.fortran_libraries)
    layers = [
        ("c", "BINDING_C", c_routines(defined_functions(options.nm, options.c_libraries)), emit_c),
        ("mpif", "BINDING_FORTRAN", fortran_routines(fortran, f08=False), emit_mpif),
        ("f08", "BINDING_F08", fortran_routines(fortran, f08=True), emit_f08),
    ]
    functions = _functions([routine for each in layers for routine in each[2]], prototypes)
    ids = {function.name: number for number, function in enumerate(functions.values())}
    _write(options.output, "function_table.c", function_table_source(list(functions.values())))
    for name, binding, routines, emit in layers:
        by_hand = [routine.pmpi_name or "" for routine in routines if routine.key == "mpi_pcontrol"]
        layer = Layer(name, binding, ids, by_hand[0] if by_hand else "")
        for routine in routines:
            if routine.key != "mpi_pcontrol":
                emit(layer, routine, functions[routine.key])
        for file, text in layer.sources().items():
            _write(options.output, file, text)


if __name__ == "__main__":
    main()

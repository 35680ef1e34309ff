"""Finds the routines that the installed MPI libraries really export."""

import fnmatch
import os
import re
import subprocess
from typing import Iterable, List, NamedTuple, Optional, Set

_FORTRAN = re.compile(r"(mpix?_\w+?)(_cptr)?(_f08(?:ts)?)?(_large)?_*$")


class Routine(NamedTuple):
    symbol: str  # for mpif.h, without underscores
    key: str  # the lower-case name of the C function that it counts as
    pmpi_name: Optional[str]  # the symbol of its profiling form


def table_lines(name: str) -> List[str]:
    with open(os.path.join(os.path.dirname(__file__), name), encoding="utf-8") as table:
        return [line.strip() for line in table if line.strip() and not line.startswith("#")]


_LEFT_ALONE = [line.split()[0] for line in table_lines("left_alone.txt")]


def _is_wanted(name: str) -> bool:
    return not any(fnmatch.fnmatchcase(name, p) for p in _LEFT_ALONE)


def defined_functions(nm: str, libraries: Iterable[str]) -> Set[str]:
    found: Set[str] = set()
    for library in libraries:
        command = [nm, "--defined-only", "-g" if library.endswith(".a") else "-D", library]
        for line in subprocess.check_output(command, universal_newlines=True).splitlines():
            fields = line.split()
            if len(fields) == 3 and fields[1] in "TWi":
                found.add(fields[2].split("@")[0])
    return found


def _first_of(symbols: Set[str], *candidates: str) -> Optional[str]:
    return next((each for each in candidates if each in symbols), None)


def c_routines(symbols: Set[str]) -> List[Routine]:
    return [
        Routine(symbol, symbol.lower(), _first_of(symbols, "P" + symbol))
        for symbol in sorted(symbols)
        if re.match(r"MPIX?_[A-Z]\w*[a-z]", symbol) and _is_wanted(symbol.lower())
    ]


def fortran_routines(symbols: Set[str], f08: bool) -> List[Routine]:
    routines = []
    for symbol in sorted({each.rstrip("_") for each in symbols}):
        match = _FORTRAN.match(symbol)
        if not match or bool(match.group(3)) != f08 or not _is_wanted(match.group(1)):
            continue
        prefix, rest = symbol.split("_", 1)
        pmpi_name = _first_of(symbols, f"p{symbol}_", f"p{prefix}r_{rest}_", f"p{symbol}")
        key = match.group(1) + ("_c" if match.group(4) else "")
        routines.append(Routine(symbol + "_" if f08 else symbol, key, pmpi_name))
    return routines

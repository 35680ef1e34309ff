"""Reads signatures.txt, and says which of its calls a binding has."""

import functools
from pathlib import Path
from typing import NamedTuple

from harness import has

_LARGE = {"count": "large_count", "counts": "large_counts", "displacements": "addresses"}


class Signature(NamedTuple):
    name: str
    arguments: tuple
    forms: frozenset
    opcode: int


def _forms_of(name, arguments, forms):
    """(name, arguments, forms) of a function and of those that are named after it."""
    family = [(name, arguments, forms)]
    if "i" in forms:
        family += [("I" + name.lower(), [*arguments, "new_request"], forms - {"x"}),
                   (name + "_init", [*arguments, "info", "new_request"], forms - {"x"} | {"4"})]
    if "c" in forms:
        family += [(each + "_c", [_LARGE.get(word, word) for word in words], {"4", "large"})
                   for each, words, _ in family]
    return family


def _read():
    rows = []
    for line in Path(__file__).with_suffix(".txt").read_text().splitlines():
        if line and not line.startswith("#"):
            names, arguments, forms = map(str.split, (line + ":").split(":")[:3])
            for name in names:
                rows += _forms_of(name, arguments, set(forms))
    return {name: Signature(name, tuple(arguments), frozenset(forms), opcode)
            for opcode, (name, arguments, forms) in enumerate(rows)}


SIGNATURES = _read()


@functools.lru_cache(maxsize=None)
def available(binding):
    """The names of the calls that the build's MPI has in a binding."""
    lacking = set() if has("MPI_Send_c") else {"4"}
    if binding in ("mpif.h", "use-mpi"):
        lacking.add("large")
    names = frozenset(name for name, each in SIGNATURES.items() if not each.forms & lacking)
    # MPICH 4.0 declares its flag an INTEGER in Fortran.
    return names if binding in ("c", "cxx") else names - {"Parrived"}

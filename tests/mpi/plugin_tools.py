"""What the tests of plugins, piggybacking and other tools share."""

import json

import pytest

from bindings import BINDING_NAMES, fortran_program
from harness import program

_NEEDS = {"cxx": ["cxx"], "mpif.h": ["fortran"], "use-mpi": ["fortran"], "mpi_f08": ["f08"]}

# The calls of brief.c on its two ranks, but for the barrier that it makes with recording off.
BRIEF_CALLS = {"MPI_Init": 2, "MPI_Comm_rank": 2, "MPI_Comm_split": 2, "MPI_Send": 3, "MPI_Recv": 1,
               "MPI_Irecv": 2, "MPI_Wait": 2, "MPI_Sendrecv": 2, "MPI_Bcast": 2, "MPI_Allreduce": 2,
               "MPI_Comm_free": 2, "MPI_Finalize": 2}


def in_bindings(*cases):
    """Parameters that each name one binding, or a tuple of them."""
    cases = [(case,) if isinstance(case, str) else case for case in cases]
    return [pytest.param(*case, marks=pytest.mark.needs(
        *(need for binding in case for need in _NEEDS.get(binding, [])))) for case in cases]


BINDINGS = in_bindings(*BINDING_NAMES)


def built(stem, binding, **options):
    if binding not in ("c", "cxx"):
        return fortran_program(binding, f"plugins/{stem}.F90", **options)
    return program(f"plugins/{stem}.{'cpp' if binding == 'cxx' else 'c'}", **options)


def describer(name="describe", *flags):
    return program("plugins/describe.c", shared=True, flags=[f'-DNAME="{name}"', *flags])


def events(box, **where):
    """What describe.c was told, as a list for each rank. The files are used up."""
    ranks = {}
    for path in box.path.glob("events.*"):
        rows = [json.loads(line) for line in path.read_text().splitlines()]
        ranks[rows[-1]["rank"]] = [row for row in rows if where.items() <= row.items()]
        path.unlink()
    return [ranks[rank] for rank in sorted(ranks)]


def pick(rows, *keys, **where):
    return [tuple(row[key] for key in keys) for row in rows if where.items() <= row.items()]

"""How a seed is run. The seeds of a batch share a job, and each batch has its own setup."""

import random
from typing import NamedTuple

from harness import has
from signatures import available

BATCH = 25
BINDINGS = {"c": "MPI_Init", "cxx": "cxx", "mpif.h": "fortran", "use-mpi": "fortran",
            "mpi_f08": "f08"}  # and what each needs of the MPI


class Setup(NamedTuple):
    binding: str
    ranks: int
    traced: bool
    threads: str  # "single", "serialized" or "multiple"
    plugin: str  # "none", "hooks" or "piggyback"
    bodies: str  # "quick" or "general"
    switches: bool  # whether recording is switched off and on

    @property
    def functions(self):
        return available(self.binding)

    @property
    def window_makers(self):
        if has("openmpi") and self.threads == "multiple":  # its other windows refuse that level
            return ["Win_allocate_shared"]
        return ["Win_create", "Win_allocate", "Win_allocate_shared"]

    @property
    def hides_pmpi(self):
        """MPICH's PMPI_ routines for mpif.h call the MPI_ ones of C, and so count as C calls."""
        return not (has("mpich") and self.binding in ("mpif.h", "use-mpi"))

    @property
    def null_neighbors(self):
        return has("mpich")  # Open MPI crashes on them, without mpitap too


def setup_of(batch):
    """The bindings take turns, and each goes through MIXES."""
    turn, binding = divmod(batch, len(BINDINGS))
    traced, threads, plugin, bodies = MIXES[turn % len(MIXES)]
    draw = random.Random(batch).choice
    ranks, switches = draw([2, 2, 3, 3, 4, 5]), draw([True, True, False])
    return Setup(list(BINDINGS)[binding], ranks, traced, threads, plugin, bodies, switches)


MIXES = [
    (False, "single", "none", "quick"),
    (True, "single", "none", "quick"),
    (True, "multiple", "hooks", "quick"),
    (False, "single", "hooks", "quick"),
    (True, "single", "none", "general"),
    (True, "serialized", "piggyback", "quick"),
    (False, "multiple", "none", "quick"),
    (True, "serialized", "none", "quick"),
    (False, "single", "piggyback", "quick"),
    (False, "serialized", "hooks", "general"),
    (True, "single", "hooks", "quick"),
    (False, "multiple", "piggyback", "general"),
]

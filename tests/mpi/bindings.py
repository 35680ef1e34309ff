"""Builds one Fortran source, which includes programs/binding.inc, for each Fortran binding."""

import pytest

from harness import program

WITHOUT_CXX_BINDINGS = ["-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX"]
LENIENT = ["-std=legacy", "-w"]
_FLAGS = {"mpif.h": ["-DMPIF_H", *LENIENT], "use-mpi": [], "mpi_f08": ["-DF08"]}

MPIF_H = pytest.param("mpif.h", marks=pytest.mark.needs("fortran"))
USE_MPI = pytest.param("use-mpi", marks=pytest.mark.needs("fortran"))
MPI_F08 = pytest.param("mpi_f08", marks=pytest.mark.needs("f08"))
FORTRAN = [MPIF_H, USE_MPI, MPI_F08]

# As the report has them.
BINDING_NAMES = {"c": "c", "cxx": "cxx", "mpif.h": "fortran", "use-mpi": "fortran",
                 "mpi_f08": "f08"}


def fortran_program(binding, *sources, flags=(), **options):
    own = [*_FLAGS[binding], "-ffree-line-length-none", *flags]
    return program(*sources, flags={"fortran": own}, **options)

"""Every routine that the MPI's libraries export is wrapped, or is left alone for a reason."""

import fnmatch
import re

import pytest

from bindings import fortran_program
from harness import LIBRARY, ROOT, has, program

LEFT_ALONE = [line.split(None, 1) for line in
              (ROOT / "cmake/generator/left_alone.txt").read_text().splitlines()
              if line and not line.startswith("#")]

# Open MPI's MPI_Send_f08 is not C, but a further name of mpi_send_ that no compiler calls.
KINDS = {"c": r"MPI_(?!.*_f08$)[A-Z][a-z_]\w*",
         "fortran": r"mpi_(?!.*_f08)[a-z0-9_]+|MPI_[A-Z0-9_]+",
         "f08": r"mpi_\w+_f08(ts)?(_large)?_"}


def routines(box, library):
    symbols = box.run(["nm", "--dynamic", "--defined-only", library]).stdout
    return set(re.findall(r"^\w+ [TWi] (mpi_\w+)", symbols, re.MULTILINE | re.IGNORECASE))


@pytest.fixture(scope="module")
def of_mpi(module_box):
    """Found through programs that mpitap's build has no part in."""
    programs = [program("counting/exchange.c")]
    for binding, feature in ("use-mpi", "fortran"), ("mpi_f08", "f08"):
        if has(feature):
            programs.append(fortran_program(binding, "counting/exchange.F90"))
    libraries = set(re.findall(r"=> (/\S*libmpi\S*)", module_box.run(["ldd", *programs]).stdout))
    return set().union(*(routines(module_box, library) for library in libraries))


@pytest.fixture(scope="module")
def of_mpitap(module_box):
    return routines(module_box, LIBRARY)


def is_left_alone(symbol):
    name = re.sub(r"(_f08(ts)?(_large)?)?_*$", "", symbol.lower())
    return any(fnmatch.fnmatchcase(name, pattern) for pattern, _reason in LEFT_ALONE)


@pytest.mark.parametrize("kind", ["c", pytest.param("fortran", marks=pytest.mark.needs("fortran")),
                                  pytest.param("f08", marks=pytest.mark.needs("f08"))])
def test_no_routine_is_missing(of_mpi, of_mpitap, kind):
    wanted = {name for name in of_mpi
              if re.fullmatch(KINDS[kind], name) and not is_left_alone(name)}
    assert len(wanted) > 300
    assert sorted(wanted - of_mpitap) == []


def test_what_is_listed_as_left_alone_is(of_mpitap):
    assert sorted(filter(is_left_alone, of_mpitap)) == []


@pytest.mark.needs("fortran")
def test_every_fortran_routine_has_four_spellings(of_mpitap):
    stems = {name.lower().rstrip("_") for name in of_mpitap if re.fullmatch(KINDS["fortran"], name)}
    spellings = {name for stem in stems for name in (stem, stem + "_", stem + "__", stem.upper())}
    assert "mpi_pcontrol" in stems
    assert sorted(spellings - of_mpitap) == []

"""The examples give the profiles that their comments promise."""

import re
import shlex
import shutil

import pytest

from bindings import LENIENT
from harness import ROOT, mpiexec, program

pytestmark = pytest.mark.needs("fortran")

EXAMPLES = ROOT / "examples"


def test_the_mixed_example_has_calls_of_both_languages(box):
    heat = program(EXAMPLES / "mixed/heat.f90", EXAMPLES / "mixed/halo.c", flags=["-O2"])
    report = box.profile(mpiexec(2, heat))
    assert report.job.stdout == "energy after 200 steps: 1000000.0\n"
    assert report.calls("MPI_Allreduce", binding="fortran") == 2 * 200
    assert report.calls("MPI_Waitall", binding="c") == 2 * 200
    assert report.peers() == {(0, 1): (200, 1600), (1, 0): (200, 1600)}


def test_the_fortran_77_example_has_its_regions_but_not_its_set_up(box):
    jacobi = program(EXAMPLES / "pcontrol/jacobi.f", flags=["-O2", *LENIENT])
    report = box.profile(mpiexec(2, jacobi))
    assert report.region_calls() == {"solve": 2, "solve/halo": 200, "solve/sweep": 200}
    assert report.calls("MPI_Barrier") == 0


def test_the_atmosphere_holds_the_coupled_example_back(box):
    ocean, atmosphere, coupler = (program(EXAMPLES / "coupled" / source, relink=True)
                                  for source in ["ocean.f90", "atmosphere.c", "coupler.cpp"])
    report = box.profile(mpiexec(2, ocean, ":", "-n", 2, atmosphere, ":", "-n", 1, coupler))
    assert {row["name"]: row["ranks"] for row in report["components"]} == {
        "ocean": 2, "atmosphere": 2, "coupler": 1}
    assert report.region_calls(component="coupler") == {
        "collect": 10, "regrid": 10, "distribute": 10}
    assert report["coupling"]["bottleneck"] == "atmosphere"
    assert report["warnings"] == []


@pytest.mark.once
def test_the_tutorials_fix_evens_out_the_cells_and_keeps_the_result(box):
    def profile():
        heat = program(box.path / "heat.f90", EXAMPLES / "mixed/halo.c", flags=["-O2"])
        return box.profile(mpiexec(2, heat))

    # A busy machine can make either rank slow, so go by the memory that the cells take.
    def extra_mebibytes(report):
        first, second = (rank["peak_memory"] for rank in report["ranks"])
        return (first - second) / 2**20

    shutil.copy(EXAMPLES / "mixed/heat.f90", box.path)
    before = profile()
    [fix] = re.findall(r"^sed .*", (ROOT / "docs/tutorial.md").read_text(), re.M)
    box.run(shlex.split(fix))
    after = profile()
    assert after.job.stdout == before.job.stdout
    assert abs(extra_mebibytes(after)) < 3 < extra_mebibytes(before)

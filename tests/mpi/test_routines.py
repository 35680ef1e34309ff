"""Regions from -finstrument-functions, and call paths from --callers."""

import pytest

from harness import line_of, mpiexec, program

pytestmark = pytest.mark.needs("fortran")

FORTRAN = "timers/routines.f90"


def routines(*flags, **options):
    return mpiexec(2, program(FORTRAN, "timers/routines.cpp", flags=flags, **options))


@pytest.fixture(scope="module")
def instrumented(module_box):
    return module_box.profile(routines("-finstrument-functions"))


def below_the_program(report):
    """{path: calls}, without C++ parameter lists, and without the compiler's main."""
    paths = [([name.split("(")[0] for name in region["path"]], region["calls"])
             for region in report["regions"]]
    return {"/".join(path[path.index("routines") + 1:]): calls
            for path, calls in paths if "routines" in path[:-1]}


def test_each_routine_is_a_region_under_its_source_name(instrumented):
    calls = below_the_program(instrumented)
    assert 0 < calls.pop("physics/model::tiny") < 2 * 3000000
    assert calls == {
        "dynamics::advect": 6, "dynamics::advect/dynamics::synchronise": 6, "diffuse": 2,
        "diffuse/dynamics::synchronise": 2, "physics": 2,
        "physics/model::factorial": 20, "physics/model::throws": 2, "physics/model::jumped_into": 2,
        "physics/model::jumped_into/model::jumps": 2, "physics/model::last": 2}


def test_the_report_names_the_tiny_routine_that_switched_itself_off(instrumented):
    [warning] = instrumented["warnings"]
    assert "model::tiny" in warning


def test_mpi_time_goes_to_the_routine_that_called(instrumented):
    wrappers = [region for region in instrumented["regions"] if "synchronise" in region["path"][-1]]
    assert sum(region["mpi_seconds"] for region in wrappers) == pytest.approx(
        instrumented.row("calls", function="MPI_Barrier")["seconds"], abs=1e-5)


def test_an_optimised_and_relinked_program_has_its_routines_too(box):
    box.run(routines("-finstrument-functions", "-O2", relink=True))
    calls = below_the_program(box.report())
    assert calls["dynamics::advect/dynamics::synchronise"] == 6
    assert calls["diffuse/dynamics::synchronise"] == 2


def test_one_caller_sees_only_the_wrapper(box):
    site = box.profile(routines()).row("sites", function="MPI_Barrier")
    assert (site["line"], site["calls"]) == (line_of(FORTRAN, "in the wrapper"), 8)


@pytest.mark.parametrize("depth", [2, 32])
def test_more_callers_tell_the_wrappers_users_apart(box, depth):
    sites = box.profile(routines(), "--callers", depth).rows("sites", function="MPI_Barrier")
    assert {site["line"] for site in sites} == {line_of(FORTRAN, "in the wrapper")}
    assert {site["callers"][0]["line"]: site["calls"] for site in sites} == {
        line_of(FORTRAN, "from advect"): 6, line_of(FORTRAN, "from diffuse"): 2}

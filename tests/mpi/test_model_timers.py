"""The regions of DrHook and GPTL become mpitap's. tests/platforms has ESMF's, and the real GPTL."""

import re
from pathlib import Path

import pytest

from harness import mpiexec, program
from model_timers import C_TREE, calls_by_name, check_gptl, flags_of

E3SM_TREE = {"step": 4, "step/exchange": 4, "step/a:physics": 4, "step/a:physics/a:columns": 40}
DRHOOK_TREE = {"MODEL": 1, "MODEL/STEP": 5, "MODEL/STEP/EXCHANGE": 5, "MODEL/STEP/DESCEND": 15}
MODELS = pytest.mark.parametrize("source, tree", [("gptl_model.c", C_TREE),
                                                  ("gptl_model.F90", E3SM_TREE)], ids=["c", "e3sm"])


def archive(box):
    box.run(["cc", "-c", "-fPIC", Path(__file__).parent / "programs/adopt/gptl.c"])
    box.run(["ar", "rc", "libgptl.a", "gptl.o"])
    return box.path / "libgptl.a"


def shared_model(source):
    return program(f"adopt/{source}", flags=["-DE3SM"], libs=[program("adopt/gptl.c", shared=True)])


@MODELS
def test_a_shared_gptl_needs_only_the_preload(box, source, tree):
    check_gptl(box, shared_model(source), tree)


@MODELS
def test_a_static_gptl_needs_the_flags_that_info_prints(box, source, tree):
    libs = [archive(box), *flags_of(box, "--adopt-timers")]
    check_gptl(box, program(f"adopt/{source}", flags=["-DE3SM"], libs=libs), tree)


@pytest.mark.once
def test_the_flags_and_the_preload_together_count_once(box):
    libs = [program("adopt/gptl.c", shared=True), *flags_of(box, "--adopt-timers")]
    check_gptl(box, program("adopt/gptl_model.c", libs=libs), C_TREE)


@pytest.mark.once
def test_linking_with_mpitap_does_not_stand_in_for_a_timer_library(box):
    (box.path / "alone.c").write_text("int GPTLenable(void);\nint main() { return GPTLenable(); }")
    job = box.run(["cc", "alone.c", *flags_of(box)], status=1)
    assert "undefined reference to `GPTLenable'" in job.stderr


@pytest.mark.once
def test_adoption_can_be_switched_off(box):
    report = box.profile(mpiexec(1, shared_model("gptl_model.c")), "--adopt-timers=off")
    assert (report["regions"], report.job.figures["step"]) == ([], 5)


def drhook_model():
    modules, = Path("/usr/lib").glob("*/fortran/gfortran-mod-*/fiat")
    return program("adopt/drhook_model.F90", flags=[f"-I{modules}"], libs=["-lfiat"])


# Debian builds DrHook for Open MPI.
@pytest.mark.needs("openmpi", "debian")
def test_drhooks_regions_have_its_own_counts(box):
    report = box.profile(mpiexec(1, drhook_model()), env={"DR_HOOK": 1, "DR_HOOK_OPT": "prof"})
    assert (report.region_calls(), report["warnings"]) == (DRHOOK_TREE, [])
    own, = box.path.glob("drhook.prof.*")
    rows = re.findall(r" (\d+) +[\d.]+ +[\d.]+ +\*?([A-Z]+)@1$", own.read_text(), re.M)
    assert calls_by_name(report) == {name: int(calls) for calls, name in rows}


@pytest.mark.needs("openmpi", "debian")
@pytest.mark.parametrize("arguments", [[], ["initialise first"]])
def test_drhooks_regions_appear_while_it_stays_off(box, arguments):
    command = mpiexec(2, drhook_model(), *arguments)
    bare = box.run(command, env={"DR_HOOK_OPT": "prof"})
    report = box.profile(command, "--summary=off", env={"DR_HOOK_OPT": "prof"})
    assert report.region_calls() == {path: 2 * calls for path, calls in DRHOOK_TREE.items()}
    assert report.region("MODEL", "STEP", "EXCHANGE")["mpi_seconds"] > 0
    assert (report.job.stdout, report.job.stderr) == (bare.stdout, bare.stderr)
    assert (report["warnings"], list(box.path.glob("drhook*"))) == ([], [])

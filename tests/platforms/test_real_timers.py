"""ESMF from conda-forge, and the GPTL in TEST_GPTL. `tests/platforms/run esmf gptl` runs these."""

import os
import re
from pathlib import Path

import pytest

from harness import program
from model_timers import C_TREE, calls_by_name, check_gptl, flags_of

ESMF = Path(os.environ.get("TEST_CONDA", Path.home() / ".cache/mpitap/conda")) / "esmf"


@pytest.mark.parametrize("profiles", [False, True])
def test_esmfs_regions_have_its_own_counts(box, profiles, monkeypatch):
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{ESMF}/bin")
    model = program("adopt/esmf_model.F90", compilers={"fortran": ESMF / "bin/mpif90"},
                    flags=[f"-I{ESMF}/mod"], libs=["-lesmf_fullylinked"])
    report = box.profile([ESMF / "bin/mpiexec", "-n", 1, model],
                         env={"ESMF_RUNTIME_PROFILE": "ON" if profiles else None})
    assert report.region_calls() == {"step": 5, "step/exchange": 5}
    assert report.region("step", "exchange")["mpi_seconds"] > 0
    own = "".join(path.read_text() for path in box.path.glob("PET0.ESMF_LogFile"))
    counts = {name: int(calls) for name, calls in re.findall(r" (step|exchange) +(\d+) ", own)}
    assert counts == (calls_by_name(report) if profiles else {})


def without_mpi_wrappers(box, archive):
    """Those of a GPTL that was configured with PMPI would come before mpitap's."""
    copy = box.path / archive.name
    box.run(["objcopy", "--wildcard", "--localize-symbol=MPI_*", "--localize-symbol=mpi_*",
             archive, copy])
    return copy


@pytest.mark.parametrize("static", [False, True])
@pytest.mark.parametrize("source, tree", [("gptl_model.c", C_TREE),
                                          ("gptl_model.F90", {"step": 4, "step/exchange": 4})])
def test_gptls_regions_have_its_own_counts(box, source, tree, static):
    lib = Path(os.environ["TEST_GPTL"]) / "lib"
    libs = ([*(without_mpi_wrappers(box, lib / name) for name in ("libgptlf.a", "libgptl.a")),
             *flags_of(box, "--adopt-timers")] if static else
            [f"-L{lib}", f"-Wl,-rpath,{lib}", "-lgptlf", "-lgptl"])
    check_gptl(box, program(f"adopt/{source}", libs=[*libs, "-fopenmp", "-lm"]), tree)

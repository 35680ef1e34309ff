"""What a user does with an install, and what they should see."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from harness import BUILD, ROOT
from toolchain import CMAKE

PROJECT = Path(__file__).parent / "project"
BUILDS = {"mpich": BUILD,
          "openmpi": Path(os.environ.get("TEST_BUILD_OPENMPI", ROOT / "build/openmpi")).resolve()}
SONAMES = {"mpich": "libmpich.so.12", "openmpi": "libmpi.so.40"}


def launch(mpi, program):
    return [f"mpiexec.{mpi}", "-n", 2, program]


def needed_libraries(path):
    dynamic = subprocess.check_output(["readelf", "-d", path], text=True)
    return set(re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic))


def configure_project(box, mpi, languages, *options, **keywords):
    return box.run([CMAKE, "-S", PROJECT, "-B", "user", "-GNinja", f"-DLANGUAGES={languages}",
                    f"-DMPI_EXECUTABLE_SUFFIX=.{mpi}", *options], **keywords)


def check_relinked(box, mpi, program, binding, regions=True, **keywords):
    """Runs a program that was linked with mpitap, and returns its job."""
    job = box.run(launch(mpi, program), **keywords)
    report = box.report()
    assert report.calls("MPI_Barrier", binding=binding) == 6, job
    assert report.region_calls() == ({"steps": 2} if regions else {})
    for run in box.runs():
        shutil.rmtree(run)
    return job


def check_profiles_fortran(box, command, mpi, **keywords):
    """Profiles an unchanged program with `command`, and returns the summary."""
    box.run([f"mpif90.{mpi}", "-g", PROJECT / "unchanged.f90", "-o", "unchanged"])
    job = box.run([*command, "run", *launch(mpi, "./unchanged")], **keywords)
    assert box.report().calls("MPI_Barrier", binding="fortran") == 6, job
    assert re.search(r"\b6 +MPI_Barrier|MPI_Barrier +6\b", job.stderr), job
    return job.stderr

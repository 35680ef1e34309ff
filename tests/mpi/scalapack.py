"""ScaLAPACK's LU test, a real program in Fortran over C, as Debian ships it for each MPI."""

from pathlib import Path

from harness import ROOT, has, mpiexec


def xdlu_job(box):
    """Puts small problems in the box, and gives the command that solves them on two ranks."""
    problems = (ROOT / "tests/benchmark/recorder/programs/LU.dat").read_text()
    (box.path / "LU.dat").write_text(problems.replace("200 250 300 350", "5 9 24 57")
                                     .replace("\n18 ", "\n3 "))
    mpi = "mpich" if has("mpich") else "openmpi"
    [xdlu] = Path("/usr/lib").glob(f"*/scalapack/{mpi}-tests/xdlu")
    return mpiexec(2, xdlu)

"""The tutorial model of OASIS3-MCT, as Debian ships it, with sleeps for its work.

Debian builds the coupler for Open MPI. The two programs are model1, an ocean of 6 steps, and
model2, an atmosphere of 12."""

import gzip
import subprocess
from pathlib import Path

from harness import PROGRAMS, mpiexec

TUTORIAL = Path("/usr/share/doc/liboasis3-doc/examples/tutorial")
STEPS = {"model1": 6, "model2": 12}

# Each form is a list of edits to the namcouple. Without the ocean's LAG, the atmosphere needs the
# field of the same step. The two then take turns all the time if they exchange fields each hour,
# and for a part of it with the tutorial's periods of two and three hours.
NO_LAG = [("LAG=+3600", "")]
HOURLY = [("FRECVATM 1 7200", "FRECVATM 1 3600"), ("FRECVOCN  1 10800", "FRECVOCN  1 3600")]
FORMS = {"side by side": [], "partly in turn": NO_LAG, "in turn": NO_LAG + HOURLY}

# Without this, a field that is too large to be sent at once would stay with its sender until that
# wakes, and the programs would take turns in every form.
ENVIRONMENT = {"OMPI_MCA_btl_vader_eager_limit": 1 << 18,
               "OMPI_MCA_btl_vader_max_send_size": 1 << 18,
               "OMPI_MCA_btl_vader_segment_size": 1 << 24}


def read(name):
    path = TUTORIAL / name
    return path.read_bytes() if path.exists() else gzip.decompress(
        (TUTORIAL / f"{name}.gz").read_bytes())


def build(directory):
    """Leaves both programs there. programs/oasis/work.f90 stands in for their one kernel."""
    def fortran(*arguments):
        subprocess.run(["mpif90.openmpi", "-g", "-w", "-DUSE_DOUBLE_PRECISION", "-DDECOMP_APPLE",
                        "-I/usr/include/psmile.MPI1", "-I/usr/include", *arguments],
                       cwd=directory, check=True, timeout=300)

    shared = ["decomp_def", "read_dimgrid", "read_grid", "routine_hdlerr"]
    fortran("-c", PROGRAMS / "oasis/work.f90", *(TUTORIAL / f"{name}.F90" for name in shared))
    for model in STEPS:
        (directory / f"{model}.F90").write_bytes(read(f"{model}.F90_TP"))
        fortran(f"{model}.F90", "work.o", *(f"{name}.o" for name in shared), "-o", model,
                "-l:libpsmile.MPI1.a", "-l:libmct.a", "-l:libmpeu.a", "-l:libscrip.a",
                "-lnetcdff", "-lnetcdf")


def job(directory, form, work, split):
    """Puts the input beside the programs, and gives the command. `work` has each one's seconds
    on one rank, and `split` its ranks. The first job there also makes remapping weights."""
    for packed in (TUTORIAL / "data_oasis3").glob("*.nc.gz"):
        (directory / packed.stem).write_bytes(gzip.decompress(packed.read_bytes()))
    namcouple = read("data_oasis3/namcouple_TP").decode()
    # EXPOUT would write every field to a file too, and the log is long.
    for old, new in [("nc EXPOUT", "nc EXPORTED"), ("\n  10\n", "\n  0\n"), *FORMS[form]]:
        assert old in namcouple, old
        namcouple = namcouple.replace(old, new)
    (directory / "namcouple").write_text(namcouple)
    first, second = ([directory / model, seconds / ranks / STEPS[model]]
                     for model, seconds, ranks in zip(STEPS, work, split))
    return mpiexec(split[0], *first, ":", "-n", split[1], *second)

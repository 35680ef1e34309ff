"""Programs from flang, on Debian's MPICH and the mpitap in TEST_BUILD, both built with gfortran.
The MPI's modules do not fit flang, so this goes as far as mpif.h."""

from pathlib import Path

from harness import PREFIX, RELINK, line_of, mpiexec

HERE = Path(__file__).parent


def profile(box, *sources):
    includes = box.run(["pkg-config", "--cflags-only-I", "mpich"]).stdout.split()
    box.run(["flang-new-19", "-g", *includes, *sources, *RELINK, "-lmpichfort", "-lmpich"])
    return box.profile(mpiexec(2, "./a.out"))


def test_a_fixed_form_program_keeps_its_results_and_is_counted(box):
    report = profile(box, HERE / "legacy.f")
    assert report.job.stdout == "everyone  3  8\n"
    assert {row["binding"] for row in report["calls"]} == {"fortran"}
    assert report.calls("MPI_Allreduce") == 2
    assert report.bytes("MPI_Irecv") == (0, 64)
    assert report.peers() == {(1, 0): (1, 64)}
    assert report.region_calls() == {"sum": 2, "exchange": 2}
    site = report.row("sites", function="MPI_Comm_rank")
    assert site["line"] == line_of(HERE / "legacy.f", "MPI_COMM_RANK")


def test_the_module_compiles_from_its_source(box):
    report = profile(box, PREFIX / "include/mpitap.f90", HERE / "timed.f90")
    assert report.region_calls() == {"step": 2, "step/solve": 2}

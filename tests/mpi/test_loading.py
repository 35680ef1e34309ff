"""The library in processes of every kind, and launches that must stay apart."""

import shlex
import shutil
import sys

import pytest

from front_tools import barriers_of_each_run
from harness import LIBRARY, MPITAP, mpiexec, program
from toolchain import other_compiler

PRELOADED = {"LD_PRELOAD": LIBRARY}
CALL_BARRIERS = "import ctypes, sys; sys.exit(ctypes.CDLL(sys.argv[1]).barriers(3))"


def barriers(count, **options):
    return [program("loading/barriers.c", **options), count]


@pytest.mark.parametrize("command", [["ls"], ["bash", "-c", "ls | cat"], mpiexec(2, "true")],
                         ids=["ls", "bash", "launcher"])
def test_a_program_without_mpi_shows_no_trace_of_the_library(box, command):
    job = box.run(command, env={**PRELOADED, "MPITAP_VERBOSE": "on", "MPITAP_TRAEC": "on"})
    assert (job.stdout, job.stderr) == ("", "")
    assert list(box.path.iterdir()) == []


@pytest.mark.parametrize("write", ["instant", "buffered"])
def test_children_do_not_record(box, write):
    report = box.profile(mpiexec(1, program("loading/forks.c", relink=True)), "--write", write)
    assert report.counts() == {"MPI_Init": 1, "MPI_Barrier": 2, "MPI_Finalize": 1}
    assert report.region_calls() == {"parent": 1}
    assert report["run"]["complete"] and report["run"]["off_seconds"] == 0
    assert report["warnings"] == [] and len(box.runs()) == 1


def test_the_exit_of_a_child_does_not_end_the_record(box):
    job = box.start(mpiexec(1, program("loading/forks.c", relink=True), "stay")).wait_for("forked")
    assert [rank["state"] for rank in box.report()["ranks"]] == ["running"]
    assert job.messages == []


@pytest.mark.parametrize("source", [
    "barriers.c", pytest.param("barriers.f90", marks=pytest.mark.needs("fortran"))])
def test_mpi_loaded_by_an_interpreter_is_recorded(box, source):
    library = program("loading/" + source, shared=True)
    report = box.profile(mpiexec(2, sys.executable, "-c", CALL_BARRIERS, library))
    assert report.counts() == {"MPI_Init": 2, "MPI_Barrier": 6, "MPI_Finalize": 2}
    assert report.row("sites", function="MPI_Barrier")["file"].endswith(source)


def test_a_relinked_library_loaded_by_an_interpreter_is_recorded(box):
    library = program("loading/barriers.c", shared=True, relink=True)
    box.run(mpiexec(2, sys.executable, "-c", CALL_BARRIERS, library))
    assert box.report().counts() == {"MPI_Init": 2, "MPI_Barrier": 6, "MPI_Finalize": 2}


@pytest.mark.needs("other_mpi", "debian")
@pytest.mark.parametrize("way", ["linked", "dlopen", "fortran"])
def test_a_program_of_the_other_mpi_gets_one_message_that_names_both(box, way):
    compilers = {"c": other_compiler("mpicc"), "fortran": other_compiler("mpif90")}
    if way == "linked":
        command = barriers(1, compilers=compilers)
    elif way == "fortran":
        command = [program("counting/exchange.F90", flags=["-ffree-line-length-none"],
                           compilers=compilers)]
    else:
        library = program("loading/barriers.c", shared=True, compilers=compilers)
        command = [sys.executable, "-c", CALL_BARRIERS, library]
    job = box.run(command, env=PRELOADED, status=1)
    [message] = job.stderr.splitlines()
    assert "MPICH" in message and "Open MPI" in message


def test_relinked_and_preloaded_from_elsewhere_counts_once(box):
    copy = shutil.copy(LIBRARY, box.path / "another.so")
    box.run(mpiexec(2, *barriers(3, relink=True)), env={"LD_PRELOAD": f"{copy}:{LIBRARY}"})
    assert barriers_of_each_run(box) == [6]


def test_relinked_and_under_run_counts_once(box):
    box.mpitap("run", *mpiexec(2, *barriers(3, relink=True)))
    assert barriers_of_each_run(box) == [6]


def test_one_program_of_a_coupled_job_records_alone(box):
    box.run(mpiexec(2, *barriers(3), ":", "-n", 1, MPITAP, "exec", *barriers(3)))
    report = box.report()
    assert (report["run"]["ranks"], report["run"]["recorded_ranks"]) == (3, 1)
    assert report.calls("MPI_Barrier") == 3
    assert [rank["rank"] for rank in report["ranks"]] == [2]
    assert any("0-1" in warning for warning in report["warnings"]), report["warnings"]


def test_jobs_that_start_together_are_separate_runs(box):
    commands = [mpiexec(2, *barriers(count, relink=True)) for count in (1, 2, 3)]
    # Open MPI's launchers race to make one session directory, with or without mpitap.
    for job in [box.start(command, env={"TMPDIR": temporary(box, number)})
                for number, command in enumerate(commands)]:
        job.wait()
    assert barriers_of_each_run(box) == [2, 4, 6]


def temporary(box, number):
    (box.path / str(number)).mkdir()
    return box.path / str(number)


def test_a_job_that_is_run_again_is_a_new_run_and_the_newest(box):
    for count in 2, 1:
        box.run(mpiexec(2, *barriers(count, relink=True)))
    assert barriers_of_each_run(box) == [2, 4]
    assert box.report().calls("MPI_Barrier") == 2


def test_programs_started_without_a_launcher_are_separate_runs(box):
    for count in 1, 2:
        box.run(barriers(count, relink=True))
    assert barriers_of_each_run(box) == [1, 2]


def test_a_script_that_launches_twice_makes_two_runs(box):
    launches = [shlex.join(map(str, mpiexec(2, *barriers(count)))) for count in (1, 2)]
    box.mpitap("run", "sh", "-c", " && ".join(launches))
    assert barriers_of_each_run(box) == [2, 4]


def test_ranks_behind_a_wrapper_script_are_one_run(box):
    wrapper = ["sh", "-c", '"$@"; exit', "sh"]
    box.run(mpiexec(2, *wrapper, *wrapper, *barriers(3, relink=True)))
    assert barriers_of_each_run(box) == [6]


def test_rank_0_ends_with_the_command_that_reports(box):
    job = box.run(mpiexec(2, *barriers(1, relink=True)))
    [line] = job.stderr.splitlines()
    assert "mpitap report" in line and box.runs()[0].name in line
    assert job.stdout == ""

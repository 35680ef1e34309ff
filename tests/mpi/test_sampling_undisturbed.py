"""Sampling changes nothing in the program. Where it might, it is off, and the report says why."""

import re

import pytest

from harness import mpiexec, program

SOURCE = "sampling/undisturbed.c"


def job(scenario, *flags, before=()):
    return mpiexec(1, *before, program(SOURCE, flags=["-O1", *flags]), scenario)


def sampled_work(report):
    return report.row("routines", name="work")["seconds"]


def warning_on(report, text):
    [warning] = [warning for warning in report["warnings"] if text in warning]
    return warning


@pytest.mark.parametrize("scenario", [
    "system_calls", "blocked_signals", "own_handlers", "children",
    *(pytest.param(name, marks=pytest.mark.once)
      for name in ("changes_user", "tiny_alternate_stack", "loader_and_allocator"))])
def test_the_program_notices_nothing_and_is_still_sampled(box, scenario):
    report = box.profile(job(scenario), "--sample", "stacks")
    assert sampled_work(report) == pytest.approx(0.2, rel=0.25) and report["warnings"] == []


@pytest.mark.once
def test_a_thread_with_a_small_stack_is_left_alone(box):
    report = box.profile(job("small_stack"), "--sample", "stacks")
    assert sampled_work(report) == pytest.approx(0.2, rel=0.25)
    assert "not sampled" in warning_on(report, "KiB of stack")


@pytest.mark.once
def test_the_time_of_threads_too_brief_to_sample_is_owned_up_to(box):
    report = box.profile(job("brief_threads"))
    assert report["sampling"]["missed_seconds"] + report["sampling"]["seconds"] >= 0.38
    assert warning_on(report, "the routines leave out")


@pytest.mark.once
def test_gprof_keeps_its_samples(box):
    command = job("only_works", "-pg")
    report = box.profile(command)
    assert report["routines"] == [] and "gprof" in warning_on(report, "sampling is off")
    flat = box.run(["gprof", "--brief", "--flat-profile", command[-2]]).stdout
    percent, _, seconds = re.search(r"^.* work$", flat, re.MULTILINE)[0].split()[:3]
    assert float(percent) > 80 and float(seconds) > 0.1
    assert sampled_work(box.profile(command, "--sample", "on")) == pytest.approx(0.2, rel=0.25)


@pytest.mark.once
def test_an_old_kernel_is_not_sampled_unless_asked(box):
    command = job("only_works", before=["setarch", "--uname-2.6"])
    report = box.profile(command)
    assert report["routines"] == [] and "EINTR" in warning_on(report, "sampling is off")
    assert sampled_work(box.profile(command, "--sample", "on")) > 0.15


@pytest.mark.once
def test_address_sanitizer_is_sampled(box):
    command = mpiexec(1, program(SOURCE, flags=["-fsanitize=address"], libs=["-static-libasan"],
                                 relink=True), "only_works")
    report = box.profile(command, "--sample", "stacks", env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert sampled_work(report) == pytest.approx(0.2, rel=0.25)


@pytest.mark.once
def test_python_keeps_its_own_timers_and_handlers(box):
    script = """
import ctypes, signal, sys, time
mpi = ctypes.CDLL(sys.argv[1], ctypes.RTLD_GLOBAL) and ctypes.CDLL(None)
mpi.MPI_Init(None, None)
alarms = []
signal.signal(signal.SIGALRM, lambda *_: alarms.append(1))
signal.setitimer(signal.ITIMER_REAL, 0.05)
end = time.process_time() + 0.3
while time.process_time() < end:
    sum(range(10000))
assert alarms == [1]
mpi.MPI_Finalize()
"""
    library = program(SOURCE, shared=True)
    report = box.profile(mpiexec(1, "/usr/bin/python3", "-c", script, library), "--sample", "on")
    assert sum(row["seconds"] for row in report["routines"] if "python" in row["module"]) > 0.15

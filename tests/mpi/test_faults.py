"""The recorder when the system refuses it something: the program ends with its own result, there is
one warning, and the report says what is missing."""

import stat

import pytest

from harness import MPITAP, mpiexec, program

ROUNDS, CALLS, THREADS = 20, 10000, 3000
RESULT = f"sum {2 * sum(range(ROUNDS)) + ROUNDS}\n"
MODES = ["instant", "buffered"]


def run(box, fault, mode="instant", fail=None, after=0, **settings):
    env = {"MPITAP_TRACE": "on", "MPITAP_WRITE": mode, "MPITAP_SUMMARY": "off",
           **{f"MPITAP_{name.upper()}": value for name, value in settings.items()}}
    # UCX would put itself between mpitap and the mmap that refuses.
    scarce = [f"LD_PRELOAD={program('status/scarcity.c', shared=True)}", f"FAIL={fail}",
              f"FAIL_AFTER={after}", "UCX_MEM_EVENTS=no"] if fail else []
    faults = program("status/faults.c", relink=True)
    job = box.run(mpiexec(2, "env", *scarce, faults, fault), env=env)
    assert job.stdout == RESULT
    return job


def only_warning(job):
    assert len(job.messages) == 1, job
    return job.messages[0]


def check_partial(box, cause):
    report = box.report()
    assert report["run"]["complete"] is False
    assert any(cause in warning for warning in report["warnings"]), report["warnings"]
    assert report.calls("MPI_Send") <= 2 * ROUNDS * CALLS
    box.mpitap("status")


def test_an_unwritable_directory(box):
    """A path below a plain file, because root may write to any directory."""
    (box.path / "file").write_text("mine")
    warning = only_warning(run(box, "none", output=box.path / "file/runs"))
    assert "file/runs" in warning and "Not a directory" in warning and "MPITAP_OUTPUT" in warning
    assert (box.path / "file").read_text() == "mine"
    for output in "file/runs", "/proc/runs":  # by its permissions, root may write to the second
        job = box.mpitap("run", "-o", output, *mpiexec(1, program("status/where.c")))
        assert "nothing was recorded: cannot write" in job.messages[-1]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("fail, cause", [("space", "No space left"), ("quota", "quota exceeded")])
def test_a_disk_or_quota_that_fills_in_mid_run(box, fail, cause, mode):
    assert cause in only_warning(run(box, "none", mode, fail, after=6))
    check_partial(box, cause)


def test_a_disk_that_is_full_from_the_start(box):
    assert "No space left" in only_warning(run(box, "none", fail="space"))
    assert not list(box.path.glob("mpitap-*/*.node"))


@pytest.mark.parametrize("mode", MODES)
def test_a_limit_on_file_size(box, mode):
    assert "File too large" in only_warning(run(box, "size_limit", mode))
    check_partial(box, "File too large")


@pytest.mark.parametrize("after, mode", [(0, "instant"), (1, "instant"), (3, "buffered"),
                                         (8, "instant"), (12, "instant"), (16, "buffered"),
                                         (20, "instant")])
def test_allocations_that_fail(box, after, mode):
    assert "memory" in only_warning(run(box, "none", mode, "memory", after))
    # The first few allocations come before there is a run.
    if box.runs() or after >= 8:
        check_partial(box, "memory")


def test_no_descriptor_for_the_run_file(box):
    assert "Too many open files" in only_warning(run(box, "none", fail="descriptors"))


@pytest.mark.parametrize("mode", MODES)
def test_descriptors_that_run_out_in_mid_run_lose_nothing(box, mode):
    assert run(box, "no_descriptors", mode).messages == []
    report = box.report()
    assert report["run"]["complete"] and report.calls("MPI_Send") == 2 * ROUNDS * CALLS


@pytest.mark.parametrize("mode", MODES)
def test_a_run_that_is_deleted_meanwhile(box, mode):
    assert "was deleted" in only_warning(run(box, "deleted", mode))
    assert not list(box.path.glob("mpitap-*/*.node"))


@pytest.mark.parametrize("mode", MODES)
def test_thousands_of_short_lived_threads_are_counted_in_bounded_space(box, mode):
    assert run(box, "threads", mode).messages == []
    report = box.report()
    assert report.calls("MPI_Send") == 2 * (ROUNDS * CALLS + THREADS)
    assert report.region("thread")["calls"] == 2 * THREADS
    # A block of its own for each thread would take 8 KiB.
    assert sum(node.stat().st_size for node in box.path.glob("*/*.node")) < 2 * THREADS * 2048


def test_run_files_get_the_users_umask(box):
    box.run(["sh", "-c", 'umask 027; exec "$@"', "-", MPITAP, "run",
             *mpiexec(1, program("status/where.c"))])
    directory, = box.runs()
    node, = directory.glob("*.node")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (directory, node)] == [0o750, 0o640]


def test_a_foreign_file_in_the_place_of_the_run_is_left_alone(box):
    """A batch job's ids name its run, so the name can be taken beforehand."""
    env = {"SLURM_JOB_ID": 7, "SLURM_STEP_ID": 0, "SLURM_PROCID": 0, "SLURM_NTASKS": 1}
    alone = program("status/timers_only.c", relink=True)
    box.run([alone], env=env)
    node, = box.path.glob("mpitap-*/*.node")
    node.write_text("somebody's notes")
    box.run([alone], env=env)
    assert node.read_text() == "somebody's notes"
    assert len(box.runs()) == 2

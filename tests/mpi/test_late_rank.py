"""A file of its own, so that its minute of sleep passes while other tests run."""

from harness import mpiexec, program


def test_a_rank_that_starts_a_minute_late_joins_the_same_run(box):
    executable = program("loading/barriers.c", relink=True)
    late = ["sh", "-c", f"sleep 61; exec '{executable}' 3"]
    box.run(mpiexec(1, executable, 3, ":", "-n", 1, *late), timeout=150)
    [run] = box.runs()
    report = box.report(run)
    assert report.calls("MPI_Barrier") == 6
    assert report["run"]["recorded_ranks"] == 2 and report["run"]["complete"]
    assert report["run"]["seconds"] < 30

"""Ranks find their run by their launch, and not by the time at which each starts."""

from harness import mpiexec, program


def test_a_rank_that_starts_an_hour_late_joins_the_same_run(box):
    executable = program("loading/barriers.c", relink=True)
    clock = program("loading/hour_ahead.c", shared=True)
    late = ("until [ -e mpitap-*/*.node ]; do sleep 0.02; done; "
            f"LD_PRELOAD='{clock}' exec '{executable}' 3")
    box.run(mpiexec(1, executable, 3, ":", "-n", 1, "sh", "-c", late))
    [run] = box.runs()
    report = box.report(run)
    assert report.calls("MPI_Barrier") == 6
    assert report["run"]["recorded_ranks"] == 2 and report["run"]["complete"]
    assert report["run"]["seconds"] < 60

"""Programs that use signals, forks or very many names, and must still be recorded rightly."""

import pytest

from harness import mpiexec, program

HANDLERS = "timers/handlers.c"


@pytest.mark.once
@pytest.mark.parametrize("kind", ["communicators", "marks"])
def test_names_of_another_kind_leave_room_for_a_timer(box, kind):
    report = box.profile(mpiexec(1, program("timers/limits.c", relink=True), kind), "--trace")
    assert report.region_calls() == {"solve": 1}
    warning, = report["warnings"]
    assert f"names of {kind} (the limit is 10000)" in warning


@pytest.mark.once
def test_pcontrol_names_stop_at_the_limit_with_one_warning(box):
    report = box.profile(mpiexec(1, program("timers/limits.c", relink=True), "pcontrol_names"))
    assert report.region_calls() == {f"patch {number}": 1 for number in range(10000)}
    warning, = report["warnings"]
    assert "names of timers and regions (the limit is 10000)" in warning


@pytest.mark.parametrize("handler, mode", [("timers", "instant"), ("timers", "buffered"),
                                           ("restart", "instant"), ("the_rest", "instant")])
def test_a_signal_handler_may_call_mpitap_at_any_point(box, handler, mode):
    report = box.profile(mpiexec(1, program(HANDLERS, relink=True), handler), "--trace",
                         "--write", mode)
    steps, handled = report.job.figures["steps"], report.job.figures["handled"]
    assert handled > 100 and report["run"]["complete"]
    assert [report.calls(f"MPI_{name}") for name in ("Irecv", "Send", "Wait")] == [steps] * 3
    assert report["trace"]["messages"] == steps
    assert report.region("after")["calls"] == 1
    assert not any("damage" in warning for warning in report["warnings"])
    if handler == "timers":
        assert report["warnings"] == []
        alarms = sum(row["calls"] for row in report["regions"] if row["path"][-1] == "alarm")
        assert 0 < alarms <= handled
        assert sum(report.region("whole", f"name {number}")["calls"]
                   for number in range(0, 2000, 100)) == steps / 100


def test_a_signal_handler_may_switch_recording(box):
    report = box.profile(mpiexec(1, program(HANDLERS, relink=True), "switches"), "--trace")
    assert 0 < report.calls("MPI_Send") < report.job.figures["steps"]
    assert report["run"]["complete"]
    assert not any("damage" in warning for warning in report["warnings"])


@pytest.mark.once
def test_timers_go_on_after_a_signal_handler_has_jumped_out_of_one(box):
    report = box.profile(mpiexec(1, program(HANDLERS, relink=True), "jump"))
    assert [row["calls"] for row in report["regions"] if row["path"][-1] == "after"] == [1]


@pytest.mark.parametrize("rank", ["child", "parent"])
def test_after_an_early_fork_the_process_that_starts_mpi_is_the_rank(box, rank):
    report = box.profile(mpiexec(2, program("timers/forks.c", relink=True), rank))
    assert len(box.runs()) == 1
    assert (len(report["ranks"]), report["run"]["complete"], report["warnings"]) == (2, True, [])
    assert report.calls("MPI_Barrier") == 2
    assert report.region_calls() == {"launch": 2, "solve": 2}


@pytest.mark.needs("mpich")
def test_a_child_that_outlives_its_parent_is_the_rank(box):
    """Open MPI's launcher ends a job whose rank exits before MPI_Init."""
    report = box.profile(mpiexec(2, program("timers/forks.c", relink=True), "orphan"))
    assert (len(report["ranks"]), report.calls("MPI_Barrier")) == (2, 2)
    assert report.region("solve")["calls"] == 2
    warning, = report["warnings"]
    assert "several records of ranks 0-1" in warning


@pytest.mark.once
def test_a_program_that_traps_invalid_arithmetic_survives_missing_kernel_counts(box):
    trapping = program("loading/traps_arithmetic.c", relink=True, libs=["-rdynamic", "-lm"])
    box.run([trapping])
    assert box.report().calls("MPI_Barrier") == 5

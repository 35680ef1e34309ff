"""However a program starts and ends MPI, its record is whole."""

import json

import pytest

from bindings import WITHOUT_CXX_BINDINGS
from harness import MPITAP, mpiexec, program

PLAIN = {"MPI_Init": 2, "MPI_Barrier": 4, "MPI_Finalize": 2}


def lifetime(scenario, ranks=2):
    return mpiexec(ranks, program("counting/lifetime.c"), scenario)


def check_whole(report):
    assert report["run"]["complete"] and report["warnings"] == []
    assert [rank["state"] for rank in report["ranks"]] == ["finished", "finished"]


@pytest.mark.needs("late_finalize")
@pytest.mark.parametrize("write", ["instant", "buffered"])
@pytest.mark.parametrize("scenario", ["from_atexit", "from_destructor"])
def test_finalize_while_the_process_exits(box, scenario, write):
    report = box.profile(lifetime(scenario), "--write", write)
    assert report.counts() == PLAIN
    check_whole(report)


def test_init_before_main(box):
    report = box.profile(lifetime("finish"), env={"START_IN_CONSTRUCTOR": 1})
    assert report.counts() == PLAIN
    check_whole(report)


def test_mpi_on_a_thread_that_ends_before_the_process(box):
    report = box.profile(lifetime("on_a_thread"))
    assert report.counts() == PLAIN
    check_whole(report)


def test_questions_before_init_and_after_finalize_are_counted(box):
    report = box.profile(lifetime("asks_before_and_after"))
    assert report.counts() == {**PLAIN, "MPI_Initialized": 2, "MPI_Finalized": 2}
    check_whole(report)


def test_calls_from_a_delete_callback_belong_to_the_enclosing_call(box):
    report = box.profile(lifetime("delete_callbacks"))
    assert report.counts() == {**PLAIN, "MPI_Comm_dup": 2, "MPI_Comm_free": 2,
                               "MPI_Comm_create_keyval": 4, "MPI_Comm_set_attr": 4}
    check_whole(report)


def test_a_hang_inside_finalize_is_not_finished(box):
    job = box.start([MPITAP, "run", *lifetime("hang_in_finalize")]).wait_for("hanging", 2)
    ranks = json.loads(box.mpitap("status", "--format", "json").stdout)["ranks"]
    places = [(rank["state"], rank["function"]) for rank in ranks]
    assert places == [("running", "MPI_Finalize")] * 2
    job.kill()
    report = box.report()
    assert not report["run"]["complete"]
    assert [rank["state"] for rank in report["ranks"]] == ["died", "died"]


@pytest.mark.parametrize("way", ["throw", "longjmp"])
def test_calls_are_counted_after_an_error_handler_did_not_return(box, way):
    executable = program("counting/throwing.cpp", flags=WITHOUT_CXX_BINDINGS)
    report = box.profile(mpiexec(2, executable, way))
    assert report.counts() == {
        "MPI_Init": 2, "MPI_Comm_create_errhandler": 2, "MPI_Comm_set_errhandler": 2,
        "MPI_Send": 6, "MPI_Allreduce": 6, "MPI_Finalize": 2,
        **({"MPI_Error_class": 6} if way == "longjmp" else {})}
    assert report.traffic() == {"MPI_Allreduce": (24, 24)}
    check_whole(report)


@pytest.mark.needs("MPI_Session_init")
def test_a_session_without_init_is_recorded(box):
    report = box.profile(mpiexec(2, program("counting/session.c")))
    assert report.calls("MPI_Session_init") == report.calls("MPI_Barrier") == 2
    assert report.peers() == {(1, 0): (1, 12)}
    assert report["run"]["seconds"] > 0
    check_whole(report)


@pytest.mark.needs("spawn")
def test_a_spawned_job_is_a_run_of_its_own(box):
    between_jobs = {"OMPI_MCA_btl": "self,vader,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}
    box.mpitap("run", *lifetime("spawn", ranks=1), env=between_jobs)
    parent, children = sorted(map(box.report, box.runs()), key=lambda run: run["run"]["ranks"])
    assert (parent["run"]["ranks"], children["run"]["ranks"]) == (1, 2)
    assert parent.calls("MPI_Comm_spawn") == 1 and parent.calls("MPI_Barrier") == 0
    assert children.calls("MPI_Barrier") == 2
    assert parent.traffic() == {"MPI_Send": (12, 0)}
    assert children.traffic() == {"MPI_Recv": (0, 12)}
    # A rank of the other world must not pass for one of this.
    assert all(to < 0 for _, to in parent.peers())
    assert all(source < 0 for source, _ in children.peers())

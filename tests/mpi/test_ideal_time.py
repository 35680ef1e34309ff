"""Only a trace can tell a slow network from ranks that wait for each other's work."""

import pytest

from harness import mpiexec, program


def traced(box, case):
    return box.profile(mpiexec(2, program("trace/ideal.c"), case), "--trace")


@pytest.mark.parametrize("case", ["pipeline", "uneven"])
def test_work_that_others_wait_for_stays_in_the_ideal_time(box, case):
    report = traced(box, case)
    ideal = report["trace"]["ideal_seconds"]
    assert 0.99 * report.job.figures["ideal"] <= ideal <= report["run"]["seconds"]
    most_work = max(rank["seconds"] - rank["mpi_seconds"] for rank in report["ranks"])
    assert ideal > most_work + 0.05


def test_a_pipeline_looks_like_a_slow_network_until_it_is_traced(box):
    report = traced(box, "pipeline")
    exact, bound = report["efficiency"], box.report("--no-trace")["efficiency"]
    assert (exact["transfer_is_bound"], bound["transfer_is_bound"]) == (False, True)
    assert exact["serialisation"] * exact["transfer"] == pytest.approx(exact["communication"])
    assert exact["transfer"] >= 0.99 * report.job.figures["ideal"] / report["run"]["seconds"]
    assert exact["serialisation"] < 0.75 and bound["transfer"] <= exact["transfer"]


def test_large_messages_are_put_down_to_the_network(box):
    report = traced(box, "bulk")
    ideal = report["trace"]["ideal_seconds"]
    assert ideal >= 0.99 * report.job.figures["ideal"]
    finding = report.row("findings", kind="network")
    longest = max(rank["seconds"] for rank in report["ranks"])
    assert finding["seconds"] == pytest.approx(longest - ideal)
    assert not box.report("--no-trace").rows("findings", kind="network")

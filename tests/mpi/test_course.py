"""The time axis of a profile: intervals, steps, and the longest calls and passes."""

import pytest
from harness import between, mpiexec, program, wait_until
from pytest import approx

pytestmark = pytest.mark.once


def course(*arguments):
    return mpiexec(2, program("course/steps.c", relink=True), *arguments)


def own_times(report, key):
    return [float(line.split()[1]) for line in report.job.stdout.splitlines()
            if line.split()[0] == key]


def assert_rows_are_steps_1_to(count, rows):
    assert [row["first"] for row in rows] == [
        1 + sum(row["count"] for row in rows[:index]) for index in range(len(rows))]
    assert sum(row["count"] for row in rows) == count


@pytest.mark.parametrize("marks, settings", [
    ("call", []), ("model_time", []), ("both", []), ("region", ["--step", "step"]),
    ("call", ["--step", "step"])])
def test_each_way_to_mark_steps_finds_the_long_one(box, marks, settings):
    report = box.profile(course(marks, 20, 7), *settings)
    assert_rows_are_steps_1_to(20, report["steps"])
    row = report.row("steps", first=7)
    (stall,) = own_times(report, "stall")
    assert between(stall, row["seconds"], max(own_times(report, "long_step")) + row["start"]
                   - report.row("steps", first=6)["start"])
    assert (row["longest_step"], row["most_loaded_rank"]) == (7, 1)
    assert row["longest_seconds"] == approx(row["seconds"], rel=1e-4)
    starts = [row["start"] for row in report["steps"]]
    assert starts == sorted(starts) and starts[7] >= 0.99 * stall
    assert report["warnings"] == []


@pytest.mark.parametrize("source", ["course/steps.f90", "course/steps.f", "course/steps.cpp"])
def test_steps_are_marked_from_each_language(box, source):
    report = box.profile(mpiexec(1, program(source, relink=True)))
    assert_rows_are_steps_1_to(12, report["steps"])


def test_many_steps_take_no_more_room_and_the_long_one_keeps_its_number(box):
    sizes = []
    for count, long_step in (20, 7), (104, 104), (105, 1), (30001, 12345):
        report = box.profile(mpiexec(1, program("course/steps.c", relink=True), "call", count,
                                     long_step))
        rows = report["steps"]
        assert_rows_are_steps_1_to(count, rows)
        assert len(rows) >= min(count, 52)
        longest = max(rows, key=lambda row: row["longest_seconds"])
        assert longest["longest_step"] == long_step
        assert all(0 <= row["longest_step"] - row["first"] < row["count"] for row in rows)
        assert between(sum(own_times(report, "loop")), sum(row["seconds"] for row in rows) + 0.001,
                       report["run"]["seconds"])
        sizes.append(sum(path.stat().st_size for path in box.runs()[-1].glob("*.node")))
    assert len(set(sizes)) == 1


def test_a_step_region_that_is_never_entered_gets_a_warning(box):
    report = box.profile(course("region", 3, 0), "--step", "stpe")
    assert report["steps"] == [] and "--step names 'stpe'" in report["warnings"][0]


def test_the_longest_call_and_pass_are_kept(box):
    report = box.profile(course("region", 20, 7))
    (stall,), whole = own_times(report, "stall"), max(own_times(report, "long_step"))
    assert report["steps"] == []
    assert between(stall, report.region("step")["longest_seconds"], whole)
    assert between(max(own_times(report, "barrier")) / 2,
                   report.row("sites", function="MPI_Barrier")["longest_seconds"],
                   max(own_times(report, "barrier")))


def test_intervals_tile_the_run_and_show_when_the_ranks_waited(box):
    report = box.profile(course("call", 4, 3, 1.2))
    rows = report["intervals"]
    assert 44 <= len(rows) <= 89 and rows[0]["start"] == 0
    assert [row["start"] for row in rows[1:]] == approx(
        [row["start"] + row["seconds"] for row in rows[:-1]])
    assert rows[-1]["start"] + rows[-1]["seconds"] >= 0.999 * report["run"]["seconds"]
    step = report.row("steps", first=3)
    middle = [row for row in rows if 0.4 < row["start"] - step["start"] < 0.8]
    assert {row["most_loaded_rank"] for row in middle} == {1}
    assert [(row["mpi_share"], row["load_balance"]) for row in middle] == [
        approx((0.5, 0.5), abs=0.01)] * len(middle)
    assert "Course, from" in report.job.stderr and "a step, of 4" in report.job.stderr


def test_steps_and_intervals_survive_a_kill(box):
    job = box.start(course("call", 300, 250, 600)).wait_for("stalling")
    wait_until(lambda: box.report()["steps"][-1]["longest_seconds"] > 0.5)
    job.kill()
    report = box.report()
    assert_rows_are_steps_1_to(250, report["steps"])
    assert report["steps"][-1]["longest_step"] == 250
    assert len(report["intervals"]) > 20 and not report["run"]["complete"]
    assert all(rank["cpu_seconds"] is not None for rank in report["ranks"])
    assert report.row("sites", function="MPI_Barrier")["longest_seconds"] > 0.1

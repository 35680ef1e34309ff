"""mpitap diff, on real jobs. tests/unit/reports has its arithmetic."""

import json
import re
import subprocess
from collections import namedtuple
from statistics import mean

import pytest

from harness import PROGRAMS, between, line_of, mpiexec, program

RING = "reports/ring.c"
Run = namedtuple("Run", "path report slept within")


def record(box, name, command):
    job = box.mpitap("run", "-o", name, "--", *command)
    bounds = (mean(map(float, re.findall(rf"{word} ([\d.]+)", job.stdout)))
              for word in ("slept", "within"))
    return Run(box.path / name, box.report(name), *bounds)


def diff(box, before, after, *options, **more):
    return box.mpitap("diff", before.path, after.path, *options, **more)


def diff_json(box, before, after):
    return json.loads(diff(box, before, after, "--format", "json").stdout)


@pytest.fixture(scope="module")
def fast(module_box):
    return record(module_box, "fast", mpiexec(2, program(RING, relink=True, name="ring"), 0.05))


@pytest.fixture(scope="module")
def slow(module_box):
    """Sleeps longer, and was built under another name, from a source whose lines have moved."""
    source = module_box.path / "ring.c"
    source.write_text("\n\n" + (PROGRAMS / RING).read_text())
    return record(module_box, "slow", mpiexec(2, program(source, relink=True, name="new"), 0.85))


def test_the_region_that_sleeps_longer_comes_first_with_its_seconds(box, fast, slow):
    result = diff_json(box, fast, slow)
    first = result["regions"][0]
    assert first["path"] == ["step", "solve"]
    assert between(slow.slept - fast.within, first["change_seconds"], slow.within - fast.slept)
    assert between(fast.slept, first["before"]["seconds"], fast.within)
    assert result["change_seconds"] == pytest.approx(
        slow.report["run"]["seconds"] - fast.report["run"]["seconds"])
    assert diff_json(box, slow, fast)["regions"][0]["change_seconds"] == -first["change_seconds"]


def test_the_text_leads_with_the_verdict_and_the_region(box, fast, slow):
    lines = diff(box, fast, slow).stdout.splitlines()
    assert re.fullmatch(r"The second run is [\d.]+ m?s slower \(\+[\d.]+%\)\.", lines[0])
    heading = next(index for index, line in enumerate(lines) if "Region (self time)" in line)
    value, unit = re.fullmatch(r" *\+([\d.]+) (m?s) .* step/solve", lines[heading + 1]).groups()
    assert between(slow.slept - fast.within, float(value) / (1000 if unit == "ms" else 1),
                   slow.within - fast.slept)


def test_a_run_is_neither_faster_nor_slower_than_itself(box, fast):
    assert diff(box, fast, fast).stdout.startswith("The two runs take the same time.\n")


def test_a_site_has_the_place_that_the_report_gives_it(box, fast):
    def places(rows):
        return {(row["file"], row["line"], row["caller"], row["location"]) for row in rows}

    sites = [site["after"] for site in diff_json(box, fast, fast)["sites"]]
    assert places(sites) == places(fast.report["sites"])
    assert all(site["frames"] == [site["location"]] for site in sites)


@pytest.mark.parametrize("option, caller", [("--strip-debug", "main"), ("--strip-all", None)])
def test_without_lines_a_caller_is_still_a_routine_or_null(box, option, caller):
    bare = box.path / "bare"
    subprocess.run(["strip", option, "-o", bare, program(RING, relink=True, name="ring")],
                   check=True, timeout=60)
    run = record(box, "runs", mpiexec(2, bare, 0))
    site, = [row["after"] for row in diff_json(box, run, run)["sites"]
             if row["function"] == "MPI_Init"]
    assert (site["file"], site["line"], site["caller"]) == (None, None, caller)


def test_calls_outside_the_run_time_come_last(box, fast, slow):
    result = diff_json(box, fast, slow)
    for table in ("calls", "sites"):
        assert {row["function"] for row in result[table][-2:]} == {"MPI_Init", "MPI_Finalize"}


def test_moved_lines_are_the_same_sites(box, fast, slow):
    sites = diff_json(box, fast, slow)["sites"]
    assert len(sites) == len(fast.report["sites"])
    assert {site["after"]["line"] - site["before"]["line"] for site in sites} == {2}
    line = line_of(RING, "MPI_Wait(")
    assert f"MPI_Wait at ring.c:{line + 2} (pass_on), was ring.c:{line}\n" in diff(
        box, fast, slow, "--all").stdout


def test_other_rank_counts_give_speed_up_and_efficiency(box, fast):
    alone = record(box, "alone", mpiexec(1, program(RING, relink=True, name="ring"), 0.1))
    result = diff_json(box, alone, fast)
    speedup = alone.report["run"]["seconds"] / fast.report["run"]["seconds"]
    assert [result["speedup"], result["efficiency"]] == pytest.approx([speedup, speedup / 2])
    sends = next(row for row in result["calls"] if row["function"] == "MPI_Isend")
    assert (sends["before"]["calls"], sends["after"]["calls"]) == (3, 2.5)
    assert "From 1 to 2 ranks, the speed-up is" in diff(box, alone, fast).stdout


def test_the_gate_fails_just_above_its_limit(box, fast, slow):
    percent = 100 * (slow.report["run"]["seconds"] / fast.report["run"]["seconds"] - 1)
    failed = diff(box, fast, slow, "--fail-above", percent - 0.01, "--format", "json", status=3)
    assert "above the limit" in failed.stderr and json.loads(failed.stdout)["regions"]
    diff(box, fast, slow, f"--fail-above={percent + 0.01}%", status=0)
    diff(box, slow, fast, "--fail-above", 0, status=0)
    diff(box, fast, fast, "--fail-above", 0, status=0)


@pytest.mark.parametrize("name", ["solve", "step/solve", "new: solve"])
def test_a_gate_on_a_region_goes_by_that_regions_time(box, fast, slow, name):
    before, after = (run.report.region("step", "solve")["mean_seconds"] for run in (fast, slow))
    percent = 100 * (after / before - 1)
    failed = diff(box, fast, slow, "--fail-above", percent - 0.01, "--on", name, status=3)
    assert re.search(r"the region (step/)?solve is .* slower", failed.stderr)
    diff(box, fast, slow, "--fail-above", percent + 0.01, "--on", name, status=0)


def test_each_name_has_its_own_gate_and_an_unknown_one_is_an_error(box, fast, slow):
    def gate(*names, status):
        return diff(box, slow, fast, "--fail-above", 1e9, *(f"--on={name}" for name in names),
                    status=status)

    gate("step", "ring", "mpi_isend", status=0)
    refused = gate("step", "slove", status=2)
    assert "--on slove" in refused.stderr and refused.stdout == ""
    failed = diff(box, fast, slow, "--fail-above", 50, "--on", "step", "--on", "new", status=3)
    assert "the region step is" in failed.stderr and "the component new is" in failed.stderr


def test_a_killed_run_does_not_pass_the_gate_for_being_short(box, slow):
    job = box.start(mpiexec(2, program(RING, relink=True, name="ring"), 0, "hang"))
    job.wait_for("slept", 2).kill()
    assert "second run did not finish" in box.mpitap("diff", slow.path, ".").stdout
    for runs in ((slow.path, "."), (".", slow.path)):
        assert "cannot judge" in box.mpitap("diff", *runs, "--fail-above", 1000, status=1).stderr


@pytest.mark.once
@pytest.mark.parametrize("arguments, status, said", [
    (["a"], 2, "name two runs"), (["a", "b", "--format", "csv"], 2, "text or json"),
    *((["a", "b", "--fail-above", bad], 2, "percentage") for bad in ("", "-1", "5x", "nan", "%")),
    (["a", "b", "--on", "solve"], 2, "--on needs --fail-above"), (["a", "b"], 1, "cannot read a")])
def test_bad_arguments_are_named(box, arguments, status, said):
    job = box.mpitap("diff", *arguments, status=status)
    assert said in job.stderr and job.stdout == ""

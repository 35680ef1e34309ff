"""Routines and lines from samples, against programs that compute for known CPU times."""

import csv
import io
import json
import re

import pytest

from harness import MPITAP, ROOT, line_of, mpiexec, program, wait_until
from status_json import status

SOURCE = "sampling/shares.c"
FLAGS = ["-O1", "-fopenmp"]


@pytest.fixture(autouse=True)
def idle_threads_sleep(box):
    box.environment["OMP_WAIT_POLICY"] = "passive"


def shares(*arguments, ranks=1):
    return mpiexec(ranks, program(SOURCE, flags=FLAGS, relink=True), *arguments)


def assert_times(rows, key, expected):
    """Each has its share within 3 points, and together they have the time that was computed."""
    found = {}
    for row in rows:
        found[key(row)] = found.get(key(row), 0) + row["seconds"]
    total, whole = sum(found.values()), sum(expected.values())
    assert {name: found.get(name, 0) / total for name in expected} == pytest.approx(
        {name: seconds / whole for name, seconds in expected.items()}, abs=0.03), found
    assert total == pytest.approx(whole, rel=0.1), found


def assert_routines(report, expected):
    assert_times(report["routines"], lambda row: row["name"], expected)


def test_routines_and_lines_of_c_in_every_format(box):
    report = box.profile(shares("plain", ranks=2))
    assert_routines(report, {"dynamics": 0.8, "physics": 0.4, "inlined": 0.2})
    assert_times(report["lines"], lambda row: row["line"], {
        line_of(SOURCE, "/* advection */"): 0.6, line_of(SOURCE, "/* diffusion */"): 0.2,
        line_of(SOURCE, "/* physics */"): 0.4, line_of(SOURCE, "void inlined"): 0.2})
    first = report["routines"][0]
    assert (first["name"], first["component"]) == ("dynamics", "shares")
    assert first["file"].endswith(SOURCE) and first["module"].endswith("/shares")
    assert first["mean_seconds"] == pytest.approx(first["seconds"] / 2) and first["samples"] > 20
    assert report["lines"][0]["caller"] == "dynamics" and report["warnings"] == []
    assert report["sampling"]["samples"] == sum(row["samples"] for row in report["routines"])

    summary = box.mpitap("report").stdout
    assert "dynamics (shares.c)" in summary and len(summary.splitlines()) <= 40
    assert report["lines"][0]["location"] in box.mpitap("report", "--all").stdout
    assert "dynamics (shares.c)" in box.mpitap("report", "--format", "html").stdout
    table = box.mpitap("report", "--format", "csv", "--table", "routines").stdout
    assert next(csv.DictReader(io.StringIO(table)))["samples"] == str(first["samples"])


def test_threads_and_openmp_teams_are_sampled(box):
    assert_routines(box.profile(shares("threads")), {"physics": 0.5, "in_thread": 0.3})


def test_cxx_names_are_those_of_the_source(box):
    report = box.profile(mpiexec(1, program("sampling/shares.cpp", flags=["-O1"])))
    assert_routines(report, {"ocean::Grid::advect": 0.4, "ocean::mix<double>": 0.2})


@pytest.mark.needs("fortran")
@pytest.mark.parametrize("debug", ["-g", "-g0"])
def test_fortran_names_are_those_of_the_source(box, debug):
    report = box.profile(mpiexec(1, program("sampling/shares.F90", flags=[*FLAGS, debug])))
    assert_routines(report, {"physics::radiation": 0.4, "legacy": 0.2})
    source = report.row("routines", name="legacy")["file"]
    assert source.endswith("shares.F90") if debug == "-g" else source is None


@pytest.mark.once
def test_samples_go_to_the_open_region_also_from_openmp_threads(box):
    report = box.profile(shares("regions"))
    assert_routines(report, {"physics": 0.3, "dynamics": 0.4})
    assert_times(report["region_routines"], lambda row: (*row["path"], row["name"]),
                 {("step", "physics"): 0.2, ("step", "solve", "dynamics"): 0.4})
    assert report["region_lines"][0]["path"] == ["step", "solve"]


def test_time_in_mpi_is_in_no_routine_and_the_slow_rank_is_named(box):
    report = box.profile(shares("uneven", ranks=2))
    assert_routines(report, {"physics": 0.6, "dynamics": 0.2})
    slow = report.row("routines", name="physics")
    assert slow["max_rank"] == 1 and slow["max_seconds"] == pytest.approx(0.5, rel=0.1)
    apart = box.report("--components", "air=0,sea=1")
    assert apart.row("routines", name="physics", component="sea")["seconds"] == slow["max_seconds"]


@pytest.mark.once
def test_pcontrol_stops_and_discards_samples(box):
    assert_routines(box.profile(shares("paused")), {"physics": 0.2, "dynamics": 0})
    report = box.profile(shares("discarded"), "--pcontrol", "mpip")
    assert not report.rows("routines", name="dynamics")
    assert report.row("routines", name="physics")["seconds"] < 0.15


@pytest.mark.once
def test_libraries_that_come_and_go_keep_their_samples_and_a_stripped_one_is_a_row(box):
    def library(name, *flags):
        return program("sampling/library.c", shared=True, name=f"lib{name}.so",
                       flags=[f"-DWORKER={name}", *flags])
    report = box.profile(shares("libraries", library("one"), library("two"), library("bare", "-s")))
    assert_routines(report, {"one": 0.2, "two": 0.2, "libbare.so": 0.2})
    assert report.row("routines", name="libbare.so")["file"] is None


def test_stacks_give_a_librarys_time_to_its_caller_and_survive_packing(box):
    report = box.profile(shares("copies"), "--sample", "stacks")
    caller = report.row("routines", name="copy_fields")
    assert caller["library_seconds"] == pytest.approx(0.3, rel=0.1) and caller["seconds"] < 0.03
    assert report["lines"][0]["line"] == line_of(SOURCE, "/* copy */")

    folded = box.mpitap("export", "--format", "folded").stdout
    stacks = [{"path": re.search(r"main;run_scenario;copies;(\w+)|$", line)[1],
               "seconds": int(line.split()[-1]) / 1e6} for line in folded.splitlines()]
    assert_times(stacks, lambda row: row["path"], {"copy_fields": 0.3, "inlined": 0.15})
    box.mpitap("pack", "-o", "run.pack")
    packed = box.report("run.pack")
    assert all(packed[table] == report[table] for table in ("routines", "lines", "stacks"))


@pytest.mark.once
def test_diff_compares_routines_only_if_both_runs_have_them(box):
    runs = []
    for scenario, mode in (("plain", "on"), ("paused", "on"), ("paused", "off")):
        runs.append(box.profile(shares(scenario), "--sample", mode)["run"]["directory"])

    def changes(before, after):
        return json.loads(box.mpitap("diff", "--format", "json", before, after).stdout)["routines"]
    first = changes(runs[0], runs[1])[0]
    assert first["name"] == "dynamics" and first["change_seconds"] == pytest.approx(-0.4, rel=0.1)
    assert re.search(r"gone .* dynamics", box.mpitap("diff", runs[0], runs[1]).stdout)
    assert changes(runs[0], runs[2]) == [] and box.report(runs[2])["routines"] == []
    refusal = box.mpitap("export", "--format", "folded", runs[0], status=1)
    assert "--sample stacks" in refusal.stderr


@pytest.mark.once
def test_a_run_of_version_1_has_no_routines(box):
    report = box.report(ROOT / "tests/mpi/fixtures/version-1/traced.pack")
    assert report["routines"] == report["lines"] == [] and report["sampling"]["ranks"] == 0


def test_status_names_the_line_that_spins_and_samples_survive_a_kill(box):
    job = box.start([MPITAP, "run", *shares("spins", ranks=3)]).wait_for("ready", 3)

    def settled():
        ranks = status(box)["ranks"]
        return ranks[1]["routine"] == "never_converges" and ranks[2]["blocked"] and ranks
    waiting, spinning, sleeping = wait_until(settled)
    assert (waiting["function"], waiting["routine"]) == ("MPI_Barrier", None)
    assert spinning["routine_file"].endswith(SOURCE) and spinning["blocked"] is False
    assert spinning["routine_line"] == line_of(SOURCE, "/* spin */")
    text = box.mpitap("status").stdout
    assert f"computing in never_converges at shares.c:{spinning['routine_line']}" in text
    assert f"blocked, last sampled in physics at shares.c:{sleeping['routine_line']}" in text

    job.kill()
    report = box.report()
    assert report.row("routines", name="physics")["seconds"] == pytest.approx(0.6, rel=0.1)
    assert report.row("routines", name="never_converges")["max_rank"] == 1

"""mpitap scaling, on a program whose serial part is known. tests/unit/reports has the fits."""

import csv
import io
import json
import shutil
from collections import namedtuple

import pytest
from pytest import approx

from browser import Chromium
from harness import MPITAP, ROOT, Report, mpiexec, program

pytestmark = pytest.mark.once

FIXTURES = ROOT / "tests/mpi/fixtures"
SOLVE, OUTPUT = 1.6, 0.4
Run = namedtuple("Run", "path seconds")


def amdahl():
    return program("scaling/amdahl.c", relink=True)


def record(box, name, command):
    job = box.mpitap("run", "-o", name, "--", *command)
    return Run(box.path / name, max(map(float, job.stdout.split())))


@pytest.fixture(scope="module")
def runs(module_box):
    return {ranks: record(module_box, f"on-{ranks}", mpiexec(ranks, amdahl(), SOLVE, OUTPUT))
            for ranks in (4, 1, 2)}


def scaling(box, runs, *options, **more):
    return box.mpitap("scaling", *(run.path for run in runs.values()), *options, **more)


def scaling_json(box, runs, *options):
    return Report(json.loads(scaling(box, runs, "--format", "json", *options).stdout))


def test_efficiencies_are_those_of_the_programs_own_times(box, runs):
    rows = scaling_json(box, runs)["runs"]
    assert [row["ranks"] for row in rows] == [1, 2, 4]
    for row in rows:
        expected = runs[1].seconds / runs[row["ranks"]].seconds / row["ranks"]
        assert row["efficiency"] == approx(expected, abs=0.03)
        assert row["speedup"] == approx(row["efficiency"] * row["ranks"])
        factors = (row[name] for name in ("load_balance", "serialisation", "transfer"))
        assert row["computation"] * next(factors) * next(factors) * next(factors) == approx(
            row["efficiency"], abs=0.01)


def test_the_serial_part_is_named_first(box, runs):
    study = scaling_json(box, runs)
    assert study["parts"][0]["path"] == ["step", "output"] and study["parts"][0]["stops_scaling"]
    solve = study.row("parts", kind="region", name="solve")["seconds"]
    assert all(seconds >= 0.99 * SOLVE / ranks for seconds, ranks in zip(solve, (1, 2, 4)))
    assert solve == sorted(solve, reverse=True)
    assert study.row("parts", kind="function", name="MPI_Barrier")["stops_scaling"]
    assert "* The region step/output stops scaling" in scaling(box, runs).stdout


def test_weak_scaling_expects_the_same_time(box, runs):
    grown = record(box, "grown", mpiexec(2, amdahl(), 2 * SOLVE, 2 * OUTPUT))
    study = scaling_json(box, {1: runs[1], 2: grown}, "--weak")
    assert study["runs"][1]["efficiency"] == approx(runs[1].seconds / grown.seconds, abs=0.03)
    assert study["weak"] and study["parts"][0]["name"] == "output"


def test_csv_has_the_figures_of_json(box, runs):
    study = scaling_json(box, runs)
    rows = list(csv.DictReader(io.StringIO(scaling(box, runs, "--format", "csv").stdout)))
    assert [float(row["efficiency"]) for row in rows if row["table"] == "runs"] == approx(
        [row["efficiency"] for row in study["runs"]])
    first = next(csv.DictReader(io.StringIO(
        scaling(box, runs, "--format", "csv", "--table", "parts").stdout)))
    assert list(map(float, first["seconds"].split(";"))) == approx(study["parts"][0]["seconds"])


def test_the_page_plots_each_run_and_keeps_names_as_text(box):
    name = "</script><img src=x>"

    def named(ranks):
        return mpiexec(ranks, MPITAP, "exec", "--component", name, amdahl(), 0.8, 0.2)

    runs = {n: record(box, f"on-{n}", named(n) + [":", "-n", 1, amdahl(), 0, 0]) for n in (1, 3)}
    scaling(box, runs, "--format", "html", "-o", "page.html")
    with Chromium() as browser:
        browser.open(box.path / "page.html")
        assert browser.console() == [] and len(browser.requests()) == 1
        assert f"{name}: step/output stops scaling" in browser.texts("#findings li")[1]
        assert [row["Efficiency"] for row in browser.table("runs")] == [
            f"{row['efficiency']:.1%}" for row in scaling_json(box, runs)["runs"]]
        assert not browser.texts("img")
        low, high = browser.script(
            "return [...document.querySelectorAll('#speedup .series-0 circle')]"
            ".map(point => point.getBoundingClientRect().y)")
        assert low > high
        assert "step/output" in browser.texts("#losers .legend")[0]
        assert len(browser.texts("#factors .series")) == 5


def test_packs_and_runs_of_the_first_release_are_taken(box):
    old, new = FIXTURES / "version-1/coupled", FIXTURES / "version-2/coupled"
    study = Report(json.loads(box.mpitap(
        "scaling", old, old.with_suffix(".pack"), new, "--format", "json").stdout))
    then = json.loads(old.with_suffix(".json").read_text())
    assert [row["seconds"] for row in study["runs"][:2]] == [then["run"]["seconds"]] * 2
    assert study["runs"][0]["split"] == {"ocean": 1, "ice": 2}
    assert study.row("parts", kind="component", name="ocean")["seconds"][0] == then[
        "components"][0]["busy_seconds"]


@pytest.mark.parametrize("command", ["scaling", "diff"])
@pytest.mark.parametrize("name", ["ring", "amdahl"])
def test_another_program_is_warned_of_whatever_its_name(box, runs, command, name):
    box.mpitap("run", "-o", "other", "--",
               *mpiexec(2, program("reports/ring.c", relink=True, name=name), 0))
    text = box.mpitap(command, runs[1].path, "other").stdout
    assert text.startswith("! These seem to be different programs") and "speed-up is" not in text
    job = box.mpitap(command, runs[1].path, "other", "--format", "json")
    assert "different programs" in json.loads(job.stdout)["warnings"][0]
    assert "different programs" in job.stderr


def test_a_renamed_program_is_the_same(box, runs):
    renamed = record(box, "renamed", mpiexec(2, shutil.copy(amdahl(), box.path / "new"), 0, 0))
    assert "different programs" not in scaling(box, {1: runs[1], 2: renamed}).stdout


@pytest.mark.parametrize("arguments, status, said", [
    (["a"], 2, "two or more runs"), (["a", "b", "--format", "pdf"], 2, "text, json, csv or html"),
    (["a", "b", "--format", "csv", "--table", "x"], 2, "no table 'x'"),
    ([FIXTURES / "version-1/coupled", "b"], 1, "cannot read b")])
def test_bad_arguments_are_named(box, arguments, status, said):
    job = box.mpitap("scaling", *arguments, status=status)
    assert said in job.stderr and job.stdout == ""

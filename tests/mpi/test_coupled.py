"""The figures of a coupled model are those that its sleeps imply."""

import json
import re

import pytest
from pytest import approx

from exports import export_otf2, export_perfetto
from harness import MPITAP, between, mpiexec, program, stopwatch_program


def model():
    return stopwatch_program("report/coupled.c")


class Sleeps:
    """What the ranks of the model printed, and the figures that follow."""

    def __init__(self, job):
        rows = sorted([float(word) for word in line.split()] for line in job.stdout.splitlines())
        assert [row[0] for row in rows] == [0, 1, 2]
        self.setup = max(row[1] for row in rows)
        self.stepping = max(row[3] for row in rows)
        self.outside = [row[1] + row[2] for row in rows]
        self.longest = max(self.outside)
        self.in_mpi = [row[4:] for row in rows]
        self.balance = sum(self.outside) / 3 / self.longest


def check_coupling(report, sleeps):
    ocean, atmosphere = report.row("components", name="oce"), report.row("components", name="atm")
    assert (atmosphere["ranks"], ocean["ranks"]) == (2, 1)
    least, most = sleeps.in_mpi[2]
    assert list(ocean["waits_for"]) == ["atm"] and between(least, ocean["waits_for"]["atm"], most)
    assert between(0, atmosphere["waits_for"].get("oce", 0),
                   (sleeps.in_mpi[0][1] + sleeps.in_mpi[1][1]) / 2)
    assert ocean["efficiency"] == approx(sleeps.outside[2] / sleeps.longest, abs=0.06)
    assert report["efficiency"]["load_balance"] == approx(sleeps.balance, abs=0.03)
    assert report["coupling"]["cost"] == approx(1 - sleeps.balance, abs=0.08)
    assert report["coupling"]["bottleneck"] == "atm"


@pytest.mark.parametrize("how", ["receive", "wait", "collective"])
def test_the_ocean_waits_for_the_atmosphere(box, how):
    atmosphere, ocean = (box.path / name for name in ("atm", "oce"))
    for path in (atmosphere, ocean):
        path.write_bytes(model().read_bytes())
        path.chmod(0o755)
    report = box.profile(mpiexec(2, atmosphere, 0, how, ":", "-n", 1, ocean, 0, how))
    sleeps = Sleeps(report.job)
    check_coupling(report, sleeps)
    assert report.region("work", component="oce")["seconds"] < sleeps.outside[2]
    assert [(row["component"], row["component_rank"]) for row in report["ranks"]] == [
        ("atm", 0), ("atm", 1), ("oce", 0)]
    assert "atm holds the job back: oce waits up to" in report.job.stderr
    assert "rank 2 (oce 0)" in report.job.stderr


@pytest.mark.parametrize("how", ["receive", "collective"])
def test_in_a_whole_trace_the_finding_and_the_wait_states_blame_one_component(box, how):
    box.profile(mpiexec(3, model(), 0, how), "--trace")
    report = box.report("--components", "atm=0,1,oce=2")
    finding, wait = report.row("findings", kind="coupling"), report["waits"][0]
    assert report["components"][finding["row"]]["name"] == wait["caused_by"]["component"] == "atm"
    assert wait["component"] == "oce" and not report["coupling"]["in_turn"]
    assert re.match(r"atm holds the job back: oce waits [\d.]+ m?s for it", finding["text"])


@pytest.mark.parametrize("trace", ["--trace=off", "--trace=on"])
def test_a_wait_is_shared_out_once_and_not_to_a_send_that_finished_at_once(box, trace):
    job = box.profile(mpiexec(3, stopwatch_program("report/finished_send.c")), trace).job
    report = box.report("--components", "waiter=0,late=1,other=2")
    waits = report.row("components", name="waiter")["waits_for"]
    least, most, earlier = map(float, job.stdout.split())
    assert between(least, waits["late"] - waits["other"], most + earlier)
    assert report.rows("waits", kind="late_receiver", function="MPI_Waitall") == []


def test_an_idle_server_is_suggested_and_then_changes_no_figure(box):
    def named(name):
        return [MPITAP, "exec", "--component", name, model(), 0, "receive"]

    sleeps = Sleeps(box.run(
        mpiexec(2, *named("atm"), ":", "-n", 1, *named("oce"), ":", "-n", 1, *named("io"))))
    assert "--servers io" in " ".join(box.mpitap("report").stdout.split())
    assert box.report()["efficiency"]["load_balance"] == approx(sleeps.balance * 3 / 4, abs=0.03)
    for servers in ("io", "3"):
        report = box.report("--servers", servers)
        check_coupling(report, sleeps)
        assert report.row("components", name="io")["server"]


@pytest.mark.parametrize("year", [0, 50])
def test_one_program_is_divided_afterwards_and_its_throughput_ignores_the_start_date(box, year):
    whole = box.profile(mpiexec(3, model(), year, "receive"))
    sleeps = Sleeps(whole.job)
    assert len(whole["components"]) == 1 and whole["coupling"]["cost"] is None
    check_coupling(box.report("--components", "atm=0,1,oce=2"), sleeps)

    pace = 2 * 86400 / (365 * sleeps.stepping)
    assert whole["throughput"]["simulated_years_per_day"] == approx(pace, rel=0.03)
    assert whole["throughput"]["core_hours_per_simulated_year"] == approx(24 * 3 / pace, rel=0.03)
    assert whole["phases"]["setup"]["seconds"] == approx(sleeps.setup, abs=0.05)
    assert whole["phases"]["run"]["seconds"] == approx(sleeps.stepping, abs=0.05)
    assert "simulated years per day" in whole.job.stderr


def test_every_command_names_one_program_that_is_started_twice_alike(box):
    steps = program("trace/steps.c", relink=True)
    report = box.profile(mpiexec(1, steps, 2, ":", "-n", 2, steps, 2), "--trace")
    first, second = f"{steps.name}#1", f"{steps.name}#2"
    places = [(first, 0), (second, 0), (second, 1)]
    status = json.loads(box.mpitap("status", "--format", "json").stdout)
    for rows in report["ranks"], status["ranks"]:
        assert [(row["component"], row["component_rank"]) for row in rows] == places
    assert f"{first} + {second}" in box.mpitap("list").stdout
    tracks = export_perfetto(box).tracks
    assert [tracks[f"rank {rank}"] for rank in range(3)] == [first, second, second]
    assert f"rank 2 ({second})" in export_otf2(box).definitions

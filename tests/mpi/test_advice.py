"""The first finding names the planted fault, and no large loss goes without one."""

import re
import shlex

import pytest

from harness import MPITAP, mpiexec, program
from planted import HEALTHY, PLANTED, scenario


def kinds(report):
    return [finding["kind"] for finding in report["findings"]]


def seconds_in(text):
    units = {"s": 1, "ms": 1e-3}
    return [float(number) * units[unit] for number, unit in re.findall(r"([\d.]+) (m?s)\b", text)]


@pytest.mark.parametrize("planted", [
    pytest.param(each, id=each.kind, marks=pytest.mark.needs(*each.needs)) for each in PLANTED])
def test_the_first_finding_names_the_fault_and_each_gives_its_seconds(box, planted):
    report = planted.profile(box)
    assert kinds(report)[:1] == [planted.kind], report["findings"]
    for finding in report["findings"]:
        stated = [0] if finding["kind"] == "memory_growth" else seconds_in(finding["text"])
        assert pytest.approx(finding["seconds"], rel=0.006) in stated, finding


@pytest.mark.parametrize("job", HEALTHY.values(), ids=list(HEALTHY))
def test_a_healthy_program_gets_no_finding(box, job):
    assert box.profile(job(False))["findings"] == []


def test_opening_and_closing_files_is_file_access_with_its_own_cure(box):
    report = box.profile(scenario("calls.c", "file_access", 1)(False))
    finding = report.row("findings", kind="file_access")
    assert finding["seconds"] == pytest.approx(sum(
        row["seconds"] for row in report["calls"] if row["function"].startswith("MPI_File_")))
    assert "keeping the files open" in finding["text"]


def test_the_command_for_unexplained_time_explains_it(box):
    report = box.profile(scenario("waits.c", "pipeline")(False))
    finding = report.row("findings", kind="unexplained_mpi")
    in_mpi = sum(rank["mpi_seconds"] for rank in report["ranks"]) / 2
    others = sum(other["seconds"] for other in report["findings"] if other is not finding)
    assert finding["seconds"] == pytest.approx(in_mpi - others)
    _, *arguments = shlex.split(finding["text"][finding["text"].index("mpitap run"):])
    box.run([MPITAP, *arguments])
    explained = kinds(box.report())
    assert explained[0] == "late_sender" and "unexplained_mpi" not in explained


def test_only_the_part_of_a_region_within_the_run_counts_for_shares_and_findings(box):
    prologue = program("planted/prologue.c", flags=["-finstrument-functions"])
    report = box.profile(mpiexec(2, prologue))
    main, before, after = report.region("main"), *(report.region("main", name)
                                                   for name in ("read_input", "clean_up"))
    in_run = sum(rank["seconds"] for rank in report["ranks"])
    assert main["run_seconds"] == pytest.approx(in_run, rel=0.01)
    assert main["seconds"] > in_run + before["seconds"] + after["seconds"]
    assert before["seconds"] > 0.5 and before["run_seconds"] == after["run_seconds"] == 0
    assert "mostly in solve" in report.row("findings", kind="imbalance")["text"]
    assert re.search(r"Per rank +In run", box.mpitap("report").stdout)

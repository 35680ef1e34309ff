"""How the library takes its settings: from variables and from mpitap_set."""

import pytest

from harness import mpiexec, program


def run(box, *arguments, **variables):
    """The job, of two ranks, and its report. Its only messages are warnings."""
    environment = {"MPITAP_SUMMARY": "off", **variables}
    job = box.run(mpiexec(2, program("timers/set.c", relink=True), *arguments), env=environment)
    return job, box.report()


def test_values_ignore_case_and_outer_blanks(box):
    job, report = run(box, MPITAP_RECORD=" No ", MPITAP_PCONTROL="STANDARD", MPITAP_LEVEL=" 2")
    assert job.stderr == ""
    assert report.calls("MPI_Barrier") == 0


@pytest.mark.parametrize("variable, value", [
    ("MPITAP_RECORD", "maybe"), ("MPITAP_LEVEL", "2x"), ("MPITAP_CALLERS", "1000")])
def test_a_bad_value_gets_one_warning_a_node_and_the_default(box, variable, value):
    job, report = run(box, **{variable: value})
    [warning] = job.stderr.splitlines()
    assert warning.startswith("mpitap: ") and variable in warning and value in warning
    assert report.calls("MPI_Barrier") == 2 and report.region_calls() == {"fine": 2}
    assert value not in report["run"]["settings"].values()


def test_an_unknown_variable_gets_one_warning_with_the_nearest_name(box):
    job, report = run(box, MPITAP_RECROD="off")
    [warning] = job.stderr.splitlines()
    assert "MPITAP_RECROD" in warning and "MPITAP_RECORD" in warning
    assert report.calls("MPI_Barrier") == 2


def test_verbose_says_where_the_run_goes(box):
    job, _ = run(box, MPITAP_VERBOSE="yes")
    assert any(box.runs()[0].name in message for message in job.messages)


def test_what_the_program_sets_is_in_force_and_stored(box):
    job, report = run(box, "level", "2", "Component", "land", "trace", "on", "trace_limit", "1M")
    assert job.stderr == "" and report["regions"] == []
    assert [component["name"] for component in report["components"]] == ["land"]
    settings = report["run"]["settings"]
    assert (settings["level"], settings["trace"], settings["trace_limit"]) == ("2", "on", "1M")
    assert box.mpitap("export", "--format", "text").stdout.count("MPI_Barrier") == 2


def test_the_program_can_choose_its_output_directory(box):
    box.run(mpiexec(2, program("timers/set.c", relink=True), "output", "new/place"))
    assert box.runs() == []
    assert box.report("new/place").calls("MPI_Barrier") == 2


@pytest.mark.parametrize("arguments, named", [
    (["levle", "2"], "levle"), (["level", "low"], "low"), (["init", "trace", "on"], "trace")],
    ids=["unknown", "bad-value", "too-late"])
def test_a_setting_that_cannot_be_made_is_warned_about_once(box, arguments, named):
    job, report = run(box, *arguments)
    [warning] = job.messages
    assert named in warning
    assert report.region_calls() == {"fine": 2} and report["run"]["settings"]["trace"] == "off"

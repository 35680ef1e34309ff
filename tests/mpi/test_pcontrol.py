"""MPI_Pcontrol in every form, dialect and binding. See programs/timers/pcontrol.c for the steps."""

import pytest

from bindings import FORTRAN, MPI_F08, MPIF_H, USE_MPI, fortran_program
from harness import MPITAP, between, line_of, mpiexec, program

SOURCE = "timers/pcontrol.c"


def profile(box, steps, *settings, source=SOURCE, flags=()):
    return box.profile(mpiexec(1, program(source, flags=flags), *steps.split()), *settings)


def barriers(report):
    return report.calls("MPI_Barrier")


@pytest.mark.parametrize("source, flags", [
    (SOURCE, []), *(pytest.param("timers/pcontrol.cpp", [level], marks=pytest.mark.needs("cxx"))
                    for level in ["-O0", "-O2"])], ids=["c", "cxx", "cxx-inlined"])
def test_levels_and_named_regions_work_with_no_setting(box, source, flags):
    steps = "1:early 0 init b 1 b 2 b -1:early 1:outer 1:in b -1:in 1:in -1:in 0 0 b 1 b -1:outer"
    report = profile(box, steps, source=source, flags=flags)
    assert barriers(report) == 4
    assert report.region_calls() == {"early": 1, "outer": 1, "outer/in": 2}
    assert report.region("outer", "in")["mpi_seconds"] > 0


def test_the_first_pass_through_a_region_is_not_lost(box):
    report = profile(box, "init 1:once z -1:once")
    assert between(report.job.figures["slept"], report.region("once")["seconds"],
                   report["run"]["seconds"])
    assert report["warnings"] == []


def test_levels_work_with_a_name_too(box):
    report = profile(box, "init b 0:why b 1:again b 2:now b")
    assert barriers(report) == 3 and report["regions"] == []


def test_a_name_that_nothing_closes_is_no_region_and_holds_none(box):
    report = profile(box, "init 1:outer 1:stale 1:inner b -1:inner -1:outer 1:next -1:next")
    assert report.region_calls() == {"outer": 1, "outer/inner": 1, "next": 1}
    assert report["warnings"] == []


def test_a_long_name_is_whole(box):
    name = "n" * 999 + "é"
    assert profile(box, f"init 1:{name} -1:{name}").region_calls() == {name: 1}


def test_the_report_says_how_long_recording_was_off_and_from_which_line(box):
    report = profile(box, "init 0 z 1 b")
    run = report["run"]
    assert between(report.job.figures["slept"], run["off_seconds"], run["seconds"])
    text = box.mpitap("report").stdout
    assert f"pcontrol.c:{line_of(SOURCE, 'without a name')}" in text


def test_other_levels_change_nothing_and_the_report_points_to_the_dialects(box):
    report = profile(box, "init b 5 b -5 3 b 5")
    assert barriers(report) == 3 and report["regions"] == []
    assert any("--pcontrol" in warning for warning in report["warnings"])


def test_record_off_waits_for_level_1(box):
    assert barriers(profile(box, "init b b 1 b", "--record=off")) == 1


def test_level_2_flushes_at_once(box):
    command = mpiexec(1, program(SOURCE), *"init b b 2 b stay".split())
    job = box.start([MPITAP, "run", "--write", "buffered", "--flush", 1000, *command])
    job.wait_for("staying").kill()
    assert barriers(box.report()) == 2


@pytest.mark.parametrize("dialect, steps, recorded, regions", [
    ("standard", "init 1:a b -1:a 0:a b 1:a b", 2, {}),
    ("ipm", "init 1:a b 0 b 0:event b 1 1:b b -1:b -1:a", 4, {"a": 1, "a/b": 1}),
    ("mpip", "init b b 2 b 0 b 1 b 3 4 b", 3, {}),
    ("aps", "init 5 b 12 b -12 -5 0 b 1 5 b -5", 3, {"5": 2, "5/12": 1})])
def test_a_dialect(box, dialect, steps, recorded, regions):
    report = profile(box, steps, "--pcontrol", dialect)
    assert (barriers(report), report.region_calls()) == (recorded, regions)


def test_names_are_read_where_process_vm_readv_is_refused(box):
    assert profile(box, "init refuse 1:a b -1:a 1").region_calls() == {"a": 1}


@pytest.mark.parametrize("dialect", ["auto", "ipm"])
def test_no_second_argument_can_crash_it(box, dialect):
    report = box.profile(mpiexec(1, program("timers/pcontrol_junk.c")), "--pcontrol", dialect)
    assert report["run"]["complete"]
    if dialect == "auto":
        assert barriers(report) == 8
        assert report.region_calls() == {"edge": 2}


@pytest.mark.parametrize("binding", [USE_MPI, MPI_F08])
def test_levels_from_the_fortran_modules(box, binding):
    executable = fortran_program(binding, "timers/pcontrol.F90", flags=["-DLEVELS_ONLY"])
    report = box.profile(mpiexec(2, executable))
    assert barriers(report) == 2 * 3 and report["regions"] == []


@pytest.mark.parametrize("optimisation", ["-O0", "-O2"])
@pytest.mark.parametrize("binding", [
    MPIF_H, pytest.param("use-mpi", marks=pytest.mark.needs("mpich", "debian"))])
def test_every_form_in_fortran(box, binding, optimisation):
    flags = [optimisation, "-std=legacy", "-w"]
    report = box.profile(mpiexec(1, fortran_program(binding, "timers/pcontrol.F90", flags=flags)))
    assert barriers(report) == 9
    assert report.region_calls() == {
        "terminated": 1, "terminated/plain": 1, "terminated/padded 0": 2, "terminated/padded 1": 2,
        "terminated/pad": 4}


@pytest.mark.parametrize("binding", FORTRAN)
def test_a_stale_register_makes_no_region_and_no_warning(box, binding):
    report = box.profile(mpiexec(2, fortran_program(binding, "timers/stale.F90", flags=["-O0"])))
    assert barriers(report) == 2 * 2000
    assert report["regions"] == []
    assert all("recording was off" in warning.lower() for warning in report["warnings"])

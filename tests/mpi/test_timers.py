"""The timer API, from every language, used well and badly."""

import pytest

from bindings import LENIENT
from harness import PREFIX, CompileError, between, mpiexec, program


def timers(scenario, ranks=1):
    return mpiexec(ranks, program("timers/timers.c", relink=True), scenario)


def check_sane(report):
    """No time is negative, and no region is longer than the one around it, or than the run."""
    longest = {tuple(region["path"]): region["max_seconds"] for region in report["regions"]}
    longest[()] = report["run"]["seconds"] + 5
    for region in report["regions"]:
        assert min(region[key] for key in region if key.endswith("seconds")) >= 0, region
        assert region["self_seconds"] <= region["seconds"] + 1e-6, region
        assert region["max_seconds"] <= longest[tuple(region["path"][:-1])] + 1e-6, region


def test_nested_timers_have_their_calls_times_and_mpi_time(box):
    report = box.profile(timers("nested", ranks=2))
    own = report.job.figures
    assert report.region_calls() == {"step": 6, "step/solve": 6, "step/exchange": 6, "solve": 2}
    step, solve, exchange = (report.region("step", *name) for name in ([], ["solve"], ["exchange"]))

    assert (solve["min_rank"], solve["max_rank"]) == (0, 1)
    assert between(own["slept0"], solve["min_seconds"], own["solve0"])
    assert between(own["slept1"], solve["max_seconds"], own["solve1"])
    assert between(own["slept1"], own["elapsed1"], own["solve1"])
    assert solve["seconds"] == pytest.approx(solve["min_seconds"] + solve["max_seconds"], abs=1e-5)
    assert solve["mpi_seconds"] == 0

    barrier = report.row("calls", function="MPI_Barrier")["seconds"]
    assert between(barrier, exchange["seconds"], own["exchange0"] + own["exchange1"])
    assert exchange["mpi_seconds"] == pytest.approx(barrier, abs=1e-5) and barrier > 0.1

    inside = solve["seconds"] + exchange["seconds"]
    assert between(inside, step["seconds"], own["step0"] + own["step1"])
    assert step["self_seconds"] == pytest.approx(step["seconds"] - inside, abs=1e-5)
    assert report["warnings"] == []


def test_a_timer_is_its_text_and_not_its_handle_or_address(box):
    report = box.profile(timers("handles_and_names"))
    assert report.region_calls() == {"same": 3, "a": 2, "ab": 2, "abc": 2}
    assert report["warnings"] == []


@pytest.mark.parametrize("level, paths", [
    ("all", ["coarse", "coarse/fine", "coarse/fine/inner"]),
    ("2", ["coarse", "coarse/inner"]),
    ("0", [])])
def test_timers_above_the_level_are_off(box, level, paths):
    report = box.profile(timers("levels"), "--level", level)
    assert report.region_calls() == dict.fromkeys(paths, 1)
    assert (report.job.figures["fine"] > 0) == (level == "all")
    assert report.calls("MPI_Barrier") == 1 and report["warnings"] == []


def test_a_bad_handle_gets_one_warning(box):
    report = box.profile(timers("bad_handles"))
    [warning] = report["warnings"]
    assert "handle" in warning
    assert report.region_calls() == {"good": 1}


def test_null_for_a_name_does_no_harm(box):
    report = box.profile(timers("null_names"))
    assert report["run"]["complete"] and report["warnings"] != []


@pytest.mark.parametrize("scenario, calls", [
    ("stop_without_start", {"outer": 2, "outer/inner": 2}),
    ("crossed", {"outer": 200, "outer/culprit": 200, "after": 2}),
    ("left_open", {"culprit": 2, "culprit/inner": 2}),
    ("left_open_in_a_loop", {"culprit": 200000}),
    ("recursion", {"culprit": 2000, "after": 2})])
def test_misuse_gets_one_warning_that_names_the_timer(box, scenario, calls):
    report = box.profile(timers(scenario, ranks=2))
    assert report.region_calls() == calls
    check_sane(report)
    [warning] = report["warnings"]
    assert "culprit" in warning


def test_recursion_counts_its_time_once(box):
    report = box.profile(timers("recursion"))
    assert between(report.job.figures["slept"], report.region("culprit")["seconds"],
                   report["run"]["seconds"])


def test_a_region_leaves_out_time_with_recording_off(box):
    report = box.profile(timers("while_off"))
    own = report.job.figures
    assert between(own["slept"], report.region("spans")["seconds"], own["around"])
    assert between(own["off"], report["run"]["off_seconds"], own["off"] + own["around"])
    assert not any("unseen" in path for path in report.region_calls())
    assert not any("opened while off" in warning for warning in report["warnings"])


def test_each_thread_has_its_own_total(box):
    report = box.profile(timers("threads"))
    assert report.region_calls() == {"worker": 3}
    assert report["warnings"] == []


@pytest.mark.needs("fortran")
def test_time_in_an_openmp_region_is_not_multiplied_by_its_threads(box):
    executable = program("timers/openmp.f90", flags=["-fopenmp"], relink=True)
    report = box.profile(mpiexec(1, executable))
    kernels = [region for region in report["regions"] if region["path"][-1] == "kernel"]
    assert sum(region["calls"] for region in kernels) == 4
    for region in kernels:
        assert between(0.1, region["seconds"], report.job.figures["around"])
    check_sane(report)
    assert report["warnings"] == []


def test_a_million_names_take_bounded_memory_and_get_a_warning(box):
    report = box.profile(timers("a_million_names"))
    kib = report.job.figures
    assert kib["first_half"] < 64 * 1024 and kib["second_half"] < 512
    assert report.region("steady")["calls"] == 2 and report.calls("MPI_Barrier") == 1
    [warning] = report["warnings"]
    assert "name" in warning


def test_timers_work_before_init_and_after_finalize(box):
    report = box.profile(mpiexec(1, program("timers/outside.c", relink=True)))
    assert report.region_calls() == {"whole": 1, "whole/before": 1, "whole/after": 1}
    for name, seconds in report.job.figures.items():
        assert between(seconds, report.region("whole", name)["seconds"], seconds + 1)
    assert report["run"]["complete"] and report["warnings"] == [] and len(box.runs()) == 1


def test_timers_work_in_a_program_that_never_starts_mpi(box):
    job = box.run([program("timers/outside.c", relink=True), "no MPI"])
    report = box.report()
    assert report.region_calls() == {"whole": 1, "whole/before": 1, "whole/after": 1}
    assert between(sum(job.figures.values()), report.region("whole")["seconds"], 5)
    assert report["run"]["complete"] and report["calls"] == []


@pytest.mark.needs("fortran")
def test_all_languages_share_one_tree(box):
    sources = ["timers/languages.f90", "timers/languages77.f", "timers/languages.cpp"]
    report = box.profile(mpiexec(1, program(*sources, relink=True)))
    top, scope = "opened in fortran", "a scope with a temporary name"
    handles = {"module": [top, "by handle"], "f77": [top, "f77", "f77 handle"]}
    assert report.region_calls() == {
        top: 1, f"{top}/by name": 2, f"{top}/f77": 1, f"{top}/spelt": 1,
        **{"/".join(path + below): 1 for path in handles.values()
           for below in ([], [scope], [scope, "thrown out of"], [scope, "caught"])}}
    for name, path in handles.items():
        elapsed = report.job.figures[name]
        assert elapsed >= 0.02 and between(elapsed, report.region(*path)["seconds"], elapsed)
    assert [component["name"] for component in report["components"]] == ["sea ice"]
    assert report["warnings"] == []


def with_kinds(flags):
    fortran = [*flags.split(), *LENIENT]
    return program("timers/kinds.F", "timers/kinds.c", flags={"fortran": fortran}, relink=True)


@pytest.mark.needs("fortran")
def test_mpitapf_h_makes_an_integer_of_the_wrong_size_a_compile_error():
    with pytest.raises(CompileError, match="(?i)mismatch in argument"):
        with_kinds("-DINTERFACES -fdefault-integer-8")


@pytest.mark.needs("fortran")
@pytest.mark.parametrize("flags", [
    "-DMODULE", "-DMODULE -fdefault-real-8", "-DMODULE -fdefault-integer-8",
    "-DINTERFACES -fdefault-real-8", "-fdefault-integer-8 -fdefault-real-8"])
def test_fortran_timers_are_right_whatever_the_default_kinds(box, flags):
    report = box.profile(mpiexec(1, with_kinds(flags)), "--level", 2)
    assert report.region_calls() == {"kept": 1, "kept/named": 1}
    elapsed = report.job.figures["elapsed"]
    assert elapsed >= 0.05 and between(elapsed, report.region("kept")["seconds"], elapsed)
    assert report.calls("MPI_Barrier") == 1
    seconds_for_the_day = 86400 / (365 * report["throughput"]["simulated_years_per_day"])
    assert between(elapsed, seconds_for_the_day, report["run"]["seconds"])


@pytest.mark.needs("fortran")
@pytest.mark.parametrize("underscores", ["-fno-underscoring", "-fsecond-underscore"])
def test_the_module_builds_from_its_source_with_any_spelling(box, underscores):
    executable = program(PREFIX / "include/mpitap.f90", "timers/module_only.f90", relink=True,
                         flags=[underscores, "-std=f2008", "-I."])
    box.run([executable])
    assert box.report().region_calls() == {"outer": 1, "outer/inner": 1}

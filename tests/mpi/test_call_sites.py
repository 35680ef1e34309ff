"""A call site is a file and line; else symbol+offset or module+offset; never a wrong line."""

import re
import shutil

import pytest

from harness import line_of, mpiexec, program

PROGRAM, LIBRARY = "loading/sites.c", "loading/site_library.c"


def place(report, function):
    site = report.row("sites", function=function)
    return site["file"] and site["file"].split("/")[-1], site["line"], site["caller"]


def has_no_line(report, function, name):
    file, line, caller = place(report, function)
    return not file and not line and re.fullmatch(rf"{re.escape(name)}\+0x[0-9a-f]+", caller)


def copy_of_program(box, *flags):
    return shutil.copy(program(PROGRAM, LIBRARY, flags=flags), box.path / "sites")


@pytest.mark.parametrize("flags", [["-fPIE", "-pie"], ["-fno-PIE", "-no-pie"], ["-fno-plt"]],
                         ids=["pie", "fixed", "no-plt"])
def test_programs_libraries_and_inlined_code_have_their_lines(box, flags):
    library = program(LIBRARY, shared=True, flags=["-O2"])
    report = box.profile(mpiexec(2, program(PROGRAM, flags=["-O2", *flags], libs=[library])))
    assert place(report, "MPI_Allreduce") == ("sites.c", line_of(PROGRAM, "in the program"), "main")
    assert place(report, "MPI_Bcast") == ("sites.c", line_of(PROGRAM, "/* inlined"), "inlined")
    assert place(report, "MPI_Barrier") == (
        "site_library.c", line_of(LIBRARY, "in the library"), "from_library")
    assert report.row("sites", function="MPI_Barrier")["calls"] == 2


def test_without_debug_information_a_site_is_a_symbol_and_offset(box):
    report = box.profile(mpiexec(1, program(PROGRAM, LIBRARY, flags=["-g0"])))
    assert has_no_line(report, "MPI_Barrier", "from_library")


def test_in_a_stripped_program_a_site_is_a_module_and_offset(box):
    report = box.profile(mpiexec(1, program(PROGRAM, LIBRARY, libs=["-s"])))
    assert has_no_line(report, "MPI_Barrier", "sites")


@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_a_program_that_was_rebuilt_or_removed_gives_no_line(box, build_id):
    executable = copy_of_program(box, f"-Wl,--build-id={build_id}")
    assert place(box.profile(mpiexec(1, executable)), "MPI_Barrier")[0] == "site_library.c"
    copy_of_program(box, f"-Wl,--build-id={build_id}", "-O1", "-DOTHER")
    report = box.report()
    assert has_no_line(report, "MPI_Barrier", "sites")
    assert any("sites" in warning for warning in report["warnings"])
    executable.unlink()
    assert has_no_line(box.report(), "MPI_Barrier", "sites")


def test_a_library_loaded_where_another_was_has_its_own_lines(box):
    libraries = [program(LIBRARY, shared=True, flags=flags) for flags in ([], ["-DOTHER"])]
    report = box.profile(mpiexec(1, program("loading/reloads.c"), *libraries))
    sites = report.rows("sites", function="MPI_Barrier")
    assert {site["line"]: site["calls"] for site in sites} == {
        line_of(LIBRARY, "in the library"): 1, line_of(LIBRARY, "in the other library"): 2}

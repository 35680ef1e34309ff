"""Call sites and instrumented routines go by the names and lines of their source."""

import collections
import re
import shutil

import pytest

from exports import export_text
from harness import COMPILERS, PROGRAMS, has, line_of, mpiexec, program

LAYERS = "report/layers.c"


def routines(report):
    return {site["function"]: site["caller"] for site in report["sites"]}


@pytest.mark.parametrize("flags",
                         ["-O0", "-O2", "-O2 -gsplit-dwarf", "-O2 -gsplit-dwarf -gdwarf-4"])
def test_a_call_path_is_the_same_whether_or_not_it_was_inlined(box, flags):
    job = mpiexec(1, program(LAYERS, flags=flags.split()))
    site = box.profile(job).row("sites", function="MPI_Barrier")
    assert (site["line"], site["caller"]) == (line_of(LAYERS, "in lowest"), "lowest")
    assert (site["calls"], site["callers"]) == (3, [])

    report = box.profile(job, "--callers", "3")
    paths = {tuple((frame["caller"], frame["line"]) for frame in site["callers"]): site["calls"]
             for site in report.rows("sites", function="MPI_Barrier")}
    middle = ("middle", line_of(LAYERS, "in middle"))
    assert paths == {(middle, ("main", line_of(LAYERS, "once"))): 1,
                     (middle, ("main", line_of(LAYERS, "twice"))): 2}
    assert f"from layers.c:{middle[1]} (middle)" in report.job.stderr


@pytest.mark.needs("fortran")
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_fortran_procedures_have_their_module(box, level):
    source = "report/routines.f90"
    report = box.profile(mpiexec(1, program(source, flags=[level])))
    assert routines(report) == {
        "MPI_Init": "model", "MPI_Finalize": "model", "MPI_Comm_size": "legacy",
        "MPI_Barrier": "ocean::step", "MPI_Bcast": "ocean::mix"}
    for site in report["sites"]:
        assert site["file"].endswith(source)
        # With Open MPI's module, gfortran 12 gives no line to a call that has no constant argument.
        if site["location"].endswith("(somewhere in model)"):
            assert has("openmpi") and site["line"] == line_of(source, "! the head")
        else:
            assert site["line"] == line_of(source, site["function"])


@pytest.mark.needs("fortran")
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_calls_that_the_compiler_gave_no_line_are_sites_of_their_own(box, level):
    built = program("report/no_lines.f90", flags=[level, "-fno-inline"])
    report = box.profile(mpiexec(1, built), "--trace")
    sites = {site["location"]: site["calls"]
             for site in report.rows("sites", function="MPI_Waitall")}
    assert sorted(sites.values()) == [2, 2, 3, 3, 6, 6]
    traced = collections.Counter(words[5] for words in export_text(box) if "MPI_Waitall" in words)
    assert traced == {location.split()[0]: calls for location, calls in sites.items()}
    box.mpitap("pack", "-o", "run.pack")
    assert box.report("run.pack")["sites"] == report["sites"]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_cxx_methods_have_their_namespace_and_class(box, level):
    names = routines(box.profile(mpiexec(1, program("report/routines.cpp", flags=[level]))))
    assert (names["MPI_Barrier"], names["MPI_Bcast"]) == ("sea::Ice::drift", "main::operator()")


@pytest.mark.needs("cxx")
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_calls_of_the_cxx_bindings_are_the_users_own_lines(box, level):
    source = "report/methods.cpp"
    report = box.profile(mpiexec(1, program(source, flags=[level])))
    methods = {"MPI_Init": "MPI::Init", "MPI_Comm_rank": "Get_rank", "MPI_Comm_dup": "Dup",
               "MPI_Bcast": "Bcast", "MPI_Comm_free": "Free", "MPI_Finalize": "MPI::Finalize"}
    assert {site["function"]: site["line"] for site in report["sites"]} == {
        function: line_of(source, method) for function, method in methods.items()}
    for function in ("MPI_Comm_rank", "MPI_Comm_dup", "MPI_Bcast"):
        assert report.calls(function, binding="cxx") == 1
    if level == "-O2":
        assert report.calls("MPI_Init", binding="cxx") == 1


@pytest.mark.once
@pytest.mark.parametrize("debug", ["-g", "-g0"])
@pytest.mark.parametrize("source, expected", [
    pytest.param("report/routines.f90", {"legacy", "ocean::step"},
                 marks=pytest.mark.needs("fortran")),
    ("report/routines.cpp", {"main", "sea::Ice::drift"}),
])
def test_instrumented_routines_have_their_source_names(box, source, expected, debug):
    built = program(source, flags=[debug, "-finstrument-functions"])
    assert expected <= {row["name"] for row in box.profile(mpiexec(1, built))["regions"]}


@pytest.mark.once
@pytest.mark.parametrize("build_id", ["sha1", "none"])
def test_a_program_that_is_rebuilt_or_gone_gives_offsets_and_says_why(box, build_id):
    libs = [f"-Wl,--build-id={build_id}"]
    path = shutil.copy(program(LAYERS, libs=libs), box.path)
    assert box.profile(mpiexec(1, path)).row("sites", function="MPI_Barrier")["line"]

    shutil.copy(program("report/uneven.c", libs=libs), path)
    rebuilt = box.report()
    (box.path / "layers").unlink()
    for report, cause in ((rebuilt, "has changed since the run"), (box.report(), "No such file")):
        site = report.row("sites", function="MPI_Barrier")
        assert site["file"] is None and re.fullmatch(r"layers\+0x[0-9a-f]+", site["location"])
        assert len(report["warnings"]) == 1 and cause in report["warnings"][0]


@pytest.mark.once
def test_debug_information_may_be_in_a_file_of_its_own(box):
    path = shutil.copy(program(LAYERS), box.path)
    box.run(["objcopy", "--only-keep-debug", path, "layers.debug"])
    box.run(["objcopy", "--strip-all", "--add-gnu-debuglink=layers.debug", path])
    site = box.profile(mpiexec(1, path)).row("sites", function="MPI_Barrier")
    assert site["line"] == line_of(LAYERS, "in lowest")


@pytest.mark.once
def test_split_debug_information_that_is_gone_leaves_the_lines_and_a_warning(box):
    box.run([COMPILERS["c"], "-g", "-O2", "-gsplit-dwarf", PROGRAMS / LAYERS, "-o", "layers"])
    next(box.path.glob("*.dwo")).unlink()
    report = box.profile(mpiexec(1, "./layers"))
    assert report.row("sites", function="MPI_Barrier")["line"] == line_of(LAYERS, "in lowest")
    assert len(report["warnings"]) == 1 and "cannot read the .dwo files" in report["warnings"][0]


def pack_in_an_unknown_way(box, path):
    """Packs the debug sections, and names a method for .debug_info that no libdw will know."""
    box.run(["objcopy", "--compress-debug-sections=zlib", path])
    sections = box.run(["readelf", "--section-headers", "--wide", path]).stdout
    with open(box.path / path, "r+b") as file:
        file.seek(int(re.search(r"\.debug_info +\w+ +\w+ (\w+)", sections)[1], 16))
        file.write(b"\x7f")


@pytest.mark.once
@pytest.mark.parametrize("holder", ["layers", "layers.debug"])
def test_debug_sections_that_cannot_be_unpacked_are_named_as_the_cause(box, holder):
    shutil.copy(program(LAYERS), box.path)
    box.run(["objcopy", "--only-keep-debug", "layers", "layers.debug"])
    pack_in_an_unknown_way(box, holder)
    if holder == "layers.debug":
        box.run(["objcopy", "--strip-all", "--add-gnu-debuglink=layers.debug", "layers"])
    report = box.profile(mpiexec(1, "./layers"))
    [warning] = report["warnings"]
    assert f"cannot unpack the debug information in {box.path / holder}, " in warning
    assert "with -g" not in report.job.stderr

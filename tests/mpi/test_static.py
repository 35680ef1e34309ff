"""libmpitap.a, with the flags that pkg-config gives."""

import pytest

from bindings import BINDING_NAMES
from harness import LIBRARY, PREFIX, CompileError, mpiexec, program
from plugin_tools import BRIEF_CALLS, built, in_bindings

LAMPORT = LIBRARY.resolve().parent / "plugins/lamport.so"


def flags_of(box, package):
    return box.run(["pkg-config", "--static", "--libs", package],
                   env={"PKG_CONFIG_PATH": PREFIX / "lib/pkgconfig"}).stdout.split()


def archive(box, *more):
    return ["-Wl,-Bstatic", *flags_of(box, "mpitap"), *more, "-Wl,-Bdynamic"]


def check_run(box, executable, binding, absent):
    needed = box.run(["ldd", executable]).stdout
    assert not any(name in needed for name in absent)
    job = box.run(mpiexec(2, executable), env={"MPITAP_PLUGINS": LAMPORT})
    report = box.report()
    assert {name: report.calls(name) for name in BRIEF_CALLS} == BRIEF_CALLS
    assert report.bytes("MPI_Recv") == (0, 64)
    assert binding == "cxx" or report.calls("MPI_Send", binding=BINDING_NAMES[binding]) == 3
    assert not any("in front" in warning for warning in report["warnings"])
    assert job.stderr.count(" ends at 6") == 2


@pytest.mark.parametrize("binding", in_bindings("c", "cxx", "mpif.h", "mpi_f08"))
def test_the_archive_works_with_a_shared_mpi(box, binding):
    absent = ["libmpitap"] + (["fort", "mpifh"] if binding == "c" else [])
    check_run(box, built("brief", binding, libs=archive(box)), binding, absent)


def test_the_library_that_run_preloads_is_no_rival_of_the_archive(box):
    executable = built("brief", "c", libs=archive(box))
    job = box.mpitap("run", "--plugin", "lamport", "--", *mpiexec(2, executable))
    report = box.report()
    assert {name: report.calls(name) for name in BRIEF_CALLS} == BRIEF_CALLS
    assert not any("in front" in warning for warning in report["warnings"])
    assert job.stderr.count(" ends at 6") == 2


@pytest.mark.needs("mpich", "debian")
@pytest.mark.parametrize("binding", in_bindings("c", "cxx", "mpif.h", "mpi_f08"))
def test_the_archive_works_with_mpichs_archives(box, binding):
    own = {"c": [], "cxx": ["-lmpichcxx"]}.get(binding, ["-lmpichfort"])
    beneath = [flag for flag in flags_of(box, "mpich") if flag != "-lmpich"]
    libs = [*archive(box, *own, "-lmpich"), "-Wl,--as-needed", *beneath, "-lm"]
    check_run(box, built("brief", binding, libs=libs), binding, ["libmpitap", "libmpich"])


def test_another_tool_in_the_same_static_link_is_refused_by_the_linker(box):
    with pytest.raises(CompileError, match="multiple definition of .MPI_Send"):
        program("plugins/brief.c", "plugins/other_tool.c", libs=archive(box))

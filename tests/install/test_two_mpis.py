"""One front, and jobs of both MPIs."""

import shlex
import shutil

import pytest

from front_tools import WORKED_ON_2, barriers_of_each_run, host, lines, work
from harness import PROGRAMS, ROOT, program
from users import BUILDS, CMAKE, SONAMES, launch


def work_on(mpi):
    return [*launch(mpi, host()), "local", work(compilers={"c": f"mpicc.{mpi}"}), "call", 0]


def functions(box, library):
    listing = box.run(["nm", "-DP", "--defined-only", library]).stdout
    return {line.split()[0] for line in listing.splitlines()}


def test_exec_finds_the_mpi_that_a_host_opens(box, prefix):
    command = work_on("openmpi")
    job = box.run([*command[:3], prefix / "bin/mpitap", "exec", *command[3:]])
    assert lines(job) == WORKED_ON_2 and barriers_of_each_run(box) == [10]


def test_a_script_with_both_mpis_makes_a_run_for_each(box, prefix):
    script = " && ".join(shlex.join(map(str, work_on(mpi))) for mpi in BUILDS)
    job = box.run([prefix / "bin/mpitap", "run", "sh", "-c", script])
    assert lines(job) == WORKED_ON_2 * 2 and barriers_of_each_run(box) == [10, 10]


def test_a_second_mpi_in_a_process_keeps_its_calls_and_is_named(box, prefix):
    first, second = (work(compilers={"c": f"mpicc.{mpi}"}) for mpi in BUILDS)
    job = box.run([prefix / "bin/mpitap", "exec", "--summary=off", host(),
                   "local", first, "call", 0, "local", second, "call", 1])
    [message] = job.messages
    assert lines(job) == ["worked on 1"] * 2 and barriers_of_each_run(box) == [5]
    assert f"{SONAMES['openmpi']} are not recorded" in message


@pytest.mark.parametrize("order", [list(BUILDS), list(BUILDS)[::-1]], ids="-".join)
def test_the_front_has_every_builds_names_in_either_order(box, order):
    """A third build has a function that no list knows."""
    lib = box.path / "prefix/lib"
    unknown = lib / "mpitap/libmpi.so.77/libmpitap-recorder.so"
    unknown.parent.mkdir(parents=True)
    (box.path / "unknown.c").write_text("void MPIX_Unheard_of(void) {}\n")
    box.run(["cc", "-shared", "unknown.c", "-o", unknown])
    for mpi in order:
        box.run([CMAKE, "--install", BUILDS[mpi], "--prefix", lib.parent])
    front = lib / "libmpitap-front.so"
    assert "MPIX_Unheard_of" in functions(box, front)
    for mpi in order:
        recorder = lib / "mpitap" / SONAMES[mpi] / "libmpitap.so"
        assert functions(box, recorder) <= functions(box, front)
        exchange = program("counting/exchange.F90", flags=["-DF08", "-ffree-line-length-none"],
                           compilers={"fortran": f"mpif90.{mpi}"})
        box.run(launch(mpi, exchange), env={"LD_PRELOAD": front})
        assert box.report().calls("MPI_Init", binding="f08") == 2
        shutil.rmtree(box.runs()[0])


def test_a_front_that_is_linked_again_gets_the_flags_of_its_build(box):
    box.run([CMAKE, "-S", ROOT, "-B", "build", "-GNinja", "-DMPITAP_COMMAND=OFF",
             "-DCMAKE_BUILD_TYPE=None", "-DCMAKE_C_FLAGS=--coverage -DNOTE='two words'",
             f"-DCMAKE_ARCHIVE_OUTPUT_DIRECTORY={box.path}/archives"],
            env={"FC": "/bin/false", "CXX": "/bin/false"}, timeout=200)
    box.run([CMAKE, "--build", "build", "--target", "mpitap_front_code"], timeout=200)
    (box.path / "build/front/front_names.inc").write_text("")
    box.run([CMAKE, f"-DCMAKE_INSTALL_PREFIX={box.path}",
             "-P", "build/package/install-front.cmake"])
    assert box.run(["true"], env={"LD_PRELOAD": box.path / "lib/libmpitap-front.so"}).stderr == ""


def test_a_package_of_one_build_has_a_front_for_the_other(box):
    for mpi, other in zip(BUILDS, reversed(BUILDS)):
        front = functions(box, BUILDS[mpi] / "lib/libmpitap-front.so")
        assert functions(box, BUILDS[other] / "lib/libmpitap.so") - front == set()


def test_a_plugin_for_the_second_mpi_is_not_refused_and_a_bad_one_is(box, prefix):
    box.run(["mpicc.openmpi", "-shared", "-fPIC", f"-I{prefix}/include",
             PROGRAMS / "plugins/count.c", "-o", "count.so"])
    run = [prefix / "bin/mpitap", "run", "--plugin"]
    assert "cannot load" not in box.run([*run, "./count.so", *work_on("openmpi")]).stderr
    job = box.run([*run, "./absent.so", *work_on("openmpi")], status=1)
    assert job.stdout == "" and job.stderr.count("cannot load the plugin") == 1

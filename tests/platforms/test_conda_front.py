"""Programs of conda-forge's MPIs, with their own launchers and runtimes, under the front of an
install that has builds only for Debian's two. `tests/platforms/run front` runs these."""

import os
import re
from pathlib import Path

import pytest

from front_tools import WORKED_ON_2, host, lines, same_as_bare, work, work_program
from harness import BUILD, ROOT, Sandbox, program
from toolchain import CMAKE

CONDA = Path(os.environ.get("TEST_CONDA", Path.home() / ".cache/mpitap/conda"))
INTEL, MPICH5, OPENMPI5 = (CONDA / name for name in ("impi", "mpich", "mpi4py"))
INTEL_SETTINGS = {"I_MPI_ROOT": INTEL, "I_MPI_FABRICS": "shm", "I_MPI_HYDRA_BOOTSTRAP": "fork"}


@pytest.fixture(scope="session")
def front(tmp_path_factory):
    sandbox = Sandbox(tmp_path_factory.mktemp("prefix"))
    for build in BUILD, os.environ.get("TEST_BUILD_OPENMPI", ROOT / "build/openmpi"):
        sandbox.run([CMAKE, "--install", Path(build).resolve(), "--prefix", sandbox.path])
    return sandbox.path / "lib/libmpitap-front.so"


def against(environment, *libraries, headers=None):
    """Options of `program` for an MPI without its wrappers. Intel's comes without headers."""
    return {"compilers": {"c": "cc", "fortran": "gfortran"},
            "libs": [f"-L{environment}/lib", f"-Wl,-rpath,{environment}/lib",
                     *(f"-l{name}" for name in libraries)]}, f"-I{headers or environment}/include"


def c_program(environment, *flags, library="mpi"):
    options, headers = against(environment, library, headers=environment == INTEL and MPICH5)
    return work_program(headers, *flags, **options)


def launch(environment, *command):
    return [environment / "bin/mpiexec", "-n", 2, *command]


def recorded(box, front, command):
    job = same_as_bare(box, command, front, env=INTEL_SETTINGS)
    assert job.messages == [] and len(box.runs()) == 1
    return box.report()


@pytest.mark.parametrize("environment, name", [
    (INTEL, "Intel"), (MPICH5, r"MPICH.* 5\."), (OPENMPI5, r"Open MPI v?5\.")],
    ids=["intel", "mpich5", "openmpi5"])
def test_a_c_program_gets_debians_build_of_its_family(box, front, environment, name):
    report = recorded(box, front, launch(environment, c_program(environment)))
    assert report.calls("MPI_Barrier") == 10 and re.search(name, report["run"]["mpi"])


def test_each_intel_launch_over_two_proxies_is_one_run(box, front):
    command = launch(INTEL, "-hosts", "localhost,127.0.0.1", "-ppn", 1, c_program(INTEL))
    tcp = {"I_MPI_FABRICS": "ofi", "FI_PROVIDER": "tcp", "FI_PROVIDER_PATH": INTEL / "lib"}
    for _ in range(2):
        box.run(command, env={**INTEL_SETTINGS, **tcp, "LD_PRELOAD": front})
    assert [box.report(run).calls("MPI_Barrier") for run in box.runs()] == [10, 10]


@pytest.mark.parametrize("environment, libraries", [
    (INTEL, ["mpifort", "mpi"]), (MPICH5, ["mpifort", "mpi"]), (OPENMPI5, ["mpi_mpifh", "mpi"])],
    ids=["intel", "mpich5", "openmpi5"])
def test_a_fortran_library_keeps_its_constants(box, front, environment, libraries):
    source = box.path / "in_place.f90"
    source.write_text((ROOT / "tests/mpi/programs/loading/in_place.f90").read_text().replace(
        "  use mpi\n  implicit none\n", "  implicit none\n  include 'mpif.h'\n"))
    options, headers = against(environment, *libraries)
    if environment == INTEL:  # its common blocks are those of Debian's MPICH
        headers = f"-I{next(Path('/usr/include').glob('*/mpich'))}"
    library = program(source, shared=True, flags=[headers, "-fallow-argument-mismatch", "-w"],
                      **options)
    report = recorded(box, front, launch(environment, host(), "global", library, "call", 0))
    assert report.traffic() == {"MPI_Gather": (24, 24), "MPI_Send": (12, 0), "MPI_Recv": (0, 12)}


def test_mpi4py_keeps_the_libraries_of_its_environment(box, front):
    session = ("from mpi4py import MPI\nMPI.COMM_WORLD.Barrier()\n"
               "names = {line.split()[-1] for line in open('/proc/self/maps') if '/usr/' in line}\n"
               "print(f'{sorted(name for name in names if \".so\" in name)}\\n', end='')")
    report = recorded(box, front, launch(OPENMPI5, OPENMPI5 / "bin/python", "-c", session))
    assert report.calls("MPI_Barrier") == 2


def test_a_function_that_the_build_lacks_is_warned_of(box, front):
    source = box.path / "newer.c"
    source.write_text("#include <mpi.h>\nint main(void) { int flag; MPI_Init(0, 0);\n"
                      "MPI_Request_get_status_all(0, 0, &flag, 0); return MPI_Finalize(); }\n")
    options, headers = against(MPICH5, "mpi")
    report = recorded(box, front, launch(MPICH5, program(source, flags=[headers], **options)))
    assert any("MPI_Request_get_status_all may be missing" in text for text in report["warnings"])


@pytest.mark.parametrize("environment", [MPICH5, INTEL], ids=["mpich5", "intel"])
def test_the_standard_abi_without_its_build_runs_on(box, front, environment):
    command = launch(environment, c_program(environment, "-DMPI_ABI", library="mpi_abi"))
    job = same_as_bare(box, command, front, env=INTEL_SETTINGS)
    [message] = job.messages
    assert lines(job) == WORKED_ON_2 and f"{environment}/lib/libmpi_abi.so.1" in message


def test_a_local_mpi_under_another_name_runs_on_and_its_compiler_is_named(box, front):
    options, headers = against(MPICH5, "mpi")
    command = launch(MPICH5, host(), "local", work(headers, **options), "call", 0)
    [message] = same_as_bare(box, command, front).messages
    assert f"-DMPI_C_COMPILER={MPICH5}/bin/mpicc " in message


def test_a_recorder_preloaded_by_hand_tells_two_mpichs_apart(box, front):
    preloaded = {"LD_PRELOAD": front.with_name("libmpitap.so")}
    [message] = box.run([c_program(MPICH5)], env=preloaded, status=1).messages
    assert "libmpich.so.12" in message and f"{MPICH5}/lib/libmpi.so.12" in message
    assert message.count("MPICH") == 0


def test_intels_layer_for_8_byte_integers_is_counted_by_its_c_calls(box, front):
    options, _ = against(INTEL, "mpi_ilp64", "mpifort", "mpi")
    executable = program(ROOT / "tests/platforms/wide_integers.f90", **options)
    report = recorded(box, front, launch(INTEL, executable))
    assert report.counts() == {"MPI_Init": 2, "MPI_Comm_rank": 2, "MPI_Irecv": 6, "MPI_Isend": 6,
                               "MPI_Waitall": 6, "MPI_Finalize": 2}
    assert report.traffic() == {"MPI_Isend": (144, 0), "MPI_Irecv": (0, 144)}
    assert ["8-byte integers" in warning for warning in report["warnings"]] == [True]

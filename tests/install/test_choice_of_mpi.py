"""Which MPI a build takes, on a system that has two. These only configure."""

import re

import pytest

from harness import ROOT
from users import CMAKE, SONAMES, needed_libraries


def run_cmake(box, directory, *options):
    return box.run([CMAKE, "-S", ROOT, "-B", directory, "-GNinja", "-DMPITAP_COMMAND=OFF",
                    *options], env={"PATH": "/usr/bin:/bin"}, timeout=300)


def configure(box, *options):
    run_cmake(box, "build", *options)
    cache = (box.path / "build/CMakeCache.txt").read_text()
    tools = re.findall(r"^(?:MPI_\w+_COMPILER|MPIEXEC_EXECUTABLE):\w+=(.*)$", cache, re.MULTILINE)
    assert len(tools) == 4
    return {tool.rsplit(".", 1)[-1] for tool in tools}


@pytest.mark.parametrize("mpi, option", [("openmpi", "-DMPI_Fortran_COMPILER=mpif90.openmpi"),
                                         ("mpich", "-DMPI_C_COMPILER=/usr/bin/mpicc.mpich")])
def test_one_named_wrapper_brings_the_rest_of_its_mpi(box, mpi, option):
    assert configure(box, option) == {mpi}
    assert (box.path / f"build/package/mpitap-{SONAMES[mpi]}.pc").exists()


def test_the_default_says_how_to_get_the_mpi_of_plain_mpicc(box):
    option = re.search(r"building for MPICH.* (-D\S+)", run_cmake(box, "default").stdout)[1]
    assert (box.path / f"default/package/mpitap-{SONAMES['mpich']}.pc").exists()
    assert "building for MPICH" not in run_cmake(box, "plain", option).stdout
    assert (box.path / f"plain/package/mpitap-{SONAMES['openmpi']}.pc").exists()


@pytest.mark.parametrize("wrapper", ["absent", "refuses"])
def test_an_mpi_without_fortran_is_built_for_and_borrows_no_other_mpis(box, wrapper):
    tools = box.path / "mpi/bin"
    tools.mkdir(parents=True)
    scripts = {"mpicc": 'exec mpicc.mpich "$@"'}
    if wrapper == "refuses":
        scripts["mpif90"] = "echo no Fortran support >&2; exit 1"
    for name, text in scripts.items():
        (tools / name).write_text(f"#!/bin/sh\n{text}\n")
        (tools / name).chmod(0o755)
    job = run_cmake(box, "build", f"-DMPI_C_COMPILER={tools}/mpicc", "-DCMAKE_BUILD_TYPE=None")
    assert "Fortran calls will not be wrapped" in job.stdout
    if wrapper == "absent":
        box.run(["ninja", "-C", "build"], timeout=600)
        needed = needed_libraries(box.path / "build/lib/libmpitap.so")
        assert {name for name in needed if "mpi" in name} == {SONAMES["mpich"]}


def test_the_compilers_may_be_the_mpis_wrappers(box):
    assert configure(box, "-DCMAKE_C_COMPILER=mpicc.mpich",
                     "-DCMAKE_Fortran_COMPILER=mpif90.mpich") == {"mpich"}
    box.run(["ninja", "-C", "build", "generated/c_wrappers.c"])
    assert "MPI_Send(" in (box.path / "build/generated/c_wrappers.c").read_text()
    assert "mpi_send_" in (box.path / "build/generated/mpif_wrappers.c").read_text()

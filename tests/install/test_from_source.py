"""Builds of the last commit, from a git URL. Each takes a while, and so serves several checks.
They are not optimised, which makes them quicker and tests that configuration too."""

import os
import re
import tempfile
from pathlib import Path

import pytest

from harness import ROOT, Sandbox
from users import (CMAKE, SONAMES, check_profiles_fortran, check_relinked, configure_project,
                   needed_libraries)

NOBODY = 65534


def as_user(network):
    """The words that run a command as an ordinary user, with the network or with none at all."""
    if os.geteuid() != 0:
        return [] if network else ["unshare", "--map-current-user", "--net"]
    return [*([] if network else ["unshare", "--net"]),
            "setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]


@pytest.fixture
def home():
    """A sandbox that is an ordinary user's home, with a copy of the repository in it."""
    with tempfile.TemporaryDirectory() as directory:
        box = Sandbox(Path(directory))
        box.run(["git", "clone", "-q", "--bare", ROOT.as_uri(), "mpitap.git"])
        if os.geteuid() == 0:
            box.run(["chown", "-R", f"{NOBODY}:{NOBODY}", directory])
        box.environment.update(HOME=directory, PATH="/usr/bin:/bin")
        yield box
        box.close()


def hide_optional_libraries(box):
    """Makes their headers an error to include, and returns the option that keeps CMake off them."""
    lists = [ROOT / "cli/CMakeLists.txt", *ROOT.glob("cli/**/*.cmake")]
    headers = re.findall(r"HEADER (\S+\.h)", "".join(path.read_text() for path in lists))
    assert "jansson.h" in headers
    for header in set(headers) - {"stdlib.h"}:
        path = box.path / "hidden" / header
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("#error this optional library is not installed\n")
    box.environment["CPATH"] = str(box.path / "hidden")
    return "-DCMAKE_IGNORE_PATH=/usr/include"


def test_a_user_without_root_network_or_libraries_installs_a_clone_at_home(home):
    built = home.run([*as_user(network=False), "sh", "-ec", f"""
        git clone -q file://$HOME/mpitap.git && cd mpitap
        cmake -S . -B build -DCMAKE_INSTALL_PREFIX=$HOME/.local \\
          -DCMAKE_BUILD_TYPE=None {hide_optional_libraries(home)}
        cmake --build build -j 2
        cmake --install build
        cd .. && rm -rf mpitap"""], timeout=900)
    assert "for lack of libjansson-dev" in built.stdout
    prefix = home.path / ".local"
    assert needed_libraries(prefix / "bin/mpitap") <= {"libc.so.6", "libm.so.6"}
    assert SONAMES["mpich"] in needed_libraries(prefix / "lib/libmpitap.so"), "the default MPI"

    command = [*as_user(network=True), prefix / "bin/mpitap"]
    assert "unchanged+0x" in check_profiles_fortran(home, command, "mpich")
    assert home.runs()[0].stat().st_uid != 0
    assert "libjansson-dev" in home.run([*command, "report", "--format=json"], status=1).stderr


def fetch_and_build(box, mpi, languages, **keywords):
    commit = box.run(["git", "rev-parse", "HEAD"], cwd=ROOT).stdout.strip()
    configure_project(box, mpi, languages, f"-DREPOSITORY={ROOT.as_uri()}", f"-DCOMMIT={commit}",
                      "-DMPITAP_COMMAND=OFF", timeout=300, **keywords)
    box.run([CMAKE, "--build", "user", "-j", 2], timeout=900)
    assert not (box.path / "user/_deps/mpitap-build/tests").exists(), "the user's BUILD_TESTING"


def test_fetchcontent_serves_a_fortran_project(box):
    fetch_and_build(box, "openmpi", "Fortran")
    check_relinked(box, "openmpi", "user/from_fortran", "fortran")


def test_fetchcontent_serves_a_c_project_with_no_fortran_or_cxx_compiler(box):
    fetch_and_build(box, "mpich", "C", env={"FC": "/bin/false", "CXX": "/bin/false"})
    library = box.path / "user/_deps/mpitap-build/lib/libmpitap.so"
    assert {name for name in needed_libraries(library) if "mpi" in name} == {SONAMES["mpich"]}
    check_relinked(box, "mpich", "user/from_c", "c")
    check_relinked(box, "mpich", "user/static_from_c", "c")

"""The names that the libraries put into a user's program."""

import re
import subprocess
from pathlib import Path

from harness import LIBRARY, PREFIX, mpiexec, program

ENTRY_POINT = re.compile(r"mpix?_", re.IGNORECASE)


def defined(*arguments):
    listing = subprocess.check_output(["nm", "-P", "--defined-only", *arguments], text=True)
    return {line.split()[0].split("@")[0] for line in listing.splitlines() if " " in line}


def listed():
    for line in Path(__file__).with_name("exported_symbols.txt").read_text().splitlines():
        name, _, spellings = line.partition(" ")
        if name != "#":
            yield name
            yield from [name + "_", name + "__", name.upper()] if spellings == "+fortran" else []


def test_the_shared_library_exports_only_the_listed_names_beside_mpis():
    assert {name for name in defined("-D", LIBRARY) if not ENTRY_POINT.match(name)} == set(listed())


def test_every_exported_entry_point_is_one_that_the_mpi_has():
    def routine(name):
        return name.lower().rstrip("_")

    loaded = subprocess.check_output(["ldd", LIBRARY], text=True)
    theirs = set(map(routine, defined("-D", *re.findall(r"libmpi\S* => (\S+)", loaded))))
    ours = {routine(name) for name in defined("-D", LIBRARY) if ENTRY_POINT.match(name)}
    assert "mpi_send" in ours and ours - theirs == set()


def test_the_soname_is_the_same_for_every_mpi():
    assert "soname: [libmpitap.so.0]" in subprocess.check_output(["readelf", "-d", LIBRARY],
                                                                 text=True)


def test_the_archive_defines_no_name_that_a_program_might():
    reserved = re.compile(r"(mpix?|mpitap)_|__|DW\.ref\.", re.IGNORECASE)
    names = defined("-g", PREFIX / "lib/libmpitap.a")
    assert "MPI_Send" in names and {name for name in names if not reserved.match(name)} == set()


def test_a_program_keeps_its_own_functions_in_a_static_link(box):
    job = box.run(mpiexec(1, program("common_names.c", libs=[PREFIX / "lib/libmpitap.a", "-ldl"])))
    assert job.stdout == "said 7\n"
    assert box.report().calls("MPI_Barrier") == 1

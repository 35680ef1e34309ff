"""One prefix with builds for both MPIs, which has been moved since it was installed."""

import re
import shlex

import pytest

from users import (BUILDS, CMAKE, PROJECT, SONAMES, check_profiles_fortran, check_relinked,
                   configure_project, launch, needed_libraries)

each_mpi = pytest.mark.parametrize("mpi", BUILDS)


def pkg_config(box, prefix, *arguments):
    job = box.run(["pkg-config", *arguments], env={"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"})
    return shlex.split(job.stdout)


def mpich_only(box):
    box.run([CMAKE, "--install", BUILDS["mpich"], "--prefix", box.path / "prefix"])
    return box.path / "prefix"


def test_the_documented_files_are_there(prefix):
    names = ["bin/mpitap", "lib/libmpitap.so", "lib/libmpitap.so.0", "lib/libmpitap.a",
             "lib/libmpitap-front.so",
             "lib/pkgconfig/mpitap.pc", "share/man/man1/mpitap.1", "include/mpitap.h",
             "include/mpitap.hpp", "include/mpitap_plugin.h", "include/mpitapf.h",
             "include/mpitap.mod", "include/mpitap.f90"]
    assert [name for name in names if not (prefix / name).is_file()] == []


def test_no_file_names_the_prefix_or_searches_the_build(box, prefix):
    assert [path for path in prefix.rglob("*")
            if path.is_file() and b"first-place" in path.read_bytes()] == []
    # Those in link/ are for the linker alone, and one of them is a script.
    libraries = [path for path in prefix.rglob("*.so") if path.parent.name != "link"]
    dynamic = box.run(["readelf", "-d", prefix / "bin/mpitap", *libraries]).stdout
    assert not any(str(build) in dynamic for build in BUILDS.values())


def test_each_build_has_its_directory_and_the_first_stays_the_default(prefix):
    for soname in SONAMES.values():
        assert soname in needed_libraries(prefix / "lib/mpitap" / soname / "libmpitap.so")
    for name in "lib/libmpitap.so", "lib/libmpitap.a", "include/mpitap.mod":
        assert (prefix / name).resolve().parent.name == SONAMES["mpich"]


def test_a_staged_install_stays_within_destdir(box):
    box.run([CMAKE, "--install", BUILDS["openmpi"], "--prefix", box.path / "final"],
            env={"DESTDIR": box.path / "stage"})
    assert not (box.path / "final").exists()
    library = box.path / f"stage{box.path}/final/lib/libmpitap.so"
    assert SONAMES["openmpi"] in needed_libraries(library)


@each_mpi
def test_run_takes_the_build_that_fits_the_program(box, prefix, mpi):
    assert "unchanged.f90:8" in check_profiles_fortran(box, [prefix / "bin/mpitap"], mpi)


@each_mpi
def test_exec_takes_the_build_that_fits_the_program(box, prefix, mpi):
    box.run([f"mpif90.{mpi}", PROJECT / "unchanged.f90"])
    box.run([*launch(mpi, prefix / "bin/mpitap"), "exec", "./a.out"])
    assert box.report().calls("MPI_Barrier") == 6


def test_a_missing_build_is_named_and_the_job_runs(box):
    box.run(["mpif90.openmpi", PROJECT / "unchanged.f90"])
    job = box.run([mpich_only(box) / "bin/mpitap", "run", *launch("openmpi", "./a.out")])
    assert SONAMES["openmpi"] in job.messages[0] and "mpicc.openmpi" in job.messages[0]


@pytest.mark.parametrize("mpi, module", [("mpich", "mpitap"), ("openmpi", "mpitap"),
                                         ("openmpi", "mpitap-libmpi.so.40")])
def test_pkg_config_links_c_and_fortran_with_the_build_for_their_mpi(box, prefix, mpi, module):
    flags = pkg_config(box, prefix, "--cflags", "--libs", module)
    default_first = {"LD_LIBRARY_PATH": prefix / "lib"}
    box.run([f"mpicc.{mpi}", PROJECT / "steps.c", *flags])
    check_relinked(box, mpi, "./a.out", "c", env=default_first)
    box.run([f"mpif90.{mpi}", PROJECT / "steps.f90", *flags])
    check_relinked(box, mpi, "./a.out", "fortran")


@each_mpi
def test_a_build_system_may_keep_only_the_directories_and_libraries(box, prefix, mpi):
    package = f"mpitap-{SONAMES[mpi]}"
    flags = pkg_config(box, prefix, "--cflags", "--libs-only-L", "--libs-only-l", package)
    [directory] = pkg_config(box, prefix, "--variable=libdir", package)
    for compiler, source, binding in ("mpicc", "steps.c", "c"), ("mpif90", "steps.f90", "fortran"):
        box.run([f"{compiler}.{mpi}", "-Wl,--as-needed", PROJECT / source, *flags])
        check_relinked(box, mpi, "./a.out", binding, env={"LD_LIBRARY_PATH": directory})


def test_a_program_whose_mpi_the_linker_dropped_is_told_the_cure(box, prefix):
    front = [PROJECT / "steps.c", f"-I{prefix}/include", prefix / "lib/libmpitap-front.so"]
    box.run(["mpicc.mpich", "-Wl,--as-needed", *front])
    job = box.run(["./a.out"], env={"LD_LIBRARY_PATH": prefix / "lib"}, status=127)
    assert "link it with -Wl,--no-as-needed" in job.stderr


def test_pkg_config_links_a_program_that_has_timers_and_no_mpi(box, prefix):
    (box.path / "serial.c").write_text(
        '#include <mpitap.h>\nint main(void) { mpitap_start("all"); mpitap_stop("all"); }\n')
    box.run(["cc", "serial.c", *pkg_config(box, prefix, "--cflags", "--libs", "mpitap")])
    box.run(["./a.out"])
    assert box.report().region_calls() == {"all": 1}


def test_pkg_config_links_the_archive(box, prefix):
    box.run(["mpif90.mpich", PROJECT / "steps.f90", *pkg_config(box, prefix, "--cflags", "mpitap"),
             "-Wl,-Bstatic", *pkg_config(box, prefix, "--static", "--libs", "mpitap"),
             "-Wl,-Bdynamic"])
    assert not [name for name in needed_libraries(box.path / "a.out") if "mpitap" in name]
    check_relinked(box, "mpich", "./a.out", "fortran")


@pytest.mark.parametrize("source", ["pkg-config", "info"])
def test_the_flags_work_before_the_objects_and_keep_a_tool_behind(box, prefix, source):
    flags = (pkg_config(box, prefix, "--libs", "mpitap") if source == "pkg-config" else
             shlex.split(box.run([prefix / "bin/mpitap", "info", "--libs"]).stdout))
    box.run(["mpicc.mpich", "-shared", "-fPIC", PROJECT / "other_tool.c", "-o", "libother.so"])
    box.run(["mpicc.mpich", "-Wl,--as-needed", *flags, PROJECT / "steps.c", f"-I{prefix}/include",
             box.path / "libother.so"])
    job = check_relinked(box, "mpich", "./a.out", "c")
    assert job.stdout.count("the other tool saw a barrier") == 6


@each_mpi
def test_find_package_takes_the_build_for_the_projects_mpi(box, prefix, mpi):
    configure_project(box, mpi, "C;Fortran", f"-DCMAKE_PREFIX_PATH={prefix}")
    box.run([CMAKE, "--build", "user"])
    check_relinked(box, mpi, "user/from_c", "c", env={"LD_LIBRARY_PATH": prefix / "lib"})
    check_relinked(box, mpi, "user/static_from_c", "c")
    check_relinked(box, mpi, "user/from_fortran", "fortran")


def test_find_package_knows_the_mpi_of_a_compiler_wrapper(box, prefix):
    configure_project(box, "openmpi", "Fortran", f"-DCMAKE_PREFIX_PATH={prefix}",
                      "-DCMAKE_Fortran_COMPILER=mpif90.openmpi")
    box.run([CMAKE, "--build", "user"])
    check_relinked(box, "openmpi", "user/from_fortran", "fortran")


def test_find_package_refuses_a_build_for_another_mpi(box):
    job = configure_project(box, "openmpi", "C", f"-DCMAKE_PREFIX_PATH={mpich_only(box)}", status=1)
    assert "has mpitap only for libmpich.so.12" in " ".join(job.stderr.split())


def in_module(box, prefix, script):
    """Runs a script with the module loaded from a site's tree, which links to the install's."""
    (box.path / "site/mpitap").mkdir(parents=True)
    for file in prefix.glob("share/modulefiles/mpitap/*"):
        (box.path / "site/mpitap" / file.name).symlink_to(file)
    setup = f". /usr/share/modules/init/bash; module use {box.path}/site; module load mpitap"
    return box.run(["bash", "-ec", f"{setup}; {script}"])


def test_the_module_gives_the_command_its_manual_and_a_bare_link(box):
    prefix = mpich_only(box)
    job = in_module(box, prefix, f"command -v mpitap; man -w mpitap; "
                    f"mpicc.mpich {PROJECT}/steps.c -lmpitap; mpiexec.mpich -n 2 ./a.out")
    assert job.stdout.split() == [f"{prefix}/bin/mpitap", f"{prefix}/share/man/man1/mpitap.1"]
    assert box.report().calls("MPI_Barrier") == 6


def test_the_module_leaves_a_program_for_the_second_mpi_its_own_build(box, prefix):
    in_module(box, prefix, f"mpicc.openmpi {PROJECT}/steps.c "
              "$(pkg-config --libs mpitap-libmpi.so.40); mpiexec.openmpi -n 2 ./a.out")
    assert box.report().calls("MPI_Barrier") == 6


def test_the_manual_names_every_command_and_option(box, prefix):
    manual = box.run(["man", "--warnings", "-l", prefix / "share/man/man1/mpitap.1"],
                     env={"MANWIDTH": 400, "LC_ALL": "C"})
    assert manual.stderr == ""
    commands = re.findall(r"^  (\w+) ", box.mpitap("--help").stdout, re.MULTILINE)
    assert "report" in commands
    names = {f"mpitap {command}" for command in commands}
    pattern = r"--[a-z][a-z-]+"
    for command in commands:
        names.update(re.findall(pattern, box.mpitap(command, "--help").stdout))
    found = {*re.findall(pattern, manual.stdout), *re.findall(r"mpitap \w+", manual.stdout)}
    assert sorted(names - found) == []


def test_an_install_works_through_a_link_to_its_command(box, prefix):
    (box.path / "mpitap").symlink_to(prefix / "bin/mpitap")
    check_profiles_fortran(box, ["./mpitap"], "openmpi")

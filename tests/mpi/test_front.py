"""The front in processes of every kind: each does what it does bare, and calls that cannot be seen
are explained. Jobs with two MPIs are in tests/install/test_two_mpis.py."""

import re
import shlex
import shutil
import signal
import struct
import sys
from pathlib import Path

import pytest

from front_tools import (FRONT, PLAIN, WORKED_ON_2, barriers_of_each_run, host, lines, same_as_bare,
                         serial_stubs, serial_work, work, work_program)
from harness import LIBRARY, MPITAP, has, mpiexec, program
from toolchain import CMAKE, other_compiler

DT_SONAME = 14


def unchanged_and_silent(box, command, **options):
    job = same_as_bare(box, command, **options)
    assert job.messages == [] and box.runs() == []
    return job


def unchanged_and_recorded(box, command, barriers, **options):
    job = same_as_bare(box, command, **options)
    report = box.report()
    assert job.messages == [] and len(box.runs()) == 1
    assert report.calls("MPI_Barrier") == barriers and report["run"]["complete"]
    assert not [text for text in report["warnings"] if "mpitap" in text or "recorded" in text]
    report.job = job
    return report


def mpi_library(box):
    return re.search(r"libmpi(?:ch)?\.so\S* => (\S+)", box.run(["ldd", work()]).stdout)[1]


# ---- Processes without MPI ----

@pytest.mark.once
def test_info_prints_the_front_and_it_needs_libc_alone(box):
    assert box.mpitap("info", "--preload").stdout == f"{FRONT}\n"
    needed = re.findall(r"NEEDED.*\[(.*)\]", box.run(["readelf", "-d", FRONT]).stdout)
    assert [name for name in needed if not re.match("libc|libdl|libpthread|ld-", name)] == []
    assert re.search(r"GNU_STACK.* RW ", box.run(["readelf", "-lW", FRONT]).stdout)


def test_the_front_exports_all_that_the_recorder_does(box):
    def exports(library):
        return {line.split()[0] for line in
                box.run(["nm", "-DP", "--defined-only", library]).stdout.splitlines()}

    assert exports(LIBRARY) - exports(FRONT) == set()
    linkable = {name for name in exports(FRONT) if not name.endswith("@MPITAP_ADOPTED")}
    assert {name for name in linkable - exports(LIBRARY) if name[:3].lower() != "mpi"} == {
        "dlopen", "dlsym", "__asan_default_options"}


@pytest.mark.once
def test_a_script_maps_nothing_but_the_front_and_keeps_its_signals(box):
    show = ["sh", "-c", "grep -oE '[^/]*$' /proc/$$/maps | grep '[.]so' | sort -u; "
                        "grep -E '^(Sig(Blk|Ign|Cgt)|Threads)' /proc/self/status; ls /proc/self/fd"]
    assert lines(box.mpitap("exec", *show)) == sorted([*lines(box.run(show)), FRONT.name])


@pytest.mark.once
def test_a_hangup_ends_a_job_script(box):
    job = box.run(["env", "--default-signal", MPITAP, "exec", "sh", "-c", "kill -HUP $$; echo on"],
                  status=-signal.SIGHUP)
    assert job.stdout == ""


@pytest.mark.once
def test_a_python_session_is_unchanged(box):
    session = ("import ctypes, hashlib, json, signal, subprocess\n"
               "print(ctypes.CDLL('libm.so.6').ilogb(ctypes.c_double(9)), "
               "hasattr(ctypes.CDLL(None), 'MPI_Init'), signal.getsignal(signal.SIGHUP), "
               "subprocess.getoutput('echo child'))\n"
               "ctypes.CDLL('libabsent.so')")
    job = unchanged_and_silent(box, [sys.executable, "-c", session], status=1)
    assert job.stdout.startswith("3 False") and "libabsent.so" in job.stderr


def test_a_cmake_build_is_unchanged_and_only_the_mpi_step_leaves_a_run(box):
    (box.path / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.16)\nproject(user C)\ninclude(CheckFunctionExists)\n"
        "check_function_exists(MPI_Init HAS_MPI)\nadd_executable(serial serial.c)\n"
        "add_custom_target(steps ALL COMMAND serial)\n")
    (box.path / "serial.c").write_text('int puts(const char *);\nint main(void) { puts("ran"); }\n')
    script = (f"rm -rf build; {CMAKE} -B build -GNinja | grep -v 'done ('; ninja -C build; "
              + shlex.join(map(str, mpiexec(2, work_program()))))
    report = unchanged_and_recorded(box, ["sh", "-ec", script], 10)
    assert "MPI_Init - not found" in report.job.stdout


@pytest.mark.once
@pytest.mark.parametrize("flags", [[], ["-finstrument-functions"]])
def test_a_program_that_looks_for_mpi_finds_none_running(box, flags):
    probes = program("loading/probes.c", flags=flags, libs=["-ldl"], compilers=PLAIN)
    assert unchanged_and_silent(box, [probes]).stdout == "0 0 0 33 0\n0 1\n0\n"


@pytest.mark.once
def test_a_library_is_still_found_by_the_run_path_of_its_opener(box):
    opener = program("loading/host.c", libs=["-ldl", f"-Wl,-rpath,{serial_work().parent}"],
                     compilers=PLAIN)
    assert unchanged_and_silent(box, [opener, "local", "libserial.so", "call", 0]).stdout


# ---- Serial stubs ----

@pytest.mark.once
@pytest.mark.parametrize("how", ["local", "global", "deep"])
def test_serial_stubs_keep_their_calls_also_when_opened_again(box, how):
    steps = [how, serial_work(), "call", 0, "close", 0, "local", "libm.so.6",
             how, serial_work(), "call", 2]
    assert lines(unchanged_and_silent(box, [host(), *steps])) == ["worked on 1"] * 2


def test_serial_stubs_that_hide_a_real_mpi_keep_their_calls(box):
    hidden = work_program("-DSERIAL", libs=["-Wl,--no-as-needed", serial_stubs()])
    assert "libmpi" in box.run(["ldd", hidden]).stdout
    assert unchanged_and_silent(box, [hidden]).stdout == "worked on 1\n"


def test_a_serial_step_runs_before_the_mpi_step_of_a_script(box):
    steps = [[host(), "local", serial_work(), "call", 0],
             mpiexec(2, host(), "local", work(), "call", 0)]
    report = box.profile(["sh", "-c", " && ".join(shlex.join(map(str, step)) for step in steps)])
    assert lines(report.job) == ["worked on 1", *WORKED_ON_2]
    assert barriers_of_each_run(box) == [10]


def test_stubs_and_mpi_in_one_process_each_keep_their_own_callers(box):
    steps = ["local", serial_work("-DLAST=9"), "local", work("-DLAST=2"),
             "call", 0, "call", 1, "call", 0, "call", 1]
    report = unchanged_and_recorded(box, mpiexec(2, host(), *steps), 20)
    assert lines(report.job) == ["worked on 1"] * 4 + WORKED_ON_2 * 2


# ---- Hosts that open MPI ----

@pytest.mark.parametrize("how", ["local", "global"])
def test_an_mpi_that_is_opened_late_is_recorded_at_the_callers_lines(box, how):
    command = mpiexec(2, host(), how, work(), "threads", 0, "call", 0, "close", 0)
    report = unchanged_and_recorded(box, command, 10)
    assert report.calls("MPI_Initialized") == 2 * (8 + 1)
    assert report.row("sites", function="MPI_Barrier")["file"].endswith("work.c")


def test_libraries_with_their_own_copies_of_a_timer_library_each_keep_theirs(box):
    first, second = (program("loading/own_gptl.c", shared=True, flags=[f"-DCOPY={copy}"],
                             compilers=PLAIN) for copy in (1, 2))
    steps = ["local", work("-DLAST=2"), "call", 0, "local", first, "call", 1,
             "local", second, "call", 2, "call", 1, "call", 0]
    assert "copy 2 starts step" in same_as_bare(box, mpiexec(1, host(), *steps)).stdout
    assert any("their own copies" in warning for warning in box.report()["warnings"])


def test_the_first_call_may_come_from_a_constructor(box):
    early = work("-DEARLY")
    unchanged_and_recorded(box, mpiexec(2, host(), "local", early), 10)
    shutil.rmtree(box.runs()[0])
    linked = program("loading/host.c", libs=["-ldl", "-Wl,--no-as-needed", early], compilers=PLAIN)
    unchanged_and_recorded(box, mpiexec(2, linked), 10)


def test_a_c_program_gets_no_fortran_library(box):
    job = box.mpitap("exec", work_program(), env={"LD_DEBUG": "files"})
    assert "libmpitap-recorder.so" in job.stderr
    assert not re.search(r"fort\w*\.so|mpifh|usempi", job.stderr)


@pytest.mark.needs("fortran")
@pytest.mark.parametrize("after_c", [False, True])
def test_a_fortran_library_that_is_opened_late_keeps_its_constants(box, after_c):
    fortran = program("loading/in_place.f90", shared=True,
                      flags=["-fallow-argument-mismatch", "-w"])
    steps = (["local", work("-DLAST=2"), "call", 0, "local", fortran, "call", 1, "call", 0]
             if after_c else ["local", fortran, "call", 0])
    report = unchanged_and_recorded(box, mpiexec(2, host(), *steps), 20 * after_c)
    assert report.traffic() == {"MPI_Gather": (24, 24), "MPI_Send": (12, 0), "MPI_Recv": (0, 12)}


def test_deep_binding_is_named_as_the_cause(box):
    command = mpiexec(2, host(), "deep", work(), "call", 0, "close", 0)
    [message] = same_as_bare(box, command).messages
    assert "RTLD_DEEPBIND" in message and str(work()) in message and box.runs() == []
    assert box.mpitap("run", *command).messages == [
        message, "mpitap: nothing was recorded, for the reason given above"]
    assert list(box.path.iterdir()) == []


def test_the_report_warns_of_a_deeply_bound_library_among_others(box):
    steps = ["local", work("-DLAST=2"), "call", 0, "deep", work(), "call", 1, "call", 0]
    report = box.profile(mpiexec(2, host(), *steps))
    assert report.calls("MPI_Barrier") == 20
    assert any("RTLD_DEEPBIND" in warning for warning in report["warnings"])


def ctypes_job(box, calls):
    return mpiexec(2, sys.executable, "-c", f"import ctypes\n"
                   f"mpi = ctypes.CDLL({mpi_library(box)!r}, ctypes.RTLD_GLOBAL)\n"
                   f"process, library = ctypes.CDLL(None), ctypes.CDLL({str(work())!r})\n{calls}")


def test_calls_through_the_handle_are_named_as_the_cause(box):
    calls = "mpi.MPI_Init(0, 0); library.work(); mpi.MPI_Finalize()"
    [message] = same_as_bare(box, ctypes_job(box, calls)).messages
    assert "MPI_Init from the MPI library's handle" in message and box.runs() == []


def test_the_report_warns_of_some_calls_through_the_handle(box):
    report = box.profile(ctypes_job(box, "process.MPI_Init(0, 0); library.work()\n"
                                    "mpi.MPI_Query_thread(ctypes.byref(ctypes.c_int()))\n"
                                    "process.MPI_Finalize()"))
    assert any("took MPI_Query_thread from" in warning for warning in report["warnings"])


def test_the_advice_for_ctypes_holds(box):
    calls = "process.MPI_Init(0, 0); library.work(); process.MPI_Finalize()"
    assert unchanged_and_recorded(box, ctypes_job(box, calls), 10).calls("MPI_Init") == 2


def test_an_mpi_that_is_opened_and_never_started_gets_no_message(box):
    unchanged_and_silent(box, [host(), "deep", work()])
    unchanged_and_silent(box, ctypes_job(box, "mpi.MPI_Init")[3:])


# ---- Sanitizers, the loader, other tools ----

@pytest.mark.parametrize("sanitizer", ["address", "undefined"])
def test_a_sanitized_program_starts_behind_any_script(box, sanitizer):
    command = mpiexec(2, "sh", "-c", 'exec "$0"', work_program(f"-fsanitize={sanitizer}"))
    unchanged_and_recorded(box, command, 10, env={"ASAN_OPTIONS": "detect_leaks=0"})


@pytest.mark.once
@pytest.mark.parametrize("flags", [["-fsanitize=address"], ["-fsanitize=thread"],
                                   ["-fsanitize=leak"], ["-fsanitize=address", "-static-libasan"]])
def test_a_sanitized_serial_step_is_unchanged(box, flags):
    command = ["setarch", "-R", host(flags=flags), "local", serial_work(), "call", 0]
    assert unchanged_and_silent(box, command).stdout == "worked on 1\n"


@pytest.mark.once
def test_a_program_with_sanitizer_options_of_its_own_starts_under_exec(box):
    own = program("loading/work.c", "loading/own_asan_options.c",
                  flags=["-DPROGRAM", "-fsanitize=address"])
    box.run(mpiexec(2, MPITAP, "exec", own))
    assert barriers_of_each_run(box) == [10]


def test_a_start_through_the_loader_keeps_the_programs_name_and_lines(box):
    loader = re.search(r"interpreter: (.*)\]", box.run(["readelf", "-l", MPITAP]).stdout)[1]
    box.run([loader, MPITAP, "run", *mpiexec(2, loader, work_program())])
    report = box.report()
    assert [row["name"] for row in report["components"]] == ["work"]
    assert report.row("sites", function="MPI_Barrier")["file"].endswith("work.c")


def test_a_tool_behind_keeps_the_calls_and_hooks_that_it_has_alone(box):
    tool = program("loading/forwarding_tool.c", shared=True, libs=["-ldl"], compilers=PLAIN)
    command = mpiexec(2, work_program("-finstrument-functions"))
    report = unchanged_and_recorded(box, command, 10, env={"LD_PRELOAD": tool})
    assert report.job.stdout.count("the tool saw 5 barriers and 2 routines") == 2


def test_a_tool_that_is_linked_into_a_late_library_keeps_its_calls(box):
    tool = program("loading/forwarding_tool.c", shared=True, libs=["-ldl"], compilers=PLAIN)
    command = mpiexec(2, host(), "local", work(libs=[tool]), "call", 0)
    assert "the tool saw 5 barriers" in unchanged_and_recorded(box, command, 10).job.stdout


def test_a_tool_before_the_front_is_named_in_the_report(box):
    tool = program("plugins/other_tool.c", shared=True)
    box.run(mpiexec(2, "env", f"LD_PRELOAD={tool}:{FRONT}", work_program()))
    assert any("libother_tool.so defines MPI_Bcast in front" in warning
               for warning in box.report()["warnings"])


def test_an_object_before_the_front_that_keeps_every_call_is_named(box):
    library = mpi_library(box)
    job = box.run(mpiexec(2, "env", f"LD_PRELOAD={library}:{FRONT}", work_program()))
    [message] = job.messages
    assert f"{library} defines MPI_Init in front" in message and lines(job) == WORKED_ON_2


@pytest.mark.parametrize("order", [[FRONT, LIBRARY], [LIBRARY, FRONT]], ids=["front", "recorder"])
def test_the_front_and_a_recorder_preloaded_together_count_once(box, order):
    job = box.run(mpiexec(2, "env", "LD_PRELOAD=" + ":".join(map(str, order)), work_program()))
    assert barriers_of_each_run(box) == [10] and box.report()["warnings"] == []
    assert len(job.messages) == 1


def test_instrumented_routines_are_recorded_from_before_mpi_starts(box):
    report = unchanged_and_recorded(box, mpiexec(2, work_program("-finstrument-functions")), 10)
    assert report.region_calls() == {"main": 2, "main/work": 2}


# ---- Stepping aside ----

@pytest.mark.parametrize("relink", [False, True])
def test_mpitap_enable_off_is_silent_and_writes_nothing(box, relink):
    job = box.run(mpiexec(2, MPITAP, "exec", work_program("-finstrument-functions", relink=relink)),
                  env={"MPITAP_ENABLE": "off"})
    assert lines(job) == WORKED_ON_2 and job.stderr == "" and list(box.path.iterdir()) == []


@pytest.mark.once
def test_mpitap_enable_also_turns_off_a_linked_recorder_and_run_says_so(box):
    command = mpiexec(2, work_program("-finstrument-functions", relink=True))
    assert box.run(command, env={"MPITAP_ENABLE": "0"}).stderr == "" and box.runs() == []
    assert box.mpitap("run", *command, env={"MPITAP_ENABLE": "off"}).messages == [
        "mpitap: nothing was recorded, as MPITAP_ENABLE is off"]
    assert box.mpitap("run", *command, env={"MPITAP_ENABLE": "on"}).messages == [] and box.runs()


@pytest.mark.once
@pytest.mark.needs("fortran")
def test_elapsed_time_is_zero_in_fortran_77_while_mpitap_is_off(box):
    elapsed = program("loading/elapsed.f", libs=[FRONT, f"-Wl,-rpath,{FRONT.parent}"])
    assert float(box.run([elapsed], env={"MPITAP_ENABLE": "off"}).stdout) == 0


@pytest.mark.needs("other_mpi", "debian")
def test_an_mpi_without_a_recorder_runs_on_with_one_message(box):
    compiler = other_compiler("mpicc")
    command = [other_compiler("mpiexec"), "-n", 2, work_program(compilers={"c": compiler})]
    job = same_as_bare(box, command)
    [message] = job.messages
    assert lines(job) == WORKED_ON_2 and box.runs() == []
    assert ("Open MPI" if has("mpich") else "MPICH") in message
    assert f"-DMPI_C_COMPILER={compiler} -DCMAKE_INSTALL_PREFIX={FRONT.parents[1]} " in message
    assert "relink" not in box.mpitap("run", *command).stderr


@pytest.mark.once
def test_a_recorder_that_does_not_load_is_explained(box):
    build = box.path / "prefix/lib/mpitap" / LIBRARY.resolve().parent.name
    build.mkdir(parents=True)
    (build / "libmpitap-binder.so").write_text("damaged")
    front = shutil.copy(FRONT, box.path / "prefix/lib")
    [message] = same_as_bare(box, mpiexec(2, work_program()), front).messages
    assert "libmpitap-binder.so: file too short" in message


@pytest.mark.needs("mpich", "debian")
@pytest.mark.parametrize("soname", ["libmpi_amd.so.12", "libmpi_gnu.so.12"])
def test_an_mpich_under_one_of_crays_names_gets_mpichs_recorder(box, soname):
    original = Path(mpi_library(box)).read_bytes()
    # The new name is longer, so it takes the place of a symbol's that this program does not use.
    spare = b"PMPI_Type_create_f90_complex\0"
    start = int(re.search(r"\.dynstr\s+STRTAB\s+\w+\s+(\w+)",
                          box.run(["readelf", "-SW", mpi_library(box)]).stdout)[1], 16)
    entry = [struct.pack("<QQ", DT_SONAME, original.index(name, start) - start)
             for name in (b"libmpich.so.12\0", spare)]
    (box.path / soname).write_bytes(original.replace(*entry).replace(
        spare, soname.encode().ljust(len(spare), b"\0"), 1))
    renamed = work_program(libs=[f"-L{box.path}", f"-l:{soname}", f"-Wl,-rpath,{box.path}",
                                 "-Wl,--as-needed"])
    assert re.findall(r"^\s*(libmpi\S*)", box.run(["ldd", renamed]).stdout, re.M) == [soname]
    unchanged_and_recorded(box, mpiexec(2, renamed), 10)

"""mpitap run and mpitap exec: options, the choice of a build, other nodes, signals and status."""

import os
import pty
import re
import shlex
import shutil
import signal
import subprocess

import pytest

from front_tools import FRONT
from harness import (BUILD, MPIEXEC, MPITAP, PREFIX, PROGRAMS, ROOT, has, mpiexec, program,
                     wait_until)

REMOTE_SHELL = PROGRAMS / "status/remote_shell"


@pytest.fixture
def where():
    return program("status/where.c")


def script(box, text, name="job.sh"):
    path = box.path / name
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def words(*command):
    return shlex.join(map(str, command))


def printed(job, variable):
    """What where.c printed for a variable, by rank."""
    return [value for _, value in sorted(re.findall(rf"^(\d) {variable}=(.*)$", job.stdout, re.M))]


def environment_of(box, *flags, **options):
    job = box.mpitap("exec", *flags, "env", "-0", **options)
    return dict(entry.split("=", 1) for entry in job.stdout.split("\0") if entry)


# ---- Options ----

@pytest.mark.once
def test_flags_become_variables_and_paths_become_absolute(box):
    found = environment_of(box, "--trace", "--summary=off", "-o", " ./out ", "--trace-limit", "1G",
                           "--plugin", "log", "--plugin", "sub/mine.so",
                           env={"MPITAP_TRACE": "off", "MPITAP_FLUSH": "5", "MPITAP_PLUGINS": "x"})
    assert {name: value for name, value in found.items() if name.startswith("MPITAP_")} == {
        "MPITAP_TRACE": "on", "MPITAP_SUMMARY": "off", "MPITAP_OUTPUT": f"{box.path}/out",
        "MPITAP_TRACE_LIMIT": "1G", "MPITAP_FLUSH": "5",
        "MPITAP_PLUGINS": f"log:{box.path}/sub/mine.so"}


@pytest.mark.once
@pytest.mark.parametrize("arguments, env, cause", [
    (["--callers", "0", "touch", "ran"], {}, "must be a whole number from 1 to 32, not '0'"),
    (["--trace=maybe", "touch", "ran"], {}, "--trace must be on or off"),
    (["--trace", "on", "touch", "ran"], {}, "--trace=on"),
    (["--hang-after", "soon", "touch", "ran"], {}, "--hang-after"),
    (["--nonsense", "touch", "ran"], {}, "--nonsense"),
    (["touch", "ran"], {"MPITAP_WRITE": "fast"}, "MPITAP_WRITE must be auto, instant or buffered"),
    (["--trace"], {}, "nothing to start"),
    (["--output"], {}, "needs a value")])
@pytest.mark.parametrize("command", ["run", "exec"])
def test_wrong_usage_is_refused_before_anything_starts(box, command, arguments, env, cause):
    job = box.mpitap(command, *arguments, env=env, status=2)
    assert len(job.messages) == 1 and cause in job.messages[0]
    assert not (box.path / "ran").exists()


@pytest.mark.once
def test_the_settings_page_equals_the_table_behind_the_help(box):
    text = box.mpitap("run", "--help").stdout.split("\nSettings")[1]
    expected = []
    for flag, meaning in re.findall(r"^ +(-\S.*?)\s{2,}(\S.*)$", text, re.M):
        name = re.search(r"--([a-z-]+)", flag)[1].replace("plugin", "plugins")
        meaning, default = re.fullmatch(r"(.*?)(?: \[(.*)\])?", meaning).groups()
        expected.append(f"| `MPITAP_{name.upper().replace('-', '_')}` | `{flag}` | "
                        f"{f'`{default}`' if default else ''} | {meaning} |")
    page = (ROOT / "docs/settings.md").read_text().replace("\\|", "|")
    assert len(expected) >= 16
    assert [line for line in page.splitlines() if line.startswith("| `MPITAP_")] == expected


# ---- The job's own behaviour ----

def test_the_summary_follows_the_job_and_its_status_is_kept(box, where):
    job = box.mpitap("run", *mpiexec(1, where, "EXIT_WITH"), env={"EXIT_WITH": 3}, status=3)
    assert job.stdout == "0 EXIT_WITH=3\n"
    assert "MPI_Barrier" in job.stderr and job.messages == []
    assert re.match(r"mpitap-\d{8}-\d{6}-[0-9a-f]{6}-", box.runs()[0].name)


def test_without_the_summary_nothing_is_printed(box, where):
    assert box.mpitap("run", "--summary=off", "-o", "a/b", *mpiexec(1, where)).stderr == ""
    assert box.report("a/b").calls("MPI_Barrier") == 1


@pytest.mark.once
@pytest.mark.parametrize("command", ["run", "exec"])
def test_a_command_that_cannot_start_has_the_status_that_a_shell_gives(box, command):
    (box.path / "data").touch()
    assert box.mpitap(command, "./data", status=126).messages == [
        "mpitap: cannot start ./data (Permission denied)"]
    assert len(box.mpitap(command, "./absent", status=127).messages) == 1


@pytest.mark.once
def test_standard_input_reaches_the_job(box):
    job = box.run(["sh", "-c", f"echo hello | {words(MPITAP)} run cat"])
    assert job.stdout == "hello\n"


@pytest.mark.once
@pytest.mark.parametrize("name", ["HUP", "INT", "TERM", "USR1", "USR2"])
def test_a_signal_is_passed_on(box, name):
    path = script(box, f"trap 'exit 42' {name}; echo ready; while :; do sleep 0.02; done")
    job = box.start(["env", "--default-signal", MPITAP, "run", path]).wait_for("ready")
    job.process.send_signal(getattr(signal, f"SIG{name}"))
    job.wait(42)


@pytest.mark.once
def test_a_job_that_a_signal_ends_gives_128_more_than_the_signal(box):
    box.mpitap("run", "sh", "-c", "kill -KILL $$", status=137)


@pytest.mark.once
def test_the_job_does_not_outlive_a_killed_mpitap(box):
    job = box.start([MPITAP, "run", "--hang-after=9", "sh", "-c", "echo ready; exec sleep 60"])
    job.wait_for("ready").process.kill()
    wait_until(lambda: not job.pids())


@pytest.mark.once
def test_ctrl_c_reaches_the_job_once(box):
    path = script(box, "trap 'echo got >>log' INT; touch ready\n"
                       "until [ -e stop ]; do sleep 0.02; done")
    keyboard, terminal = pty.openpty()
    with subprocess.Popen(["setsid", "--ctty", "env", "--default-signal", MPITAP, "run", path],
                          cwd=box.path, stdin=terminal, stderr=subprocess.DEVNULL) as process:
        try:
            wait_until((box.path / "ready").exists)
            # While mpitap is stopped, a second signal cannot merge with the first.
            process.send_signal(signal.SIGSTOP)
            os.write(keyboard, b"\x03")
            wait_until((box.path / "log").exists)
            process.send_signal(signal.SIGCONT)
            box.run(["sleep", "0.3"])
        finally:
            process.send_signal(signal.SIGCONT)
            (box.path / "stop").touch()
    os.close(keyboard), os.close(terminal)
    assert (box.path / "log").read_text() == "got\n"


# ---- Finding its runs ----

def test_each_launch_of_a_script_gets_a_summary_and_other_runs_do_not(box, where):
    box.mpitap("run", *mpiexec(1, where))
    earlier, = box.runs()
    path = script(box, f"{words(*mpiexec(1, where))}; {words(*mpiexec(2, where))}")
    job = box.mpitap("run", path)
    assert len(box.runs()) == 3
    assert [run.name in job.stderr for run in box.runs()] == [run != earlier for run in box.runs()]


@pytest.mark.needs("openmpi")
def test_a_spawned_job_gets_a_summary_too(box, where):
    job = box.mpitap("run", *mpiexec(1, where), env={
        "SPAWN": 1, "OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"})
    assert len(box.runs()) == 2 and all(run.name in job.stderr for run in box.runs())


def test_exec_records_the_chosen_program_only(box, where):
    box.run(mpiexec(1, MPITAP, "exec", "--component", "ocean", where, ":", "-n", 1, where))
    report = box.report()
    assert [(row["rank"], row["component"]) for row in report["ranks"]] == [(0, "ocean")]


def test_exec_inside_run_counts_once(box, where):
    report = box.profile(mpiexec(2, MPITAP, "exec", "--component", "sea", where, "LD_PRELOAD"))
    assert report.calls("MPI_Barrier") == 2
    assert [value.count("libmpitap") for value in printed(report.job, "LD_PRELOAD")] == [1, 1]


# ---- Nothing recorded ----

@pytest.mark.once
def test_a_command_without_mpi_is_explained_and_the_relink_line_works(box):
    job = box.mpitap("run", "true")
    assert "nothing was recorded" in job.messages[0] and "no program" in job.messages[0]
    flags = shlex.split(job.messages[1].split("objects: ")[1])
    box.run(mpiexec(1, program("status/where.c", libs=flags)))
    assert box.report().calls("MPI_Barrier") == 1


def test_a_script_that_drops_the_library_is_explained(box, where):
    job = box.mpitap("run", script(box, words(*mpiexec(1, "env", "-u", "LD_PRELOAD", where))))
    assert "lost LD_PRELOAD" in job.messages[0] and "-lmpitap" in job.messages[1]


@pytest.mark.parametrize("arguments, missing", [
    (["-n", 2, "./modle", "input"], "./modle"), (["-n", 1, "modle"], "modle"),
    (["-wdir", ".", "-n", 1, "true", ":", "-n", 1, "modle", "-v"], "modle")])
def test_a_misspelt_program_is_not_found(box, arguments, missing):
    job = box.mpitap("run", MPIEXEC, *arguments, status=None)
    assert job.returncode != 0
    assert job.messages == [f"mpitap: nothing was recorded: the program {missing} was not found"]


@pytest.mark.once
@pytest.mark.parametrize("command, cause", [
    (["sh", "-c", "./modle"], "status 127, which says that a command was not found"),
    (mpiexec(1, "false", "input"), "the job ended with status 1,")])
def test_a_job_that_fails_gets_no_advice_on_relinking(box, command, cause):
    [message] = box.mpitap("run", *command, status=None).messages
    assert cause in message


@pytest.mark.once
def test_a_static_mpi_is_named_as_the_cause(box):
    source = box.path / "own_mpi.c"
    source.write_text('const char *mpich_error = "Invalid MPI_Op";\nint main(void) {}\n')
    box.run(["cc", "-s", source, "-o", "own_mpi"])
    job = box.mpitap("run", *mpiexec(1, "./own_mpi"))
    assert "own_mpi has MPI linked in statically" in job.stderr and "libmpitap.a" in job.stderr


# ---- The install ----

def copy_install(destination):
    for part in ("bin", "lib"):
        shutil.copytree(PREFIX / part, destination / part, symlinks=True,
                        ignore=shutil.ignore_patterns("*.a"))
    return destination / "bin/mpitap"


def test_the_command_works_in_the_build_tree(box, where):
    job = box.run([BUILD / "bin/mpitap", "run", *mpiexec(1, where, "LD_PRELOAD")])
    assert printed(job, "LD_PRELOAD") == [f"{BUILD}/lib/{FRONT.name}"] and box.runs()


@pytest.mark.once
def test_a_command_without_its_library_says_so(box):
    (box.path / "bin").mkdir()
    job = box.run([shutil.copy(MPITAP, box.path / "bin"), "run", "true"], status=1)
    assert f"cannot find {box.path}/lib/libmpitap.so" in job.stderr


@pytest.mark.once
def test_a_build_is_preloaded_itself_if_it_is_named_or_there_is_no_front(box, where):
    command = copy_install(box.path / "prefix")
    build = (box.path / "prefix/lib/libmpitap.so").resolve().parent

    def preloaded(*flags):
        job = box.run([command, "run", *flags, *mpiexec(1, where, "LD_PRELOAD")])
        assert box.report().calls("MPI_Barrier") == 1
        shutil.rmtree(box.runs()[0])
        return printed(job, "LD_PRELOAD")

    assert preloaded("--mpi", build.name) == [f"{build}/libmpitap.so"]
    job = box.run([command, "run", "--mpi=libmpi.so.77", "true"], status=1)
    assert f"no build for libmpi.so.77, only for {build.name}" in job.stderr
    (box.path / "prefix/lib/libmpitap-front.so").unlink()
    assert preloaded() == [f"{build}/libmpitap.so"]
    assert "has no front" in box.run([command, "info", "--preload"], status=1).stderr


# ---- Other nodes ----

def remote_launcher():
    """Starts two ranks through a remote shell that passes on no variable."""
    if has("mpich"):
        return [MPIEXEC, "-launcher", "rsh", "-launcher-exec", REMOTE_SHELL,
                "-localhost", "127.0.0.1", "-hosts", "127.0.0.2:2"]
    launcher = [MPIEXEC, "--mca", "plm_rsh_agent", REMOTE_SHELL, "--host", "127.0.0.2:2"]
    if os.path.realpath(MPIEXEC).endswith("orterun"):
        return [*launcher, "--mca", "oob_tcp_if_include", "lo"]
    return [PROGRAMS / "status/own_network", *launcher]


def remote_job(where, *options):
    one = ["-n", 1, where, "REMOTE", "LD_PRELOAD", "MINE"]
    return [*remote_launcher(), *options, *one, ":", *one]


def check_remote(report):
    assert printed(report.job, "REMOTE") == ["yes", "yes"]
    assert report.calls("MPI_Barrier") == 2
    assert report["run"]["settings"]["callers"] in ("2", 2)


def test_the_library_and_settings_reach_other_nodes_and_other_preloads_stay(box, where):
    report = box.profile(remote_job(where), "--callers=2", env={"LD_PRELOAD": "libm.so.6"})
    check_remote(report)
    for value in printed(report.job, "LD_PRELOAD"):
        ours, theirs = value.split(":")
        assert FRONT.samefile(ours) and theirs == "libm.so.6"


def test_a_moved_install_with_blanks_reaches_other_nodes_from_a_script(box, where):
    command = copy_install(box.path / "my tools")
    path = script(box, words(*remote_job(shutil.copy(where, box.path / "my model"))), "my job.sh")
    job = box.run([command, "run", "--callers=2", "-o", "my runs", path])
    report = box.report("my runs")
    report.job = job
    check_remote(report)


@pytest.mark.needs("mpich")
@pytest.mark.parametrize("options, mine", [
    (["-genvnone"], ""), (["-genvlist", "MINE"], "1"), (["-genv", "LD_PRELOAD", "libm.so.6"], "1")])
def test_hydra_options_that_would_drop_the_library(box, where, options, mine):
    report = box.profile(remote_job(where, *options), "--callers=2", env={"MINE": 1})
    check_remote(report)
    assert printed(report.job, "MINE") == [mine, mine]


@pytest.mark.needs("openmpi")
@pytest.mark.parametrize("options, env, in_script", [
    (["-x", "MINE=1"], {}, False),
    (["-x", "MINE=1"], {}, True),
    (["-x", "MINE=1", "-x", "LD_PRELOAD=libm.so.6"], {}, False),
    ([], {"OMPI_MCA_mca_base_env_list": "MINE=1"}, False),
    (["--mca", "mca_base_env_list", "MINE=1"], {}, True),
    (["--tune", "tuning"], {}, False)])
def test_open_mpi_jobs_with_variables_of_their_own(box, where, options, env, in_script):
    (box.path / "tuning").write_text("-x MINE=1\n")
    command = remote_job(where, *options)
    report = box.profile([script(box, words(*command))] if in_script else command, "--callers=2",
                         env=env)
    check_remote(report)
    assert printed(report.job, "MINE")[0] == "1"

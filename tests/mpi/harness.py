"""Runs jobs and the mpitap command for a test. Tests get a `Sandbox` from the `box` fixture:

    def test_a_barrier_is_counted_on_each_rank(box):
        report = box.profile(mpiexec(2, program("barrier.c")))
        assert report.calls("MPI_Barrier") == 2
"""

import contextlib
import json
import os
import shlex
import signal
import subprocess
import tempfile
import time
import uuid
from pathlib import Path

from toolchain import (BUILD, COMPILERS, LIBRARY, MPIEXEC, MPITAP, PREFIX, PROGRAMS, RELINK, ROOT,
                       CompileError, has, line_of, program)

__all__ = ["BUILD", "COMPILERS", "LIBRARY", "MPIEXEC", "MPITAP", "PREFIX", "PROGRAMS", "RELINK",
           "ROOT", "CompileError", "Job", "Report", "Sandbox", "between", "has", "line_of",
           "mpiexec", "program", "stopwatch_program", "wait_until"]

TIME_LIMIT = 60

# Another build's command, such as one with sanitizers, may do the reading.
READER = os.environ.get("TEST_READER", MPITAP)

# Lets Open MPI 4 and 5 run as root, on one machine, with more ranks than cores.
MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_pml": "ob1",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
    "OMPI_MCA_osc": "^ucx",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
}


def mpiexec(ranks, *command):
    """The launcher's command line. Add programs with `":", "-n", 2, other`."""
    return [MPIEXEC, "-n", ranks, *command]


def stopwatch_program(source, **options):
    """A program that is linked with mpitap, and behind it with programs/stopwatch.c."""
    return program(source, relink=True, libs=[program("stopwatch.c", shared=True)], **options)


def between(low, seconds, high):
    """Whether a time of mpitap's lies within two of the program's, as far as two clocks agree."""
    return 0.99 * low - 0.001 <= seconds <= 1.01 * high + 0.001


def wait_until(condition, seconds=30):
    """Polls `condition` until it gives something true, and returns that."""
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"still false after {seconds} s: {condition}"
        time.sleep(0.02)
    return result


class Job:
    """A command that was started. `stdout` and `stderr` give what it has printed so far."""

    def __init__(self, command, directory, environment, timeout):
        self.command = [str(word) for word in command]
        self._deadline = time.monotonic() + timeout
        self._mark = uuid.uuid4().hex
        self._streams = [tempfile.TemporaryFile("a+b"), tempfile.TemporaryFile("a+b")]
        self.process = subprocess.Popen(
            self.command, cwd=directory, env={**environment, "TEST_JOB": self._mark},
            stdin=subprocess.DEVNULL, stdout=self._streams[0], stderr=self._streams[1],
            start_new_session=True)

    def _printed(self, stream):
        descriptor = self._streams[stream].fileno()
        return os.pread(descriptor, os.fstat(descriptor).st_size, 0).decode(errors="replace")

    stdout = property(lambda self: self._printed(0))
    stderr = property(lambda self: self._printed(1))
    returncode = property(lambda self: self.process.poll())

    @property
    def messages(self):
        """The lines of standard error that start as mpitap's messages do."""
        return [line for line in self.stderr.splitlines() if line.startswith("mpitap:")]

    @property
    def figures(self):
        """{name: number}, from a program that prints one such pair a line."""
        return {name: float(value) for name, value in map(str.split, self.stdout.splitlines())}

    def __repr__(self):
        return (f"$ {shlex.join(self.command)}\n[status {self.returncode}]\n"
                f"{self.stdout[-4000:]}\n{self.stderr[-4000:]}")

    def pids(self, executable=None):
        """The live processes that descend from this job, or those that run `executable`.
        Launchers start new sessions, so they are told by a variable that they inherit."""
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if self._mark.encode() in (entry / "environ").read_bytes() and (
                        executable is None or (entry / "exe").samefile(executable)):
                    found.append(int(entry.name))
        return found

    def wait_for(self, text, count=1):
        """Returns once standard output holds `text` that many times."""
        while True:
            over = self.returncode is not None or time.monotonic() > self._deadline
            if self.stdout.count(text) >= count:
                return self
            assert not over, f"{text!r} was not printed {count} times by\n{self}"
            time.sleep(0.01)

    def wait(self, status=0):
        """Waits, within the job's time limit, and checks its exit status unless that is None."""
        try:
            self.process.wait(max(0, self._deadline - time.monotonic()))
        except subprocess.TimeoutExpired:
            self.kill()
            raise AssertionError(f"time limit reached by\n{self}") from None
        assert status is None or self.returncode == status, f"expected status {status} of\n{self}"
        return self

    def kill(self):
        """SIGKILL to every process of this job; returns when they are gone."""
        self.process.kill()
        while pids := self.pids():
            for pid in pids:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            time.sleep(0.01)
        self.process.wait()


class Report(dict):
    """The JSON report. From `Sandbox.profile`, `job` is the job that was profiled."""

    job = None

    def rows(self, table, **where):
        return [row for row in self[table] if all(row[key] == where[key] for key in where)]

    def row(self, table, **where):
        rows = self.rows(table, **where)
        assert len(rows) == 1, f"{len(rows)} rows with {where} in {table}: {self[table]}"
        return rows[0]

    def calls(self, function, **where):
        return sum(row["calls"] for row in self.rows("calls", function=function, **where))

    def counts(self, **where):
        """{function: calls}"""
        return {row["function"]: self.calls(row["function"], **where)
                for row in self.rows("calls", **where)}

    def bytes(self, function):
        """(sent, received)"""
        rows = self.rows("calls", function=function)
        return sum(row["bytes_sent"] for row in rows), sum(row["bytes_received"] for row in rows)

    def traffic(self):
        """{function: (sent, received)} for those that moved any bytes"""
        return {name: self.bytes(name) for name in self.counts() if any(self.bytes(name))}

    def peers(self):
        """{(from, to): (messages, bytes)}"""
        return {(row["from"], row["to"]): (row["messages"], row["bytes"]) for row in self["peers"]}

    def region(self, *path, **where):
        return self.row("regions", path=list(path), **where)

    def region_calls(self, **where):
        """{"outer/inner": calls}"""
        return {"/".join(row["path"]): row["calls"] for row in self.rows("regions", **where)}


class Sandbox:
    """An empty directory, `path`, and the jobs started in it, which end when the test does.

    Commands are lists of anything that `str` spells. Every method takes `env`, a dict of further
    variables in which None removes one; `cwd`; and `timeout`. Those that wait also take `status`,
    the exit status to insist on, or None for any.
    """

    def __init__(self, path):
        self.path = path
        self.environment = {name: value for name, value in os.environ.items()
                            if not name.startswith("MPITAP_") and name != "LD_PRELOAD"}
        self.environment.update(MPI_ENVIRONMENT)
        self._jobs = []

    def close(self):
        for job in self._jobs:
            job.kill()

    def start(self, command, env=None, cwd=None, timeout=TIME_LIMIT):
        """Starts a command in the background."""
        merged = {**self.environment, **(env or {})}
        environment = {name: str(value) for name, value in merged.items() if value is not None}
        self._jobs.append(Job(command, cwd or self.path, environment, timeout))
        return self._jobs[-1]

    def run(self, command, status=0, **options):
        """Runs a command to its end, just as it is."""
        return self.start(command, **options).wait(status)

    def mpitap(self, *arguments, **options):
        launches = not arguments or arguments[0] in ("run", "exec", "info")
        return self.run([MPITAP if launches else READER, *arguments], **options)

    def report(self, *arguments, **options):
        """`mpitap report --format json`; without arguments, of the newest run here."""
        job = self.mpitap("report", "--format", "json", *arguments, **options)
        return Report(json.loads(job.stdout))

    def profile(self, command, *settings, **options):
        """Runs a command under `mpitap run` with the flags `settings`, and returns its report."""
        job = self.mpitap("run", *settings, "--", *command, **options)
        assert self.runs(), f"nothing was recorded by\n{job}"
        report = self.report()
        report.job = job
        return report

    def runs(self):
        return sorted(path for path in self.path.glob("mpitap-*") if path.is_dir())

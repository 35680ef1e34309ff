"""Programs with one planted fault each, and their cures. test_advice.py checks that the first
finding names the fault, and tests/benchmark/advice.py that the cure saves what it promised."""

import os
from dataclasses import dataclass
from typing import Callable

from harness import mpiexec, program


@dataclass(frozen=True)
class Planted:
    kind: str  # of the finding that has to come first
    fault: str
    job: Callable[[bool], list]  # gives the command, with the cure or without
    settings: tuple = ()
    needs: tuple = ()  # as the tests' mark of that name

    def profile(self, box):
        return box.profile(self.job(False), *self.settings)


def scenario(source, name, ranks=2, launch=()):
    """The job of a program in programs/planted/ that takes a fault's name, and "cured"."""
    def job(cured):
        executable = program(f"planted/{source}", relink=True, flags=["-fopenmp"])
        return mpiexec(ranks, *launch, executable, name, *(["cured"] if cured else []))
    return job


def waits(kind, fault):
    return Planted(kind, fault, scenario("waits.c", kind), ("--trace",))


def over_time(kind, fault):
    return Planted(kind, fault, scenario("over_time.c", kind), ("--step", "step"))


def threads_on_cores(cured):
    cpus = sorted(os.sched_getaffinity(0))[:2 if cured else 1]
    *launcher, executable, name = scenario("cores.c", "two_threads", 1)(False)
    return [*launcher, "taskset", "-c", ",".join(map(str, cpus)), executable, name]


TWO_NODES = ("-launcher", "fork", "-hosts", "localhost:2,127.0.0.1:2")

PLANTED = [
    Planted("placement", "two threads on one core", threads_on_cores),
    Planted("imbalance", "one rank has all the work", scenario("cores.c", "uneven_sleep")),
    Planted("tiny_messages", "a message to itself for each cell",
            scenario("calls.c", "tiny_messages", 1)),
    Planted("file_access", "a file opened for each record", scenario("calls.c", "file_access", 1)),
    Planted("progress_polling", "a poll after each piece of work",
            scenario("calls.c", "progress_polling", 1)),
    Planted("polling", "polls for a send that follows the work", scenario("waits.c", "polling")),
    Planted("coupling", "too few ranks for one component", scenario("waits.c", "coupling", 4)),
    Planted("slow_node", "one node of two is slow",
            scenario("over_time.c", "slow_node", 4, TWO_NODES), needs=("mpich",)),
    Planted("setup", "a long set-up", scenario("calls.c", "setup", 1)),
    Planted("network", "messages of 64 MiB",
            lambda cured: mpiexec(2, program("trace/ideal.c"), "small" if cured else "bulk"),
            ("--trace",)),
    over_time("slow_step", "one step that writes a restart file"),
    over_time("slowdown", "steps that grow longer"),
    over_time("moving_imbalance", "work that follows the daylight"),
    over_time("memory_growth", "a leak in each step"),
    waits("late_sender", "a send that follows the work"),
    waits("late_receiver", "a receive that follows the work"),
    waits("wait_at_collective", "work in turn before a sum"),
    waits("late_broadcast", "work on the root alone"),
    waits("early_reduce", "work on all but the root"),
    waits("critical_path", "serial work that holds up two sites"),
]

HEALTHY = {
    "even work with a halo exchange": scenario("waits.c", "halo"),
    "a warm-up, and a longer step now and then": scenario("over_time.c", "healthy"),
}

"""Runs seeds, and shrinks those that fail."""

import tempfile
import time
from pathlib import Path

from answers import profile_differences
from harness import Sandbox
from jobs import Job
from steps import STEPS, make_plan
from trace_answers import trace_differences

SHRINKING_SECONDS = 120
# A job hangs if no call returns for so many seconds. A wrong verdict only misleads the shrinking,
# which can so be less patient.
PATIENCE, SHRINKING_PATIENCE = 20, 1


def _plans(setup, steps):
    """`steps` is a list of (seed, number of a step)."""
    seeds = dict.fromkeys(seed for seed, _ in steps)
    return [make_plan(setup, seed, [number for owner, number in steps if owner == seed])
            for seed in seeds]


def _problems(setup, steps, patience, bare=False):
    plans = _plans(setup, steps)
    with tempfile.TemporaryDirectory(prefix="random-") as directory:
        box = Sandbox(Path(directory))
        try:
            job = Job(box, setup, plans)
            if (ending := job.run(patience, bare)) or bare:
                return ending
            return profile_differences(job) + (trace_differences(job) if setup.traced else [])
        except AssertionError as error:  # the reader failed, or its export makes no sense
            return [str(error) or repr(error)]
        finally:
            box.close()


def _job_failed(problems):
    return problems[0].startswith("the job")


def _shrink(parts, fails):
    """Drops runs of `parts`, of ever smaller length, as long as the rest still fails."""
    length = len(parts) // 2
    while length:
        start = 0
        while start < len(parts):
            rest = parts[:start] + parts[start + length:]
            if rest and fails(rest):
                parts = rest
            else:
                start += length
        length //= 2
    return parts


def _all_steps(seeds):
    return [(seed, number) for seed in seeds for number in range(STEPS)]


def _listing(setup, steps):
    lines = []
    for plan in _plans(setup, steps):
        for (_, thread), calls in sorted(plan.calls.items()):
            lines += [f"  {'thread 1 of ' * thread}{call}" for call in calls]
    return lines


def failure(setup, seeds, shrinking_seconds=SHRINKING_SECONDS):
    """None if the seeds pass; else a text with the smallest failing program that was found.

    A seed may fail only after others, which fill the caches of the quick bodies.
    """
    problems = _problems(setup, _all_steps(seeds), PATIENCE)
    if not problems:
        return None
    deadline = time.monotonic() + shrinking_seconds

    def fails(steps):
        found = time.monotonic() < deadline and _problems(setup, steps, SHRINKING_PATIENCE)
        if not found or _job_failed(found) != _job_failed(problems):
            return False
        problems[:] = found
        return True

    seeds = _shrink(list(seeds), lambda some: fails(_all_steps(some)))
    steps = _shrink(_all_steps(seeds), fails)
    lines = [f"seed {', '.join(map(str, seeds))} failed with {setup}", *problems[:12]]
    if _job_failed(problems) and _problems(setup, steps, SHRINKING_PATIENCE, bare=True):
        lines.append("It fails without mpitap too, so the fault is in the plan or in the MPI.")
    if len(steps) <= 6:
        lines += ["The shrunk program:", *_listing(setup, steps)]
    return "\n".join(lines)

"""The time that a tool adds to a whole job: to an empty one, and to real applications."""

import json
import math
import re
import shutil
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from .builds import PROGRAMS, Build, Command, Failure, run
from .plan import BARE, Plan, Tool
from .tables import Table


@dataclass(frozen=True)
class Application:
    title: str
    program: str  # a pattern under /usr
    input: str
    result: str  # a pattern for the output that must be the same under any tool

    def find(self, build: Build) -> Path | None:
        return next(Path("/usr").glob(self.program.format(mpi=build.mpi)), None)


APPLICATIONS = {
    "scalapack": Application("ScaLAPACK xdlu", "lib/*/scalapack/{mpi}-tests/xdlu", "LU.dat",
                             r"[1-9]\d* tests completed and passed"),
    "nwchem": Application("NWChem, water DFT", "bin/nwchem.{mpi}", "water.nw",
                          r"Total DFT energy = +-\d+\.\d{7}"),
}


@dataclass(frozen=True)
class Job:
    seconds: float
    output: str
    directory: Path


def timed_job(build: Build, tool: Tool, ranks: int, program: Command, *inputs: str) -> Job:
    directory = build.new_directory()
    for name in inputs:
        shutil.copy(PROGRAMS / name, directory)
    start = time.perf_counter()
    output = run(tool.command(build, ranks, program), directory)
    seconds = time.perf_counter() - start
    tool.check_recorded(directory)
    return Job(seconds, output, directory)


def alternate(plan: Plan, rounds: int, tools: list[Tool], ranks: int, program: Command,
              *inputs: str) -> dict[str, list[Job]]:
    """Each tool's jobs, in rounds of opposite order, after one job that warms the caches."""
    timed_job(plan.build, tools[-1], ranks, program, *inputs)
    jobs: dict[str, list[Job]] = {tool.name: [] for tool in tools}
    for turn in range(rounds):
        for tool in tools[::-1] if turn % 2 else tools:
            jobs[tool.name].append(timed_job(plan.build, tool, ranks, program, *inputs))
    return jobs


def median_and_interval(values: list[float], form: str) -> list[str]:
    """The median, and its 95 % interval from the order statistics, whatever the distribution."""
    count, ordered = len(values), sorted(values)
    outside = [low for low in range(count // 2)
               if 40 * sum(math.comb(count, below) for below in range(low + 1)) <= 2 ** count]
    interval = (f"{ordered[outside[-1]]:{form}} to {ordered[-1 - outside[-1]]:{form}}"
                if outside else "too few runs")
    return [f"{median(values):{form}}", interval]


def startup(plan: Plan) -> Iterator[Table]:
    tools = plan.modes("profiled", "traced")
    jobs = alternate(plan, plan.batches, [BARE, *tools], 1, [plan.build.program("empty")])
    bare = [job.seconds for job in jobs[BARE.name]]
    table = Table(f"{plan.build.title}: ms added to a job that only starts and stops MPI, "
                  f"which takes {median(bare) * 1e3:.0f} ms", ["tool", "added", "95 % interval"])
    for tool in tools:
        added = [(job.seconds - seconds) * 1e3 for job, seconds in zip(jobs[tool.name], bare)]
        table.rows.append([tool.name, *median_and_interval(added, "+.1f")])
    yield table


def report_of(build: Build, directory: Path) -> Any:
    mpitap = build.directory / "bin" / "mpitap"
    return json.loads(run([mpitap, "report", "--format", "json"], directory))


def application_rows(plan: Plan, application: Application, program: Path) -> Iterator[list[str]]:
    tools = plan.modes("profiled")
    jobs = alternate(plan, plan.rounds, [BARE, *tools], 2, [program, application.input],
                     application.input)
    results = {tuple(re.findall(application.result, job.output))
               for runs in jobs.values() for job in runs}
    if len(results) != 1 or () in results:
        raise Failure(f"{application.title} has no single result: {results}")
    bare = [job.seconds for job in jobs[BARE.name]]
    for tool in tools:
        added = [job.seconds / seconds - 1 for job, seconds in zip(jobs[tool.name], bare)]
        reports = [report_of(plan.build, job.directory) for job in jobs[tool.name]]
        yield [application.title, f"{sum(row['calls'] for row in reports[0]['calls']):,}",
               f"{median(bare):.2f}", *median_and_interval(added, "+.1%"),
               f"{median(report['run']['cost_share'] for report in reports):.1%}"]


def applications(plan: Plan) -> Iterator[Table]:
    table = Table(f"{plan.build.title}: run time on two ranks, in {plan.rounds} pairs of runs",
                  ["program", "MPI calls", "bare seconds", "added by profiling", "95 % interval",
                   "the report's estimate"])
    for name in plan.cases(APPLICATIONS):
        application = APPLICATIONS[name]
        program = application.find(plan.build)
        if program:
            table.rows += application_rows(plan, application, program)
        else:
            table.rows.append([application.title, "not installed", "", "", "", ""])
    yield table

"""What sampling costs a computing loop, and whether its routines agree with those of perf."""

import re
import shutil
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from .builds import PROGRAMS, Failure, run
from .jobs import APPLICATIONS, Application, alternate, report_of
from .plan import BARE, Plan
from .tables import Table

# perf cannot tell whether these run for MPI or for the program, so neither side counts them.
LEFT_OUT = re.compile(r"libmpi|libuc[a-z]\.|libuct_|libopen-|libevent|libpmix|mca_|libc\.|ld-linux"
                      r"|vdso|unknown")
# The user part of a call chain gives time in the kernel to the code that caused it, as mpitap does.
PERF_RECORD = ["perf", "record", "-q", "-N", "-e", "cpu-clock", "-F", "997", "-g",
               "--user-callchains", "-o", "perf.data"]


def cost(plan: Plan) -> Iterator[Table]:
    tools = [BARE, *plan.modes("unsampled", "sampled", "stacks")]
    jobs = alternate(plan, plan.launches, tools, 1,
                     [plan.build.program("computes"), str(plan.batches)])
    lost = {name: median(float(share) for job in runs for share in job.output.split())
            for name, runs in jobs.items()}
    yield Table(f"{plan.build.title}: time that a computing loop loses to interruptions",
                ["tool", "lost", "added"],
                [[name, f"{share:.2%}", f"{share - lost[BARE.name]:+.2%}"]
                 for name, share in lost.items()])


def shares(weights: Counter[str]) -> dict[str, float]:
    """Largest first."""
    return {name: weight / weights.total() for name, weight in weights.most_common()}


def perf_samples(directory: Path, program: Path) -> list[tuple[str, str]]:
    """The symbol and the module of each."""
    script = run(["perf", "script", "-i", "perf.data", "--comms", program.name[:15],
                  "--max-stack", "1", "--no-inline", "-F", "ip,sym,dso"], directory)
    return re.findall(r"^\s*\w+ (.*) \((.*)\)$", script, re.MULTILINE)


def by_routine(found: list[tuple[str, str]]) -> Counter[str]:
    samples: Counter[str] = Counter()
    for symbol, module in found:
        if not LEFT_OUT.search(module):
            nameless = symbol == "[unknown]" or symbol.endswith("@plt")
            samples[Path(module).name if nameless else symbol.rstrip("_")] += 1
    return samples


def own_microseconds(plan: Plan, directory: Path) -> Counter[str]:
    microseconds: Counter[str] = Counter()
    for row in report_of(plan.build, directory)["routines"]:
        if row["module"] and not LEFT_OUT.search(row["module"]):
            module = Path(row["module"])
            name = module.resolve().name if row["name"] == module.name else row["name"].rstrip("_")
            microseconds[name] += round(row["seconds"] * 1e6)
    return microseconds


def agreement_rows(plan: Plan, application: Application, program: Path) -> Iterator[list[str]]:
    [tool] = plan.modes("sampled")
    job = tool.command(plan.build, 2, [program, application.input])
    samples: list[tuple[str, str]] = []
    microseconds: Counter[str] = Counter()
    for _ in range(plan.rounds):
        directory = plan.build.new_directory()
        shutil.copy(PROGRAMS / application.input, directory)
        run([*PERF_RECORD, *job], directory)
        samples += perf_samples(directory, program)
        microseconds += own_microseconds(plan, directory)
    theirs, ours = shares(by_routine(samples)), shares(microseconds)
    if not theirs or not ours:
        raise Failure(f"{application.title} has no samples")
    for name in dict.fromkeys([*list(theirs)[:5], *list(ours)[:5]]):
        perf, mpitap = theirs.get(name, 0), ours.get(name, 0)
        yield [application.title, name, f"{perf:.1%}", f"{mpitap:.1%}",
               f"{100 * (mpitap - perf):+.1f}"]
    own = sum("libmpitap" in module for _, module in samples) / len(samples)
    yield [application.title, "mpitap itself, of all samples", f"{own:.1%}", "", ""]


def agreement(plan: Plan) -> Iterator[Table]:
    table = Table(f"{plan.build.title}: the top five routines of each tool, "
                  f"over {plan.rounds} runs under both",
                  ["program", "routine", "perf", "mpitap", "points"], labels=2)
    for name in plan.cases(APPLICATIONS) if plan.modes("sampled") else []:
        application = APPLICATIONS[name]
        program = application.find(plan.build)
        if program and shutil.which("perf"):
            table.rows += agreement_rows(plan, application, program)
        else:
            table.rows.append([application.title, "it or perf is not installed", "", "", ""])
    yield table

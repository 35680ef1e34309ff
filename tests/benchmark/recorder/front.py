"""What the front adds: to the start of a process without MPI, and to a recorded call."""

import os
import shutil
import time
from collections.abc import Iterator
from statistics import median

from .builds import environment
from .jobs import median_and_interval
from .plan import Plan, Tool
from .tables import Table
from .timing import CALLS, launch

STARTS_IN_A_BATCH = 40


def start_milliseconds(program: str, variables: dict[str, str]) -> float:
    start = time.perf_counter()
    os.waitpid(os.posix_spawn(program, [program], variables), 0)
    return (time.perf_counter() - start) * 1e3


def starts(plan: Plan) -> Table:
    true, bare = str(shutil.which("true")), environment()
    libraries = {"the front": plan.build.front, "libmpitap.so": plan.build.library}
    table = Table(f"{plan.build.title}: ms added to a process without MPI",
                  ["preloaded", "bare", "added", "95 % interval"])
    for name, library in libraries.items():
        both = [bare, {**bare, "LD_PRELOAD": str(library)}]
        pairs = [[start_milliseconds(true, variables) for variables in both[::order]][::order]
                 for order in [1, -1] * (plan.batches * STARTS_IN_A_BATCH // 2)]
        table.rows.append([name, f"{median(pair[0] for pair in pairs):.2f}",
                           *median_and_interval([pair[1] - pair[0] for pair in pairs], "+.2f")])
    return table


def calls(plan: Plan) -> Table:
    """Two jobs without the front show how much the luck of a launch alone makes them differ."""
    direct, again, behind = (Tool(f"mpitap, {name}", {"LD_PRELOAD": str(library)})
                             for name, library in [("preloaded itself", plan.build.library),
                                                   ("the same again", plan.build.library),
                                                   ("behind the front", plan.build.front)])
    tools = [direct, again, behind]
    cases = [CALLS[name] for name in plan.cases(CALLS)]
    launches = [launch(plan, plan.build.worker("calls", "c"), 1, tools, [[case] for case in cases])
                for _ in range(plan.launches)]
    table = Table(f"{plan.build.title}: ns a recorded call (added)",
                  ["tool", *(case.title for case in cases)])
    best = {key: median(min(batches[key]) for batches in launches) for key in launches[0]}
    for tool in tools:
        times = [(best[tool.name, case], best[direct.name, case]) for case in cases]
        table.rows.append([tool.name, *(f"{own:.1f} ({own - first:+.1f})" for own, first in times)])
    return table


def costs(plan: Plan) -> Iterator[Table]:
    yield starts(plan)
    yield calls(plan)

"""The instructions and the cache lines that mpitap adds to a call, by Valgrind's cache simulation.
They do not depend on the machine or its load, so CI can guard them."""

import re
from collections.abc import Iterator

from .builds import BINDINGS, Failure, run
from .plan import BARE, Plan, Tool
from .tables import Table
from .timing import CALLS, MIXED
from .workers import Case

CALLS_COUNTED = 5000

# The most instructions that profiling may add to a call from C, with Debian's GCC and MPICH, and
# the most lines of data that it may fetch for a send that finds the cache swept.
MOST_INSTRUCTIONS = {"send": 112, "rank": 52, "exchange": 240, "test": 103, "iprobe": 94,
                     "datatype": 64, "sweep": 112, "updates": 145}
MOST_LINES = 20


def count(plan: Plan, tool: Tool, binding: str, cases: list[Case]) -> list[tuple[float, float]]:
    """The instructions and the misses in the data cache of one call, for each case."""
    directory = plan.build.new_directory()
    passes = [CALLS_COUNTED // case.calls for case in cases]
    loops = [word for times, case in zip(passes, cases)
             for word in (str(times), "loop_" + case.loop)]
    program = plan.build.worker("calls", binding, main="counted")
    settings = [f"{name}={value}" for name, value in tool.variables.items()]
    run(["env", *settings, "MPITAP_CLOCK=counter", "MPITAP_SAMPLE=off", "TEST_SLOW_POLLS=1",
         "valgrind", "-q", "--tool=callgrind", "--instr-atstart=no", "--cache-sim=yes",
         "--D1=32768,8,64", "--callgrind-out-file=counts", program, *loops], directory)
    tool.check_recorded(directory)
    found = []
    for number, (times, case) in enumerate(zip(passes, cases), 1):
        text = (directory / f"counts.{number}").read_text()
        names, values = (re.findall(rf"^{key}: (.*)$", text, re.MULTILINE)[0].split()
                         for key in ("events", "summary"))
        each = {name: int(value) / times / case.calls for name, value in zip(names, values)}
        found.append((each["Ir"], each.get("D1mr", 0) + each.get("D1mw", 0)))
    return found


def check(added: dict[str, tuple[float, float]]) -> None:
    for name, (instructions, lines) in added.items():
        if instructions > MOST_INSTRUCTIONS.get(name, instructions):
            raise Failure(f"mpitap adds {instructions:.0f} instructions to a call in '{name}', "
                          f"and the limit is {MOST_INSTRUCTIONS[name]}")
        if name == "sweep" and lines > MOST_LINES:
            raise Failure(f"mpitap adds {lines:.1f} cache lines to a send, and the limit is "
                          f"{MOST_LINES}")


def instructions(plan: Plan) -> Iterator[Table]:
    for binding in plan.bindings:
        known = {**CALLS, **MIXED} if binding == "c" else CALLS
        names = plan.cases(known)
        if not names:
            continue
        cases = [known[name] for name in names]
        tools = [*plan.modes("profiled", "off", "traced", "plugin"), *plan.other_tools()]
        bare = count(plan, BARE, binding, cases)
        added = [[(own[0] - base[0], own[1] - base[1])
                  for own, base in zip(count(plan, tool, binding, cases), bare)] for tool in tools]
        table = Table(f"{plan.build.title}, {BINDINGS[binding]}: instructions added to a call "
                      "(lines of data that miss the first cache)",
                      ["call", *(tool.name for tool in tools)])
        table.rows = [[case.title, *(f"{each[0]:.0f} ({max(0, each[1]):.1f})" for each in row)]
                      for case, row in zip(cases, zip(*added))]
        yield table
        for tool, row in zip(tools, added):
            if (plan.build.mpi, binding, tool.name) == ("mpich", "c", "mpitap, profiled"):
                check(dict(zip(names, row)))

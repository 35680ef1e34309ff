"""The time that a tool adds to a call, a timer or a message.

All the tools' jobs are alive at once and take turns, a batch each, so that a slow spell of the
machine falls on all alike. A process keeps its luck with addresses for life, so the whole is done
in several launches, and the tables give the median."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import median

from .builds import BINDINGS
from .plan import BARE, Plan, Tool
from .tables import Table
from .workers import Case, Worker

CLOCK_PAIR = Case("clock pair", "clock_pair")
CALLS = {
    "send": Case("null send", "send"),
    "rank": Case("Comm_rank", "rank"),
    "exchange": Case("Irecv/Isend/Waitall", "exchange", calls=3),
    "test": Case("failed Test", "test"),
    "iprobe": Case("failed Iprobe", "iprobe"),
}
MIXED = {
    "datatype": Case("Type_vector/commit/free", "datatype", calls=3),
    "sweep": Case("send, cache swept", "sweep", calls=256),
    "updates": Case("Testany amid updates", "updates"),
}
TIMERS = {
    "handle": Case("by handle", "handle"),
    "name": Case("by name", "name"),
    "level": Case("off by level", "level"),
    "pcontrol": Case("named Pcontrol", "pcontrol"),
}
MESSAGES = {
    "pingpong": Case("ping-pong, 8 B", "pingpong", calls=2),
    "allreduce": Case("allreduce, 8 B", "allreduce"),
}
PIGGYBACKS = {
    "8B": Case("8 B", "pingpong", calls=2),
    "8KiB": Case("8 KiB", "pingpong", calls=2, size=8 << 10),
    "1MiB": Case("1 MiB", "pingpong", calls=2, size=1 << 20),
}

# One launch's nanoseconds a call, batch by batch, for each tool's name and case.
Batches = dict[tuple[str, Case], list[float]]


def launch(plan: Plan, program: Path, ranks: int, tools: list[Tool],
           turns: list[list[Case]]) -> Batches:
    """Times each case under each tool. A job runs the cases of one turn back to back."""
    batches: Batches = defaultdict(list)
    with ExitStack() as jobs:
        workers = [jobs.enter_context(Worker(plan.build, tool, program, ranks)) for tool in tools]
        for batch in range(plan.batches):
            order = -1 if batch % 2 else 1
            for turn in turns:
                for worker in workers[:1] if turn == [CLOCK_PAIR] else workers[::order]:
                    for case in turn[::order]:
                        batches[worker.tool.name, case].append(worker.time(case))
    return batches


def best_batches(plan: Plan, program: Path, tools: list[Tool],
                 cases: list[Case]) -> dict[tuple[str, Case], float]:
    turns = [[case] for case in (CLOCK_PAIR, *cases)]
    launches = [launch(plan, program, 1, tools, turns) for _ in range(plan.launches)]
    return {key: median(min(batches[key]) for batches in launches) for key in launches[0]}


def tools_for(plan: Plan, binding: str) -> list[Tool]:
    """Other tools are left out for mpi_f08, where one that misses the calls would look free."""
    peers = [] if binding == "f08" else plan.other_tools()
    return [BARE, *plan.modes("profiled", "off", "traced", "plugin"), *peers]


def calls(plan: Plan) -> Iterator[Table]:
    cases = [CALLS[name] for name in plan.cases(CALLS)]
    for binding in plan.bindings if cases else []:
        tools = tools_for(plan, binding)
        best = best_batches(plan, plan.build.worker("calls", binding), tools, cases)
        pair = best[BARE.name, CLOCK_PAIR]
        table = Table(f"{plan.build.title}, {BINDINGS[binding]}: ns a call (added clock pairs of "
                      f"{pair:.1f} ns)", ["tool", *(case.title for case in cases)])
        table.rows.append([BARE.name, *(f"{best[BARE.name, case]:.1f}" for case in cases)])
        for tool in tools[1:]:
            times = [(best[tool.name, case], best[BARE.name, case]) for case in cases]
            table.rows.append([tool.name, *(f"{time:.1f} ({(time - bare) / pair:+.2f})"
                                            for time, bare in times)])
        yield table


def mixed(plan: Plan) -> Iterator[Table]:
    cases = [MIXED[name] for name in plan.cases(MIXED)]
    if not cases:
        return
    tools = tools_for(plan, "c")
    best = best_batches(plan, plan.build.worker("calls", "c"), tools, cases)
    table = Table(f"{plan.build.title}, C: ns a call with the program's own work (added)",
                  ["tool", *(case.title for case in cases)])
    for tool in tools:
        times = [(best[tool.name, case], best[BARE.name, case]) for case in cases]
        table.rows.append([tool.name, *(f"{time:.1f} ({time / bare - 1:+.1%})"
                                        for time, bare in times)])
    yield table


def timers(plan: Plan) -> Iterator[Table]:
    cases = [TIMERS[name] for name in plan.cases(TIMERS)]
    tools = [Tool(tool.name, {**tool.variables, "MPITAP_LEVEL": "5"})
             for tool in plan.modes("profiled", "traced")]
    table = Table(f"{plan.build.title}: ns for a start and a stop (clock pairs)",
                  ["tool", "from", *(case.title for case in cases)], labels=2)
    for binding, language in ("c", "C"), ("fortran", "Fortran"):
        if not (cases and tools and binding in plan.bindings):
            continue
        best = best_batches(plan, plan.build.worker("timers", binding), tools, cases)
        pair = best[tools[0].name, CLOCK_PAIR]
        for tool in tools:
            times = [best[tool.name, case] for case in cases]
            table.rows.append([tool.name, language,
                               *(f"{time:.1f} ({time / pair:.2f})" for time in times)])
    yield table


def control_of(case: Case) -> Case:
    return replace(case, loop=case.loop + "_control")


def latency_rows(plan: Plan, binding: str, tools: list[Tool], cases: list[Case]) -> list[list[str]]:
    """Latency between two cores drifts by more than a tool adds. So each batch is divided by its
    control, the same exchange through PMPI in the same job, and the median quotient counts."""
    turns = [[case, control_of(case)] for case in cases]
    program = plan.build.worker("calls", binding)
    launches = [launch(plan, program, 2, tools, turns) for _ in range(plan.launches)]

    def quotient(tool: Tool, case: Case) -> float:
        return median(time / control for batches in launches for time, control
                      in zip(batches[tool.name, case], batches[tool.name, control_of(case)]))

    def cell(tool: Tool, case: Case) -> str:
        bare = median(time for batches in launches for time in batches[BARE.name, case])
        ratio = quotient(tool, case) / quotient(BARE, case)
        return f"{bare:.0f}" if tool is BARE else f"{bare * ratio:.0f} ({ratio - 1:+.1%})"

    return [[tool.name, BINDINGS[binding], *(cell(tool, case) for case in cases)] for tool in tools]


def messages(plan: Plan) -> Iterator[Table]:
    cases = [MESSAGES[name] for name in plan.cases(MESSAGES)]
    table = Table(f"{plan.build.title}: ns of latency between two ranks (added)",
                  ["tool", "from", *(case.title for case in cases)], labels=2)
    for binding in plan.bindings if cases else []:
        tools = tools_for(plan, "c") if binding == "c" else [BARE, *plan.modes("profiled")]
        table.rows += latency_rows(plan, binding, tools, cases)
    yield table


def piggyback(plan: Plan) -> Iterator[Table]:
    cases = [PIGGYBACKS[name] for name in plan.cases(PIGGYBACKS)]
    tools = plan.modes("piggyback")
    table = Table(f"{plan.build.title}: ns of ping-pong latency with 8 bytes piggybacked (added)",
                  ["tool", "from", *(case.title for case in cases)], labels=2)
    for binding in plan.bindings if cases and tools else []:
        table.rows += latency_rows(plan, binding, [BARE, *tools], cases)
    yield table

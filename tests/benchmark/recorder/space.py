"""The memory and the file space that a tool takes."""

import re
from collections.abc import Iterator
from pathlib import Path

from .plan import BARE, Plan, Tool
from .tables import Table
from .timing import CALLS, MESSAGES
from .workers import Case, Worker

TRACED = {"send": CALLS["send"], "exchange": CALLS["exchange"], **MESSAGES}
TRACED_CALLS = 600_000


def file_bytes(directory: Path) -> int:
    return sum(path.stat().st_size for path in directory.rglob("*") if path.is_file())


def bytes_written(plan: Plan, tool: Tool, case: Case, calls: int) -> int:
    with Worker(plan.build, tool, plan.build.worker("calls", "c"), 2) as worker:
        worker.run(case, calls // case.calls)
        worker.finish()
        return file_bytes(worker.directory)


def trace(plan: Plan) -> Iterator[Table]:
    """Whole files are counted, with the room that a tool has reserved and not used."""
    cases = [TRACED[name] for name in plan.cases(TRACED)]
    table = Table(f"{plan.build.title}: bytes of file a call",
                  ["tool", *(case.title for case in cases), "mean"])
    for tool in [*plan.modes("traced"), *plan.other_tools()] if cases else []:
        fixed = bytes_written(plan, tool, cases[0], 0)
        sizes = []
        for case in cases:
            sizes.append((bytes_written(plan, tool, case, TRACED_CALLS) - fixed) / TRACED_CALLS / 2)
            if sizes[0] < 0.1:
                break  # this tool keeps no trace
        else:
            mean = sum(sizes) / len(sizes)
            table.rows.append([tool.name, *(f"{size:.1f}" for size in (*sizes, mean))])
    yield table


def resident_kib(pid: int) -> tuple[int, int]:
    """What a process has written or shares for writing, and all that is resident, code included."""
    written = resident = 0
    pattern = r"^\w+-\w+ (\S+) .*?^Rss: +(\d+).*?^Anonymous: +(\d+)"
    smaps = Path(f"/proc/{pid}/smaps").read_text()
    for access, rss, anonymous in re.findall(pattern, smaps, re.MULTILINE | re.DOTALL):
        written += int(rss if access == "rw-s" else anonymous)
        resident += int(rss)
    return written, resident


def footprints(plan: Plan, tool: Tool, totals: tuple[int, ...]) -> Iterator[tuple[int, int, int]]:
    """KiB written, resident and in files, once a rank has made each of these numbers of calls."""
    with Worker(plan.build, tool, plan.build.worker("calls", "c"), 1) as worker:
        for before, total in zip((0, *totals), totals):
            for case in CALLS.values():
                worker.run(case, (total - before) // len(CALLS) // case.calls)
            yield *resident_kib(worker.pid), file_bytes(worker.directory) // 1024


def memory(plan: Plan) -> Iterator[Table]:
    totals = (1_000, 1_000_000, 10_000_000)
    table = Table(f"{plan.build.title}: KiB added to a rank of a small C program",
                  ["tool", "calls", "memory touched", "with shared code", "file"])
    bare = list(footprints(plan, BARE, totals))
    for tool in plan.modes("profiled", "traced"):
        for total, sizes, bare_sizes in zip(totals, list(footprints(plan, tool, totals)), bare):
            added = (size - bare_size for size, bare_size in zip(sizes, bare_sizes))
            table.rows.append([tool.name, *(f"{number:,}" for number in (total, *added))])
    yield table

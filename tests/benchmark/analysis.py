#!/usr/bin/env python3
"""Measures how fast, and in how much memory, the mpitap command reads traces on one core.

The build needs -DBUILD_TESTING=ON. Each simulated job is measured at one length and at ten times
that. All its calls send, receive or wait, so each has work for the matcher. Run nothing else
meanwhile."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CALLS_A_STEP = 10
COMMANDS = {
    "report": ["report"],
    "text": ["export", "--format", "text"],
    "perfetto": ["export", "--format", "perfetto"],
    "otf2": ["export", "--format", "otf2", "-o", "archive"],
}


def run_once(command: list[str]) -> tuple[float, float]:
    """Wall seconds, and peak memory in MiB. A child's own figure for that would start from the size
    of this interpreter, so GNU time reports it."""
    with tempfile.TemporaryDirectory() as scratch:
        began = time.perf_counter()
        subprocess.run(["time", "-f", "%M", "-o", "peak", *command], cwd=scratch, check=True,
                       stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return time.perf_counter() - began, int(Path(scratch, "peak").read_text()) / 1024


def count_calls(mpitap: Path, run: Path, all_matched: bool) -> int:
    report = subprocess.check_output([mpitap, "report", "--format", "json", run])
    trace = json.loads(report)["trace"]
    if not trace["calls"] or (all_matched and any(trace["unmatched"].values())):
        sys.exit(f"{run} has no trace, or one that is not whole: {trace}")
    return int(trace["calls"])


def print_rows(options: argparse.Namespace, label: str, runs: list[Path], simulated: bool) -> None:
    mpitap = options.build.resolve() / "bin/mpitap"
    counts = [count_calls(mpitap, run, simulated) for run in runs]
    for name in options.command:
        previous = None
        for run, calls in zip(runs, counts):
            command = [str(mpitap), *COMMANDS[name], str(run.resolve())]
            seconds, memory = min(run_once(command) for _ in range(options.repeats))
            growth = f"  {seconds / previous:.1f} times as long" if previous else ""
            print(f"{name:<9}{label:<22}{calls:>12,}{seconds:>9.2f}{calls / seconds / 1e6:>10.1f}"
                  f"{memory:>7.1f}{growth}", flush=True)
            previous = seconds


def measure_simulated(options: argparse.Namespace, shape: str) -> None:
    ranks, nodes = map(int, shape.split("/"))
    steps = max(1, options.calls // (ranks * CALLS_A_STEP))
    with tempfile.TemporaryDirectory() as scratch:
        runs = [Path(scratch, name) for name in ("short", "long")]
        for run, count in zip(runs, (steps, 10 * steps)):
            subprocess.run([options.build / "bin/simulate_trace", run, str(ranks), str(nodes),
                            str(count)], check=True)
        os.sync()
        print_rows(options, f"{ranks:,} ranks, {nodes} node{'s' * (nodes > 1)}", runs, True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("build", type=Path, help="a CMake build of mpitap")
    add("--jobs", nargs="*", default=["2/1", "128/1", "1024/8"], metavar="RANKS/NODES")
    add("--calls", type=int, default=1_000_000, help="in the shorter trace")
    add("--run", type=Path, action="append", default=[], help="measure this real run too")
    add("--command", nargs="+", choices=COMMANDS, default=["report"])
    add("--repeats", type=int, default=3, help="the best of this many is shown")
    options = parser.parse_args()
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    print(f"{'command':<9}{'job':<22}{'calls':>12}{'seconds':>9}{'million/s':>10}{'MiB':>7}")
    for shape in options.jobs:
        measure_simulated(options, shape)
    for run in options.run:
        print_rows(options, run.name[:21], [run], False)


if __name__ == "__main__":
    main()

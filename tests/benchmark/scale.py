#!/usr/bin/env python3
"""Measures the mpitap command on simulated runs of growing size.

The build needs -DBUILD_TESTING=ON. The runs are those of a job that hung and was killed, which
gives `status` the most to do. 100,000 ranks take 3 GiB of disk. Run nothing else meanwhile."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

COMMANDS = {
    "report": ["report"],
    "json": ["report", "--format", "json"],
    "csv": ["report", "--format", "csv"],
    "all": ["report", "--all"],
    "status": ["status"],
}


def simulated_run(build: Path, directory: Path, ranks: int) -> Path:
    run = directory / f"mpitap-simulated-{ranks}"
    if not run.exists():
        print(f"simulating {ranks:,} ranks", file=sys.stderr)
        subprocess.run([build / "bin/simulate_run", directory, str(ranks), "stuck"], check=True)
    return run


def evict(run: Path) -> None:
    for path in run.glob("*.node"):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def command_line(build: Path, name: str, run: Path) -> list[str]:
    if name == "cat":
        return ["cat", *map(str, run.glob("*.node"))]
    return [str(build / "bin/mpitap"), *COMMANDS[name], str(run)]


def measure(command: list[str], evicted: Path | None) -> tuple[float, float]:
    """Wall seconds, and peak memory in MiB."""
    if evicted:
        evict(evicted)
    began = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 1024


def print_table(options: argparse.Namespace, directory: Path) -> None:
    runs = {ranks: simulated_run(options.build, directory, ranks) for ranks in options.ranks}
    os.sync()
    for ranks, run in runs.items():
        sizes = [path.stat().st_size for path in run.glob("*.node")]
        print(f"{ranks:>9,} ranks: {len(sizes):,} files, {sum(sizes) / 2**20:,.0f} MiB")
    print(f"\n{'command':<8}{'ranks':>9}{'seconds':>9}{'MiB':>7}  time against the row above")
    for name in options.command:
        previous = None
        for ranks, run in runs.items():
            command = command_line(options.build, name, run)
            seconds, memory = min(measure(command, run if options.cold else None)
                                  for _ in range(options.repeats))
            growth = f"  {seconds / previous:.1f} times" if previous else ""
            print(f"{name:<8}{ranks:>9,}{seconds:>9.3f}{memory:>7.0f}{growth}", flush=True)
            previous = seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("build", type=Path, help="a CMake build of mpitap")
    add("--ranks", type=int, nargs="+", default=[1000, 10000, 100000])
    add("--command", nargs="+", choices=[*COMMANDS, "cat"], default=list(COMMANDS),
        help="cat only reads the files, for comparison")
    add("--cold", action="store_true", help="drop the run from the page cache before each command")
    add("--repeats", type=int, default=3, help="the best of this many is shown")
    add("--keep", type=Path, metavar="DIRECTORY", help="keep the runs here, and use them again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print_table(options, options.keep or Path(scratch))


if __name__ == "__main__":
    main()

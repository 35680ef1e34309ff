#!/usr/bin/python3
"""Measures the HTML report of simulated runs: its size, and the time until it can be used.

The build needs -DBUILD_TESTING=ON, and Python needs Selenium. Run nothing else meanwhile."""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from scale import simulated_run

sys.path.append(str(Path(__file__).resolve().parents[1] / "mpi"))
from browser import start_browser  # noqa: E402

# The page draws everything before its load event, so it is usable once the next frame is out.
AFTER_NEXT_FRAME = """
const done = arguments[arguments.length - 1];
requestAnimationFrame(() => setTimeout(() => done(performance.now() / 1000)));
"""
SORT_SITES = "document.querySelector('#sites th button').click();"


def time_page(page: Path) -> tuple[float, float]:
    """Seconds from navigation to the drawn page, and for a sort, in a browser that is new."""
    with start_browser() as browser:
        loaded = browser.open(page).driver.execute_async_script(AFTER_NEXT_FRAME)
        began = browser.script("return performance.now() / 1000")
        sorted_at = browser.driver.execute_async_script(SORT_SITES + AFTER_NEXT_FRAME)
        if errors := browser.console():
            sys.exit(f"{page} failed: {errors}")
    return loaded, sorted_at - began


def traced_run(build: Path, directory: Path, ranks: int) -> Path:
    run = directory / f"traced-{ranks}"
    if not run.exists():
        print(f"simulating the trace of {ranks:,} ranks", file=sys.stderr)
        nodes, steps = -(-ranks // 128), 20
        subprocess.run([build / "bin/simulate_trace", run, *map(str, (ranks, nodes, steps))],
                       check=True)
    return run


def measure(options: argparse.Namespace, run: Path, page: Path) -> str:
    began = time.perf_counter()
    subprocess.run([options.build / "bin/mpitap", "report", run, "--format", "html", "-o", page],
                   check=True)
    written = time.perf_counter() - began
    usable, sort = map(statistics.median, zip(*(time_page(page) for _ in range(options.repeats))))
    return f"{page.stat().st_size / 1e6:>7.2f}{written:>10.2f} s{usable:>9.2f} s{sort:>7.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("build", type=Path, help="a CMake build of mpitap")
    add("--ranks", type=int, nargs="+", default=[10000])
    add("--repeats", type=int, default=5, help="the median of this many is shown")
    add("--keep", type=Path, metavar="DIRECTORY", help="keep the runs here, and use them again")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print(f"{'run':<8}{'ranks':>9}{'MB':>7}{'written in':>12}{'usable in':>11}{'a sort':>9}")
        for ranks in options.ranks:
            for name, simulate in ("profile", simulated_run), ("trace", traced_run):
                run = simulate(options.build, options.keep or Path(scratch), ranks)
                figures = measure(options, run, Path(scratch) / "report.html")
                print(f"{name:<8}{ranks:>9,}{figures}", flush=True)


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Follows the report's advice. Profiles each planted program, and compares the seconds that the
first finding put at stake with those that the cure saves in a bare run.
Run nothing else meanwhile.

TEST_BUILD names a build that tests/run has made; the default is build/mpich."""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import median

from recorder.tables import Table

sys.path.append(str(Path(__file__).resolve().parents[1] / "mpi"))
from harness import Sandbox  # noqa: E402
from planted import PLANTED, Planted, scenario  # noqa: E402
from toolchain import has  # noqa: E402

# A million exchanges need a core for each rank, which the tests cannot count on.
ON_IDLE_CORES = [Planted("tiny_messages", "a message to another rank for each cell",
                         scenario("calls.c", "tiny_messages", 2, ("--bind-to", "core")))]


def follow(planted, box, rounds):
    faulty = [planted.profile(box) for _ in range(rounds)]
    firsts = [(report["findings"] or [{"kind": "none", "seconds": 0}])[0] for report in faulty]
    promised = median(finding["seconds"] for finding in firsts)
    before, after = (median(box.run(planted.job(cured)).figures["seconds"] for _ in range(rounds))
                     for cured in (False, True))
    return [planted.fault, ", ".join(sorted({finding["kind"] for finding in firsts})),
            f"{promised:.3f}", f"{before - after:.3f}",
            f"{(before - after) / promised - 1:+.0%}" if promised else ""]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="runs of each form (3)")
    parser.add_argument("--markdown", action="store_true", help="print the table as Markdown")
    options = parser.parse_args()
    table = Table("Seconds that the first finding promised, and that its cure saved",
                  ["planted fault", "first finding", "promised", "saved", "difference"])
    for planted in PLANTED + ON_IDLE_CORES:
        if not all(map(has, planted.needs)):
            continue
        with tempfile.TemporaryDirectory(prefix="mpitap-advice-") as directory:
            box = Sandbox(Path(directory))
            table.rows.append(follow(planted, box, options.rounds))
            box.close()
    print(table.markdown() if options.markdown else table.text())


if __name__ == "__main__":
    main()

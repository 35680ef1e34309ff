#!/usr/bin/python3
"""Lists the quick bodies and the lines of the counting rules that no test has run.

The arguments are builds with gcov. Each must have run all its own quick bodies. A line need only
have run in one, since some rules are for one MPI.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RULES = ROOT / "core/mpi/account"
QUICK_BODY = re.compile(r"_(plain|full)_\d+_like_")
# A process that aborts writes no coverage.
LEFT_OUT = {"aborts.c"}


def covered_files(build):
    """gcov's record of each source and header, for each object of the MPI layers."""
    for notes in sorted(build.glob("CMakeFiles/mpitap_layers.dir/**/*.gcno")):
        if not notes.name.endswith(("_wrappers.c.gcno", "_piggyback.c.gcno")):
            output = subprocess.run(["gcov", "--json-format", "--stdout", notes], check=True,
                                    capture_output=True).stdout
            yield from json.loads(output)["files"]


def main(builds):
    bodies, lines = Counter(), Counter()
    for build in builds:
        for file in covered_files(build):
            path = (build / file["file"]).resolve()
            bodies.update({f"{build}: {each['name']}": each["execution_count"]
                           for each in file["functions"] if QUICK_BODY.search(each["name"])})
            if path.parent == RULES and path.name not in LEFT_OUT:
                for line in file["lines"]:
                    lines[path, line["line_number"]] += line["count"]
    for body in sorted(body for body in bodies if not bodies[body]):
        print(f"{body} was never run")
    for path, number in sorted(place for place in lines if not lines[place]):
        text = path.read_text().splitlines()[number - 1].strip()
        print(f"{path.relative_to(ROOT)}:{number} was never run: {text}")
    for name, counts in ("quick bodies", bodies), ("lines of counting rules", lines):
        print(f"{len(+counts)} of {len(counts)} {name} were run")
    return 0 if bodies and lines and all(bodies.values()) and all(lines.values()) else 1


if __name__ == "__main__":
    sys.exit(main([Path(argument) for argument in sys.argv[1:]]))

#!/usr/bin/env python3
"""Measures what mpitap's recorder costs, beside a bare run and beside other tools.

With no arguments it builds mpitap for both of Debian's MPIs and prints every table, which takes
some minutes. Run nothing else meanwhile. docs/performance.md gives the method."""

import argparse
import sys
import tempfile
from pathlib import Path

from recorder import counts, front, jobs, sampling, space, timing
from recorder.builds import BINDINGS, Build, Failure, build_for_debians_mpis
from recorder.plan import MODES, Plan, Tool

SECTIONS = {
    "instructions": counts.instructions, "mixed": timing.mixed,
    "calls": timing.calls, "timers": timing.timers, "messages": timing.messages,
    "piggyback": timing.piggyback, "trace": space.trace, "memory": space.memory,
    "front": front.costs, "startup": jobs.startup, "applications": jobs.applications,
    "sampling": sampling.cost, "routines": sampling.agreement,
}
CASES = [*timing.CALLS, *timing.MIXED,
         *timing.TIMERS, *timing.MESSAGES, *timing.PIGGYBACKS, *jobs.APPLICATIONS]
EXAMPLE = """a quick look at one build:
  %(prog)s calls --build build/mpich --case send,exchange --tool profiled,traced --binding c"""


def names(text: str) -> list[str]:
    return text.split(",")


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=__doc__, epilog=EXAMPLE,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS) + " (default: all)")
    add("--build", action="append", type=Path, metavar="DIRECTORY",
        help="a CMake build of mpitap to measure; may be repeated")
    add("--case", type=names, default=[], metavar="LIST", help="only these: " + ", ".join(CASES))
    add("--tool", type=names, default=[], metavar="LIST",
        help="only these: " + ", ".join(MODES) + ", or a peer's name")
    add("--binding", type=names, default=list(BINDINGS), metavar="LIST",
        help="only these: " + ", ".join(BINDINGS))
    add("--peer", action="append", default=[], metavar="NAME=LIBRARY",
        help="another tool to preload; ':' separates libraries, and {mpi} stands for mpich or "
        "openmpi. A peer is left out for an MPI that it has no library for")
    add("--peer-env", action="append", default=[], metavar="NAME=VARIABLE=VALUE",
        help="a variable for that peer's jobs; {mpi} as above")
    add("--batches", type=positive, default=15, help="batches of each case in a launch (15)")
    add("--launches", type=positive, default=3, help="launches of each job (3)")
    add("--rounds", type=positive, default=15, help="pairs of runs of each application (15)")
    add("--markdown", action="store_true", help="print the tables as Markdown")
    return parser


def read_peers(parser: argparse.ArgumentParser, options: argparse.Namespace) -> list[Tool]:
    peers = {}
    for text in options.peer:
        name, _, libraries = text.partition("=")
        paths = [str(Path(path).absolute()) for path in libraries.split(":")]
        for path in paths:
            if not any(Path(path.replace("{mpi}", mpi)).is_file() for mpi in ("mpich", "openmpi")):
                parser.error(f"--peer {text}: there is no library {path}")
        peers[name] = Tool(name, {"LD_PRELOAD": ":".join(paths)})
    for text in options.peer_env:
        parts = text.split("=", 2)
        if len(parts) != 3 or parts[0] not in peers:
            parser.error(f"--peer-env {text}: expected a --peer's NAME=VARIABLE=VALUE")
        peers[parts[0]].variables[parts[1]] = parts[2]
    return list(peers.values())


def measure(options: argparse.Namespace, peers: list[Tool], scratch: Path) -> None:
    plans = [Plan(Build(directory, scratch), peers, options.tool, options.case, options.binding,
                  options.batches, options.launches, options.rounds)
             for directory in options.build or build_for_debians_mpis()]
    for section in options.sections or SECTIONS:
        for plan in plans:
            for table in SECTIONS[section](plan):
                if table.rows:
                    print(table.markdown() if options.markdown else table.text(), flush=True)


def main() -> None:
    parser = make_parser()
    options = parser.parse_args()
    peers = read_peers(parser, options)
    for given, known in ((options.sections, list(SECTIONS)), (options.case, CASES),
                         (options.tool, [*MODES, *(peer.name for peer in peers)]),
                         (options.binding, list(BINDINGS))):
        for name in set(given) - set(known):
            parser.error(f"{name} is not one of {', '.join(known)}")
    with tempfile.TemporaryDirectory(prefix="mpitap-benchmark-") as scratch:
        try:
            measure(options, peers, Path(scratch))
        except Failure as failure:
            sys.exit(f"overhead.py: {failure}")


if __name__ == "__main__":
    main()

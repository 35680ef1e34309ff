#!/usr/bin/python3
"""Follows mpitap's advice on the split of ranks, on each form of OASIS's tutorial model, and prints
the promised time beside the real one. It fails if the advice slows a run, or is 15% off.

TEST_BUILD must name a build for Debian's Open MPI. Run nothing else meanwhile."""

import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "mpi"))
import oasis  # noqa: E402
import toolchain  # noqa: E402
from harness import Report, Sandbox  # noqa: E402

# Each program's seconds on one rank, and the ranks that they start with. No set-up is declared, so
# the work has to outweigh the coupler's start.
CASES = [((16.2, 5.4), (2, 2)), ((3.6, 28.8), (3, 3))]


def run_model(box: Sandbox, form: str, work: tuple[float, float], split: tuple[int, ...]) -> Report:
    return box.profile(oasis.job(box.path, form, work, split), env=oasis.ENVIRONMENT)


def follow_advice(box: Sandbox, form: str, work: tuple[float, float],
                  split: tuple[int, int]) -> bool:
    """Prints a row of the table, and returns whether the advice held."""
    before = run_model(box, form, work, split)
    seconds, coupling = before["run"]["seconds"], before["coupling"]
    promised = coupling["suggested_seconds"]
    print(f"| {form} | {work[0]} s, {work[1]} s | {split[0]} + {split[1]} | {seconds:.2f} s "
          f"| {coupling['turn_share']:.2f} ", end="")
    if promised is None:
        print("| none | | |", flush=True)
        return True
    advised = tuple(row["suggested_ranks"] for row in before["components"])
    real = run_model(box, form, work, advised)["run"]["seconds"]
    print(f"| {advised[0]} + {advised[1]} | {promised:.2f} s | {real:.2f} s |", flush=True)
    return bool(real < seconds and abs(promised / real - 1) <= 0.15)


def main() -> None:
    if not toolchain.has("openmpi"):
        sys.exit("set TEST_BUILD to a build for Open MPI")
    toolchain.install()
    with tempfile.TemporaryDirectory() as directory:
        box = Sandbox(Path(directory))
        try:
            oasis.build(box.path)
            box.run(oasis.job(box.path, "side by side", (0, 0), (1, 1)))
            print("| form | work | ranks | time | `turn_share` | advice | promised | real |\n"
                  "|---|---|---|---|---|---|---|---|")
            held = [follow_advice(box, form, *case) for form in oasis.FORMS for case in CASES]
        finally:
            box.close()
    if not all(held):
        sys.exit("the advice did not hold")


if __name__ == "__main__":
    main()

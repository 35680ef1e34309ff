"""ScaLAPACK's LU test, which is Fortran over C, against an independent count."""

import collections
import re
from pathlib import Path

import pytest

from harness import has, mpiexec, program

pytestmark = pytest.mark.needs("debian")

# Two ranks, as a row and as a column.
INPUT = """'LU'
'MPI'
'LU.out'
6
3
4 17 57
4 13 50
2
2 5
2
1 9
1
3
2
1 2
2 1
1.0
T
"""


def verdicts(output):
    """What xdlu prints, without its times and rates."""
    rows = [line.split() for line in output.splitlines() if line.startswith("WALL")]
    return [row[:8] + row[-1:] for row in rows], re.findall(r"\d+ tests .*", output)


def test_xdlu_gives_the_same_results_and_the_counts_of_a_plain_pmpi_counter(box):
    mpi = "mpich" if has("mpich") else "openmpi"
    [xdlu] = Path("/usr/lib").glob(f"*/scalapack/{mpi}-tests/xdlu")
    (box.path / "LU.dat").write_text(INPUT)

    counter = program("counting/counter.c", shared=True)
    counted = box.run(mpiexec(2, "env", f"LD_PRELOAD={counter}", xdlu))
    expected = collections.Counter()
    for function, calls in re.findall(r"counted (\w+) (\d+)", counted.stderr):
        expected[function] += int(calls)
    assert expected["MPI_Recv"] > 1000 and len(expected) >= 6

    report = box.profile(mpiexec(2, xdlu))
    assert {function: report.calls(function) for function in expected} == expected
    rows, totals = verdicts(report.job.stdout)
    assert (rows, totals) == verdicts(counted.stdout)
    assert {row[-1] for row in rows} == {"PASSED"}

    sent = sum(report.bytes(function)[0] for function in ["MPI_Send", "MPI_Isend", "MPI_Rsend"])
    received = sum(report.bytes(function)[1] for function in ["MPI_Recv", "MPI_Irecv"])
    assert sent == received == sum(size for _, size in report.peers().values())
    assert report["run"]["complete"]

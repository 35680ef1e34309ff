"""ScaLAPACK's LU test, which is Fortran over C, against an independent count."""

import collections
import re

import pytest

from harness import program
from scalapack import xdlu_job

pytestmark = pytest.mark.needs("debian")


def verdicts(output):
    """What xdlu prints, without its times and rates."""
    rows = [line.split() for line in output.splitlines() if line.startswith("WALL")]
    return [row[:8] + row[-1:] for row in rows], re.findall(r"\d+ tests .*", output)


def test_xdlu_gives_the_same_results_and_the_counts_of_a_plain_pmpi_counter(box):
    *launcher, xdlu = xdlu_job(box)
    counter = program("counting/counter.c", shared=True)
    counted = box.run([*launcher, "env", f"LD_PRELOAD={counter}", xdlu])
    expected = collections.Counter()
    for function, calls in re.findall(r"counted (\w+) (\d+)", counted.stderr):
        expected[function] += int(calls)
    assert expected["MPI_Recv"] > 1000 and len(expected) >= 6

    report = box.profile([*launcher, xdlu])
    assert {function: report.calls(function) for function in expected} == expected
    rows, totals = verdicts(report.job.stdout)
    assert (rows, totals) == verdicts(counted.stdout)
    assert {row[-1] for row in rows} == {"PASSED"}

    sent = sum(report.bytes(function)[0] for function in ["MPI_Send", "MPI_Isend", "MPI_Rsend"])
    received = sum(report.bytes(function)[1] for function in ["MPI_Recv", "MPI_Irecv"])
    assert sent == received == sum(size for _, size in report.peers().values())
    assert report["run"]["complete"]

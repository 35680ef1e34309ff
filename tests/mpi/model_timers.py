"""What the tests of adopted timers share."""

import collections
import shlex

from harness import mpiexec

C_TREE = {"total": 1, "total/step": 5, "total/step/exchange": 5, "total/step/recursive": 15,
          "total/step/given": 5}


def calls_by_name(report):
    calls = collections.Counter()
    for row in report["regions"]:
        calls[row["name"]] += row["calls"]
    return calls


def check_gptl(box, model, tree):
    report = box.profile(mpiexec(1, model))
    assert report.region_calls() == tree, report.region_calls()
    assert report["warnings"] == [], report["warnings"]
    assert calls_by_name(report) == report.job.figures
    assert report.job.stdout == box.run(mpiexec(1, model), env={"MPITAP_ENABLE": "off"}).stdout
    assert report.row("regions", name="exchange")["mpi_seconds"] > 0


def flags_of(box, *options):
    return shlex.split(box.mpitap("info", "--libs", *options).stdout)

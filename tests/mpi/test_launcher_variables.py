"""Launchers that are not installed here, played by their variables."""

import pytest

from harness import program

pytestmark = pytest.mark.once

# Both launchers are often started from a Slurm step of one task, whose variables they pass on.
SLURM = {"SLURM_JOB_ID": 7, "SLURM_STEP_ID": 0, "SLURM_PROCID": 0, "SLURM_STEP_NUM_TASKS": 1,
         "SLURM_LOCALID": 0}


def flux(job, rank):
    return {"FLUX_JOB_ID": job, "FLUX_TASK_RANK": rank, "FLUX_TASK_LOCAL_ID": rank,
            "FLUX_JOB_SIZE": 3}


def pals(job, rank):
    return {"PALS_APID": job, "PALS_RANKID": rank, "PALS_LOCAL_RANKID": rank}


@pytest.mark.parametrize("around", [{}, SLURM], ids=["alone", "in Slurm"])
@pytest.mark.parametrize("launcher", [flux, pals])
def test_the_ranks_of_each_job_make_one_run(box, launcher, around):
    for job in "first", "second":
        for rank in range(3):
            box.run([program("status/timers_only.c", relink=True)],
                    env={**around, **launcher(job, rank)})
    assert len(box.runs()) == 2
    for run in box.runs():
        assert [row["rank"] for row in box.report(run)["ranks"]] == [0, 1, 2]

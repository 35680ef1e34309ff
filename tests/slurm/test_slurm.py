"""mpitap under sbatch and srun. .ci/checks/slurm runs these inside tests/slurm/cluster."""

import getpass
import os
import shlex

import pytest

from front_tools import FRONT, host, serial_work, work_program
from harness import MPITAP, PREFIX, ROOT, has, line_of, program, wait_until
from status_json import status

# Under srun, Open MPI needs a PMIx server, and MPICH a PMI-2 one.
SRUN_SETTINGS = {"SLURM_MPI_TYPE": "pmi2" if has("mpich") else "pmix",
                 "PATH": f"{PREFIX}/bin:{os.environ['PATH']}"}


class Batch:
    def __init__(self, box, *arguments):
        self.box = box
        self.id = box.run(["sbatch", "--parsable", "--output=output", "--open-mode=append",
                           *arguments], env=SRUN_SETTINGS).stdout.strip()

    def ask(self, *command):
        return self.box.run(command, timeout=20).stdout.strip()

    @property
    def output(self):
        path = self.box.path / "output"
        return path.read_text() if path.exists() else ""

    def reaches(self, state, seconds=30):
        wait_until(lambda: self.ask("squeue", "-h", "-tall", "-o%T", "-j", self.id) == state,
                   seconds)
        return self


def submit(box, text, *options):
    (box.path / "job.sh").write_text(f"#!/bin/sh\n{text}\n")
    return Batch(box, "--ntasks=2", "--time=5", *options, "job.sh")


@pytest.fixture
def where():
    return shlex.quote(str(program("status/where.c")))


@pytest.fixture(scope="module")
def doomed(module_box):
    """Slurm looks at time limits only every 30 s, so this job starts first and is checked last.
    It is the example script, whose limit of minutes is cut to nothing once it is stuck."""
    job = Batch(module_box, ROOT / "examples/slurm/job.sh", program("status/stuck.c", relink=True),
                "polls")
    wait_until(lambda: "ready" in job.output)
    job.ask("scontrol", "update", f"JobId={job.id}", "EndTime=now+2")
    return job


@pytest.mark.once
def test_the_job_that_will_hit_its_limit_can_be_watched(doomed):
    assert "2 running" in doomed.box.mpitap("status", "profiles").stdout


@pytest.mark.parametrize("options, env", [
    ([], {}), (["--export=NONE"], {}), (["--export", "HOME"], {}),
    ([], {"SLURM_EXPORT_ENV": "NONE"})])
def test_srun_takes_the_library_and_settings_whatever_it_exports(box, options, env):
    keep = {name: value for name, value in box.environment.items() if name.startswith("OMPI_")}
    report = box.profile(["srun", "-n", 2, "--time=5", *options, "/usr/bin/env",
                          *(f"{name}={value}" for name, value in keep.items()),
                          program("status/where.c")], "--callers=2", env={**SRUN_SETTINGS, **env})
    assert report["run"]["complete"] and report.calls("MPI_Barrier") == 2
    assert report["run"]["settings"]["callers"] == "2"


@pytest.mark.parametrize("first", ["mpitap run srun", "srun mpitap exec"])
def test_two_steps_of_one_job_are_two_runs(box, where, first):
    submit(box, f"{first} {where} && srun -n 1 mpitap exec {where}").reaches("COMPLETED")
    assert sorted(box.report(run).calls("MPI_Barrier") for run in box.runs()) == [1, 2]


def test_the_programs_of_multi_prog_are_components(box):
    ocean, air = (program("status/where.c", name=name) for name in ("ocean", "air"))
    (box.path / "programs").write_text(f"0-1 {ocean}\n2 {air}\n")
    submit(box, "mpitap run srun --multi-prog programs", "--ntasks=3").reaches("COMPLETED")
    assert [(row["name"], row["ranks"]) for row in box.report()["components"]] == [
        ("ocean", 2), ("air", 1)]


def test_a_requeued_job_keeps_its_first_run(box, where):
    job = submit(box, f"srun mpitap exec {where}; echo ran; [ $SLURM_RESTART_COUNT ] || sleep 60")
    wait_until(lambda: "ran" in job.output)
    job.ask("scontrol", "requeue", job.id)
    # Slurm refuses a restart within the second in which it revoked the job's credential.
    job.reaches("PENDING").ask("scontrol", "update", f"JobId={job.id}", "StartTime=now+2")
    job.reaches("COMPLETED")
    assert [box.report(run).calls("MPI_Barrier") for run in box.runs()] == [2, 2]


def test_mpitap_run_sbatch_says_that_the_job_is_only_queued(box, where):
    job = box.run([MPITAP, "run", "sbatch", "-n", 2, "--time=5", "--wrap",
                   f"sleep 1; srun {where}; touch done"], env=SRUN_SETTINGS)
    assert "sbatch only queues the job" in job.stderr
    wait_until((box.path / "done").exists)
    assert box.report().calls("MPI_Barrier") == 2


def site_file(box, name):
    """One of the examples for administrators, with its two paths set."""
    text = (ROOT / "examples/site" / name).read_text()
    path = box.path / name
    path.write_text(text.replace("/opt/mpitap/lib/libmpitap-front.so", str(FRONT))
                    .replace("/scratch/mpitap", str(box.path / "site")))
    path.chmod(0o755)
    return path


def site_job(box, before=""):
    """Runs a script of serial and MPI steps, and returns its output, less the pointer to a run."""
    job = submit(box, f"""exec bash -ec '{before}
        trap "echo hangup" HUP; kill -HUP $$
        python3 -c "print(6 * 7)"
        srun -n 1 {host()} local {serial_work()} call 0
        srun {work_program()}
        MPITAP_ENABLE=off srun {work_program()}'""").reaches("COMPLETED")
    text = job.output
    (box.path / "output").unlink()
    return sorted(line for line in text.splitlines() if "to see this run" not in line)


@pytest.mark.parametrize("way", ["prolog", "module"])
def test_a_site_records_the_mpi_steps_of_a_script_and_changes_nothing(box, way):
    before = ""
    if way == "prolog":
        box.environment["TEST_TASK_PROLOG"] = site_file(box, "task-prolog.sh")
    else:
        before = f". /usr/share/modules/init/bash; module load {site_file(box, 'modulefile')}"
    assert site_job(box, before) == ["42", "hangup", "worked on 1", *["worked on 2"] * 4]
    [run] = (box.path / "site" / getpass.getuser()).iterdir()
    assert box.report(run).calls("MPI_Barrier") == 10 and box.runs() == []


@pytest.mark.once
@pytest.mark.needs("mpich")
def test_the_prolog_reaches_a_step_that_exports_nothing_else(box):
    prolog = site_file(box, "task-prolog.sh")
    box.run(["srun", "-n", 2, "--time=5", f"--export=TEST_TASK_PROLOG={prolog}", work_program()],
            env=SRUN_SETTINGS)
    assert box.report(box.path / "site" / getpass.getuser()).calls("MPI_Barrier") == 10


@pytest.mark.once
def test_a_misspelt_program_is_not_found(box):
    job = box.mpitap("run", "srun", "-n", 2, "--time", 5, "modle", env=SRUN_SETTINGS, status=None)
    assert job.messages == ["mpitap: nothing was recorded: the program modle was not found"]


@pytest.mark.once
def test_a_job_that_hits_its_time_limit_prints_where_it_was_and_its_profile(doomed):
    text = doomed.reaches("TIMEOUT", 60).output
    assert "DUE TO TIME LIMIT" in text
    place = f"polling with MPI_Test at stuck.c:{line_of('status/stuck.c', '/* polls */')}"
    assert text.index(place) < text.index("mpitap report")
    found = status(doomed.box, "profiles")
    assert [row["state"] for row in found["ranks"]] == ["died", "died"]
    report = doomed.box.report("profiles")
    assert report["run"]["complete"] is False and report.calls("MPI_Barrier") == 2

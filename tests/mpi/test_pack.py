"""mpitap pack, on real jobs. tests/unit/reports has damaged and hostile packs."""

import json
import os
import shutil
from collections import namedtuple

import pytest

from harness import MPITAP, PROGRAMS, ROOT, line_of, mpiexec, program, wait_until

RING = "reports/ring.c"
COMMANDS = [["report", "--all"], ["report", "--format", "json"], ["report", "--format", "csv"],
            ["report", "--format", "html"], ["status", "--format", "json"],
            ["export", "--format", "text"], ["info"]]
Travelled = namedtuple("Travelled", "box name expected")


def without_ages(value):
    if isinstance(value, dict):
        return {key: without_ages(each) for key, each in value.items()
                if "age" not in key.split("_")}
    return [without_ages(each) for each in value] if isinstance(value, list) else value


def output(box, command, run):
    text = box.mpitap(*command, run).stdout
    return without_ages(json.loads(text)) if "json" in command else text


@pytest.fixture(scope="module")
def travelled(module_box):
    """A pack that has taken the name of its run, whose program and source are gone too."""
    box, home = module_box, module_box.path / "home"
    home.mkdir()
    built = shutil.copy(program(shutil.copy(PROGRAMS / RING, home), relink=True), home)
    box.profile(mpiexec(2, built, 0), "--trace", "--callers", 2)
    name = box.runs()[0].name
    expected = [output(box, command, name) for command in COMMANDS]
    assert f"into {name}.pack" in box.mpitap("pack").stderr
    shutil.rmtree(home)
    shutil.rmtree(box.path / name)
    os.rename(box.path / f"{name}.pack", box.path / name)
    return Travelled(box, name, expected)


@pytest.mark.parametrize("index", range(len(COMMANDS)), ids=lambda index: " ".join(COMMANDS[index]))
def test_a_pack_gives_what_its_run_gave(travelled, index):
    assert output(travelled.box, COMMANDS[index], travelled.name) == travelled.expected[index]


def test_a_pack_has_lines_and_source_unless_that_is_left_out(travelled):
    box, name, _ = travelled
    box.mpitap("pack", name, "--no-source", "-o", "bare.pack")
    assert box.report("bare.pack").row("sites", function="MPI_Recv")["line"] == line_of(
        RING, "MPI_Recv(")
    assert "sizeof in" in output(box, ["report", "--format", "html"], name)
    assert "sizeof in" not in output(box, ["report", "--format", "html"], "bare.pack")


def test_diff_list_and_the_binary_exports_read_a_pack(travelled, box):
    pack = shutil.copy(travelled.box.path / travelled.name, box.path / "my.pack")
    assert json.loads(box.mpitap("diff", pack, pack, "--format", "json").stdout)["change"] == 0
    for arguments in ([], ["my.pack"]):
        assert box.mpitap("list", *arguments).stdout.splitlines()[1].split()[-3:] == [
            "finished", "my.pack", "ring"]
    box.mpitap("export", pack, "--format", "perfetto", "-o", "trace.pftrace")
    assert b"MPI_Recv" in (box.path / "trace.pftrace").read_bytes()
    box.mpitap("export", pack, "--format", "otf2", "-o", "otf2")
    assert "MPI_Recv" in box.run(["otf2-print", next(box.path.glob("otf2/*.otf2"))]).stdout


def test_a_pack_keeps_the_state_that_its_job_had(box):
    job = box.start(mpiexec(2, program(RING, relink=True, name="ring"), 0, "hang"))
    job.wait_for("slept", 2)
    wait_until(lambda: "MPI_Barrier" in box.mpitap("status").stdout)
    box.mpitap("pack", "-o", "live.pack")
    job.kill()
    box.mpitap("pack", "-o", "dead.pack")
    for pack, state in (("live.pack", "running"), ("dead.pack", "died")):
        ranks = output(box, ["status", "--format", "json"], pack)["ranks"]
        assert [(rank["state"], rank["function"]) for rank in ranks] == [
            (state, "MPI_Barrier"), (state, None)]
        assert ranks[0]["line"] == line_of(RING, "MPI_Barrier")


@pytest.mark.once
def test_a_failure_names_its_cause_and_keeps_the_earlier_file(travelled, box):
    pack = shutil.copy(travelled.box.path / travelled.name, box.path / "my.pack")
    (box.path / "old").write_text("earlier")
    assert "is the run itself" in box.mpitap("pack", pack, "-o", "my.pack", status=1).stderr
    assert "No space left" in box.mpitap("pack", pack, "-o", "/dev/full", status=1).stderr
    no_room = {"TMPDIR": box.path / "absent"}
    assert "set TMPDIR" in box.mpitap("report", pack, env=no_room, status=1).stderr
    assert "set TMPDIR" in box.mpitap("pack", pack, "-o", "old", env=no_room, status=1).stderr
    assert "is not a run" in box.mpitap("report", "old", status=1).stderr
    assert (box.path / "old").read_text() == "earlier"
    assert sorted(os.listdir(box.path)) == ["my.pack", "old"]


@pytest.mark.once
def test_a_pack_can_go_through_a_pipe(travelled, box):
    box.run(["sh", "-c", '"$0" pack "$1" -o - | cat > piped', MPITAP,
             travelled.box.path / travelled.name])
    assert box.report("piped").calls("MPI_Isend") == 5


@pytest.mark.once
def test_a_pack_of_version_1_is_still_read(box):
    """Of `ring 0 hang` on two ranks, traced and then killed. It must never be made anew."""
    pack = ROOT / "tests/mpi/fixtures/version-1/ring.pack"
    report = box.report(pack)
    assert report.peers() == {(0, 1): (3, 3000), (1, 0): (2, 4000)}
    assert report.region_calls()["step/solve"] == 2
    assert report.row("sites", function="MPI_Recv")["caller"] == "pass_on"
    assert report["waits"][0]["kind"] == "late_sender"
    assert [rank["state"] for rank in report["ranks"]] == ["died", "died"]
    assert "sizeof in" in output(box, ["report", "--format", "html"], pack)

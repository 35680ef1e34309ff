"""Jobs in namespaces, on FUSE and over two nodes. They need root; .ci/checks/machines runs them."""

import os
from pathlib import Path

import pytest

from harness import MPIEXEC, MPITAP, between, has, mpiexec, program, wait_until
from status_json import status

HERE = Path(__file__).parent
CLOCK_SOURCE = "/sys/devices/system/clocksource/clocksource0/current_clocksource"
# Neither MPI's shared memory works across PID namespaces.
IN_CONTAINERS = {"UCX_TLS": "self,tcp", "UCX_NET_DEVICES": "lo",
                 "OMPI_MCA_btl": "self,tcp", "OMPI_MCA_btl_tcp_if_include": "lo"}
CONTAINERS = {"own /proc": ["unshare", "--pid", "--fork", "--mount-proc"],
              "outer /proc": ["unshare", "--pid", "--fork"],
              "with an init": ["unshare", "--pid", "--fork", "--mount-proc", "sh", "-c",
                               '"$@"; exit', "-"]}


def late_sender(**options):
    return program(HERE / "late_sender.c", **options)


def check_whole(report):
    assert (report["run"]["complete"], len(report["ranks"])) == (True, 2)
    assert report.calls("MPI_Sendrecv") == 80


@pytest.mark.parametrize("container", CONTAINERS)
def test_ranks_in_pid_namespaces_make_one_run_for_each_launch(box, container):
    job = mpiexec(2, *CONTAINERS[container], late_sender(relink=True))
    box.run(job, env=IN_CONTAINERS)
    box.run(job, env=IN_CONTAINERS)
    box.mpitap("run", *job, env=IN_CONTAINERS)
    assert len(box.runs()) == 3
    for run in box.runs():
        check_whole(box.report(run))


@pytest.mark.parametrize("first", ["killed", "alive"])
def test_a_launch_in_pid_namespaces_does_not_join_an_unfinished_one(box, first):
    job = mpiexec(2, *CONTAINERS["own /proc"], late_sender(relink=True))
    unfinished = box.start([*job, "hang"], env=IN_CONTAINERS).wait_for("stuck", 2)
    if first == "killed":
        unfinished.kill()
    earlier, = box.runs()
    box.run(job, env=IN_CONTAINERS)
    later, = set(box.runs()) - {earlier}
    check_whole(box.report(later))
    assert box.report(earlier).calls("MPI_Sendrecv") == 80


@pytest.fixture
def fuse(box):
    """A directory on a FUSE mount with direct I/O, which refuses shared mappings."""
    behind, mount = box.path / "behind", box.path / "mount"
    behind.mkdir()
    mount.mkdir()
    box.start(["bindfs", "-f", "-o", "direct_io", behind, mount])
    wait_until(lambda: os.path.ismount(mount))
    probe = "import mmap; f = open('mount/probe', 'w+b'); f.truncate(9); mmap.mmap(f.fileno(), 9)"
    assert "No such device" in box.run(["python3", "-c", probe], status=1).stderr
    yield mount
    box.run(["umount", "--lazy", mount])


@pytest.mark.parametrize("mode", ["auto", "instant"])
def test_a_file_system_without_shared_mappings_is_recorded_to(box, fuse, mode):
    job = box.mpitap("run", "-o", fuse, "--trace", "--write", mode, *mpiexec(2, late_sender()))
    assert ["buffered mode" in line for line in job.messages] == [True] * (mode == "instant")
    report = box.report(cwd=fuse)
    check_whole(report)
    assert (report["trace"]["messages"], report["warnings"]) == (81, [])


def test_many_ranks_share_a_file_without_shared_mappings(box, fuse):
    barriers = program("loading/barriers.c", relink=True)
    box.run(mpiexec(8, barriers, 1), env={"MPITAP_TRACE": "on"}, cwd=fuse)
    report = box.report(cwd=fuse)
    assert (report.calls("MPI_Barrier"), report["warnings"]) == (8, [])


def test_a_job_without_shared_mappings_shows_while_it_lives(box, fuse):
    box.start([MPITAP, "run", "--flush", 0.1, *mpiexec(2, late_sender(), "hang")],
              cwd=fuse).wait_for("stuck", 2)
    wait_until(lambda: box.report(cwd=fuse).calls("MPI_Sendrecv") == 80)
    run, = fuse.glob("mpitap-*")
    assert [rank["state"] for rank in status(box, run)["ranks"]] == ["running"] * 2


def over_two_nodes(*command):
    shell = HERE / "node_shell"
    launcher = (["-launcher", "rsh", "-launcher-exec", shell, "-hosts", "north,south"]
                if has("mpich") else
                ["--mca", "plm_rsh_agent", shell, "--mca", "plm_rsh_no_tree_spawn", 1,
                 "--mca", "btl", "self,tcp", "--host", "north,south"])
    return [MPIEXEC, *launcher, "-n", 2, *command]


@pytest.mark.parametrize("clock, share_kernel", [("auto", None), ("system", None), ("system", 1)])
def test_a_trace_over_two_nodes_whose_clocks_disagree(box, clock, share_kernel):
    sender = late_sender(libs=["-Wl,--no-as-needed", program(HERE / "wrong_time.c", shared=True)])
    job = box.run([HERE / "two_nodes", MPITAP, "run", "--trace", "--clock", clock,
                   *over_two_nodes(sender)], env={"SHARE_KERNEL": share_kernel})
    run, = box.runs()
    assert sorted(node.name[:5] for node in run.glob("*.node")) == ["north", "south"]
    report = box.report()
    check_whole(report)
    trace = report["trace"]
    assert (trace["messages"], report["warnings"]) == (81, [])
    wait, = [row for row in report["waits"] if row["function"] == "MPI_Recv"]
    assert wait["kind"] == "late_sender"
    assert between(0.25, wait["seconds"], job.figures["waited"])
    assert 0 < trace["clock_uncertainty"] < 0.25
    assert report["run"]["seconds"] < 30


@pytest.mark.once
@pytest.mark.parametrize("source, choice, used", [
    ("tsc", "auto", "cycle counter"), ("hpet", "auto", "system clock"),
    ("hpet", "counter", "cycle counter"), ("tsc", "system", "system clock")])
def test_the_cycle_counter_is_used_where_the_kernel_uses_it(box, source, choice, used):
    (box.path / "source").write_text(source + "\n")
    job = box.run(["unshare", "--mount", "sh", "-ec", f'mount --bind source {CLOCK_SOURCE}; "$@"',
                   "-", MPITAP, "run", "--verbose", "--clock", choice, *mpiexec(2, late_sender())])
    assert sum(f"by the {used}" in line for line in job.messages) == 2
    waited = job.figures["waited"]
    assert between(waited / 2, box.report().row("calls", function="MPI_Recv")["seconds"], waited)

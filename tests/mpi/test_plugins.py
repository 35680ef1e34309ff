"""Hooks, and the ways in which a plugin is loaded or refused."""

import collections
import shutil

import pytest

from bindings import BINDING_NAMES, WITHOUT_CXX_BINDINGS
from harness import COMPILERS, PREFIX, PROGRAMS, mpiexec, program
from plugin_tools import BINDINGS, BRIEF_CALLS, built, describer, events, pick

NO_PEER, ANY_PEER, ANY_TAG, NO_TAG = -1, -2, -1, -2
OTHER, LOCAL, SEND, RECEIVE, SENDRECV, _, COMPLETION, COLLECTIVE, _, _, PCONTROL = range(11)
KEYS = ("function", "kind", "comm", "peer", "tag", "bytes")

# Rank 1 of brief.c. Rank 0 of its communicator `reversed` is world rank 1.
BEFORE = [
    ("MPI_Init", OTHER, "null", NO_PEER, NO_TAG, 0),
    ("MPI_Comm_rank", LOCAL, "world", NO_PEER, NO_TAG, 0),
    ("MPI_Comm_split", COLLECTIVE, "world", NO_PEER, NO_TAG, 0),
    ("MPI_Recv", RECEIVE, "other", ANY_PEER, ANY_TAG, 256),
    ("MPI_Irecv", RECEIVE, "world", 0, 8, 16),
    ("MPI_Send", SEND, "world", 0, 8, 12),
    ("MPI_Wait", COMPLETION, "null", NO_PEER, NO_TAG, 0),
    ("MPI_Sendrecv", SENDRECV, "world", 0, 9, 8),
    ("MPI_Bcast", COLLECTIVE, "other", 1, NO_TAG, 40),
    ("MPI_Allreduce", COLLECTIVE, "world", NO_PEER, NO_TAG, 8),
    ("MPI_Pcontrol", PCONTROL, "null", NO_PEER, NO_TAG, 0),
    ("MPI_Barrier", COLLECTIVE, "world", NO_PEER, NO_TAG, 0),
    ("MPI_Pcontrol", PCONTROL, "null", NO_PEER, NO_TAG, 0),
    ("MPI_Comm_free", OTHER, "other", NO_PEER, NO_TAG, 0),
    ("MPI_Finalize", OTHER, "null", NO_PEER, NO_TAG, 0),
]
AFTER = [*BEFORE[:3], ("MPI_Recv", RECEIVE, "other", 0, 7, 64), *BEFORE[4:]]


@pytest.fixture(scope="module")
def counter(module_box):
    """Built as a user would: in a directory of its own, against the install."""
    shutil.copy(PROGRAMS / "plugins/count.c", module_box.path)
    module_box.run([COMPILERS["c"], "-shared", "-fPIC", f"-I{PREFIX}/include", "count.c",
                    "-o", "count.so"])
    return module_box.path / "count.so"


@pytest.mark.parametrize("binding", BINDINGS)
def test_a_ten_line_plugin_counts_the_calls_of_the_report(box, counter, binding):
    shutil.copy(counter, box.path)
    report = box.profile(mpiexec(2, built("brief", binding)), "--plugin", "count.so",
                         "--pcontrol", "ipm")
    seen = collections.Counter(tuple(line.split()[1:]) for line in report.job.stdout.splitlines())
    assert seen.pop(("MPI_Pcontrol", BINDING_NAMES[binding])) == 4
    assert seen == {(row["function"], row["binding"]): row["calls"] for row in report["calls"]}
    assert seen["MPI_Send", BINDING_NAMES[binding]] == 3


@pytest.mark.parametrize("binding", BINDINGS)
def test_a_call_has_the_same_description_in_each_binding(box, binding):
    report = box.profile(mpiexec(2, built("brief", binding)), "--plugin", describer())
    rows = [row for row in events(box)[1] if row["function"] in {name for name, *_ in BEFORE}]
    assert pick(rows, *KEYS, hook="before") == BEFORE
    assert pick(rows, *KEYS, hook="after") == AFTER
    assert pick(rows, "source", "received", function="MPI_Sendrecv") == [(ANY_PEER, 20), (0, 8)]
    assert pick(rows, "function", hook="before", sum=1) == [("MPI_Allreduce",)]
    assert pick(rows, "level", hook="before", function="MPI_Pcontrol") == [(0,), (1,)]
    assert pick(rows, "recording", function="MPI_Barrier") == [(0,), (0,)]
    assert all((row["seconds"] > 0) == (row["hook"] == "after" and row["kind"] not in
                                        (LOCAL, PCONTROL)) for row in rows)
    # The hook's own MPI_Comm_rank is not among these.
    assert {name: report.calls(name) for name in BRIEF_CALLS} == BRIEF_CALLS


def test_one_sided_and_file_calls_say_whether_they_start_a_request(box):
    def starting(source, *arguments):
        box.profile(mpiexec(2, program(source), *arguments), "--plugin", describer())
        return {row["function"] for row in events(box, starts=1)[0]}

    assert starting("counting/one_sided.c") == {
        "MPI_Rput", "MPI_Rget", "MPI_Raccumulate", "MPI_Rget_accumulate"}
    assert starting("counting/files.c", "every_form") == {
        f"MPI_File_i{way}{form}" for way in ("read", "write")
        for form in ("", "_all", "_at", "_at_all", "_shared")}


def test_plugins_nest_in_order_and_may_choose_their_functions(box):
    box.profile(mpiexec(2, built("brief", "c")), "--plugin", describer("outer"),
                "--plugin", describer("inner", "-DONLY"))
    rows = events(box)[1]
    assert pick(rows, "plugin", "hook", function="MPI_Barrier") == [
        ("outer", "before"), ("inner", "before"), ("inner", "after"), ("outer", "after")]
    assert pick(rows, "function", plugin="inner", hook="before") == [
        ("MPI_Send",), ("MPI_Barrier",)]
    assert pick(rows[-4:], "plugin", "hook") == [
        ("outer", "before"), ("inner", "finalize"), ("outer", "finalize"), ("outer", "after")]


def test_a_program_adds_plugins_itself_and_they_see_regions_and_errors(box):
    job = box.run(mpiexec(1, program("plugins/registers.c", relink=True), describer()))
    [rows] = events(box, hook="after")
    assert pick(rows, "region", function="MPI_Barrier") == [("",), ("inner",), ("outer",)]
    assert pick(rows, "error", function="MPI_Send") == [(int(job.stdout),)] != [(0,)]
    assert [rows[0]["function"], rows[-1]["function"]] == ["MPI_Initialized", "MPI_Finalized"]
    assert "talker: every rank must have it, so it has to be added before MPI_Init" in job.stderr


def test_a_call_that_an_exception_leaves_has_its_after(box):
    executable = program("counting/throwing.cpp", flags=WITHOUT_CXX_BINDINGS)
    box.profile(mpiexec(1, executable, "local"), "--plugin", describer())
    [rows] = events(box)
    for function in "MPI_Send", "MPI_Comm_get_attr":
        assert pick(rows, "hook", function=function) == 3 * [("before",), ("after",)]
        assert pick(rows, "hook", function=function, error=0) == 3 * [("before",)]


def test_a_plugin_that_is_compiled_into_a_relinked_program_is_found(box):
    job = box.run(mpiexec(2, program("plugins/brief.c", "plugins/count.c", relink=True)))
    assert job.stdout.count("called MPI_Send c\n") == 3


def test_a_plugin_from_the_first_release_still_works(box):
    plugin = program("plugins/first_release.c", shared=True)
    job = box.mpitap("run", "--plugin", plugin, *mpiexec(2, built("brief", "c")))
    assert job.stdout.splitlines() == [
        "unpacked 107", "MPI_Recv c kind 3 rank 1 peer 0 tag 7 bytes 64 recording 1"]


def faulty(fault):
    return program("plugins/faulty.c", shared=True, flags=[f"-D{fault}"])


@pytest.mark.parametrize("plugin, cause", [
    (lambda: "/no/such/plugin.so", "No such file"),
    (lambda: "lampert", "check, lamport and log"),
    (lambda: PROGRAMS / "plugins/count.c", "invalid ELF header"),
    (lambda: program("plugins/foreign.c", shared=True), "built for another MPI"),
    (lambda: faulty("NO_INIT"), "does not define mpitap_plugin_init"),
    (lambda: faulty("UNDEFINED"), "undefined symbol: missing_function"),
    (lambda: faulty("FAILS"), "its init function failed"),
    (lambda: faulty("CRASHES"), "Aborted"),
    (lambda: faulty("TOO_LARGE"), "piggyback_size is above 64"),
    (lambda: faulty("NO_UNPACK"), "not both pack and unpack")])
def test_run_does_not_start_a_job_whose_plugin_does_not_load(box, plugin, cause):
    job = box.mpitap("run", "--plugin", "log", "--plugin", plugin(), "touch", "started", status=1)
    assert str(plugin()) in job.messages[0] and cause in job.messages[0]
    assert not (box.path / "started").exists()


def test_a_relinked_program_goes_on_without_a_plugin_that_does_not_load(box):
    job = box.run(mpiexec(2, built("brief", "c", relink=True)), env={"MPITAP_PLUGINS": "gone.so"})
    assert len([line for line in job.messages if "gone.so" in line and "No such" in line]) == 1
    report = box.report()
    assert report.counts() == BRIEF_CALLS
    assert any("gone.so did not load" in warning for warning in report["warnings"])

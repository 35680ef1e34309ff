"""Another PMPI tool behind mpitap, in front of it, and compiled into the program."""

import pytest

from harness import LIBRARY, PREFIX, RELINK, has, mpiexec, program
from plugin_tools import BRIEF_CALLS, built, in_bindings

SEEN_IN_C = ["other tool: 1 1 1", "other tool: 2 1 1"]
NOT_TAKEN = {name: calls for name, calls in BRIEF_CALLS.items()
             if name not in ("MPI_Send", "MPI_Bcast", "MPI_Comm_rank")}


def tool(*flags):
    return program("plugins/other_tool.c", shared=True, flags=flags)


def seen(job):
    return sorted(line for line in job.stdout.splitlines() if line.startswith("other tool"))


def preloaded(executable, *libraries):
    return mpiexec(2, "env", "LD_PRELOAD=" + ":".join(map(str, libraries)), executable)


@pytest.mark.parametrize("binding", in_bindings("c", "cxx", "mpif.h", "mpi_f08"))
def test_a_tool_behind_sees_what_it_sees_alone(box, binding):
    tools = [tool()]
    if binding in ("mpif.h", "mpi_f08"):
        f08 = "-DF08=pmpir_barrier_f08_" if has("mpich") else "-DF08=pmpi_barrier_f08_"
        tools.append(program("plugins/other_fortran_tool.c", shared=True,
                             flags=[f08] if binding == "mpi_f08" else []))
    alone = seen(box.run(preloaded(built("brief", binding), *tools)))
    assert alone.count("other tool: barrier") == 2 if len(tools) == 2 else len(alone) == 2
    assert seen(box.run(preloaded(built("brief", binding), LIBRARY, *tools))) == alone
    report = box.report()
    assert {name: report.calls(name) for name in BRIEF_CALLS} == BRIEF_CALLS
    assert not any("in front" in warning for warning in report["warnings"])


def test_run_keeps_a_preloaded_tool_behind_even_when_piggybacking(box):
    report = box.profile(mpiexec(2, built("brief", "c")), "--plugin", "lamport",
                         env={"LD_PRELOAD": tool()})
    assert seen(report.job) == SEEN_IN_C
    assert report.counts() == BRIEF_CALLS


def test_the_flags_of_pkg_config_keep_a_tool_that_is_linked_behind(box):
    flags = box.run(["pkg-config", "--libs", "mpitap"],
                    env={"PKG_CONFIG_PATH": PREFIX / "lib/pkgconfig"}).stdout.split()
    job = box.run(mpiexec(2, built("brief", "c", libs=[*flags, tool()])))
    assert seen(job) == SEEN_IN_C
    assert box.report().counts() == BRIEF_CALLS


@pytest.mark.parametrize("where", ["preloaded", "compiled in"])
def test_a_tool_in_front_keeps_its_calls_and_the_report_says_so(box, where):
    if where == "preloaded":
        command, culprit = preloaded(built("brief", "c"), tool(), LIBRARY), "libother_tool.so"
    else:
        both = program("plugins/brief.c", "plugins/other_tool.c", libs=RELINK, name="both")
        command, culprit = mpiexec(2, both), "both"
    assert seen(box.run(command)) == SEEN_IN_C
    report = box.report()
    assert report.counts() == NOT_TAKEN
    assert any(f"{culprit} defines MPI_Bcast in front" in text for text in report["warnings"])


def test_a_tool_that_takes_mpi_init_is_named(box):
    job = box.run(preloaded(built("brief", "c"), tool("-DFROM_INIT"), LIBRARY))
    assert seen(job) == SEEN_IN_C
    message = job.messages[0]
    assert "this job is not profiled" in message and "libother_tool.so defines MPI_Init" in message


def test_piggybacking_refuses_a_tool_in_front_of_the_messages(box):
    job = box.run(preloaded(built("brief", "c"), tool(), LIBRARY), status=None,
                  env={"MPITAP_PLUGINS": "lamport"})
    assert job.returncode != 0
    assert "cannot piggyback" in job.stderr and "defines MPI_Send in front" in job.stderr

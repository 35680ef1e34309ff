"""One build for the standard ABI of MPI 5, in TEST_BUILD, serves two MPIs.
`tests/platforms/run abi` runs these."""

import pytest

from harness import program
from test_conda_front import INTEL, INTEL_SETTINGS, MPICH5, against, launch

MPIS = pytest.mark.parametrize("environment", [MPICH5, INTEL], ids=["mpich5", "intel"])


def profile(box, environment, scenario, *settings):
    options, headers = against(environment, "mpi_abi", headers=MPICH5)
    executable = program("counting/unseen.c", flags=[headers, "-DMPI_ABI"], **options)
    report = box.profile(launch(environment, executable, scenario), *settings, env=INTEL_SETTINGS)
    assert report["run"]["complete"] and report["warnings"] == []
    assert report["run"]["mpi"].startswith("Intel" if environment == INTEL else "MPICH 5.")
    return report


@MPIS
@pytest.mark.parametrize("scenario, traffic", [
    ("datatypes", {"MPI_Send": (40, 0), "MPI_Recv": (0, 40), "MPI_Bcast": (40, 40)}),
    ("get_status_of_many", {"MPI_Ssend": (120, 0), "MPI_Irecv": (0, 120)}),
    ("cancelled_and_freed", {})])
def test_bytes_are_counted(box, environment, scenario, traffic):
    assert profile(box, environment, scenario).traffic() == traffic


@MPIS
def test_peers_are_world_ranks(box, environment):
    report = profile(box, environment, "communicators")
    assert report.peers() == {(0, 1): (9, 36)}


@MPIS
def test_piggybacked_bytes_stay_hidden(box, environment):
    report = profile(box, environment, "get_status", "--plugin", "lamport")
    assert report.traffic() == {"MPI_Ssend": (160, 0), "MPI_Irecv": (0, 160)}


@MPIS
def test_messages_are_paired_in_a_trace(box, environment):
    assert profile(box, environment, "get_status", "--trace")["trace"]["messages"] == 4

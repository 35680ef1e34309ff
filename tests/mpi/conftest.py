"""The choice of the tests that fit the build's MPI. See docs/testing.md."""

import os

import pytest

import toolchain
from sandboxes import box, module_box  # noqa: F401


def pytest_addoption(parser):
    parser.addoption("--installed", action="store_true", help="do not install the build first")


def pytest_sessionstart(session):
    # A toolchain that compiles nothing would lack every feature, and so deselect its own failures.
    if not toolchain.has("MPI_Init"):
        pytest.exit(f"cannot build an MPI program with {toolchain.COMPILERS['c']!r}", 1)
    if not session.config.getoption("--installed"):
        toolchain.install()


def applies(item):
    if item.get_closest_marker("once") and os.environ.get("TEST_SECOND_MPI"):
        return False
    return all(toolchain.has(feature) for mark in item.iter_markers("needs")
               for feature in mark.args)


def pytest_collection_modifyitems(config, items):
    left_out = [item for item in items if not applies(item)]
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


def pytest_sessionfinish(session, exitstatus):
    outcomes = session.config.pluginmanager.get_plugin("terminalreporter").stats
    if exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED and "deselected" in outcomes:
        session.exitstatus = pytest.ExitCode.OK
    if os.environ.get("TEST_NO_SKIPS") and {"skipped", "xfailed"} & outcomes.keys():
        session.exitstatus = pytest.ExitCode.TESTS_FAILED

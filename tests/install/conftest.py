"""Tests of installs and packages. They need Debian's two MPIs, and finished builds for them in
TEST_BUILD and TEST_BUILD_OPENMPI; .ci/checks/packaging runs them."""

import pytest

pytest.register_assert_rewrite("harness", "users")

import toolchain  # noqa: E402
from harness import Sandbox  # noqa: E402
from sandboxes import box  # noqa: E402, F401
from users import BUILDS, CMAKE  # noqa: E402


def pytest_sessionstart():
    """The harness reads reports with the command of its own install."""
    toolchain.install()


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    """Both builds, MPICH's first, installed in one place and then moved to this one."""
    sandbox = Sandbox(tmp_path_factory.mktemp("installs"))
    for build in BUILDS.values():
        sandbox.run([CMAKE, "--install", build, "--prefix", sandbox.path / "first-place"])
    (sandbox.path / "moved").mkdir()
    return (sandbox.path / "first-place").rename(sandbox.path / "moved/here")

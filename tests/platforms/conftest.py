"""These tests use an install of the build in TEST_BUILD."""

import toolchain
from sandboxes import box  # noqa: F401


def pytest_sessionstart():
    toolchain.install()

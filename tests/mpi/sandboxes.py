"""The fixtures that give a test its `Sandbox`. Each folder's conftest.py imports them."""

import pytest

pytest.register_assert_rewrite("harness")

from harness import Sandbox  # noqa: E402


@pytest.fixture
def box(tmp_path):
    sandbox = Sandbox(tmp_path)
    yield sandbox
    sandbox.close()


@pytest.fixture(scope="module")
def module_box(tmp_path_factory):
    """One sandbox for a whole file, for a job that several tests look at."""
    sandbox = Sandbox(tmp_path_factory.mktemp("module"))
    yield sandbox
    sandbox.close()

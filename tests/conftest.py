"""Fixtures for every test folder."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


@pytest.fixture(scope="session")
def unavailable():
    """Call with a reason when something a test needs is absent: a skip, but a failure in CI."""
    return pytest.fail if os.environ.get("CI") == "true" else pytest.skip


@pytest.fixture(scope="session")
def shared(unavailable):
    """The folder of outside data files and reference values, beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        unavailable("the reference data folder ../shared is absent")
    return folder

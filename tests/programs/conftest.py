"""Finds the build that is tested: that of TAPELINE_LIBRARY, or else the release build."""

import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def build():
    library = os.environ.get("TAPELINE_LIBRARY")
    return Path(library).parents[1] if library else Path(__file__).parents[2] / "build/release"

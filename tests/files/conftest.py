import os
from pathlib import Path

import pytest
import tapeline as tl

# Other people's graphs are not part of the project. TAPELINE_GRAPHS names a folder of them.
collect_ignore = [] if os.environ.get("TAPELINE_GRAPHS") else ["test_recorded_graphs.py"]


@pytest.fixture(scope="session")
def command():
    """The `tapeline` command of the build that the package belongs to."""
    return Path(tl.__file__).parents[2] / "bin/tapeline"


@pytest.fixture(params=tl.tracing_backends())
def backend(request):
    return request.param

"""The Python in the manual runs, and its assertions hold."""

import re
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"
SAMPLES = [
    pytest.param(sample, id=f"{page}-{i}")
    for page in ("python.md", "tracing.md", "tutorial-python.md", "../README.md")
    for i, sample in enumerate(re.findall(r"```python\n(.*?)```", (DOCS / page).read_text(), re.S))
]


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_sample_runs(sample):
    exec(sample, {"__name__": "sample"})

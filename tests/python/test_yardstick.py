"""The yardstick's workloads trace once with all guards on, and agree with their eager results."""

import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).parents[2] / "benchmarks/yardstick"))

from compare import agrees
from engines import Tapeline
from measure import convert, fingerprint
from workloads import WORKLOADS


@pytest.mark.parametrize("name", WORKLOADS)
def test_a_compiled_workload_agrees_with_the_eager_one(backend, name):
    engine = Tapeline()
    engine.backend = backend
    function, arguments = WORKLOADS[name][2](engine)
    arguments = convert(engine, arguments)
    compiled = engine.jit(function)
    compiled(*arguments)
    rows = [{"fingerprint": fingerprint(engine, f(*arguments))} for f in (compiled, function)]
    assert agrees(*rows)
    assert compiled.trace_count == 1

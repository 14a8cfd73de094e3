"""Options that narrow the op tests down, and the fixtures that they share."""

import pytest
from harness import catalogue
from harness.report import Report


def pytest_addoption(parser):
    parser.addoption("--op", help="test only these op types, separated by commas")
    parser.addoption("--family", help="load only these modules of cases, separated by commas")
    parser.addoption("--seeds", help="the random programs to run, as FIRST:END")


def pytest_configure(config):
    config.addinivalue_line("markers", "each_op(wanted): run for each op that has such cases")
    config.addinivalue_line("markers", "seeds(count): run for this many seeds, or for --seeds")


def pytest_generate_tests(metafunc):
    if marker := metafunc.definition.get_closest_marker("seeds"):
        seeds = metafunc.config.getoption("seeds", None) or f"0:{marker.args[0]}"
        metafunc.parametrize("seed", range(*map(int, seeds.split(":"))))
    marker = metafunc.definition.get_closest_marker("each_op")
    if marker:
        ops, families = (metafunc.config.getoption(name, None) for name in ("op", "family"))
        names = families.split(",") if families else catalogue.family_names()
        found = catalogue.by_op(names, marker.kwargs["wanted"])
        chosen = {op: listed for op, listed in found.items() if not ops or op in ops.split(",")}
        metafunc.parametrize("runs", chosen.values(), ids=chosen.keys(), indirect=True)


def pytest_collection_modifyitems(config, items):
    if config.getoption("op", None) or config.getoption("family", None):
        # A test that is left with no op to run on is marked as skipped.
        items[:] = [
            item
            for item in items
            if item.get_closest_marker("each_op") and not item.get_closest_marker("skip")
        ]


@pytest.fixture
def runs(request):
    return catalogue.runs_of(request.param)


@pytest.fixture
def report():
    return Report()

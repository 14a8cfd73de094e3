"""Each op gives its reference's results, and refuses what it must, however it is run."""

import re

import pytest
from harness import ways
from harness.abi import Error
from harness.case import Case, Fails, Holds
from harness.compare import assert_close, same_bits
from harness.dtypes import widen


def check(run, results, expected):
    assert len(results) == len(expected), f"{len(results)} results, not {len(expected)}"
    for result, (value, dtype) in zip(results, expected, strict=True):
        tolerance = {"ulps": run.case.ulps, "slack": run.case.slack}
        assert_close(result, value, dtype, **tolerance, inputs=run.arrays)


def check_every_way(report, runs, other_ways):
    programs = [(run, run.program) for run in runs]
    expected, verified = {}, {}
    for i, results in report.run("eager", ways.eager, programs):
        run = runs[i]
        with report.about(run, "eager"):
            if isinstance(run.case.reference, Holds):
                expected[i] = [(result, result.dtype) for result in results]
                run.case.reference.check(results, *map(widen, run.arrays), **run.attrs)
            else:
                expected[i] = run.expected()
                check(run, results, expected[i])
            verified[i] = results
    for name, way in other_ways.items():
        for i, results in report.run(name, way, programs):
            if i in expected and not (i in verified and same_bits(results, verified[i])):
                with report.about(runs[i], name):
                    check(runs[i], results, expected[i])
    return verified


@pytest.mark.each_op(wanted=lambda case: isinstance(case, Case) and not case.large)
def test_matches_reference(runs, report):
    check_every_way(report, runs, ways.other_ways())
    report.conclude()


@pytest.mark.each_op(wanted=lambda case: isinstance(case, Case) and case.large)
def test_large_inputs_match_reference_on_any_number_of_threads(runs, report):
    for i, results in check_every_way(report, runs, ways.ways_for_any_size()).items():
        with report.about(runs[i], "one thread"):
            assert same_bits(results, ways.eager([runs[i].program], threads=1)[0]), "bits differ"
    report.conclude()


def check_refused(run, way):
    try:
        way([run.program])
    except Error as error:
        assert error.code == run.case.code, f"not {run.case.code}, but {error}"
        assert run.case.op in error.message, f"the op is not named in {error}"
        assert re.search(run.case.message, error.message), f"no {run.case.message!r} in {error}"
    else:
        raise AssertionError("it did not fail")


@pytest.mark.each_op(wanted=lambda case: isinstance(case, Fails))
def test_refuses_bad_input(runs, report):
    for name, way in {"eager": ways.eager, **ways.other_ways()}.items():
        for run in runs:
            with report.about(run, name):
                check_refused(run, way)
    report.conclude()

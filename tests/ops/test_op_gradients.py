"""Each op's gradients match finite differences in float64, and are the same however it is run."""

import numpy as np
import pytest
from harness import ways
from harness.abi import op_table
from harness.case import Case, Constant, Variable
from harness.compare import assert_close, same_bits
from harness.dtypes import HALVES, is_float, widen
from harness.handles import Context

# A gradient takes several more roundings than the op that it belongs to.
GRADIENT_SLACK = 4
DIFFERENCES_TOLERANCE = 1e-6


def is_differentiable(case):
    return isinstance(case, Case) and op_table()[case.op]["gradient"] in ("rule", "decomposition")


def is_finite(run):
    return all(np.isfinite(widen(array)).all() for array in run.arrays if is_float(array))


def count_variables(run):
    return sum(isinstance(operand, Variable) for operand in run.program.inputs)


def is_smooth(run):
    return run.case.order > 0 and is_finite(run) and not count_variables(run)


def outputs_of(run):
    results = ways.eager([run.program])[0]
    return results[: len(results) - count_variables(run)]


def weighted_gradient(run):
    return ways.gradient_of(run.program, ways.weights_for(outputs_of(run)))


def check_differences(run):
    ctx = Context.eager()
    inputs = ways.make_tensors(ctx, run.program)

    def build(ctx, moved):
        choices = zip(run.program.inputs, inputs, moved, strict=True)
        return run.program.build(ctx, [a if isinstance(x, Constant) else b for x, a, b in choices])

    for i, output in enumerate(outputs_of(run)):
        if output.dtype == "float64":
            ctx.check_gradient(
                lambda ctx, moved, i=i: build(ctx, moved)[i],
                inputs,
                run.case.order,
                DIFFERENCES_TOLERANCE * run.case.slack,
            )


def check_gradients(run, grads, expected):
    """A missing gradient counts as zeros, and None in `expected` is not checked."""
    sources = [array for array in run.arrays if is_float(array)]
    for i, source in enumerate(sources):
        if expected[i] is not None:
            grad = np.zeros_like(source) if grads[i] is None else grads[i]
            value = np.broadcast_to(expected[i], source.shape)
            slack = GRADIENT_SLACK * run.case.slack
            assert_close(grad, value, source.dtype, slack=slack, inputs=run.arrays)


def trials_of(run):
    """Gives (gradient program, expected gradients) pairs."""
    if run.case.gradients is not None:
        ones = [np.ones_like(output) for output in outputs_of(run) if is_float(output)]
        yield ways.gradient_of(run.program, ones), run.case.gradients
    elif is_finite(run):
        # Finite differences vouch for the float64 gradient of a smooth case.
        model = run.in_float64() if is_smooth(run) else run
        grads = ways.eager([weighted_gradient(model)])[0]
        yield weighted_gradient(run), [0.0 if grad is None else grad for grad in grads]


def check_every_way(report, runs, other_ways):
    trials = []
    for run in runs:
        with report.about(run, "eager gradient"):
            if any(map(is_float, run.arrays)) and any(map(is_float, outputs_of(run))):
                trials += [(run, *trial) for trial in trials_of(run)]
    # The half types come last, and are only run eagerly: compiling them all would double the time.
    trials.sort(key=lambda trial: trial[0].dtype in HALVES)
    verified = {}
    for name, way in {"eager": ways.eager, **other_ways}.items():
        programs = [(run, p) for run, p, _ in trials if name == "eager" or run.dtype not in HALVES]
        for i, grads in report.run(f"{name} gradient", way, programs):
            if i not in verified or not same_bits(grads, verified[i]):
                with report.about(trials[i][0], f"{name} gradient"):
                    check_gradients(trials[i][0], grads, trials[i][2])
                    verified[i] = grads


@pytest.mark.each_op(wanted=lambda case: is_differentiable(case) and not case.large)
def test_gradients(runs, report):
    for run in runs:
        if run.dtype == "float64" and is_smooth(run):
            with report.about(run, "finite differences"):
                check_differences(run)
    check_every_way(report, runs, ways.other_ways())
    report.conclude()


@pytest.mark.each_op(wanted=lambda case: is_differentiable(case) and case.large)
def test_gradients_of_large_inputs(runs, report):
    check_every_way(report, [r for r in runs if r.dtype == "float32"], ways.ways_for_any_size())
    report.conclude()

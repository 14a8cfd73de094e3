"""For every op, forward mode agrees with the tape, and a batch with a loop over its items."""

import numpy as np
import pytest
from harness import ways
from harness.abi import Error, backends, lib, op_table
from harness.case import Case, Constant
from harness.compare import assert_close
from harness.dtypes import HALVES, is_float
from harness.handles import Context
from test_op_gradients import count_variables, is_differentiable, outputs_of

# A batch may be summed in another order, or take a decomposition where one item takes a kernel.
BATCH_SLACK = 4


def tangents_of(program, directions):
    count = len(program.inputs)
    watched = [i for i, operand in enumerate(program.inputs) if is_float(ways.value_of(operand))]

    def build(ctx, tensors):
        jvp = ctx.jvp([tensors[i] for i in watched], tensors[count:])
        return [jvp.tangent(y) for y in program.build(jvp, tensors[:count]) if y.is_float]

    return ways.Program([*program.inputs, *directions], build)


def products(xs, ys):
    return np.concatenate(
        [np.ravel(x * y) for x, y in zip(xs, ys, strict=True) if y is not None] or [[]]
    )


@pytest.mark.each_op(wanted=lambda case: is_differentiable(case) and not case.large)
def test_forward_mode_is_the_transpose_of_the_tape(runs, report):
    trials = []
    for run in runs:
        outputs = outputs_of(run) if run.dtype == "float64" else []
        floats = [array for array in [*run.arrays, *outputs] if is_float(array)]
        is_checked = all(x.dtype == "float64" and np.isfinite(x).all() for x in floats)
        if is_checked and any(map(is_float, outputs)):
            weights = ways.weights_for(outputs)
            directions = [np.flip(weight) * 0.7 for weight in ways.weights_for(run.arrays)]
            directions = [np.array(direction) for direction in directions]
            grads = ways.eager([ways.gradient_of(run.program, weights)])[0][: len(directions)]
            if np.isfinite(terms := products(directions, grads)).all():
                trials.append((run, tangents_of(run.program, directions), weights, terms))
    programs = [(run, program) for run, program, _, _ in trials]
    for name, way in {"eager": ways.eager, **ways.compiled_ways()}.items():
        for i, tangents in report.run(f"{name} jvp", way, programs):
            run, _, weights, terms = trials[i]
            with report.about(run, f"{name} jvp"):
                tangents = tangents[: len(weights)]
                assert [t.shape for t in tangents] == [w.shape for w in weights]
                error = abs(products(weights, tangents).sum() - terms.sum())
                assert error <= 1e-12 * max(1, run.case.slack) * (1 + abs(terms).sum()), (
                    f"off by {error}"
                )
    report.conclude()


def varied(array):
    """Another value that keeps an order, a sign pattern and a range of indices."""
    if array.dtype == bool:
        return np.array(np.flip(array))
    return np.array(array * 0.75 if is_float(array) else array // 2, array.dtype)


def batched(program, chosen, stacks, size):
    """The program over the last axis of the `chosen` inputs."""

    def build(ctx, tensors):
        vmap = ctx.vmap(size)
        items = [vmap.batch(x, -1) if i in chosen else x for i, x in enumerate(tensors)]
        return [vmap.unbatch(y, 0) for y in program.build(vmap, items)]

    return ways.Program([stacks.get(i, x) for i, x in enumerate(program.inputs)], build)


def batch_trial(program, chosen):
    """Gives a batched program, and what a loop gives."""
    other = [varied(x) if i in chosen else x for i, x in enumerate(program.inputs)]
    try:
        second = ways.eager([ways.Program(other, program.build)])[0]
    except Error:  # such as a divisor that has become 0
        other, second = program.inputs, ways.eager([program])[0]
    first = ways.eager([program])[0]
    stacks = {i: np.stack([program.inputs[i], other[i], other[i]], -1) for i in chosen}
    expected = [np.stack([a, b, b]) for a, b in zip(first, second, strict=True)]
    return batched(program, chosen, stacks, 3), expected


def batchable(run):
    return [i for i, x in enumerate(run.program.inputs) if not isinstance(x, Constant)]


def fits_a_batch(run):
    """A variable from outside has one value, items have one shape, and a batch needs more axes."""
    ranks = [array.ndim for array in [*run.arrays, *outputs_of(run)]]
    takes_shape = "shape_operand" in op_table()[run.case.op]["traits"]
    has_dims = takes_shape and len(run.arrays) == len(op_table()[run.case.op]["inputs"])
    return not count_variables(run) and max(ranks, default=0) < 15 and not has_dims


@pytest.mark.each_op(wanted=lambda case: isinstance(case, Case) and not case.large)
def test_a_batch_gives_what_a_loop_gives_without_being_one(runs, report):
    # One dtype of each case is enough: the rules do not look at it.
    last = {id(run.case): run for run in runs if run.dtype not in HALVES}
    trials = []
    for run in filter(fits_a_batch, last.values()):
        positions = batchable(run)
        for chosen in {tuple(positions), *((i,) for i in positions[:3])}:
            trials.append((run, chosen, *batch_trial(run.program, chosen)))
    programs = [(f"{run}, batching {chosen}", program) for run, chosen, program, _ in trials]
    whole = [i for i, (run, chosen, _, _) in enumerate(trials) if list(chosen) == batchable(run)]
    for name, way in {"eager": ways.eager, **ways.compiled_ways()}.items():
        subset = range(len(trials)) if name == "eager" else whole[:4]
        for i, results in report.run(f"{name} vmap", way, [programs[i] for i in subset]):
            run, _, _, expected = trials[subset[i]]
            with report.about(programs[subset[i]][0], f"{name} vmap"):
                for result, value in zip(results, expected, strict=True):
                    slack = BATCH_SLACK * run.case.slack
                    assert_close(result, value, value.dtype, slack=slack, inputs=run.arrays)
    for i in whole[:2]:
        run, chosen, _, _ = trials[i]
        with report.about(run, "the ops of a batch"):
            assert count_ops(run.program, chosen, 17) == count_ops(run.program, chosen, 19)
    report.conclude()


def count_ops(program, chosen, size):
    stacks = {i: np.stack([program.inputs[i]] * size, -1) for i in chosen}
    whole = batched(program, chosen, stacks, size)
    ctx = Context.eager()
    function, _, _ = ways.trace(ctx, [whole], [ways.make_tensors(ctx, whole)], backends()[0])
    return lib.function_num_ops(function)

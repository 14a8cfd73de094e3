"""TensorFlow runs each op's cases, and the random programs, from our files to our values."""

import functools
import re

import numpy as np
import peer
import pytest
from harness import catalogue, files, frozen, ways
from harness.abi import Error, lib
from harness.agreement import check_agreement
from harness.case import Body, Case, Constant, Variable
from harness.compare import assert_close
from harness.control import AsOps
from harness.handles import UNKNOWN, Context
from harness.random_control import INPUT_RANKS, VARIABLE_RANKS, ControlDraft, World
from harness.random_program import Draft
from harness.report import Report
from peer import tf

CASES = catalogue.by_op(
    catalogue.family_names(),
    lambda case: (
        isinstance(case, Case)
        and not case.large
        and case.op not in frozen.RANDOM_OPS | frozen.WRITING_OPS
    ),
)
# TensorFlow's elementary functions are less exact than ours.
SLACK = 4
# The errors that docs/graphs.md lists among TensorFlow's differences.
LIMITS = {
    "Conv2DBackpropFilter": "received an exception|filter depth must be",
    "Conv2DBackpropInput": "received an exception",
    "DynamicSliceUpdate": "unknown in the trace does not match",
    "Einsum": "Expected dimension 1",
    "Mul": "Broadcast between",
    "Solve": "not invertible",
}


def in_tensorflow(programs, hide=None):
    contents, arguments, by_program = files.saved(programs, "pb", hide)
    ctx = Context.eager()
    values = [ctx.ReadVariable(x) if lib.tensor_variable(x) else x for x in arguments]
    try:
        outputs = peer.run(contents, [value.numpy() for value in values])
    except (tf.errors.OpError, ValueError) as error:
        raise AssertionError(
            " ".join(str(error).split("Original stack")[0].split())[-400:]
        ) from None
    return by_program(np.asarray(output) for output in outputs)


def unknown_batch(shape):
    return [UNKNOWN, *shape[1:]] if shape else shape


def in_a_branch(program):
    """A function's body names tensors otherwise than a graph does."""

    def build(ctx, tensors):
        body = Body(lambda inner, *inputs: program.build(inner, inputs), program.inputs)
        return ctx.run("If", tensors[-1:] + tensors[:-1], {"if_true": body, "if_false": body})

    return ways.Program([*program.inputs, np.array(True)], build)


def is_plain(program):
    return not any(isinstance(x, Constant | Variable) for x in program.inputs)


def can_be_written(program, hide):
    try:
        files.saved([program], "pb", hide)
    except Error as error:
        assert error.code == "UNIMPLEMENTED" and "known" in error.message, error
        return False
    return True


def fails_with(pattern, way, program):
    try:
        way([program])
    except AssertionError as error:
        return re.search(pattern, str(error))
    return False


@pytest.mark.parametrize("op", CASES)
def test_op_cases(op):
    runs = catalogue.runs_of(CASES[op])
    programs = [frozen.without_subnormals(run.program) for run in runs]
    report = Report()

    def check(name, hide, chosen):
        way = functools.partial(in_tensorflow, hide=hide)
        if op in LIMITS:
            within = [pair for pair in chosen if not fails_with(LIMITS[op], way, pair[1])]
            assert len(within) >= len(chosen) / 2
            chosen = within
        for i, results in report.run(name, way, chosen) if chosen else []:
            run, program = chosen[i]
            with report.about(run, name):
                for result, value in zip(results, frozen.outputs_of(program), strict=True):
                    slack = SLACK * run.case.slack
                    assert_close(result, value, value.dtype, slack=slack, inputs=run.arrays)

    pairs = list(zip(runs, programs, strict=True))
    check("known shapes", None, pairs)
    check("unknown batch", unknown_batch, [p for p in pairs if can_be_written(p[1], unknown_batch)])
    plain = [
        (run, in_a_branch(p)) for run, p in pairs if is_plain(p) and run.dtype == runs[0].dtype
    ]
    check("in a branch", None, plain)
    report.conclude()


def any_size_gradient(run):
    """Its float inputs' gradients, or None if there is none to compare."""
    program = frozen.without_subnormals(run.program)
    if run.dtype != "float64" or run.case.order == 0 or not is_plain(program):
        return None
    weights = ways.weights_for(frozen.outputs_of(program))
    if not weights or not all(np.isfinite(x).all() for x in run.arrays):
        return None
    return ways.gradient_of(program, weights)


def batch_like_the_first(program):
    """Hides the first dimension of each input of the first one's rank, as a batch would be."""
    rank = np.ndim(program.inputs[0])
    return lambda shape: (
        unknown_batch(shape) if len(shape) == rank and 1 not in shape[:1] else shape
    )


@pytest.mark.parametrize("op", sorted(CASES.keys() - LIMITS.keys()))
def test_gradients_with_an_unknown_batch(op):
    for run in catalogue.runs_of(CASES[op]):
        if not run.arrays or (program := any_size_gradient(run)) is None:
            continue
        hide = batch_like_the_first(program)
        if not can_be_written(program, hide):
            continue
        results = in_tensorflow([program], hide)[0]
        for result, value in zip(results, frozen.outputs_of(program), strict=True):
            if value is None:
                assert result is None or not result.any()
            else:
                assert_close(result, value, value.dtype, slack=16 * SLACK * run.case.slack)


def with_local_variables(program):
    """A graph cannot write to a variable from outside, so these start as inputs."""

    def build(ctx, tensors):
        pairs = zip(program.inputs, tensors, strict=True)
        operands = [ctx.variable(t) if isinstance(x, Variable) else t for x, t in pairs]
        states = [t for t in operands if lib.tensor_variable(t)]
        return [*program.build(ctx, operands), *map(ctx.ReadVariable, states)]

    inputs = [x.value if isinstance(x, Variable) else x for x in program.inputs]
    return frozen.without_subnormals(ways.Program(inputs, build))


@pytest.mark.parametrize("seed", range(100))
def test_random_programs_and_their_gradients(seed):
    draft = Draft(seed)
    weights = ways.weights_for([value.array for value in draft.outputs])
    for transform in (
        with_local_variables,
        lambda p: with_local_variables(ways.gradient_of(p, weights)),
    ):
        check_agreement(draft, transform, {"TensorFlow": in_tensorflow})


def without_nones(program):
    return ways.Program(program.inputs, lambda *given: [x for x in program.build(*given) if x])


class PureControlDraft(ControlDraft):
    """Without what a graph cannot hold, and without failures."""

    _write = _host = _failing = ControlDraft._arithmetic
    _scope = ControlDraft._call


@pytest.mark.parametrize("seed", range(20))
def test_random_control_flow_and_its_gradients(seed):
    draft = PureControlDraft(seed)
    count = len(INPUT_RANKS)
    arrays = [*draft.arrays(INPUT_RANKS), *map(Variable, draft.arrays(VARIABLE_RANKS))]
    program = ways.Program(
        arrays, lambda ctx, t: draft.run(ctx, World(AsOps(), t[count:]), t[:count])
    )
    for _ in range(3 if seed % 4 == 0 else 2):
        expected = frozen.outputs_of(program)
        for result, value in zip(in_tensorflow([program])[0], expected, strict=True):
            if value is not None:
                np.testing.assert_allclose(
                    result, value, 1e-7, 1e-7, err_msg=str(draft), strict=True
                )
        weights = ways.weights_for([x for x in expected if x is not None])
        program = ways.gradient_of(without_nones(program), weights)

"""Seeded programs with control flow, scopes, variables and failures mean what Python's would.

Results, gradients, errors, calls to the host and the variables' states are compared, over several
calls, with those of the same program whose branches and loops are Python's.
"""

import functools

import numpy as np
import pytest
from harness.abi import Error, backends, lib
from harness.control import AsOps, InPython
from harness.handles import UNKNOWN, Context, Tensor
from harness.random_control import INPUT_RANKS, VARIABLE_RANKS, ControlDraft, World

CALLS = 3


def differentiated(function, order):
    """Appends the gradients of the results' sines, for the inputs and the variables."""
    if order == 0:
        return function

    def with_gradients(ctx, world, inputs):
        sources = inputs + world.variables
        tape = ctx.tape(*sources)
        results = differentiated(function, order - 1)(tape, world, inputs)
        grads = tape.gradient([tape.Sin(x) for x in results], [None] * len(results), sources)
        return results + [g or ctx.ZerosLike(x) for g, x in zip(grads, sources, strict=True)]

    return with_gradients


def directly(ctx, function, examples):
    return functools.partial(function, ctx)


def as_function(ctx, function, examples, *, hide):
    traced = []

    def call(world, inputs):
        if not traced:
            tracer = ctx.tracer()
            shapes = [[UNKNOWN] * x.ndim if hide else x.shape for x in examples]
            parameters = [tracer.parameter("float64", shape) for shape in shapes]
            traced.append(tracer.finalize(function(tracer, world, parameters)))
        return ctx.call(traced[0], inputs)

    return call


def history(function, control, prepare, initial, calls):
    """For each call: its error or None, and its results, the variables and the host's log."""
    ctx = Context.eager()
    world = World(control, [ctx.variable(Tensor.copy_of(array)) for array in initial])
    call = prepare(ctx, function, calls[0])
    for arrays in calls:
        try:
            error, results = None, call(world, [Tensor.copy_of(array) for array in arrays])
        except Error as failure:
            # What is in brackets is the op's name in its trace.
            error, results = (failure.code, failure.message.partition(" [")[0]), []
        results += [ctx.ReadVariable(variable) for variable in world.variables]
        yield error, [*(tensor.numpy() for tensor in results), np.array(world.host_log)]


@pytest.fixture(params=backends())
def default_backend(request):
    lib.set_default_backend(request.param.encode())
    yield
    lib.set_default_backend(backends()[-1].encode())


@pytest.mark.seeds(60)
@pytest.mark.parametrize("order", [0, 1, 2], ids=["values", "gradients", "second_order"])
@pytest.mark.usefixtures("default_backend")
def test_ops_mean_what_python_would(seed, order):
    draft = ControlDraft(seed)
    function = differentiated(draft.run, order)
    data = draft.arrays(VARIABLE_RANKS), [draft.arrays(INPUT_RANKS) for _ in range(CALLS)]
    expected = list(history(function, InPython(), directly, *data))
    ways = {
        "eagerly": directly,
        "as a function": functools.partial(as_function, hide=False),
        "with unknown dimensions": functools.partial(as_function, hide=True),
    }
    for name, prepare in ways.items():
        for call, (error, arrays) in enumerate(history(function, AsOps(), prepare, *data)):
            where = f"{name}, call {call}\n{draft}"
            assert error == expected[call][0], where
            for i, (array, value) in enumerate(zip(arrays, expected[call][1], strict=True)):
                message = f"item {i} of {len(arrays)}, {where}"
                np.testing.assert_allclose(array, value, 1e-7, 1e-7, False, message, strict=True)

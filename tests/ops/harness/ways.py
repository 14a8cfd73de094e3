"""The ways to run a program. Each takes a list of programs, and gives a list of results."""

import functools
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from harness.abi import backends
from harness.case import Constant, Variable
from harness.dtypes import is_float
from harness.handles import UNKNOWN, Context, Tensor


@dataclass(frozen=True)
class Program:
    inputs: list  # each an array, or a Constant or Variable that holds one
    build: Callable  # build(ctx, tensors) gives a list of tensors, some of which may be None


def value_of(operand):
    return operand.value if isinstance(operand, Constant | Variable) else operand


def gradient_of(program, weights):
    """The gradients for the float inputs, given a weight for each float output."""
    count = len(program.inputs)
    watched = [i for i, operand in enumerate(program.inputs) if is_float(value_of(operand))]

    def build(ctx, tensors):
        sources = [tensors[i] for i in watched]
        tape = ctx.tape(*sources)
        outputs = program.build(tape, tensors[:count])
        targets = [output for output in outputs if output.is_float]
        return tape.gradient(targets, tensors[count:], sources)

    return Program([*program.inputs, *weights], build)


def weights_for(outputs):
    """Irregular weights for `gradient_of`, which every float type holds exactly."""
    pattern = np.array([1, -0.5, 0.75, 1.25, -1.5, 0.25, -1, 0.5, -0.75, 1.5, -0.25])
    return [
        np.resize(np.roll(pattern, i).astype(output.dtype), output.shape)
        for i, output in enumerate(outputs)
        if is_float(output)
    ]


def make_tensors(ctx, program, lay_out=Tensor.copy_of):
    return [
        ctx.variable(Tensor.copy_of(x.value)) if isinstance(x, Variable) else lay_out(value_of(x))
        for x in program.inputs
    ]


def _read(ctx, program, inputs, outputs):
    """The outputs, and then the variables' final values."""
    pairs = zip(program.inputs, inputs, strict=True)
    states = [ctx.ReadVariable(tensor) for x, tensor in pairs if isinstance(x, Variable)]
    return [tensor and tensor.numpy() for tensor in [*outputs, *states]]


def eager(programs, lay_out=Tensor.copy_of, *, decompose=False, threads=0):
    ctx = Context.eager(threads)
    results = []
    for program in programs:
        inputs = make_tensors(ctx, program, lay_out)
        outputs = program.build(ctx.decomposing() if decompose else ctx, inputs)
        results.append(_read(ctx, program, inputs, outputs))
        for operand, tensor in zip(program.inputs, inputs, strict=True):
            if not isinstance(operand, Variable):
                assert tensor.numpy().tobytes() == value_of(operand).tobytes(), "an input changed"
    return results


def _column_major(array):
    return Tensor.over(np.array(array, order="F"))


def _backwards_with_gaps(array):
    ends = {0, array.ndim - 1}
    steps = [-2 if axis in ends else 1 for axis in range(array.ndim)]
    room = np.full([n * abs(step) for n, step in zip(array.shape, steps, strict=True)], 77)
    view = room.astype(array.dtype)[(*(slice(None, None, step) for step in steps), ...)]
    view[...] = array
    return Tensor.over(view)


def _assert_type_was_inferred(symbol, result, *, fully):
    told = f"traced as {symbol.dtype}{symbol.shape}, but gave {result.dtype}{result.shape}"
    assert symbol.dtype == result.dtype, told
    if fully:
        assert symbol.shape == result.shape, told
    elif symbol.shape is not None:
        assert len(symbol.shape) == len(result.shape), told
        assert all(s in (UNKNOWN, r) for s, r in zip(symbol.shape, result.shape, strict=True)), told


def _parameter(tracer, operand, hide):
    if isinstance(operand, Variable):
        return tracer.parameter(operand.value.dtype, operand.value.shape, variable=True)
    return tracer.parameter(operand.dtype, hide(operand.shape) if hide else operand.shape)


def trace(ctx, programs, inputs, backend, hide=None):
    """Gives one function for all the programs, its arguments, and each program's symbols."""
    tracer = ctx.tracer(backend)
    arguments, symbols = [], []
    for program, tensors in zip(programs, inputs, strict=True):
        pairs = list(zip(program.inputs, tensors, strict=True))
        arguments += [tensor for x, tensor in pairs if not isinstance(x, Constant)]
        traced = [t if isinstance(x, Constant) else _parameter(tracer, x, hide) for x, t in pairs]
        symbols.append(program.build(tracer, traced))
    return tracer.finalize(_present(symbols)), arguments, symbols


def _present(symbols):
    return [symbol for group in symbols for symbol in group if symbol]


def compiled(programs, backend, hide=None):
    """`hide(shape)` gives the shape that a parameter is declared with."""
    ctx = Context.eager()
    inputs = [make_tensors(ctx, program) for program in programs]
    function, arguments, symbols = trace(ctx, programs, inputs, backend, hide)
    outputs = ctx.call(function, arguments)
    for symbol, output in zip(_present(symbols), outputs, strict=True):
        _assert_type_was_inferred(symbol, output, fully=not hide)
    rest = iter(outputs)
    return [
        _read(ctx, program, tensors, [symbol and next(rest) for symbol in group])
        for program, tensors, group in zip(programs, inputs, symbols, strict=True)
    ]


def compiled_ways():
    return {name: functools.partial(compiled, backend=name) for name in backends()}


def ways_for_any_size():
    """The ways, besides `eager`, in which a large input takes paths that a small one does not."""
    return {
        "column-major": functools.partial(eager, lay_out=_column_major),
        **compiled_ways(),
    }


def other_ways():
    """Every way but `eager`, by name."""
    ways = ways_for_any_size()
    ways["strided"] = functools.partial(eager, lay_out=_backwards_with_gaps)
    ways["decomposed"] = functools.partial(eager, decompose=True)
    for name in backends():
        on_backend = functools.partial(compiled, backend=name)
        ways[f"{name}, unknown dimensions"] = functools.partial(
            on_backend, hide=lambda shape: [UNKNOWN] * len(shape)
        )
        ways[f"{name}, unknown rank"] = functools.partial(on_backend, hide=lambda shape: None)
    return ways

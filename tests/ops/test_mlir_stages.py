"""What the mlir backend makes of a function: its kernels, its printed stages and its memory."""

import math
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from harness.abi import lib, text_of
from harness.case import Body
from harness.handles import Context, Tensor


def trace(build, *shapes):
    tracer = Context.eager().tracer("mlir")
    outputs = build(tracer, *[tracer.parameter("float32", shape) for shape in shapes])
    return tracer.finalize(outputs if isinstance(outputs, list) else [outputs])


def printed(function, stage):
    return text_of(lib.function_print, function, stage.encode(), None, 0)


def steps(function):
    """The calls of the fused function that do any work, with each kernel's number of outputs."""
    main = printed(function, "fused").split("func.func")[1]
    found = re.findall(r'%\d+(?::(\d+))? = "tl\.(\w+)"', main)
    free = {"Reshape", "Transpose", "Const"}
    return [op + count for count, op in found if op not in free]


def norm_gradients(ctx, x, scale, bias, weights):
    tape = ctx.tape(x, scale, bias)
    loss = tape.Sum(tape.Mul(tape.Gelu(tape.LayerNorm(x, scale, bias)), weights))
    return tape.gradient([loss], [ctx.Const(value=np.float32(1))], [x, scale, bias])


def every_kind_of_loop(ctx, x, w, points):
    hidden = ctx.Softmax(ctx.Sin(ctx.MatMul(x, w)))
    unit = ctx.Div(points, ctx.Sqrt(ctx.Sum(ctx.Square(points), axes=[1], keepdims=True)))
    return [ctx.Cast(hidden, dtype="bfloat16"), ctx.Max(hidden, axes=[0]), unit]


def test_softmax_is_one_kernel():
    assert steps(trace(lambda ctx, x: ctx.Softmax(x), (300, 1000))) == ["kernel"]


def test_a_norms_gradients_are_one_pass_and_the_sums_of_its_partial_results():
    function = trace(norm_gradients, (2048, 512), (512,), (512,), (2048, 512))
    assert steps(function) == ["kernel3", "Sum", "Sum"]


@pytest.mark.parametrize("transposed", [False, True])
def test_gelus_slope_is_computed_with_gelu_if_a_product_lies_before_its_gradient(transposed):
    rng = np.random.default_rng(0)
    x, w = (rng.standard_normal(shape).astype("float32") for shape in [(200, 200), (200, 200)])

    def build(ctx, x, w):
        x = ctx.Transpose(x, perm=[1, 0]) if transposed else x
        y = ctx.MatMul(ctx.Gelu(x), w)
        return ctx.GeluGrad(x, y)

    function = trace(build, x.shape, w.shape)
    assert transposed or steps(function) == ["kernel2", "MatMul", "kernel"]
    (result,) = Context.eager().call(function, [Tensor.copy_of(x), Tensor.copy_of(w)])
    x = (x.T if transposed else x).astype("float64")
    below = np.vectorize(math.erfc)(-x / math.sqrt(2)) / 2
    slope = below + x * np.exp(-x * x / 2) / math.sqrt(2 * math.pi)
    np.testing.assert_allclose(result.numpy(), slope * (x * below @ w), atol=1e-4)


def test_a_small_program_is_one_kernel_even_across_a_full_reduction():
    def build(ctx, x):
        return ctx.Exp(ctx.Div(ctx.Sin(x), ctx.Max(ctx.Sin(x))))

    assert steps(trace(build, (42,))) == ["kernel"]
    assert steps(trace(build, (1 << 20,))) == ["kernel2", "Max", "kernel"]


def test_a_cheap_value_is_computed_again_and_not_stored():
    def build(ctx, x):
        return ctx.Div(ctx.Abs(x), ctx.Max(ctx.Abs(x)))

    assert steps(trace(build, (1 << 20,))) == ["kernel", "Max", "kernel"]


def test_a_small_dense_layer_is_one_kernel():
    def build(ctx, x, w, b):
        return ctx.Tanh(ctx.Add(ctx.MatMul(x, w), b))

    assert steps(trace(build, (64, 24), (24, 16), (16,))) == ["kernel"]
    assert steps(trace(build, (64, 900), (900, 900), (900,))) == ["MatMul", "kernel"]


def test_padded_and_joined_tensors_are_not_in_memory_on_their_own():
    def shifts(ctx, x):
        left, right = (ctx.Pad(x, before=[0, n], after=[0, 1 - n]) for n in (0, 1))
        return ctx.Sub(left, right)

    def halves(ctx, x):
        return ctx.Concat(ctx.Sin(x), ctx.Cos(x), axis=1)

    assert steps(trace(halves, (30, 40))) == ["kernel"]
    if "<4 x float>" not in printed(trace(halves, (30, 64)), "llvm"):  # It has masked loads.
        assert steps(trace(shifts, (30, 40))) == ["kernel"]


def test_loops_follow_transposed_operands_unless_more_lie_the_other_way():
    def spread(ctx, x):
        x = ctx.Transpose(x, perm=[1, 0])
        return ctx.Sum(ctx.Abs(ctx.Sub(x, ctx.Max(x, axes=[0]))), axes=[0])

    def mixed(ctx, x, y):
        return ctx.Add(ctx.Exp(ctx.Transpose(x, perm=[1, 0])), y)

    assert steps(trace(spread, (300, 700))) == ["kernel"]
    assert steps(trace(mixed, (300, 700), (700, 300))) == ["Copy", "kernel"]


def test_a_constant_of_one_element_can_be_padded():
    def build(ctx, x):
        one = ctx.Const(value=np.ones(1, "float32"))
        return ctx.Add(x, ctx.Pad(one, before=[3], after=[4996]))

    (y,) = Context.eager().call(trace(build, ()), [Tensor.copy_of(np.float32(2))])
    assert np.array_equal(y.numpy(), 2 + (np.arange(5000) == 3))


@pytest.mark.parametrize("size", [1, 2, 4, 9, 17, 18, 20, 33, 34])
def test_zero_over_zero_in_lanes_that_are_left_out_stays_out(size):
    def total(ctx, x):
        return ctx.Sum(ctx.Div(x, x))

    def padded_again(ctx, x):
        wide = ctx.Pad(x, before=[0], after=[3])
        kept = ctx.Pad(ctx.Const(value=np.ones(size, "bool")), before=[0], after=[3])
        return ctx.Select(kept, ctx.Div(wide, wide), ctx.Const(value=np.float32(0)))

    x = [Tensor.copy_of(np.arange(1, size + 1, dtype="float32"))]
    assert Context.eager().call(trace(total, (size,)), x)[0].numpy() == size
    (ones,) = Context.eager().call(trace(padded_again, (size,)), x)
    assert np.array_equal(ones.numpy(), np.arange(size + 3) < size)


@pytest.mark.parametrize("reverse", [False, True])
def test_a_small_recurrence_compiles_into_its_loop(reverse):
    rng = np.random.default_rng(0)
    state, xs, w = (rng.uniform(-1, 1, s).astype("float32") for s in [(4, 9), (30, 4, 9), (9, 9)])
    w /= 4

    def cell(ctx, state, x, w):
        return [ctx.Tanh(ctx.Add(ctx.MatMul(state, ctx.Transpose(w, perm=[1, 0])), x)), state]

    def build(ctx, *operands):
        body = Body(examples=[state, xs[0], w], build=cell)
        return ctx.Scan(*operands, body=body, num_carries=1, num_xs=1, length=30, reverse=reverse)

    function = trace(build, state.shape, xs.shape, w.shape)
    assert steps(function) == ["Copy", "iterate2"]  # The weights are transposed once.
    last, history = Context.eager().call(function, [Tensor.copy_of(x) for x in (state, xs, w)])
    expected = state.astype("float64")
    for t in range(30)[:: -1 if reverse else 1]:
        np.testing.assert_allclose(history.numpy()[t], expected, atol=1e-5)
        expected = np.tanh(expected @ w.T + xs[t])
    np.testing.assert_allclose(last.numpy(), expected, atol=1e-5)


def test_equal_kernels_are_compiled_once():
    def build(ctx, x):
        for _ in range(5):
            x = ctx.CumSum(ctx.Tanh(ctx.Neg(x)))
        return x

    function = trace(build, (100,))
    assert steps(function) == ["kernel", "CumSum"] * 5
    assert printed(function, "llvm").count("define ") == 1


@pytest.mark.parametrize("stage", ["traced", "specialized", "fused", "loops", "lowered"])
def test_stock_mlir_opt_accepts_each_stage(stage):
    text = printed(trace(every_kind_of_loop, (40, 7), (7, 21), (500, 3)), stage)
    in_our_dialect = stage not in ("loops", "lowered")
    command = [shutil.which("mlir-opt-22") or "mlir-opt"]
    command += ["--allow-unregistered-dialect"] * in_our_dialect
    done = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    assert ('"tl.' in text) == in_our_dialect
    assert ("scf.for" in text) == (stage == "loops")
    assert ("llvm.br" in text) == (stage == "lowered")


def test_an_unknown_stage_is_refused_with_the_known_ones():
    with pytest.raises(Exception, match=r"INVALID_ARGUMENT.*'linked'.*lowered"):
        printed(trace(lambda ctx, x: ctx.Neg(x), (3,)), "linked")


def generated_code_bytes():
    """The size of the process's executable mappings that no file backs."""
    maps = re.findall(
        r"^(\w+)-(\w+) r-xp \S+ \S+ 0 *$",
        Path("/proc/self/maps").read_text(),
        re.MULTILINE,
    )
    return sum(int(end, 16) - int(start, 16) for start, end in maps)


def test_generated_code_is_freed_with_its_function():
    before = generated_code_bytes()
    function = trace(lambda ctx, x: ctx.Exp(x), (50,))
    Context.eager().call(function, [Tensor.copy_of(np.zeros(50, "float32"))])
    assert generated_code_bytes() > before
    del function
    assert generated_code_bytes() == before

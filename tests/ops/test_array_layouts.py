"""Kernels that work along axes are right on drawn layouts, and on very many elements.

Whole numbers make sums exact, so that any element that is missed or counted twice shows.
"""

from itertools import product

import numpy as np
import pytest
from cases import indexing, sequences
from harness.handles import Context, Tensor
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import softmax

DRAWS = 60
SIZES = (1, 2, 3, 5, 16, 17, 40, 257, 600, 4100, 17_000, 70_000)


def draw_shape(rng, most=200_000):
    shape = []
    for _ in range(rng.integers(1, 5)):
        shape.append(int(rng.choice([n for n in SIZES if n * np.prod(shape) <= most])))
    return [int(n) for n in rng.permutation(shape)]


def draw_view(rng, shape, dtype):
    """Small whole numbers, with the axes in any order, some reversed, sparse or broadcast."""
    steps = rng.choice([1, 1, 1, 1, -1, 2, 0], len(shape))
    order = rng.permutation(len(shape)) if rng.random() < 0.5 else np.arange(len(shape))
    room = [max(shape[axis] * abs(steps[axis]), 1) for axis in order]
    stored = rng.integers(-9, 10, room, "int8").astype(dtype).transpose(np.argsort(order))
    return np.broadcast_to(stored[(*(slice(None, None, s or 1) for s in steps), ...)], shape)


def draws():
    for seed in range(DRAWS):
        rng = np.random.default_rng(seed)
        yield rng, draw_view(rng, draw_shape(rng), rng.choice(["float32", "float64", "int16"]))


def run(op, *inputs, threads=0, **attrs):
    tensors = [Tensor.over(x) for x in inputs]
    return Context.eager(threads).run(op, tensors, attrs)[0].numpy()


def test_reductions():
    for rng, x in draws():
        for _ in range(3):
            axes = tuple(axis for axis in range(x.ndim) if rng.random() < 0.5)
            assert_array_equal(run("Sum", x, axes=axes), x.sum(axes, x.dtype))
            assert_array_equal(run("Max", x, axes=axes), x.max(axes))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("length", [128, 129, 135, 1000, 40_001])
def test_reductions_of_every_other_element_skip_the_gaps(dtype, length):
    x = np.full((3, 2 * length - 1), np.nan, dtype)[:, ::2]
    x[...] = np.random.default_rng(length).integers(-9, 9, x.shape)
    x[0, -1], x[1, length // 2] = 20, np.nan
    assert_array_equal(run("Sum", x, axes=(1,)), x.sum(1))
    assert_array_equal(run("Max", x, axes=(1,)), x.max(1))


def test_ops_along_one_axis():
    for rng, x in draws():
        axis, flag = int(rng.integers(x.ndim)), bool(rng.integers(2))
        assert_array_equal(run("ArgMin", x, axis=axis), x.argmin(axis))
        assert_array_equal(
            run("ArgSort", x, axis=axis, descending=flag), sequences.argsort(x, axis, flag)
        )
        options = {"axis": axis, "reverse": flag, "include_initial": bool(rng.integers(2))}
        assert_array_equal(run("CumSum", x, **options), sequences.CUMSUM(x, **options))


def draw_for_sorting(rng, n, dtype):
    """Any bits, with few or many ties, and keys that differ only in their lowest bits."""
    bits = np.frombuffer(rng.bytes(8 * n), f"u{np.dtype(dtype).itemsize}")[:n]
    x = bits[rng.integers(0, rng.choice([1, min(3, n), n // 9 + 1, n]), n)]
    if rng.random() < 0.5:
        x = x ^ rng.integers(0, 4, n).astype(x.dtype)
    x = x.view(dtype)
    if x.dtype.kind == "f" and rng.random() < 0.5:
        x[rng.integers(0, n, 8)] = [0.0, -0.0, np.nan, -np.nan, np.inf, -np.inf, -0.0, 0.0]
    return np.sort(x, kind="stable") if rng.random() < 0.2 else x


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8", "int32", "uint64"])
def test_sorting_is_stable_and_keeps_every_bit(dtype):
    rng = np.random.default_rng(0)
    for n in [*range(1, 140), 255, 256, 257, 300, 1000, 5000, 20_000, 70_001]:
        x, descending = draw_for_sorting(rng, n, dtype), bool(rng.integers(2))
        order = sequences.argsort(x, 0, descending)
        assert_array_equal(run("ArgSort", x, descending=descending), order)
        assert run("Sort", x, descending=descending).tobytes() == x[order].tobytes()
        for k in (n // 100, n // 3):
            values, indices = Context.eager().TopK(Tensor.over(x), k=k)
            assert_array_equal(indices.numpy(), sequences.argsort(x, 0, descending=True)[:k])
            assert values.numpy().tobytes() == x[indices.numpy()].tobytes()


@pytest.mark.parametrize("shape", [(8, 1), (300, 3), (1000, 31), (21, 600)])
def test_products_along_rows_are_taken_in_order(shape):
    x = np.random.default_rng(0).uniform(0.5, 1.5, shape)
    for reverse, include_initial in np.ndindex(2, 2):
        options = {"axis": 1, "reverse": reverse, "include_initial": include_initial}
        expected = sequences.cumulative(np.cumulative_prod)(x, **options)
        assert_array_equal(run("CumProd", x, **options), expected)
        links = x[:, 1:] - 1
        expected = sequences.recurrence(x, links, 1, reverse)
        assert_array_equal(run("LinearRecurrence", x, links, axis=1, reverse=reverse), expected)


def test_elementwise_ops_on_transposed_inputs():
    x, y = np.random.default_rng(0).standard_normal((2, 30, 1, 20, 10))
    for order in [(3, 2, 1, 0), (2, 0, 1, 3), (1, 3, 0, 2)]:
        a, b = x.transpose(order), y.transpose(order)
        assert_array_equal(run("Sub", a, b), a - b)
        assert_array_equal(run("Less", a, np.array(0.5)), a < 0.5)
        assert_array_equal(run("Sub", a, b.copy()), a - b)


@pytest.mark.parametrize("dtype", ["int8", "int16", "float32", "float64"])
@pytest.mark.parametrize("n", [63, 64, 130, 384, 385, 511, 513, 1031, 40_001])
def test_elementwise_ops_on_large_inputs_with_gaps(dtype, n):
    rows = 300_000 // n
    stored = np.random.default_rng(n).integers(-9, 10, (rows, 3 * n + 1)).astype(dtype)
    dense = stored[:, :n].copy()
    for x in (stored[:, : 2 * n : 2], stored[::-1, 1::3], stored[:, n - 1 :: -1]):
        assert_array_equal(run("Neg", x), -x)
        assert_array_equal(run("Cast", x, dtype="int32"), x.astype("int32"))
        for y in (dense, dense[0], dense[:, :1], stored[0, 1 : 2 * n : 2]):
            assert_array_equal(run("Sub", y, x), y - x)
            assert_array_equal(run("Select", y > 0, x, y), np.where(y > 0, x, y))


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_matrices_with_gaps(dtype):
    stored = np.random.default_rng(0).integers(-9, 10, (450, 450)).astype(dtype)
    for step in (2, 3, -2):
        x = stored[::step, ::step][:147, :147]
        for y in (x, x.T):
            assert_array_equal(run("MatMul", x, y), x @ y)
            assert_allclose(run("Softmax", y), softmax(y, -1), rtol=1e-5)
            for axis, reverse, include_initial in product((1, -1), (False, True), (False, True)):
                options = {"axis": axis, "reverse": reverse, "include_initial": include_initial}
                assert_array_equal(run("CumSum", y, **options), sequences.CUMSUM(y, **options))


@pytest.mark.parametrize("op", ["FloorDiv", "FloorMod"])
def test_int64_division_is_exact_at_every_size(op):
    rng = np.random.default_rng(0)
    for bits in range(48, 63):
        y = rng.integers(1, 1 << rng.integers(1, bits), 200) * rng.choice([-1, 1], 200)
        x = rng.integers(-(1 << bits), 1 << bits, 200) // y * y + rng.integers(-1, 2, 200)
        assert_array_equal(run(op, x, y), x // y if op == "FloorDiv" else x % y)


def test_indexing_and_scattering():
    for rng, x in draws():
        axis = int(rng.integers(x.ndim))
        addressed = x.shape[axis : axis + rng.integers(1, 3)]
        batch = draw_shape(rng, max(2, 200_000 * np.prod(addressed) // x.size))[:2]
        parts = [rng.integers(-n, n, batch[i:]) for i, n in enumerate(addressed)]
        selection = indexing.index(x, *parts, axis=axis)
        assert_array_equal(run("Index", x, *parts, axis=axis), selection)
        inputs = (x, draw_view(rng, selection.shape, x.dtype), *parts)
        assert_array_equal(
            run("ScatterAdd", *inputs, axis=axis), indexing.scatter_add(*inputs, axis=axis)
        )


@pytest.mark.parametrize(
    ("shape", "axis"),
    [((50_000_000,), 0), ((25_000_000, 2), 0), ((2, 25_000_000), 1), ((500_000, 100), 0)],
)
def test_float32_sums_of_50_million_values_stay_accurate(shape, axis):
    # Equal terms are the hard case, since their rounding errors do not cancel.
    x = np.full(shape, 0.1, "float32")
    term = float(np.float32(0.1))
    assert_allclose(run("Sum", x, axes=[axis]), term * shape[axis], rtol=1e-5)
    assert_allclose(run("Mean", x, axes=[axis]), term, rtol=1e-5)
    assert_allclose(run("Mean", x[::-2], axes=[axis]), term, rtol=1e-5)


def test_sums_do_not_depend_on_the_number_of_threads():
    for rng, x in draws():
        x = (x * rng.standard_normal(x.shape)).astype("float32", order="K")
        axis = int(rng.integers(x.ndim))
        for op, attrs in {"Sum": {"axes": [axis]}, "CumSum": {"axis": axis}}.items():
            assert_array_equal(run(op, x, **attrs), run(op, x, threads=1, **attrs))


@pytest.mark.parametrize("op", ["Tile", "Repeat"])
def test_an_empty_result_stays_connected_to_its_input(op):
    x = Tensor.copy_of(np.ones((2, 3)))
    tape = Context.eager().tape(x)
    (y,) = tape.run(op, [x], {"repeats": [0]})
    (gradient,) = tape.gradient([y], [y], [x])
    assert_array_equal(gradient.numpy(), np.zeros((2, 3)))

"""Each family of kernels takes more than 2**31 elements, eagerly and on each backend.

This needs about 12 GB of memory and a few minutes, so it is only run by name:

    build/venv/bin/pytest tests/ops/huge_tensors.py

An input is zeros, which take no memory, but for its last element. An index that wrapped at 32 bits
would miss that element, or the end of the result.
"""

import functools

import numpy as np
import pytest
from harness.abi import backends
from harness.handles import Context, Tensor

ROWS, COLUMNS = 2**21 + 2, 1024
SIZE = ROWS * COLUMNS
END = 2**63 - 1
E2 = np.exp(2)


def constant(values, dtype="int64"):
    return Tensor.copy_of(np.array(values, dtype))


def flat(ctx, x):
    return ctx.Reshape(x, shape=[-1])


def images(ctx, x):
    return ctx.Reshape(x, shape=[-1, 2, 64, 16])


def ones(*shape):
    return constant(np.ones(shape), "float32")


def attention(ctx, x):
    heads = ctx.Reshape(x, shape=[-1, 1, 32, 64])
    return ctx.Attention(heads, heads, heads, scale=0.0)


def random_bytes(ctx, x):
    return ctx.RandomInteger(constant(1, "uint64"), shape=[SIZE], low=7, high=8, dtype="uint8")


# The input's dtype, a function of a [ROWS, COLUMNS] input that ends in 2, and its last two results.
FAMILIES = {
    "elementwise": ("float32", lambda ctx, x: ctx.Exp(x), [1, E2]),
    "halves": ("float16", lambda ctx, x: ctx.Mul(x, x), [0, 4]),
    "broadcast": ("int8", lambda ctx, x: ctx.Add(x, constant([1] * COLUMNS, "int8")), [1, 3]),
    "cast": ("float32", lambda ctx, x: ctx.Cast(x, dtype="uint8"), [0, 2]),
    "strided copy": ("int8", lambda ctx, x: ctx.Copy(ctx.Transpose(x, perm=[1, 0])), [0, 2]),
    "check": ("float32", lambda ctx, x: ctx.CheckNumerics(x, message=""), [0, 2]),
    "full reduction": ("float32", lambda ctx, x: ctx.Sum(x), [2]),
    "row reduction": ("float32", lambda ctx, x: ctx.Max(x, axes=[1]), [0, 2]),
    "column reduction": ("float32", lambda ctx, x: ctx.Sum(x, axes=[0]), [0, 2]),
    "arg-reduction": ("float32", lambda ctx, x: ctx.ArgMax(x), [SIZE - 1]),
    "cumulative": ("int8", lambda ctx, x: ctx.CumSum(flat(ctx, x)), [0, 2]),
    "sort": ("int8", lambda ctx, x: ctx.TopK(x, k=2)[0], [2, 0]),
    "search": (
        "int8",
        lambda ctx, x: ctx.SearchSorted(flat(ctx, x), constant([1], "int8")),
        [SIZE - 1],
    ),
    "gather": ("int8", lambda ctx, x: ctx.Gather(flat(ctx, x), constant([SIZE - 1, -2])), [2, 0]),
    "scatter": (
        "int8",
        lambda ctx, x: ctx.ScatterAdd(flat(ctx, x), constant([5], "int8"), constant([SIZE - 2])),
        [5, 2],
    ),
    "concatenation": (
        "int8",
        lambda ctx, x: ctx.Concat(flat(ctx, x), constant([9], "int8")),
        [2, 9],
    ),
    "creation": ("int8", lambda ctx, x: ctx.Iota(count=SIZE, dtype="uint32"), [SIZE - 2, SIZE - 1]),
    "random": ("int8", random_bytes, [7, 7]),
    "softmax": ("float32", lambda ctx, x: ctx.Softmax(x), np.array([1, E2]) / (COLUMNS - 1 + E2)),
    "normalisation": (
        "float32",
        lambda ctx, x: ctx.LayerNorm(x, epsilon=1.0),
        np.array([-2, 2 * COLUMNS - 2]) / np.sqrt(COLUMNS**2 + 4 * COLUMNS - 4),
    ),
    "matrix product": ("float32", lambda ctx, x: ctx.MatMul(x, ones(COLUMNS, 2)), [2, 2]),
    "outer product": (
        "float32",
        lambda ctx, x: ctx.MatMul(ctx.Max(x, axes=[1], keepdims=True), ones(1, COLUMNS)),
        [2, 2],
    ),
    "convolution": (
        "float32",
        lambda ctx, x: ctx.Conv2D(images(ctx, x), ones(2, 2, 16, 1)),
        [0, 2],
    ),
    "pooling": ("float32", lambda ctx, x: ctx.MaxPool(images(ctx, x), window=[2]), [0, 2]),
    "attention": ("float32", attention, [0, 2 / 32]),
}


@functools.cache
def huge_input(dtype):
    array = np.zeros((ROWS, COLUMNS), dtype)
    array[-1, -1] = 2
    return Tensor.over(array)


@pytest.mark.parametrize("backend", ["eager", *backends()])
@pytest.mark.parametrize(("dtype", "function", "expected"), FAMILIES.values(), ids=FAMILIES.keys())
def test_reaches_the_last_element(dtype, function, expected, backend):
    ctx, x = Context.eager(), huge_input(dtype)
    if backend == "eager":
        result = function(ctx, x)
    else:
        tracer = ctx.tracer(backend)
        traced = tracer.finalize([function(tracer, tracer.parameter(dtype, x.shape))])
        (result,) = ctx.call(traced, [x])
    last = ctx.Slice(flat(ctx, result), begin=[-2], end=[END], step=[1]).numpy()
    np.testing.assert_allclose(last, expected, rtol=1e-5 if result.is_float else 0)

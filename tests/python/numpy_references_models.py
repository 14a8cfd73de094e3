"""The cases of numpy_references for linear algebra and neural networks."""

import numpy as np
import scipy.special
import tapeline as tl
from numpy.lib.stride_tricks import sliding_window_view
from numpy_references import CASES, NUMBERS, case, same


@case
def matmul(d):
    m, k, n = (d.integer(0, 9) for _ in range(3))
    a = d.array(NUMBERS, d.one_of((k,), (m, k), (2, 1, m, k)))
    return same("matmul", [a, d.like(a, d.one_of((k,), (k, n), (3, k, n)))])


@case
def tensordot(d):
    a = d.array(shape=(2, 3, 4))
    return same("tensordot", [a, d.like(a, (3, 4, 3))], axes=d.one_of(0, 2, ([1], [2])))


@case
def vecdot(d):
    a = d.array(min_rank=1)
    return same("vecdot", [a, d.like(a)], axis=d.integer(-a.ndim, -1))


@case
def einsum(d):
    equation = d.one_of("ij,jk->ik", "ij,ij", "ii,ij->j", "...i,...j->...ij", "ij,kl")
    a = d.array(shape=(3, 3))
    ours, reference = lambda *xs: tl.einsum(equation, *xs), lambda *xs: np.einsum(equation, *xs)
    return ours, reference, [a, d.like(a)]


def positive_definite(d):
    n = d.integer(1, 6)
    a = d.array(shape=(*d.one_of((), (2,)), n, n), low=-1, high=1)
    return a @ a.mT + np.eye(n, dtype=a.dtype)


CASES["cholesky"] = lambda d: (tl.linalg.cholesky, np.linalg.cholesky, [positive_definite(d)])
CASES["slogdet"] = lambda d: (tl.linalg.slogdet, np.linalg.slogdet, [-positive_definite(d)])


@case
def solve(d):
    a = positive_definite(d)
    return tl.linalg.solve, np.linalg.solve, [a, d.like(a, (a.shape[-1], *d.one_of((), (2,))))]


@case
def triangular_solve(d):
    a, lower = positive_definite(d), d.flag()
    ours = lambda a, b: tl.linalg.solve_triangular(a, b, lower=lower)
    return ours, lambda a, b: np.linalg.solve((np.tril if lower else np.triu)(a), b), [a, d.like(a)]


def standardised(x, axes):
    return (x - x.mean(axes, keepdims=True)) / np.sqrt(x.var(axes, keepdims=True) + 1e-5)


def with_vectors(d, count):
    x = d.array(shape=(d.integer(3, 9), d.integer(3, 9)))
    return [x, *(d.like(x, x.shape[-1:], low=1) for _ in range(count))]


CASES["layer_norm"] = lambda d: (
    tl.nn.layer_norm,
    lambda x, g, b: standardised(x, -1) * g + b,
    with_vectors(d, 2),
)
CASES["batch_norm"] = lambda d: (
    tl.nn.batch_norm,
    lambda x, g, b, mean, variance: (x - mean) / np.sqrt(variance + 1e-5) * g + b,
    with_vectors(d, 4),
)
CASES["batch_norm_training"] = lambda d: (
    tl.nn.batch_norm_training,
    lambda x, g, b: (standardised(x, 0) * g + b, x.mean(0), x.var(0)),
    with_vectors(d, 2),
)


@case
def cross_entropy(d):
    rows = d.integer(1, 5)
    reference = lambda x, y: -scipy.special.log_softmax(x, -1)[np.arange(rows), y].mean()
    return (
        tl.nn.cross_entropy,
        reference,
        [d.array(shape=(rows, 5)), d.array(["int32"], (rows,), 0)],
    )


@case
def attention(d):
    length, causal = d.integer(1, 9), d.flag()

    def reference(q, k, v):
        scores = np.where(np.tri(length) + (not causal), q @ k.mT / 2, -np.inf)
        return scipy.special.softmax(scores, -1) @ v

    q = d.array(shape=(2, 3, length, 4), low=-1, high=1)
    return lambda *xs: tl.nn.attention(*xs, causal=causal), reference, [q, d.like(q), d.like(q)]


def images(d):
    return d.array(shape=(d.integer(1, 2), d.integer(3, 7), d.integer(3, 7), d.integer(1, 3)))


def windows(x, size, stride=1, pad=0):
    """Indexed by image, row, column, channel, and then the row and column in the window."""
    padded = np.pad(x, [(0, 0), (pad, pad), (pad, pad), (0, 0)])
    return sliding_window_view(padded, (size, size), (1, 2))[:, ::stride, ::stride]


def convolved(x, kernel, stride=1, pad=0):
    return np.einsum("nhwcij,ijco->nhwo", windows(x, len(kernel), stride, pad), kernel)


@case
def conv2d(d):
    x, stride, pad = images(d), d.integer(1, 2), d.integer(0, 2)
    arrays = [x, d.like(x, (3, 3, x.shape[-1], 2))]
    return (
        lambda x, k: tl.nn.conv2d(x, k, stride, pad),
        lambda x, k: convolved(x, k, stride, pad),
        arrays,
    )


@case
def conv2d_backprop_input(d):
    dy = images(d)
    shape = (*dy.shape[:3], 2)
    ours = lambda dy, k: tl.ops.conv2d_backprop_input(dy, k, padding="same", input_shape=shape)
    reference = lambda dy, k: convolved(dy, k[::-1, ::-1].mT, pad=1)
    return ours, reference, [dy, d.like(dy, (3, 3, 2, dy.shape[-1]))]


@case
def conv2d_backprop_filter(d):
    x = images(d)
    shape = (3, 3, x.shape[-1], 2)
    ours = lambda x, dy: tl.ops.conv2d_backprop_filter(x, dy, padding="same", filter_shape=shape)
    reference = lambda x, dy: np.einsum("nhwcij,nhwo->ijco", windows(x, 3, pad=1), dy)
    return ours, reference, [x, d.like(x, (*x.shape[:3], 2))]


def pooling(d, ours, reduce):
    size, stride = d.integer(1, 3), d.one_of(None, 1, 2)
    reference = lambda x: reduce(windows(x, size, stride or size), (-2, -1))
    return lambda x: ours(x, size, stride), reference, [images(d)]


CASES["max_pool"] = lambda d: pooling(d, tl.nn.max_pool2d, np.max)
CASES["avg_pool"] = lambda d: pooling(d, tl.nn.avg_pool2d, np.mean)

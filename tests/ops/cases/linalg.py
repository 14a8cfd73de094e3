"""Factorisations and linear systems."""

import numpy as np
from harness.case import Case, Fails, Holds, normal
from harness.dtypes import FLOATS, WIDE_FLOATS

INVALID = "INVALID_ARGUMENT"
LARGE = {"dtypes": WIDE_FLOATS, "order": 0}


def dominant(*shape):
    """Square matrices that are close to twice the identity, and not symmetric."""
    n = shape[-1]
    return 2 * np.eye(n) + normal(*shape, n) / (3 * max(n, 1) ** 0.5)


def shuffled(*shape):
    """Well conditioned matrices that need pivoting, with determinants of either sign."""
    return np.roll(dominant(*shape) * np.sign(normal(*shape, 1)), shape[-1] // 2, -2)


def cholesky(a):
    return np.linalg.cholesky((a + a.mT) / 2)


def triangular_solve(a, b, lower=True, unit_diagonal=False):
    triangle = np.tril(a) if lower else np.triu(a)
    if unit_diagonal:
        triangle = np.where(np.eye(a.shape[-1]), 1, triangle)
    return np.linalg.solve(triangle, b)


def slogdet(a):
    return tuple(np.linalg.slogdet(a))


def only_the_second_is_solved(outputs, a, b):
    assert not np.isfinite(outputs[0][0]).any()
    np.testing.assert_array_equal(outputs[0][1], b)


def triangular(a, b, dtypes=WIDE_FLOATS, order=2, **attrs):
    inputs = [dominant(*a), normal(*b)]
    return Case("TriangularSolve", inputs, triangular_solve, attrs, dtypes=dtypes, order=order)


def solve(a, b, dtypes=WIDE_FLOATS, order=2):
    return Case("Solve", [shuffled(*a), normal(*b)], np.linalg.solve, dtypes=dtypes, order=order)


CASES = [
    Case("Cholesky", [dominant(2, 4)], cholesky),
    Case("Cholesky", [dominant(171)], cholesky, **LARGE),
    Case("Cholesky", [dominant(0)], cholesky),
    Case(
        "Cholesky",
        [np.array([[[1, 2], [2, 1]], [[4, 2], [2, 10]], [[1, 0], [0, np.nan]]])],
        np.array([np.full((2, 2), np.nan), [[2, 0], [1, 3]], np.full((2, 2), np.nan)]),
    ),
    Case("Cholesky", [np.diag([1.0] * 40 + [-1.0])], np.full((41, 41), np.nan), **LARGE),
    Case("Cholesky", lambda: [dominant(512)], cholesky, large=True),
    Fails("Cholesky", [normal(2, 3)], INVALID, r"square.*\[2, 3\]"),
    Fails("Cholesky", [normal(2, 2)], INVALID, "int32", dtypes=["int32"]),
    triangular((4,), (4, 3), FLOATS),
    triangular((2, 1, 3), (3, 3, 2), lower=False),
    triangular((2, 4), (4,), unit_diagonal=True),
    triangular((3,), (2, 3, 1), lower=False, unit_diagonal=True),
    triangular((101,), (101, 300), order=0),
    triangular((101,), (101,), order=0, lower=False),
    triangular((0,), (0, 2)),
    Case("TriangularSolve", [[[2.0, np.nan], [1.0, 1.0]], [4.0, 5.0]], np.array([2.0, 3.0])),
    Case(
        "TriangularSolve", lambda: [dominant(512), normal(512, 512)], triangular_solve, large=True
    ),
    solve((4,), (4, 3), FLOATS),
    solve((2, 3), (3,)),
    solve((2, 1, 3), (3, 3, 2)),
    solve((171,), (171, 5), order=0),
    *[solve((n,), (n, 70), order=0) for n in (15, 16, 17, 33, 65, 129)],
    solve((200, 3), (200, 3, 1), order=0),
    solve((3,), (3, 0)),
    Case(
        "Solve",
        [np.array([np.ones((2, 2)), np.eye(2)]), [1.0, 2.0]],
        Holds(only_the_second_is_solved),
        order=0,
    ),
    Case("Solve", lambda: [shuffled(512), normal(512, 64)], np.linalg.solve, large=True),
    Fails("Solve", [normal(3, 3), normal(2, 3)], INVALID, "right-hand side"),
    Case("Slogdet", [shuffled(5, 3)], slogdet),
    Case("Slogdet", [shuffled(70)], slogdet, **LARGE),
    Case("Slogdet", [normal(3, 83, 83)], slogdet, dtypes=["float64"], order=0),
    Case("Slogdet", [np.ones((37, 37))], (np.array(0.0), np.array(-np.inf)), **LARGE),
    Case("Slogdet", [shuffled(2, 0)], slogdet),
    Case(
        "Slogdet",
        [np.array([np.ones((2, 2)), [[1, 2], [np.nan, 1]]])],
        (np.array([0, np.nan]), np.array([-np.inf, np.nan])),
        order=0,
    ),
    Case("Slogdet", lambda: [shuffled(512)], slogdet, large=True),
    Case("Slogdet", lambda: [shuffled(801)], slogdet, large=True),
    Fails("Slogdet", [normal(3)], INVALID, "rank"),
]

"""Cumulative ops, differences, sorting and searching."""

import numpy as np
from harness.case import Case, Fails, distinct, integers, normal, uniform
from harness.dtypes import ALL, INTEGERS, WIDE_FLOATS
from numpy import inf, nan

BAD = "INVALID_ARGUMENT"
F64 = ("float64",)
SPECIAL = [nan, 0.0, inf, -0.0, -nan, -1.0, -inf, 0.0, 1e-7, 2.0]


def cumulative(function):
    def reference(x, axis=0, include_initial=False, reverse=False):
        flip = (lambda y: np.flip(y, axis)) if reverse else (lambda y: y)
        return flip(function(flip(x), axis=axis, dtype=x.dtype, include_initial=include_initial))

    return reference


def recurrence(x, links, axis=0, reverse=False):
    y = x.copy()
    order = slice(None, None, -1 if reverse else 1)
    lines, factors = np.moveaxis(y, axis, 0)[order], np.moveaxis(links, axis, 0)[order]
    for i, factor in enumerate(factors):
        lines[i + 1] += factor * lines[i]
    return y


def argsort(x, axis=-1, descending=False):
    if not descending:
        return np.argsort(x, axis, kind="stable")
    return x.shape[axis] - 1 - np.flip(argsort(np.flip(x, axis), axis), axis)


def sort(x, axis=-1, descending=False):
    return np.take_along_axis(x, argsort(x, axis, descending), axis)


def top_k(x, k, axis=-1):
    chosen = np.take(argsort(x, axis, descending=True), np.arange(k), axis)
    return np.take_along_axis(x, chosen, axis), chosen


def search(ascending, values, right=False):
    return np.searchsorted(ascending, values, "right" if right else "left")


CUMSUM, CUMPROD = cumulative(np.cumulative_sum), cumulative(np.cumulative_prod)
BACKWARDS = {"include_initial": True, "reverse": True}

CASES = [
    Case("CumProd", [[2.0, 0.0, 3.0, 0.0, 5.0]], CUMPROD, gradients=[[1, 8, 0, 0, 0]]),
    Case("CumSum", [[1.0, inf, 2, -inf, 3, 4, 5, 6, 7]], CUMSUM, dtypes=WIDE_FLOATS),
    Case("CumSum", lambda: [integers(-9, 9, 1 << 20)], CUMSUM, large=True),
    Case("CumSum", lambda: [integers(-9, 9, 300_001)], CUMSUM, BACKWARDS, large=True),
    Case("CumProd", lambda: [uniform(0.99, 1.01, 512, 2048)], CUMPROD, large=True),
    Case("LinearRecurrence", [normal(2, 5), normal(2, 4)], recurrence, {"axis": 1}),
    Case(
        "LinearRecurrence",
        [normal(2, 4, 3), normal(2, 3, 3)],
        recurrence,
        {"axis": 1, "reverse": True},
    ),
    Case("LinearRecurrence", [normal(1, 3), normal(0, 3)], recurrence, dtypes=F64),
    Fails("LinearRecurrence", [normal(3), normal(3)], BAD, r"links of shape \[2\]"),
    Case("Diff", [integers(-99, 99, 2, 9)], np.diff, dtypes=ALL),
    *[Case("Diff", [normal(4, 2)], np.diff, {"n": n, "axis": 0}, dtypes=F64) for n in (0, 2, 5)],
    Fails("Diff", [normal(3)], BAD, "negative", {"n": -1}),
    Case("ArgSort", [integers(-99, 99, 2, 200)], argsort, dtypes=ALL),
    Case("ArgSort", [integers(-3, 3, 2, 20, 3)], argsort, {"axis": 1, "descending": True}),
    Case("ArgSort", [SPECIAL], argsort),
    Case("ArgSort", [SPECIAL * 20], argsort, {"descending": True}),
    Case("ArgSort", [normal(2, 0)], argsort, dtypes=F64),
    Case("ArgSort", lambda: [normal(1 << 18)], argsort, large=True),
    Fails("ArgSort", [normal()], BAD, "out of range"),
    Case("Sort", [distinct(5, 3)], sort, {"axis": 0}, ulps=0),
    Case("Sort", [SPECIAL], sort, {"descending": True}, ulps=0),
    Case("Sort", [integers(-99, 99, 50)], sort, dtypes=("int8", "uint64")),
    Case("Sort", lambda: [normal(512, 512)], sort, large=True),
    Case("TopK", [distinct(2, 6, 2)], top_k, {"k": 3, "axis": 1}),
    Case("TopK", [integers(-20, 20, 2, 400)], top_k, {"k": 6}, dtypes=("int8", "float32"), order=0),
    Case(
        "TopK",
        [[np.arange(2500.0), -np.arange(2500.0), np.zeros(2500)]],
        top_k,
        {"k": 16},
        dtypes=F64,
        order=0,
    ),
    Case("TopK", [integers(0, 256, 3, 1400)], top_k, {"k": 20}, dtypes=("uint8",), order=0),
    Case("TopK", [SPECIAL * 20], top_k, {"k": 3}, dtypes=F64),
    Case("TopK", [normal(3)], top_k, {"k": 0}, dtypes=F64),
    Case("TopK", lambda: [normal(64, 4096)], top_k, {"k": 10}, large=True),
    Fails("TopK", [normal(3)], BAD, "cannot take 4", {"k": 4}),
    Case(
        "SearchSorted", [np.sort(integers(0, 20, 30)), integers(0, 22, 2, 20)], search, dtypes=ALL
    ),
    Case("SearchSorted", [np.sort(SPECIAL), SPECIAL * 7], search),
    Case("SearchSorted", [np.sort(SPECIAL), SPECIAL * 7], search, {"right": True}),
    Case("SearchSorted", [normal(0), normal()], search, dtypes=F64),
    Case("SearchSorted", lambda: [np.sort(normal(4096)), normal(1 << 18)], search, large=True),
    Fails("SearchSorted", [normal(2, 2), normal(2)], BAD, "vector"),
]

for op, reference in {"CumSum": CUMSUM, "CumProd": CUMPROD}.items():
    CASES += [
        Case(op, [uniform(0.5, 1.5, 2, 19)], reference, {"axis": -1}),
        Case(op, [uniform(0.5, 1.5, 19)], reference, BACKWARDS, dtypes=WIDE_FLOATS),
        Case(op, [normal(2, 3, 4)], reference, {"axis": 1, "include_initial": True}, dtypes=F64),
        Case(op, [normal(3, 17)], reference, {"reverse": True}, dtypes=F64),
        Case(op, [normal(0, 2)], reference, BACKWARDS, dtypes=F64),
        Case(op, [2 * integers(-60, 60, 20, 2) + 1], reference, dtypes=INTEGERS),
        Fails(op, [normal(2)], BAD, "out of range", {"axis": 1}),
    ]

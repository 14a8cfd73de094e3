"""Reductions, statistics and arg-reductions."""

import numpy as np
from harness.case import Case, Fails, booleans, distinct, indices, integers, normal, uniform
from harness.dtypes import ALL, BOOL, INTEGERS, WIDE_FLOATS
from numpy import inf, nan
from scipy import special

BAD = "INVALID_ARGUMENT"
F64 = ("float64",)


def products_of_others(x):
    ones = np.ones((len(x), 1))
    before = np.cumprod(np.hstack([ones, x[:, :-1]]), 1)
    return before * np.cumprod(np.hstack([ones, x[:, :0:-1]]), 1)[:, ::-1]


def prod_grad(rows, g):
    return products_of_others(rows) * g[:, None]


def over_axes(function, **fixed):
    def reference(x, axes=None, keepdims=False, **others):
        axis = None if axes is None else tuple(axes)
        return function(x, axis=axis, keepdims=keepdims, **fixed, **others)

    return reference


def wrapping(function):
    return over_axes(lambda x, **options: function(x, dtype=x.dtype, **options))


def mean(x, axis, keepdims):
    return x.sum(axis, keepdims=keepdims) / np.ones_like(x).sum(axis, keepdims=keepdims)


def every_layout(op, reference, draw, **options):
    def case(shape, dtypes, **attrs):
        return Case(op, [draw(*shape)], reference, attrs, dtypes=dtypes, **options)

    return [
        case((3, 37), None, axes=[-1]),
        case((11, 19), WIDE_FLOATS, axes=[0], keepdims=True),
        case((2, 3, 4), WIDE_FLOATS),
        case((3, 2, 4, 2), F64, axes=[2, 0]),
        case((2, 3), F64, axes=[]),
        case((), F64),
        case((0, 3), F64, axes=[1]),
    ]


def with_nan(*shape):
    x = distinct(*shape)
    x[1, -1] = x[2, 0] = nan
    return x


SUM, PROD, MEAN = wrapping(np.sum), wrapping(np.prod), over_axes(mean)
MAX, MIN = over_axes(np.max), over_axes(np.min)
VAR, STD, LOGSUMEXP = over_axes(np.var), over_axes(np.std), over_axes(special.logsumexp)
RANK_16 = (2, 1, 2, 2, 1, 1, 2, 1) * 2
TIES = [[1.0, 3.0, 3.0, -2.0], [5.0, 5.0, 5.0, 5.0]]

CASES = [
    *every_layout("Sum", SUM, normal),
    *every_layout("Mean", MEAN, normal),
    *every_layout("Prod", PROD, lambda *shape: uniform(0.7, 1.3, *shape)),
    *every_layout("Max", MAX, distinct),
    *every_layout("Min", MIN, distinct),
    Case("Sum", [normal(*RANK_16)], SUM, {"axes": list(range(0, 16, 3))}, dtypes=F64),
    Case("Sum", [[[inf, -inf], [inf, 1.0], [nan, 1.0]]], [nan, inf, nan], {"axes": [1]}),
    # Prod's gradient is the product of the other elements, whatever number of them are zero.
    Case(
        "Prod",
        [[[2.0, 0.0, 3.0], [0.0, 0.0, 3.0]]],
        [0.0, 0.0],
        {"axes": [1]},
        gradients=[[[0, 6, 0], [0, 0, 0]]],
    ),
    Case("Max", [TIES], MAX, {"axes": [1]}, order=0, gradients=[[[0, 0.5, 0.5, 0], [0.25] * 4]]),
    Case("Min", [TIES], MIN, {"axes": [1]}, order=0, gradients=[[[0, 0, 0, 1], [0.25] * 4]]),
    Case("Max", [np.zeros((2, 0), "int8")], np.int8([-128, -128]), {"axes": [1]}),
    Case("Var", [normal(3, 20)], VAR, {"axes": [1]}),
    Case("Var", [normal(3, 2, 4)], VAR, {"axes": [0, 2], "keepdims": True, "correction": 1}),
    Case("Var", [1e4 + normal(50)], VAR, dtypes=WIDE_FLOATS, order=0, slack=100),
    Case("Var", [[2.0]], nan, {"correction": 1}, gradients=[None], order=0),
    Case("Std", [normal(5, 3)], STD, {"axes": [0], "correction": 1}),
    *every_layout("LogSumExp", LOGSUMEXP, normal)[:-1],
    Case("LogSumExp", [[[1e4, 1e4 - 8], [-1e4, -1e4]]], LOGSUMEXP, {"axes": [1]}, order=0),
    Case("LogSumExp", [[[-inf, -inf], [inf, 0], [-inf, 2]]], [-inf, inf, 2.0], {"axes": [1]}),
    Case("Sum", lambda: [integers(-99, 99, 1024, 1024)], SUM, {"axes": [0]}, large=True),
    Case("Sum", lambda: [uniform(0, 1, 1 << 20)], SUM, large=True),
    Case("Mean", lambda: [normal(4096, 256)], MEAN, {"axes": [1]}, large=True),
    *[
        Case(
            "Prod",
            [x],
            PROD,
            {"axes": [1]},
            dtypes=["float64"],
            order=0,
            slack=64,
            gradients=[products_of_others(x)],
        )
        for x in (
            uniform(0.99, 1.01, 1, 4999),
            uniform(0.9, 1.1, 33, 135) * (indices(0, 135, 33, 135) > 0),
        )
    ],
    Case("ProdGrad", [uniform(0.7, 1.3, 3, 5), normal(3)], prod_grad),
    Case("ProdGrad", [[[inf, 2.0], [0.0, 3.0]], [0.0, 2.0]], [[0.0, 0.0], [6.0, 0.0]], order=0),
    *[
        Case("ProdGrad", [x, normal(len(x))], prod_grad, dtypes=WIDE_FLOATS, order=0, slack=16)
        for x in (
            uniform(0.9, 1.1, 5, 37),
            uniform(0.99, 1.01, 3, 2051) * (np.arange(2051) != [[-1], [1030], [2050]]),
            uniform(0.99, 1.01, 67, 1025),
        )
    ],
    Fails("ProdGrad", [normal(2, 3), normal(3)], BAD, "each row"),
    Case("Prod", lambda: [uniform(0.9, 1.1, 8192, 128)], PROD, {"axes": [1]}, large=True, slack=4),
    Case("Max", lambda: [normal(1024, 1024)], MAX, {"axes": [1]}, large=True),
    Case("Min", lambda: [normal(64, 128, 128)], MIN, {"axes": [1]}, large=True),
    Fails("Sum", [normal(2, 3)], BAD, "axis 2 is out of range", {"axes": [2]}),
    Fails("Sum", [normal(2, 3)], BAD, "twice", {"axes": [1, -1]}),
    Fails("Sum", [booleans(2)], BAD, "bool"),
    Fails("Mean", [normal(2)], BAD, "int32", dtypes=("int32",)),
]

for op, identity in {"Sum": 0, "Prod": 1, "Mean": nan, "Max": -inf, "Min": inf}.items():
    CASES.append(Case(op, [normal(2, 0)], np.full(2, float(identity)), {"axes": [1]}, order=0))

for op, reference in {"Sum": SUM, "Prod": PROD, "Max": MAX, "Min": MIN}.items():
    odd = 2 * integers(-60, 60, 5, 40) + 1
    CASES += [
        Case(op, [odd], reference, {"axes": [1]}, dtypes=INTEGERS),
        Case(op, [odd], reference, {"axes": [0]}, dtypes=("int8", "uint16", "int64")),
    ]

for op, reference in {"Max": MAX, "Min": MIN}.items():
    CASES += [Case(op, [with_nan(4, 70)], reference, {"axes": [axis]}) for axis in (0, 1)]
    CASES.append(Case(op, [integers(0, 2, 9, 2)], reference, {"axes": [1]}, dtypes=BOOL))

for op, function in {"All": np.all, "Any": np.any, "CountNonzero": np.count_nonzero}.items():
    CASES += [
        Case(op, [integers(-1, 2, 12, 2)], over_axes(function), {"axes": [1]}, dtypes=ALL),
        Case(op, [[nan, -0.0, 0.5]], over_axes(function), {"keepdims": True}, dtypes=F64),
        Case(op, [booleans(0, 2)], over_axes(function), {"axes": [0]}),
    ]

# Long rows: with both zeros, with one or both infinities, and with the extreme at every place.
ODD_ROWS = np.repeat([[-0.0, 0.0], [0.0, -0.0], [inf, inf], [-inf, -inf], [inf, -inf]], 300, 1)
SPIKES = np.vstack([np.eye(131), -np.eye(131)])

for op, function in {"ArgMax": np.argmax, "ArgMin": np.argmin}.items():
    CASES += [
        Case(op, [integers(-5, 5, 3, 600)], function, {"axis": -1}, dtypes=ALL),
        Case(op, [integers(-3, 3, 2, 9, 21)], function, {"axis": 1, "keepdims": True}),
        Case(op, [with_nan(4, 40)], function, {"axis": 1}),
        Case(op, [with_nan(4, 5)], function, dtypes=F64),
        Case(op, [[[-0.0, 0.0], [0.0, -0.0], [inf, inf], [-inf, -inf]]], function, {"axis": 1}),
        *[Case(op, [x], function, {"axis": 1}, dtypes=WIDE_FLOATS) for x in (ODD_ROWS, SPIKES)],
        Case(op, [normal(9, 1031)], function, {"axis": 1}, dtypes=WIDE_FLOATS),
        Case(op, [normal()], function, dtypes=F64),
        Case(op, [normal(0, 2)], function, {"axis": 1}, dtypes=F64),
        Case(op, lambda: [integers(0, 200_000, 1 << 20)], function, large=True),
        Case(op, lambda: [normal(1024, 1024)], function, {"axis": 0}, large=True),
        Fails(op, [normal(2, 0)], BAD, "no element", {"axis": 1}),
        Fails(op, [normal(2)], BAD, "axis -2 is out of range", {"axis": -2}),
    ]

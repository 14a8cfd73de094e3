"""Constants, views and shapes."""

import numpy as np
from harness.case import DTYPE, Case, Constant, Fails, booleans, integers, normal
from harness.dtypes import ALL, FLOATS, INTEGERS, WIDE_FLOATS

BAD = "INVALID_ARGUMENT"
EVERY_SIZE = ("bool", "uint8", "int16", "bfloat16", "float32", "int64", "float64")
SPECIAL = np.array([0.0, -0.0, np.inf, -np.inf, np.nan, 5e-324, 1e-45, 0.1, 1 + 2.0**-52])


def same(x):
    return x


def sum_to(x, shape):
    padded = (1,) * (x.ndim - len(shape)) + tuple(shape)
    axes = tuple(axis for axis, size in enumerate(padded) if size != x.shape[axis])
    return x.sum(axes, dtype=x.dtype).reshape(shape)


def sliced(x, begin, end, step):
    return x[tuple(map(slice, begin, end, step))]


def exact(op, inputs, reference, attrs=None, dtypes=WIDE_FLOATS):
    return Case(op, inputs, reference, attrs or {}, dtypes=dtypes, ulps=0)


def shaped(op, reference, x, shape, **options):
    """The shape as an attribute, and as a tensor."""
    options.setdefault("dtypes", WIDE_FLOATS)
    dims = Constant(np.array(shape, "int64"))
    return [
        Case(op, [x], reference, {"shape": shape}, **options),
        Case(op, [x, dims], lambda x, dims: reference(x, shape), **options),
    ]


def slice_attrs(*bounds):
    return dict(zip(("begin", "end", "step"), map(list, zip(*bounds, strict=True)), strict=True))


def constant(value):
    return Case("Const", [], value, {"value": value}, output_dtypes=value.dtype.name, ulps=0)


def scalar(op, value, dtypes):
    def filled(value, dtype):
        return np.array(value).astype(dtype)

    attrs = {"value": value, "dtype": DTYPE}
    return Case(op, [], filled, attrs, dtypes=dtypes, output_dtypes=DTYPE, ulps=0)


with np.errstate(all="ignore"):
    CONSTANTS = [SPECIAL.astype(dtype) for dtype in FLOATS]

CASES = [
    *map(constant, CONSTANTS),
    *map(constant, [normal(5, 7), normal(0, 3), booleans(2, 2), np.array(2**64 - 1, "uint64")]),
    *(scalar("Scalar", value, FLOATS) for value in (0.1, -0.0, np.inf, np.nan, 1e-40)),
    scalar("Scalar", 3.0, INTEGERS),
    scalar("IntScalar", 1, ALL),
    scalar("IntScalar", 2**63 - 1, ("int64", "uint64", "float64")),
    scalar("IntScalar", -(2**53) - 1, ("int64",)),
    exact("Identity", [normal(2, 3) * 9], same, dtypes=ALL),
    exact("Identity", [SPECIAL], same),
    exact("IdentityN", [normal(2), booleans(3), normal(), normal(0)], lambda *xs: xs),
    Case("StopGradient", [normal(2, 3)], same, ulps=0, order=0, gradients=[0.0]),
    *(
        exact("Shape", [normal(*shape)], np.array(shape, "int64"))
        for shape in [(), (3,), (2, 0, 4), (1,) * 15 + (2,)]
    ),
    *shaped("Reshape", np.reshape, normal(2, 3, 4) * 9, [4, 6], dtypes=EVERY_SIZE, ulps=0),
    *shaped("Reshape", np.reshape, normal(2, 3, 4), [3, -1, 2], ulps=0),
    *shaped("Reshape", np.reshape, normal(1, 1), [], ulps=0),
    *shaped("Reshape", np.reshape, normal(0, 3), [3, 0, 5], ulps=0),
    *shaped("Reshape", np.reshape, normal(6), [1] * 14 + [2, 3], ulps=0),
    Fails("Reshape", [normal(2, 3)], BAD, r"\[2, 3\]", {"shape": [4]}),
    Fails("Reshape", [normal(2, 3)], BAD, "", {"shape": [-1, -1]}),
    Fails("Reshape", [normal(2, 3)], BAD, "", {"shape": [-1, 4]}),
    Fails("Reshape", [normal(2, 3)], BAD, "", {"shape": [-2, -3]}),
    Fails("Reshape", [normal(0, 3)], BAD, "", {"shape": [0, -1]}),
    Fails("Reshape", [normal(0)], BAD, "", {"shape": [2**32, 2**32]}),
    Fails("Reshape", [normal(1), Constant(np.ones(17, "int64"))], BAD),
    Fails("Reshape", [normal(2), Constant(np.array([2], "int8"))], BAD),
    *shaped("BroadcastTo", np.broadcast_to, normal(3, 1) * 9, [2, 3, 4], dtypes=EVERY_SIZE, ulps=0),
    *shaped("BroadcastTo", np.broadcast_to, normal(), [5], ulps=0),
    *shaped("BroadcastTo", np.broadcast_to, normal(1, 2), [0, 2], ulps=0),
    Fails("BroadcastTo", [normal(3)], BAD, r"\[3\]", {"shape": [2, 4]}),
    Fails("BroadcastTo", [normal(1, 3)], BAD, "", {"shape": [3]}),
    Fails("BroadcastTo", [normal()], BAD, "", {"shape": [2**40, 2**40]}),
    *shaped("SumTo", sum_to, normal(2, 3, 4), [3, 1], dtypes=FLOATS),
    *shaped("SumTo", sum_to, integers(-9, 9, 2, 3), [], dtypes=("int8", "int64", "float64")),
    *shaped("SumTo", sum_to, normal(2, 3), [2, 3]),
    *shaped("SumTo", sum_to, normal(0, 3), [1, 3]),
    Fails("SumTo", [normal(2, 3)], BAD, r"\[2, 3\]", {"shape": [2]}),
    Fails("SumTo", [normal(3)], BAD, "", {"shape": [1, 3]}),
    *(
        exact("Transpose", [x], lambda x, perm: x.transpose(perm), {"perm": perm}, dtypes)
        for x, perm, dtypes in [
            (normal(19, 35) * 9, [1, 0], EVERY_SIZE),
            (normal(2, 3, 4), [-1, 0, 1], WIDE_FLOATS),
            (normal(), [], WIDE_FLOATS),
            (normal(0, 2), [1, 0], WIDE_FLOATS),
            (normal(*[2, 1] * 8), list(range(16))[::-1], WIDE_FLOATS),
        ]
    ),
    *(Fails("Transpose", [normal(2, 3)], BAD, "", {"perm": p}) for p in ([0, 0], [0], [0, 2])),
    *(
        exact("ExpandDims", [x], lambda x, axes: np.expand_dims(x, axes), {"axes": axes})
        for x, axes in [(normal(2, 3), [0, -1]), (normal(2, 3), [3, 1]), (normal(), [0])]
    ),
    *(Fails("ExpandDims", [normal(2)], BAD, "", {"axes": a}) for a in ([2], [0, 0], range(16))),
    exact("Slice", [normal(4, 9) * 9], sliced, slice_attrs((1, 3, 1), (0, 9, 2)), EVERY_SIZE),
    *(
        exact("Slice", [normal(5, 6)], sliced, slice_attrs(*bounds))
        for bounds in [
            [(-1, -99, -1), (4, 0, -3)],
            [(-99, 99, 1), (-2, 2**63 - 1, 1)],
            [(3, 1, 1), (0, 6, 1)],
            [(0, 5, 2**63 - 1), (2**63 - 1, -(2**63), -(2**63))],
        ]
    ),
    Fails("Slice", [normal(4)], BAD, "", slice_attrs((0, 4, 0))),
    Fails("Slice", [normal(4)], BAD, "", slice_attrs((0, 4, 1), (0, 1, 1))),
]

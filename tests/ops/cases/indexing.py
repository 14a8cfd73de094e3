"""Reading and replacing parts of a tensor."""

import numpy as np
from harness.case import DTYPE, Case, Fails, indices, integers, normal
from harness.dtypes import INTEGERS, NUMBERS

BAD, OUTSIDE = "INVALID_ARGUMENT", "OUT_OF_RANGE"
EVERY_WIDTH = ("bool", "bfloat16", "float32", "float64")
F64 = ("float64",)


def key(x, parts, axis):
    return (slice(None),) * (axis % x.ndim) + tuple(parts)


def index(x, *parts, axis=0):
    return x[key(x, parts, axis)]


def add_along_axis(g, positions, axis, size):
    chosen = np.moveaxis(positions % size, axis, -1)[..., None] == np.arange(size)
    return np.moveaxis((np.moveaxis(g, axis, -1)[..., None] * chosen).sum(-2), -1, axis)


def scatter_add(x, updates, *parts, axis=0):
    y = x.copy()
    np.add.at(y, key(x, parts, axis), updates)
    return y


def scatter_update(x, updates, *parts, axis=0):
    y = x.copy()
    y[key(x, parts, axis)] = updates
    return y


def slice_update(x, update, begin, end, step):
    return scatter_update(x, update, *map(slice, begin, end, step))


def gather_nd(x, coordinates):
    return index(x, *np.moveaxis(coordinates, -1, 0))


def window(x, start, size, axis):
    return slice(start % x.shape[axis], start % x.shape[axis] + size)


def dynamic_slice(x, start, size, axis=0):
    return index(x, window(x, start, size, axis), axis=axis)


def dynamic_slice_update(x, update, start, axis=0):
    return scatter_update(x, update, window(x, start, update.shape[axis], axis), axis=axis)


def one_hot(labels, depth, dtype):
    return np.eye(depth, dtype=dtype)[labels]


def bounds(*axes):
    return dict(zip(("begin", "end", "step"), map(list, zip(*axes, strict=True)), strict=True))


def moved(op, inputs, reference, dtypes=F64, **attrs):
    return Case(op, inputs, reference, attrs, dtypes=dtypes, ulps=0)


CASES = [
    moved("Index", [normal(4, 9), indices(-4, 4, 2, 3)], index, EVERY_WIDTH),
    moved("Index", [normal(2, 3, 4, 2), indices(-3, 3, 2, 1), indices(-4, 4, 3)], index, axis=1),
    moved("Index", [normal(3, 2, 3, 2), indices(0, 3)], index),
    moved("Index", [normal(3, 4), indices(0, 4, 0)], index, axis=-1),
    Case("Index", lambda: [normal(1024, 1024), *indices(0, 1024, 2, 1 << 20)], index, large=True),
    Fails("Index", [normal(2, 3), [0], [-4]], OUTSIDE, "index -4 .* size 3"),
    Fails("Index", [normal(2), [0], [0]], BAD, "too many"),
    Fails("Index", [normal(2, 2), [0, 1], [0, 1, 1]], BAD, "broadcast"),
    Fails("Index", [normal(2)], BAD, "at least one"),
    *[
        moved("Gather", [normal(2, 5), indices(0, 5, 3).astype(t)], np.take, axis=1)
        for t in INTEGERS
    ],
    Case("Gather", [normal(3), [2, -1, 0]], np.take, gradients=[[1, 0, 2]]),
    Case("Gather", lambda: [normal(4096, 128), indices(0, 4096, 8192)], index, large=True),
    Fails("Gather", [normal(3), [0, 3]], OUTSIDE, "index 3 .* size 3"),
    Fails("Gather", [normal(3), np.uint64([2**64 - 1])], OUTSIDE, "index 18446744073709551615"),
    Fails("Gather", [normal(3), [-(2**63)]], OUTSIDE, "index -9223372036854775808"),
    Fails("Gather", [normal(0), [0]], OUTSIDE, "size 0"),
    Fails("Gather", [normal(3), [0.0]], BAD, "float32"),
    moved("GatherNd", [normal(3, 3, 2), indices(-3, 3, 4, 2)], gather_nd),
    moved("GatherNd", [normal(3), indices(0, 1, 2, 0)], lambda x, _: np.stack([x, x])),
    Fails("GatherNd", [normal(3), [[0, 0]]], BAD, "too many"),
    moved("TakeAlongAxis", [normal(2, 4, 3), indices(-4, 4, 2, 5, 3)], np.take_along_axis, axis=1),
    moved("TakeAlongAxis", [normal(3, 4), indices(0, 4, 1, 2)], np.take_along_axis, axis=-1),
    Case(
        "TakeAlongAxis",
        lambda: [normal(40, 100, 70), indices(-100, 100, 40, 130, 70)],
        np.take_along_axis,
        {"axis": 1},
        large=True,
    ),
    Case(
        "TakeAlongAxisGrad",
        [normal(2, 5, 3), indices(-4, 4, 2, 5, 3)],
        add_along_axis,
        {"axis": 1, "size": 4},
    ),
    Case(
        "TakeAlongAxisGrad",
        [normal(3, 9), indices(0, 4, 3, 9)],
        add_along_axis,
        {"axis": -1, "size": 4},
    ),
    Fails("TakeAlongAxisGrad", [normal(2), [0, 4]], OUTSIDE, "index 4", {"axis": 0, "size": 4}),
    Fails("TakeAlongAxis", [normal(3, 4), indices(0, 4, 2, 2)], BAD, "line up"),
    Fails("TakeAlongAxis", [normal(1, 4), [[4]]], OUTSIDE, "index 4"),
    Case("ScatterAdd", [*integers(-9, 9, 2, 3, 9), [2, -1, 0]], scatter_add, dtypes=NUMBERS),
    Case(
        "ScatterAdd",
        [normal(2, 3, 4), normal(2, 1), *indices(0, 3, 2, 7)],
        scatter_add,
        {"axis": 1},
    ),
    Case("ScatterAdd", [normal(3), normal(0), indices(0, 3, 0)], scatter_add, dtypes=F64),
    Case(
        "ScatterAdd",
        lambda: [normal(1024, 128), normal(8192, 128), indices(0, 1024, 8192)],
        scatter_add,
        large=True,
    ),
    Case(
        "ScatterAdd",
        [normal(3, 131), normal(5, 131), indices(0, 3, 5)],
        scatter_add,
        dtypes=NUMBERS,
        order=0,
    ),
    Fails("ScatterAdd", [normal(3), normal(1), [3]], OUTSIDE, "index 3"),
    Fails("ScatterAdd", [normal(3), normal(3), [0, 1]], BAD, r"updates from \[3\] to \[2\]"),
    moved("ScatterUpdate", [normal(4, 9), normal(3, 9), [1, -1, 1]], scatter_update, EVERY_WIDTH),
    moved(
        "ScatterUpdate", [normal(2, 3, 3), normal(), *indices(0, 3, 2, 6)], scatter_update, axis=1
    ),
    moved("ScatterUpdate", [normal(3, 2), normal(2), indices(0, 3)], scatter_update),
    Case(
        "ScatterUpdate", [normal(2), normal(2), [1, 1]], scatter_update, gradients=[[1, 0], [0, 1]]
    ),
    Fails("ScatterUpdate", [normal(3), normal(), [-4]], OUTSIDE, "index -4"),
    moved(
        "SliceUpdate",
        [normal(4, 5), normal(2, 3)],
        slice_update,
        EVERY_WIDTH,
        **bounds((1, 3, 1), (-1, -9, -2)),
    ),
    moved("SliceUpdate", [normal(4, 3), normal(3)], slice_update, **bounds((0, 9, 2))),
    moved("SliceUpdate", [normal(3), normal(3)], slice_update, **bounds((-1, -4, -1))),
    moved("SliceUpdate", [normal(3), normal(0)], slice_update, **bounds((2, 1, 1))),
    moved("SliceUpdate", [normal(3, 2), normal()], slice_update, **bounds((1, 3, 2**63 - 1))),
    Fails("SliceUpdate", [normal(4), normal(3)], BAD, r"\[3\] to \[2\]", bounds((0, 2, 1))),
    moved("DynamicSlice", [normal(5, 3), np.int32(1)], dynamic_slice, size=3),
    moved("DynamicSlice", [normal(2, 5), -2], dynamic_slice, size=2, axis=-1),
    moved("DynamicSlice", [normal(2), 0], dynamic_slice, size=0),
    Fails("DynamicSlice", [normal(5), -1], OUTSIDE, "index 5", {"size": 2}),
    Fails("DynamicSlice", [normal(5), -6], OUTSIDE, "index -6", {"size": 2}),
    Fails("DynamicSlice", [normal(5), 0], BAD, "do not fit", {"size": 6}),
    moved("DynamicSliceUpdate", [normal(5, 3), normal(2, 3), 3], dynamic_slice_update),
    moved("DynamicSliceUpdate", [normal(2, 5), normal(1, 2), -4], dynamic_slice_update, axis=1),
    Fails("DynamicSliceUpdate", [normal(5), normal(2), 4], OUTSIDE, "index 5"),
    moved("OneHot", [indices(-4, 4, 2, 3)], one_hot, (*EVERY_WIDTH, "int8"), depth=4, dtype=DTYPE),
    Fails("OneHot", [[4]], OUTSIDE, "index 4", {"depth": 4, "dtype": "float32"}),
    Case("ResolveIndex", [np.int8([-128, 127])], [172, 127], {"size": 300}),
]

"""Making, joining, splitting, rearranging and extending tensors."""

import numpy as np
from harness.case import DTYPE, Case, Constant, Fails, normal
from harness.dtypes import ALL, NUMBERS

from cases.indexing import BAD, EVERY_WIDTH, moved


def made(op, reference, dtypes=("int32", "float32"), **attrs):
    return moved(op, [], reference, dtypes, **attrs, dtype=DTYPE)


def concat(*xs, axis=0):
    return np.concatenate(xs, axis)


def split(x, sizes, axis=0):
    rest = x.shape[axis] - sum(sizes) - 1
    return tuple(np.split(x, np.cumsum([rest if n < 0 else n for n in sizes])[:-1], axis))


def with_axes(function):
    def reference(x, axes=None, **others):
        return function(x, *others.values(), axis=None if axes is None else tuple(axes))

    return reference


def pad(x, before, after, mode="constant", value=0):
    options = {"constant_values": value} if mode == "constant" else {}
    return np.pad(x, list(zip(before, after, strict=True)), mode, **options)


def linspace(count, **others):
    return np.linspace(num=count, **others)


def eye(rows, columns, k, dtype):
    return np.eye(rows, columns, k, dtype)


def tile(x, repeats):
    return np.tile(x, repeats)


F32 = {"dtype": "float32"}

CASES = [
    made("Iota", lambda count, dtype: np.arange(count).astype(dtype), NUMBERS, count=300),
    made("Iota", lambda count, dtype: np.zeros(0, dtype), count=0),
    Case(
        "Iota",
        [],
        lambda count, dtype: np.arange(count, dtype=dtype),
        {"count": 1 << 20, "dtype": DTYPE},
        large=True,
    ),
    Fails("Iota", [], BAD, "negative", {"count": -1, **F32}),
    made("Zeros", np.zeros, ALL, shape=[2, 3]),
    made("Ones", np.ones, EVERY_WIDTH, shape=[]),
    made("Full", lambda shape, value, dtype: np.full(shape, value, dtype), shape=[0, 2], value=7),
    Case("Full", [Constant(np.array([2, 1]))], [[-2.5], [-2.5]], {"value": -2.5, "dtype": DTYPE}),
    Fails("Zeros", [], BAD, "negative", {"shape": [-1], **F32}),
    moved("ZerosLike", [normal(2, 3)], np.zeros_like, EVERY_WIDTH),
    moved("OnesLike", [normal(2, 3)], np.ones_like, EVERY_WIDTH),
    moved(
        "FullLike",
        [normal(3)],
        lambda x, value: np.full_like(x, value),
        ("int8", "float32"),
        value=-3,
    ),
    made("Arange", np.arange, start=0, stop=5, step=1),
    made("Arange", np.arange, start=10, stop=-3, step=-4),
    made("Arange", np.arange, start=3, stop=1, step=1),
    made("Arange", np.arange, ("int64",), start=2**60, stop=2**60 + 1024, step=255),
    made("Arange", np.arange, ("float16", "float64"), start=0.5, stop=2, step=0.25),
    Fails("Arange", [], BAD, "steps of 0", {"start": 0, "stop": 1, "step": 0, **F32}),
    Fails("Arange", [], BAD, "to nan", {"start": 0, "stop": np.nan, "step": 1, **F32}),
    *[
        made(
            "Linspace", linspace, ("float32",), start=0.1, stop=-7.3, count=count, endpoint=endpoint
        )
        for count, endpoint in [(50, True), (7, False), (1, True), (0, True)]
    ],
    made("Eye", eye, EVERY_WIDTH, rows=3, columns=4, k=1),
    made("Eye", eye, rows=3, columns=2, k=-1),
    made("Eye", lambda dtype, **_: np.zeros((2, 2), dtype), rows=2, columns=2, k=2**63 - 1),
    moved("Tril", [normal(2, 3, 4)], lambda x: np.tril(x), EVERY_WIDTH),
    moved("Tril", [np.full((2, 2), np.nan)], [[0, 0], [np.nan, 0]], k=-1),
    moved("Triu", [normal(4, 3)], np.triu, k=-1),
    *[
        Case(op, [normal(2, 2, 70, 67)], triangle, {"k": k}, dtypes=["float32"], order=0, ulps=0)
        for op, triangle in [("Tril", np.tril), ("Triu", np.triu)]
        for k in (-40, 0, 40)
    ],
    Case("Tril", lambda: [normal(1001, 999)], np.tril, large=True, ulps=0),
    Fails("Triu", [normal(3)], BAD, "two axes"),
    moved("Meshgrid", [normal(2), normal(3), normal(4)], lambda *xs: tuple(np.meshgrid(*xs))),
    moved(
        "Meshgrid",
        [normal(2), normal(3)],
        lambda x, y, indexing: tuple(np.meshgrid(x, y, indexing=indexing)),
        indexing="ij",
    ),
    Fails("Meshgrid", [normal(2)], BAD, "'yx'", {"indexing": "yx"}),
    moved("Concat", [normal(2, 3), normal(2, 0), normal(2, 17)], concat, EVERY_WIDTH, axis=-1),
    moved("Concat", [normal(1, 2) for _ in range(40)], concat),
    moved("Concat", [normal(3)], concat),
    Case("Concat", lambda: list(normal(4, 1024, 256)), concat, {"axis": 1}, large=True),
    Fails("Concat", [normal(2, 3), normal(2, 4)], BAD, r"\[2, 3\] and \[2, 4\]"),
    Fails("Concat", [normal(2), np.int8([1])], BAD, "int8"),
    Fails("Concat", [normal()], BAD, "out of range"),
    Fails("Concat", [], BAD, "at least one"),
    moved("Stack", list(normal(3, 2, 4)), lambda *xs, axis: np.stack(xs, axis), axis=-2),
    Case(
        "Stack",
        lambda: list(normal(3, 301, 500)),
        lambda *xs, axis: np.stack(xs, axis),
        {"axis": 2},
        large=True,
    ),
    Case(
        "Concat",
        lambda: [normal(999, n) for n in (3, 0, 400)],
        lambda *xs, axis: np.concatenate(xs, axis),
        {"axis": 1},
        large=True,
    ),
    moved("Stack", list(normal(2, 3, 21)), lambda *xs, axis: np.stack(xs, axis), axis=-1),
    moved("Stack", [normal(), normal()], lambda *xs: np.stack(xs)),
    Fails("Stack", [normal(2), normal(3)], BAD, r"\[2\] and \[3\]"),
    moved("Unstack", [Constant(normal(2, 3))], lambda x, axis: tuple(x.T), axis=1),
    moved("Split", [normal(2, 7)], split, sizes=[2, -1, 0, 1], axis=1),
    Fails("Split", [normal(5)], BAD, "divide up", {"sizes": [2, 2]}),
    Fails("Split", [normal(5)], BAD, "divide up", {"sizes": [-1, -1]}),
    moved("Squeeze", [normal(1, 3, 1)], with_axes(np.squeeze)),
    moved("Squeeze", [normal(1, 3, 1)], with_axes(np.squeeze), axes=[-1]),
    Fails("Squeeze", [normal(2, 1)], BAD, "not of size 1", {"axes": [0]}),
    moved("MoveAxis", [normal(2, 3, 4, 1)], np.moveaxis, source=[0, -1], destination=[2, 0]),
    Fails("MoveAxis", [normal(2, 3)], BAD, "one length", {"source": [0], "destination": []}),
    moved("Flip", [normal(2, 3, 4)], with_axes(np.flip), axes=[0, -1]),
    moved("Flip", [normal(3, 0)], with_axes(np.flip)),
    moved("Flip", [normal()], with_axes(np.flip)),
    moved("Roll", [normal(3, 4)], with_axes(np.roll), shifts=[-7]),
    moved("Roll", [normal(3, 4)], with_axes(np.roll), shifts=[1, 6, 4], axes=[0, 1, -1]),
    moved("Roll", [normal(3, 0)], with_axes(np.roll), shifts=[2], axes=[0, 1]),
    Fails("Roll", [normal(3)], BAD, "one shift", {"shifts": [1, 2]}),
    moved("Tile", [normal(2, 3)], tile, repeats=[2, 1, 3]),
    moved("Tile", [normal(2, 3)], tile, repeats=[0]),
    moved("Tile", [normal(*[1] * 14, 2, 3)], tile, repeats=[2, 2]),
    Fails("Tile", [normal(4)], BAD, "too many elements", {"repeats": [2**62]}),
    moved("Repeat", [normal(2, 3)], np.repeat, repeats=[2]),
    moved("Repeat", [normal(2, 5, 2)], np.repeat, repeats=[2, 2, 0, 1, 3], axis=1),
    moved("Repeat", [normal()], np.repeat, repeats=[3]),
    Fails("Repeat", [normal(3)], BAD, "not 2", {"repeats": [1, 2]}),
    Fails("Repeat", [normal(3)], BAD, "negative", {"repeats": [-1]}),
    moved("Pad", [normal(2, 3)], pad, EVERY_WIDTH, before=[1, 0], after=[2, 1], value=1),
    moved("Pad", [normal(0)], pad, before=[1], after=[2]),
    *[
        moved("Pad", [normal(3, 1, 2)], pad, before=[7, 2, 0], after=[1, 0, 5], mode=mode)
        for mode in ("edge", "reflect", "symmetric", "wrap")
    ],
    *[
        moved("Pad", [normal(3, 2, 4)], pad, before=[2, 0, 1], after=[1, 1, 3], mode=mode)
        for mode in ("reflect", "symmetric", "wrap")
    ],
    # Large enough to be padded in bands.
    *[
        Case(
            "Pad",
            lambda: [normal(1, 301, 23, 29)],
            pad,
            {"before": [0, 2, 1, 0], "after": [0, 1, 3, 2], "mode": mode},
            large=True,
        )
        for mode in ("constant", "edge", "reflect", "wrap")
    ],
    moved(
        "Tile",
        [normal(2, 1, 3, 2, 2)],
        lambda x, repeats: np.tile(x, repeats),
        repeats=[2, 3, 1, 2, 2],
    ),
    Fails("Pad", [normal(2)], BAD, "'mirror'", {"before": [1], "after": [1], "mode": "mirror"}),
    Fails("Pad", [normal(0)], BAD, "empty", {"before": [1], "after": [1], "mode": "edge"}),
    Fails("Pad", [normal(2, 2)], BAD, "each axis", {"before": [1], "after": [1]}),
]

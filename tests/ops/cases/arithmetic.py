"""Arithmetic and rounding."""

import itertools

import numpy as np
from harness.case import Case, Constant, Fails, distinct, normal, uniform
from harness.dtypes import FLOATS, INTEGERS, SIGNED, UNSIGNED, WIDE_FLOATS, convert
from harness.elementwise import (
    CORNERS,
    INF,
    NAN,
    corner_grid,
    extremes,
    integer_case,
    standard_cases,
    times,
)

ANY, POSITIVE, NEGATIVE = (-3, 3), (0.5, 3), (-3, -0.5)


def sign(x):
    return np.where(x == 0, x, np.sign(x))


def div_no_nan(x, y):
    return np.where(y == 0, 0.0, x / y)


def clip(x, low, high):
    return np.minimum(np.maximum(x, low), high)


def power(x, y):
    """An array of exponents keeps NumPy from taking short cuts of its own."""
    return np.power(x, np.full(x.shape, y))


def floats():
    for op, reference, *ranges in [
        ("Neg", np.negative, ANY),
        ("Abs", np.abs, NEGATIVE),
        ("Square", np.square, ANY),
        ("Reciprocal", np.reciprocal, POSITIVE),
        ("Add", np.add, ANY, ANY),
        ("Sub", np.subtract, ANY, ANY),
        ("Mul", np.multiply, ANY, ANY),
        ("Div", np.divide, ANY, POSITIVE),
        ("MulNoNan", times, ANY, ANY),
        ("DivNoNan", div_no_nan, ANY, POSITIVE),
        ("CopySign", np.copysign, NEGATIVE, ANY),
        ("FloorMod", np.mod, (-5.9, -4.6), (2, 2.2)),
    ]:
        yield from standard_cases(op, reference, *ranges, ulps=0.5)
    for op, reference in [
        ("Sign", sign),
        ("Floor", np.floor),
        ("Ceil", np.ceil),
        ("Round", np.rint),
        ("Trunc", np.trunc),
    ]:
        yield from standard_cases(op, reference, ANY, ulps=0.5, order=0)
    yield from standard_cases("FloorDiv", np.floor_divide, (-99, 99), POSITIVE, ulps=1, order=0)
    yield Case("FloorDiv", [[1.0, 6.0, -1.0], [0.1, 0.2, 0.1]], np.floor_divide, order=0)
    yield Case(
        "FloorMod",
        [uniform(-1e30, 1e30, 20), normal(20)],
        np.mod,
        order=0,
        ulps=0.5,
        dtypes=WIDE_FLOATS,
    )


def extrema():
    for op, reference in [("Maximum", np.maximum), ("Minimum", np.minimum)]:
        yield from standard_cases(op, reference, ANY, ANY)
        yield Case(op, [[1.0, 2.0], [1.0, 2.0]], reference, order=0, gradients=[[0.5, 0.5]] * 2)
    yield from standard_cases("Clip", clip, ANY, NEGATIVE, POSITIVE)
    yield Case("Clip", [distinct(40), -3.0, 5.0], clip, dtypes=SIGNED)
    yield Case("Clip", [distinct(40), 3.0, 5.0], clip, dtypes=UNSIGNED)


def powers():
    yield from standard_cases("Pow", np.power, POSITIVE, ANY, ulps=4, corners=False)
    yield Case("Pow", corner_grid(2), np.power, ulps=4, order=0, dtypes=WIDE_FLOATS)
    for y in [1.0, 2.0, 3.0, 4.0, -1.0, -2.0, 0.5, -0.5]:
        yield Case("Pow", [CORNERS, Constant(y)], power, ulps=3, order=0, dtypes=("float32",))
        yield Case("Pow", [uniform(*POSITIVE, 19), y], power, ulps=3, dtypes=("float64",))
    yield Case(
        "Pow",
        [[0.0, 0.0, 0.0, 2.0], [2.0, 1.0, 0.0, 0.0]],
        np.power,
        order=0,
        gradients=[[0, 1, 0, 0], [0, 0, 0, np.log(2)]],
    )


def neighbours():
    for dtype in FLOATS:

        def reference(x, y, dtype=dtype):
            step = np.nextafter(convert(x, dtype), convert(y, dtype)).astype("float64")
            return np.where(x == y, y, step)

        yield Case("NextAfter", corner_grid(2), reference, dtypes=(dtype,), ulps=0, order=0)
    yield Case("NextAfter", [normal(5), normal(5) + 9], np.nextafter, dtypes=("float64",))


def integers():
    for dtype in INTEGERS:
        x = extremes(dtype)
        column = x[:12, None]
        for op, reference in [
            ("Neg", np.negative),
            ("Abs", np.abs),
            ("Sign", np.sign),
            ("Square", np.square),
        ]:
            yield integer_case(op, reference, x)
        for op, reference in [
            ("Add", np.add),
            ("Sub", np.subtract),
            ("Mul", np.multiply),
            ("Maximum", np.maximum),
            ("Minimum", np.minimum),
        ]:
            yield integer_case(op, reference, column, x)
        yield integer_case("FloorDiv", np.floor_divide, column, x[x != 0])
        yield integer_case("FloorMod", np.mod, column, x[x != 0])
        yield integer_case("Pow", np.power, column, x[x >= 0])
    # Rows that are divided as floats, up to the limit of that and past it.
    for dtype, bits in itertools.product(["int64", "uint64"], [50, 51, 53]):
        x = np.array(
            [1, 2, 3, 7, 2**25 + 1, 2**bits // 3, *(2**bits - k for k in (1, 2, 3))], dtype
        )
        x = np.tile(np.concatenate([x, -x]) if dtype == "int64" else x, 4)
        for op, reference in [("FloorDiv", np.floor_divide), ("FloorMod", np.mod)]:
            yield integer_case(op, reference, x[:18, None], x)
    for op in ["Floor", "Ceil", "Round", "Trunc"]:
        yield integer_case(op, np.copy, extremes("int64"))


CASES = [
    *floats(),
    *extrema(),
    *powers(),
    *neighbours(),
    *integers(),
    Case("Abs", [[-2.0, 0.0, 3.0]], np.abs, order=0, gradients=[[-1, 0, 1]]),
    Case("MulNoNan", [[INF, NAN, 2.0], [0.0, 0.0, 3.0]], np.array([0.0, 0.0, 6.0]), order=0),
    Case("DivNoNan", [[1.0], [0.0]], div_no_nan, order=0, gradients=[[0], [0]]),
    Case("Add", [normal(), normal()], np.add),
    Case("Add", [normal(2, 0, 3), normal(1, 3)], np.add),
    Case("Mul", [normal(*[2, 1] * 8), normal(*[1, 2] * 3)], np.multiply, dtypes=WIDE_FLOATS),
    Case("Add", lambda: [normal(1 << 17, 7), normal(7)], np.add, large=True),
    Case("Mul", lambda: [normal(1 << 10, 1), normal(1, 1000)], np.multiply, large=True),
    Fails("Add", [normal(2), normal(3)], "INVALID_ARGUMENT", r"\[2\].*\[3\]"),
    Fails("Add", [normal(2), np.arange(2)], "INVALID_ARGUMENT", "float32.*int64"),
    Fails("Add", [normal(2), normal(2)], "INVALID_ARGUMENT", "bool", dtypes=("bool",)),
    Fails("Div", [normal(2), normal(2)], "INVALID_ARGUMENT", "int32", dtypes=("int32",)),
    Fails("FloorDiv", [[4.0, 2.0], [1.0, 0.0]], "INVALID_ARGUMENT", "by zero", dtypes=INTEGERS),
    Fails("FloorMod", [[4.0, 2.0], 0.0], "INVALID_ARGUMENT", "by zero", dtypes=INTEGERS),
    Fails("Pow", [[4.0, 2.0], [1.0, -1.0]], "INVALID_ARGUMENT", "negative power", dtypes=SIGNED),
]

"""Comparisons, tests, logic, bit operations and selection."""

import numpy as np
from harness.case import Case, Fails, booleans, integers, normal
from harness.dtypes import ALL, INTEGERS
from harness.elementwise import CORNERS, LARGE, NAN, corner_grid, extremes, integer_case

TRUTH_TABLE = [np.array([[False], [True]]), np.array([False, True] * 20)]


def comparisons():
    for op, reference in [
        ("Equal", np.equal),
        ("NotEqual", np.not_equal),
        ("Less", np.less),
        ("LessEqual", np.less_equal),
        ("Greater", np.greater),
        ("GreaterEqual", np.greater_equal),
    ]:
        yield Case(op, corner_grid(2), reference)
        yield Case(op, lambda: [normal(LARGE), normal(LARGE)], reference, large=True)
        yield integer_case(op, reference, *TRUTH_TABLE)
        for dtype in INTEGERS:
            yield integer_case(op, reference, extremes(dtype)[:12, None], extremes(dtype))


def classifications():
    yield Case("Signbit", [np.tile(CORNERS, 3)], np.signbit)
    for op, reference in [("IsNan", np.isnan), ("IsInf", np.isinf), ("IsFinite", np.isfinite)]:
        yield Case(op, [np.tile(CORNERS, 3)], reference)
        yield Case(op, [integers(0, 2, 5)], reference, dtypes=("bool", "int32"))
        yield Case(op, lambda: [normal(LARGE)], reference, large=True)


def bits():
    for name, reference in [
        ("And", np.bitwise_and),
        ("Or", np.bitwise_or),
        ("Xor", np.bitwise_xor),
    ]:
        yield integer_case(f"Logical{name}", reference, *TRUTH_TABLE)
        yield integer_case(f"Bitwise{name}", reference, *TRUTH_TABLE)
        for dtype in INTEGERS:
            x = extremes(dtype)
            yield integer_case(f"Bitwise{name}", reference, x[:12, None], x)
    yield integer_case("LogicalNot", np.logical_not, booleans(40))
    yield integer_case("Invert", np.logical_not, booleans(40))
    for dtype in INTEGERS:
        x = extremes(dtype)
        counts = np.arange(-2, 67).astype(dtype)
        yield integer_case("Invert", np.invert, x)
        yield integer_case("LeftShift", np.left_shift, x[:12, None], counts)
        yield integer_case("RightShift", np.right_shift, x[:12, None], counts)


CASES = [
    *comparisons(),
    *classifications(),
    *bits(),
    Case("Select", [booleans(70), integers(-9, 9, 70), integers(-9, 9, 70)], np.where, dtypes=ALL),
    Case("Select", [booleans(3, 1), normal(), normal(5)], np.where),
    Case(
        "Select",
        [np.array([True, False]), [1.0, NAN], [NAN, 2.0]],
        np.where,
        gradients=[[1, 0], [0, 1]],
    ),
    Case("Select", lambda: [booleans(LARGE), normal(LARGE), normal(LARGE)], np.where, large=True),
    Fails("Select", [normal(2), normal(2), normal(2)], "INVALID_ARGUMENT", "must be bool"),
    Fails("Select", [booleans(2), normal(2), np.arange(2)], "INVALID_ARGUMENT", "float32.*int64"),
    Fails("LogicalAnd", [np.arange(2), np.arange(2)], "INVALID_ARGUMENT", "int64"),
    Fails("BitwiseAnd", [normal(2), normal(2)], "INVALID_ARGUMENT", "float32"),
]

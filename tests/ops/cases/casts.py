"""Ops that pass elements on: converted, reinterpreted, packed or checked."""

import numpy as np
from harness.case import Case, Fails, booleans, integers, normal
from harness.dtypes import ALL, FLOATS, INTEGERS, convert
from harness.elementwise import CORNERS, INF, LARGE, NAN, extremes

BORDERS = [sign * 2.0**bits for bits in (7, 8, 15, 16, 31, 32, 63, 64) for sign in (1, -1)]
REALS = np.concatenate([CORNERS, BORDERS, [0.9, -0.9, 126.9, 254.5, 65519.0, 65520.0, 1e-7, 1e39]])


def cast(x, dtype):
    if dtype == "bool":
        return x != 0
    if dtype in INTEGERS and x.dtype.kind == "f":
        info = np.iinfo(dtype)
        inside = [0 if np.isnan(v) else min(max(v, info.min), info.max) for v in x.tolist()]
        return np.array([int(v) for v in inside], dtype)
    return x.astype(dtype)


def cast_case(x, target, sources, **options):
    return Case("Cast", x, cast, {"dtype": target}, dtypes=sources, output_dtypes=target, **options)


def around_float16_ties():
    """Every tie between finite neighbours, and the doubles just beside it."""
    halves = np.arange(0x7C00, dtype="uint16").view("float16").astype("float64")
    ties = np.append(halves[:-1] + halves[1:], halves[-1] + 65536) / 2
    nudges = np.array([0, 1, -1, 1 << 31, -(1 << 31), 1 << 32, -(1 << 32)])
    return [(ties.view("int64") + nudges[:, None]).view("float64")]


def casts():
    for target in ALL:
        yield cast_case([REALS], target, FLOATS, order=0, ulps=0)
        yield cast_case([booleans(40)], target, ("bool",))
        for source in INTEGERS:
            yield cast_case([extremes(source)], target, (source,), ulps=0)
    for target in ["float16", "bfloat16", "float64"]:
        yield cast_case(lambda: [normal(LARGE)], target, ("float32",), large=True)
    yield cast_case(around_float16_ties, "float16", ("float64",), large=True, ulps=0)
    # Just above a tie, which rounding through float32 would turn into one.
    for target, half_unit in [("float16", 2.0**-11), ("bfloat16", 2.0**-8)]:
        above_tie, rounded = np.array([1 + half_unit + 2.0**-40]), np.array([1 + 2 * half_unit])
        yield Case(
            "Cast",
            [above_tie],
            convert(rounded, target),
            {"dtype": target},
            dtypes=("float64",),
            ulps=0,
            order=0,
        )


def bitcasts():
    for floating, integer in [
        ("float16", "int16"),
        ("bfloat16", "uint16"),
        ("float32", "uint32"),
        ("float64", "int64"),
    ]:
        bits = convert(CORNERS[:-1], floating).view(integer)
        yield Case("Bitcast", [CORNERS[:-1]], bits, {"dtype": integer}, dtypes=(floating,))
        yield Case(
            "Bitcast", [bits], bits.view(floating), {"dtype": floating}, dtypes=(floating,), ulps=0
        )


def checks():
    note = {"message": "in layer 3"}
    yield Case("CheckNumerics", [normal(3, 13)], lambda x, message: x, note)
    yield Case(
        "CheckNumerics", lambda: [normal(LARGE)], lambda x, message: x.copy(), note, large=True
    )
    for faults, named in [([NAN], "NaN"), ([-INF], "Inf"), ([INF, NAN], "NaN and Inf")]:
        x = np.concatenate([normal(40), faults])
        yield Fails(
            "CheckNumerics",
            [x],
            "INVALID_ARGUMENT",
            f"in layer 3.* holds {named}(?! and)",
            note,
            dtypes=FLOATS,
        )


CASES = [
    *casts(),
    *bitcasts(),
    *checks(),
    Case(
        "Cast",
        [normal(2, 3)],
        cast,
        {"dtype": "float64"},
        output_dtypes="float64",
        gradients=[np.ones((2, 3))],
    ),
    Case("Copy", [integers(-9, 9, 5, 7)], np.copy, dtypes=ALL),
    Case("Copy", lambda: [normal(1000, 1000)], np.copy, large=True),
    Fails("Bitcast", [normal(2)], "INVALID_ARGUMENT", "float32 as int64", {"dtype": "int64"}),
    Fails("Bitcast", [normal(2)], "INVALID_ARGUMENT", "bool", {"dtype": "bool"}, dtypes=("int8",)),
]

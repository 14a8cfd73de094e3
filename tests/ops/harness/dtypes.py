"""The library's dtypes, by their NumPy names."""

import ml_dtypes
import numpy as np

BOOL = ("bool",)
SIGNED = ("int8", "int16", "int32", "int64")
UNSIGNED = ("uint8", "uint16", "uint32", "uint64")
INTEGERS = SIGNED + UNSIGNED
HALVES = ("float16", "bfloat16")
WIDE_FLOATS = ("float32", "float64")
FLOATS = HALVES + WIDE_FLOATS
NUMBERS = INTEGERS + FLOATS
ALL = BOOL + NUMBERS  # in the order of tl_dtype


def is_float(array):
    return array.dtype.name in FLOATS


def finfo(dtype):
    return ml_dtypes.finfo(np.dtype(dtype))


def convert(array, dtype):
    """Rounds float64 values to `dtype`. Integers wrap, and positive values are true."""
    with np.errstate(all="ignore"):
        if dtype == "bool":
            return np.asarray(array > 0)
        if dtype in INTEGERS:
            return np.asarray(np.rint(array).astype("int64").astype(dtype))
        return array.astype(dtype)


def widen(array):
    """Floats as float64, which holds them all exactly, and anything else as it is."""
    with np.errstate(invalid="ignore"):
        return array.astype("float64") if is_float(array) else array

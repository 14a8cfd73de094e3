"""The cases that every elementwise op has."""

import numpy as np

from harness.case import Case, uniform
from harness.dtypes import WIDE_FLOATS

INF, NAN = np.inf, np.nan
CORNERS = np.array([0.0, -0.0, 1.0, -1.0, 0.5, -2.5, 3.0, -200.0, 1e10, 1e-40, INF, -INF, NAN])
LARGE = 1 << 20


def corner_grid(arity):
    """Inputs that broadcast to every combination of the corners."""
    return [CORNERS.reshape((-1,) + (1,) * axis) for axis in range(arity)]


def standard_cases(op, reference, *ranges, ulps=None, attrs=None, corners=True, order=2):
    """A smooth case with an input in each of `ranges`, a large one, and one of corners.

    The first broadcasts, and its size is no multiple of a vector's.
    """
    shapes = [(3, 13), (13,), (3, 1)]
    small = [uniform(*bounds, *shape) for bounds, shape in zip(ranges, shapes, strict=False)]

    def large():
        return [uniform(*bounds, LARGE) for bounds in ranges]

    def case(inputs, **options):
        return Case(op, inputs, reference, attrs or {}, ulps=ulps, **options)

    cases = [case(small, order=order), case(large, large=True)]
    if corners:
        cases.append(case(corner_grid(len(ranges)), order=0, dtypes=WIDE_FLOATS))
    return cases


def extremes(dtype):
    """The ends of an integer dtype's range, and the values around zero that it holds."""
    info = np.iinfo(dtype)
    values = [info.min, info.min + 1, -7, -2, -1, 0, 1, 2, 3, 7, info.max - 1, info.max]
    return np.array([value for value in values if value >= info.min] * 4, dtype)


def integer_case(op, reference, *inputs):
    """A case whose inputs keep their own dtypes."""
    return Case(op, inputs, reference, dtypes=(inputs[0].dtype.name,))


def times(slope, cotangent):
    """A product that is zero wherever the cotangent is."""
    return np.where(cotangent == 0, 0.0, slope * cotangent)

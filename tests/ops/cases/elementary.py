"""Elementary and special functions. tests/eager/formulas_test.cc covers their whole ranges."""

import functools

import mpmath
import numpy as np
from harness.case import Case, Constant, Fails, normal, uniform
from harness.dtypes import WIDE_FLOATS
from harness.elementwise import INF, NAN, standard_cases
from scipy import special

ANY, POSITIVE, UNIT = (-3, 3), (0.2, 5), (-0.9, 0.9)


def precisely(function):
    """NumPy's own float64 functions may be a few units off."""
    return lambda *inputs: function(*(x.astype(np.longdouble) for x in inputs)).astype("float64")


def elementary():
    for op, reference, *ranges in [
        ("Sqrt", np.sqrt, POSITIVE),
        ("Rsqrt", lambda x: 1 / np.sqrt(x), POSITIVE),
        ("Hypot", np.hypot, ANY, POSITIVE),
        ("Exp", np.exp, ANY),
        ("Expm1", np.expm1, ANY),
        ("Log", np.log, POSITIVE),
        ("Log1p", np.log1p, (-0.8, 3)),
        ("Log2", np.log2, POSITIVE),
        ("Log10", np.log10, POSITIVE),
        ("Sin", np.sin, (-9, 9)),
        ("Cos", np.cos, (-9, 9)),
        ("Tan", np.tan, (-1.3, 1.3)),
        ("Asin", np.arcsin, UNIT),
        ("Acos", np.arccos, UNIT),
        ("Atan", np.arctan, ANY),
        ("Atan2", np.arctan2, POSITIVE, ANY),
        ("Sinh", np.sinh, ANY),
        ("Cosh", np.cosh, ANY),
        ("Tanh", np.tanh, ANY),
        ("Asinh", np.arcsinh, ANY),
        ("Acosh", np.arccosh, (1.2, 5)),
        ("Atanh", np.arctanh, UNIT),
    ]:
        yield from standard_cases(op, precisely(reference), *ranges, ulps=4)


def polygamma(n, x):
    return special.polygamma(n.astype(int), x)


def exact_polygamma(n, x):
    """mpmath sums its way to negative numbers, which is quick enough for these."""
    with mpmath.workprec(200):
        return np.vectorize(lambda n, x: float(mpmath.polygamma(int(n), float(x))))(n, x)


def around_zero(n, pole, dtype):
    """The floats nearest to the zero that follows a pole, and some further from it."""
    with mpmath.workprec(100):
        zero = mpmath.findroot(
            lambda x: mpmath.polygamma(n, x), (pole + 0.02, pole + 0.7), solver="illinois"
        )
    nearest = np.array(float(zero), dtype)
    steps = np.concatenate([np.arange(-2, 3) * np.spacing(nearest), np.geomspace(1e-9, 0.01, 8)])
    return (nearest + steps).astype(dtype).astype("float64")


def negative_zeros():
    digamma = functools.cache(lambda *x: exact_polygamma(0, x))
    for dtype in WIDE_FLOATS:
        options = {"dtypes": [dtype], "ulps": 4, "order": 0}
        near = [around_zero(0, pole, dtype) for pole in (-1, -2, -3, -10, -100_000)]
        x = np.concatenate([*near, np.linspace(-49.99, -0.01, 400), [-1e-30, -0.5, 2.5]])
        yield Case("Digamma", [x], lambda x: digamma(*x), **options)
        for n in (2.0, 3.0, 8.0):
            x = np.concatenate([uniform(-40, 1, 20), [-0.5, -3.5]])
            yield Case("Polygamma", [Constant(n), x], exact_polygamma, **options)
        # The slack is for GraphDefs, in which two terms of about 16 cancel here.
        x = np.concatenate([around_zero(2, pole, dtype) for pole in (-1, -4)])
        yield Case("Polygamma", [Constant(2.0), x], exact_polygamma, slack=4, **options)


def special_functions():
    yield from standard_cases("LogAddExp", np.logaddexp, ANY, ANY)
    yield from standard_cases("Erf", special.erf, ANY)
    yield from standard_cases("Erfc", special.erfc, ANY)
    yield from standard_cases("Lgamma", special.gammaln, POSITIVE, corners=False)
    yield from standard_cases("Digamma", special.digamma, POSITIVE, corners=False)
    between_poles = np.arange(-6, 0) + uniform(0.3, 0.7, 6)
    yield Case("Lgamma", [between_poles], special.gammaln)
    yield Case("Digamma", [between_poles], special.digamma)
    yield Case(
        "Lgamma", [[0.0, -1.0, 1.0, 2.0, INF, -INF, NAN]], np.array([INF, INF, 0, 0, INF, INF, NAN])
    )
    yield Case(
        "Digamma", [[0.0, -0.0, -1.0, INF, -INF, NAN]], np.array([-INF, INF, NAN, INF, NAN, NAN])
    )
    for n in [0.0, 1.0, 2.0, 5.0]:
        x = np.concatenate([uniform(0.8, 9, 19), between_poles])
        yield Case("Polygamma", [Constant(n), x], polygamma, dtypes=WIDE_FLOATS)
    orders = Constant(np.arange(25.0) % 5)
    yield Case("Polygamma", [orders, uniform(0.8, 9, 25)], polygamma, dtypes=WIDE_FLOATS)
    yield from negative_zeros()
    yield Case(
        "Polygamma", [[-1.0, 0.5, 1.0, 1.0], [1.0, 1.0, -2.0, INF]], np.array([NAN, NAN, INF, 0])
    )


CASES = [
    *elementary(),
    *special_functions(),
    Case(
        "LogAddExp",
        [[1e4, -1e4, 1.0], [1e4, -1e4, 1.0]],
        np.logaddexp,
        dtypes=WIDE_FLOATS,
        order=0,
        gradients=[[0.5] * 3] * 2,
    ),
    Case("LogAddExp", [[1.0], [1.0]], np.logaddexp),
    Case("Hypot", [[0.0], [0.0]], np.hypot, order=0, gradients=[[0], [0]]),
    Fails("Exp", [normal(2)], "INVALID_ARGUMENT", "int32", dtypes=("int32",)),
]

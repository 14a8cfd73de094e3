"""Elementary and special functions. tests/eager/formulas_test.cc covers their whole ranges."""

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


def digamma_near_its_negative_zeros():
    def exact(x):
        """By its recurrence, from where the asymptotic series is enough."""
        y = x.astype(np.longdouble) + 400
        series = np.log(y) - 1 / (2 * y) - (1 - (1 - 10 / (21 * y**2)) / (10 * y**2)) / (12 * y**2)
        return (series - sum(1 / (x.astype(np.longdouble) + k) for k in range(400))).astype(float)

    zeros = np.array([[-0.504083008], [-1.573498473], [-2.610720868], [-9.702672540]])
    for dtype, nearest in [("float32", 1e-6), ("float64", 1e-3)]:
        x = zeros + np.outer([1, -1], np.geomspace(nearest, 0.01, 8)).ravel()
        yield Case("Digamma", [x], exact, dtypes=[dtype], ulps=4, order=0)
        between = np.linspace(-49.99, -0.01, 400)
        yield Case("Digamma", [between], exact, dtypes=[dtype], ulps=4, order=0)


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
    yield from digamma_near_its_negative_zeros()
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

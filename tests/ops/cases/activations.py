"""Activation functions, and the ops that fuse a derivative with a cotangent."""

import numpy as np
from harness.case import Case, distinct
from harness.dtypes import WIDE_FLOATS
from harness.elementwise import INF, NAN, standard_cases, times
from scipy.special import expit, ndtr

ANY, POSITIVE, UNIT = (-4, 4), (0.5, 3), (0.1, 0.9)


def relu(x):
    return np.maximum(x, 0)


def softplus(x):
    return np.logaddexp(x, 0)


def gelu(x):
    return times(x, ndtr(x))


def activations():
    for op, reference, attrs in [
        ("Sigmoid", expit, {}),
        ("Relu", relu, {}),
        ("LeakyRelu", lambda x, slope: np.where(x > 0, x, slope * x), {"slope": 0.2}),
        ("Elu", lambda x, alpha: np.where(x > 0, x, alpha * np.expm1(x)), {"alpha": 1.5}),
        ("Softplus", softplus, {}),
        ("Silu", lambda x: times(x, expit(x)), {}),
        ("Gelu", gelu, {}),
    ]:
        yield from standard_cases(op, reference, ANY, attrs=attrs)


def fused_gradients():
    for op, slope, *ranges in [
        ("AbsGrad", np.sign, ANY),
        ("LogGrad", np.reciprocal, POSITIVE),
        ("SqrtGrad", lambda y: 0.5 / y, POSITIVE),
        ("SinGrad", np.cos, ANY),
        ("CosGrad", lambda x: -np.sin(x), ANY),
        ("TanhGrad", lambda y: 1 - y**2, UNIT),
        ("SigmoidGrad", lambda y: y - y**2, UNIT),
        ("ReluGrad", lambda y: y > 0, ANY),
        ("LeakyReluGrad", lambda x: np.where(x > 0, 1, 0.01), ANY),
        ("EluGrad", lambda x: np.exp(np.minimum(x, 0)), ANY),
        ("SiluGrad", lambda x: expit(x) * (1 + x * expit(-x)), ANY),
        ("GeluGrad", lambda x: ndtr(x) + x * np.exp(-(x**2) / 2) / np.sqrt(2 * np.pi), ANY),
        ("DivisorGrad", lambda divisor, y: -y / divisor, POSITIVE, ANY),
        ("MaximumGrad", lambda x, other: np.heaviside(x - other, 0.5), ANY, ANY),
        ("LogAddExpGrad", lambda x, other: expit(x - other), ANY, ANY),
        ("PowGrad", lambda x, y: y * x ** (y - 1), (0.5, 1.5), ANY),
    ]:

        def reference(*inputs, slope=slope):
            return slope(*inputs[:-1]) * inputs[-1]

        yield from standard_cases(op, reference, *ranges, ANY, corners=False)
        awkward = [[0.0, INF, NAN]] * len(ranges)
        yield Case(op, [*awkward, 0.0], np.zeros(3), dtypes=("float32",))


FAR = [-1e4, -80.0, -20.0, 20.0, 1e4]

CASES = [
    *activations(),
    *fused_gradients(),
    Case("Relu", [[-1.0, 0.0, 2.0]], relu, order=0, gradients=[[0, 0, 1]]),
    Case("Relu", [distinct(40)], relu, dtypes=("int8", "int64")),
    Case("Softplus", [[0.0]], softplus, gradients=[[0.5]]),
    Case("Softplus", [FAR], softplus, dtypes=WIDE_FLOATS, ulps=4, order=0, gradients=[expit(FAR)]),
    Case("Sigmoid", [FAR], expit, dtypes=WIDE_FLOATS, ulps=4, order=0),
    # Rounding x / sqrt(2) alone costs the lower tail about x * x units.
    Case("Gelu", [[-4.0, -6.0, -8.0]], gelu, dtypes=("float32",), ulps=100),
    Case("LeakyRelu", [[-2.0, 3.0]], np.array([-0.02, 3])),
    Case("Elu", [[-2.0, 3.0]], np.array([np.expm1(-2), 3])),
]

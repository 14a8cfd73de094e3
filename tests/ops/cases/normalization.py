"""The softmax family, cross-entropy, and layer and batch normalisation."""

import numpy as np
from harness.case import Case, Fails, indices, normal, uniform
from harness.dtypes import WIDE_FLOATS
from numpy import inf, nan
from scipy import special

BAD = "INVALID_ARGUMENT"
F64 = ("float64",)


def softmax(x, axis=-1):
    return special.softmax(x, axis)


def log_softmax(x, axis=-1):
    return special.log_softmax(x, axis)


def softmax_grad(y, g, axis=-1):
    return y * (g - (g * y).sum(axis, keepdims=True))


def log_softmax_grad(y, g, axis=-1):
    return g - np.exp(y) * g.sum(axis, keepdims=True)


def probabilities(logits, targets):
    return targets if targets.dtype == "float64" else np.eye(logits.shape[-1])[targets]


def cross_entropy(logits, targets):
    p = probabilities(logits, targets)
    return -np.where(p == 0, 0, p * log_softmax(logits)).sum(-1)


def cross_entropy_grad(logits, targets, g):
    return log_softmax_grad(log_softmax(logits), -probabilities(logits, targets) * g[..., None])


def layer_norm(x, scale=1, bias=0, epsilon=1e-5):
    centered = x - x.mean(-1, keepdims=True)
    centered -= centered.mean(-1, keepdims=True)
    return centered / np.sqrt((centered**2).mean(-1, keepdims=True) + epsilon) * scale + bias


def layer_norm_grad(x, g, scale=1):
    y, h = layer_norm(x), g * scale
    dx = h - h.mean(-1, keepdims=True) - y * (h * y).mean(-1, keepdims=True)
    leading = tuple(range(x.ndim - 1))
    return dx / np.sqrt(x.var(-1, keepdims=True) + 1e-5), (g * y).sum(leading), g.sum(leading)


def batch_norm(x, scale, bias, mean, variance, epsilon=1e-5, axis=-1):
    y = (np.moveaxis(x, axis, -1) - mean) / np.sqrt(variance + epsilon) * scale + bias
    return np.moveaxis(y, -1, axis)


def batch_norm_training(x, scale, bias, epsilon=1e-5, axis=-1):
    others = tuple(i for i in range(x.ndim) if i != axis % x.ndim)
    mean, variance = x.mean(others), x.var(others)
    return batch_norm(x, scale, bias, mean, variance, epsilon, axis), mean, variance


def batch_norm_grad(x, g, scale, epsilon=1e-5, axis=-1):
    x, g = np.moveaxis(x, axis, -1), np.moveaxis(g, axis, -1)
    others = tuple(range(x.ndim - 1))
    deviation = np.sqrt(x.var(others) + epsilon)
    y = (x - x.mean(others)) / deviation
    dx = (g - g.mean(others) - y * (g * y).mean(others)) * scale / deviation
    return np.moveaxis(dx, -1, axis), (g * y).sum(others), g.sum(others)


def layer(rows, n):
    return [normal(*rows, n), normal(n), normal(n)]


MASKED = [[0.5, -inf, 0.5], [-inf, -inf, 3.0]]

CASES = [
    Case("Softmax", [MASKED], [[0.5, 0, 0.5], [0, 0, 1]], gradients=[0]),
    Case("LogSoftmax", [MASKED], log_softmax, gradients=[[[-0.5, 1, -0.5], [1, 1, -2]]]),
    Case("SoftmaxGrad", [softmax(normal(2, 70)), normal(2, 70)], softmax_grad),
    Case("SoftmaxGrad", [normal(3, 2), normal(3, 2)], softmax_grad, {"axis": 0}),
    Case("LogSoftmaxGrad", [log_softmax(normal(2, 70)), normal(2, 70)], log_softmax_grad),
    Case("LogSoftmaxGrad", [normal(3, 2), normal(3, 2)], log_softmax_grad, {"axis": 0}),
    Fails("SoftmaxGrad", [normal(2, 3), normal(3)], BAD, "one shape"),
    Case("CrossEntropy", [normal(5, 10), indices(-10, 10, 5)], cross_entropy),
    Case("CrossEntropy", [normal(2, 2, 70), indices(0, 70, 2, 2).astype("uint8")], cross_entropy),
    Case("CrossEntropy", [normal(3, 4), uniform(0.1, 1, 3, 4)], cross_entropy),
    Case("CrossEntropy", [normal(4), indices(0, 4)], cross_entropy, dtypes=F64),
    Case("CrossEntropy", [normal(0, 4), indices(0, 4, 0)], np.zeros(0), dtypes=F64),
    Case("CrossEntropy", [1e4 + normal(3, 5), [0, 4, 2]], cross_entropy, order=0),
    Case("CrossEntropy", [MASKED, [0, 2]], cross_entropy, gradients=[[[-0.5, 0, 0.5], [0, 0, 0]]]),
    Case("CrossEntropy", [MASKED, [[1.0, 0, 0], [0, 0, 1]]], cross_entropy, dtypes=F64),
    Case(
        "CrossEntropy",
        lambda: [normal(4096, 256), indices(0, 256, 4096)],
        cross_entropy,
        large=True,
    ),
    Fails("CrossEntropy", [normal(2, 3), [0, 3]], "OUT_OF_RANGE", "index 3 .* size 3"),
    Fails("CrossEntropy", [normal(2, 0), [0, 0]], "OUT_OF_RANGE", "index 0 .* size 0"),
    Fails("CrossEntropy", [normal(2, 3), [0, 1, 2]], BAD, r"labels of shape \[2\]"),
    Fails("CrossEntropy", [normal(2, 3), normal(2)], BAD, "probabilities of shape"),
    Case("CrossEntropyGrad", [normal(3, 20), indices(0, 20, 3), normal(3)], cross_entropy_grad),
    Case("CrossEntropyGrad", [normal(2, 3), normal(2, 3), normal(2)], cross_entropy_grad),
    Case("LayerNorm", layer((3,), 70), layer_norm),
    Case("LayerNorm", layer((2, 2), 5)[:2], layer_norm, {"epsilon": 0.1}),
    Case("LayerNorm", [normal(16)], layer_norm, dtypes=WIDE_FLOATS),
    Case("LayerNorm", [1e4 + normal(3, 100)], layer_norm, dtypes=WIDE_FLOATS, order=0),
    Case("LayerNorm", [np.full((2, 7), -1e4)], np.zeros((2, 7)), dtypes=WIDE_FLOATS, order=0),
    Case("LayerNorm", layer((0,), 3), np.zeros((0, 3)), dtypes=F64),
    Case("LayerNorm", layer((3,), 0), np.zeros((3, 0)), dtypes=F64),
    Case("LayerNorm", lambda: layer((2048,), 512), layer_norm, large=True),
    Fails("LayerNorm", [normal(2, 3), normal(2)], BAD, r"scale of shape \[3\]"),
    Fails("LayerNorm", [normal(3)], BAD, "epsilon", {"epsilon": -1}),
    Case("LayerNormGrad", [normal(2, 70), normal(2, 70), normal(70)], layer_norm_grad),
    Case("LayerNormGrad", [normal(130, 5), normal(130, 5)], layer_norm_grad, dtypes=F64, order=1),
    Case(
        "LayerNormGrad",
        [1e4 + normal(2, 40), normal(2, 40)],
        layer_norm_grad,
        dtypes=WIDE_FLOATS,
        order=0,
    ),
    Case("BatchNorm", [*layer((2, 4), 3), normal(3), uniform(0.5, 2, 3)], batch_norm),
    Case("BatchNorm", [normal(2, 3, 4), *uniform(0.5, 2, 4, 3)], batch_norm, {"axis": 1}),
    Fails("BatchNorm", [*layer((2,), 3), normal(3), normal(2)], BAD, r"variance of shape \[3\]"),
    Case("BatchNormTraining", layer((2, 4), 3), batch_norm_training),
    Case("BatchNormTraining", [normal(2, 3, 4), *normal(2, 3)], batch_norm_training, {"axis": 1}),
    Case("BatchNorm", [*layer((3,), 19), normal(19), uniform(0.5, 2, 19)], batch_norm),
    Case("BatchNorm", [normal(2, 3, 19), *uniform(0.5, 2, 4, 3)], batch_norm, {"axis": 1}),
    Case("BatchNormTraining", layer((5,), 9), batch_norm_training),
    Case("BatchNormTraining", [normal(2, 3, 9), *normal(2, 3)], batch_norm_training, {"axis": 1}),
    Case(
        "BatchNormTraining",
        [1e4 + normal(70, 19), *normal(2, 19)],
        batch_norm_training,
        dtypes=("float32",),
        order=0,
    ),
    Case("BatchNormTraining", lambda: layer((4100,), 70), batch_norm_training, large=True),
    Case("BatchNormGrad", [*normal(2, 4, 3), normal(3)], batch_norm_grad),
    Case(
        "BatchNormGrad",
        [*normal(2, 70, 19), normal(19)],
        batch_norm_grad,
        dtypes=WIDE_FLOATS,
        order=0,
    ),
    Case("BatchNormGrad", [*normal(2, 2, 3, 19), normal(3)], batch_norm_grad, {"axis": 1}, order=1),
    Case(
        "LayerNormGrad", [[[0.0, 1, 3, 8]], [[inf, 0, 0, 0]]], layer_norm_grad, dtypes=WIDE_FLOATS
    ),
]

for op, reference in {"Softmax": softmax, "LogSoftmax": log_softmax}.items():
    CASES += [
        Case(op, [normal(3, 10)], reference),
        Case(op, [normal(2, 85)], reference, dtypes=WIDE_FLOATS),
        Case(op, [normal(2, 3, 4)], reference, {"axis": 1}, dtypes=WIDE_FLOATS),
        Case(op, [[[1e4], [-1e4]] + normal(2, 20)], reference, dtypes=WIDE_FLOATS, order=0),
        Case(
            op,
            [[[nan, 1, 2], [1, 2, nan], [inf, 1, 2], [-inf] * 3]],
            np.full((4, 3), nan),
            dtypes=WIDE_FLOATS,
        ),
        Case(op, [normal(2, 0)], np.zeros((2, 0)), dtypes=F64),
        Case(op, lambda: [normal(1024, 1024)], reference, large=True),
        Fails(op, [normal(2)], BAD, "axis 1 is out of range", {"axis": 1}),
        Fails(op, [normal(2)], BAD, "int32", dtypes=("int32",)),
    ]

"""The functions of neural networks. Images are NHWC, and convolution kernels HWIO."""

from collections.abc import Sequence
from typing import TypeAlias

from tapeline import ops, random
from tapeline._conversion import asarray
from tapeline._creation import float_unless
from tapeline._errors import InvalidArgumentError
from tapeline._native import Tensor
from tapeline._types import DTypeLike, Ints, TensorLike
from tapeline.ops import (
    attention,
    batch_norm,
    batch_norm_training,
    elu,
    gelu,
    layer_norm,
    leaky_relu,
    log_softmax,
    relu,
    sigmoid,
    silu,
    softmax,
    softplus,
)

__all__ = [
    "attention",
    "avg_pool2d",
    "batch_norm",
    "batch_norm_training",
    "conv2d",
    "cross_entropy",
    "dropout",
    "elu",
    "gelu",
    "layer_norm",
    "leaky_relu",
    "log_softmax",
    "max_pool2d",
    "one_hot",
    "relu",
    "sigmoid",
    "silu",
    "softmax",
    "softplus",
]

# "valid", "same", one number all round, or for height and width a number or (before, after) each.
Padding: TypeAlias = str | int | Sequence[int | tuple[int, int]]


def _padding(padding: Padding) -> tuple[str, list[int] | None]:
    if isinstance(padding, str):
        return padding.lower(), None
    axes = (padding, padding) if isinstance(padding, int) else padding
    return "explicit", [
        n for axis in axes for n in ((axis, axis) if isinstance(axis, int) else axis)
    ]


def conv2d(
    x: TensorLike,
    kernel: TensorLike,
    stride: Ints = 1,
    padding: Padding = "valid",
    dilation: Ints = 1,
    groups: int = 1,
) -> Tensor:
    """Cross-correlates images with a kernel. `padding` is "valid", "same", or amounts."""
    return ops.conv2d(x, kernel, stride, *_padding(padding), dilation, groups)


def max_pool2d(
    x: TensorLike, window: Ints, stride: Ints | None = None, padding: Padding = "valid"
) -> Tensor:
    """The largest value in each window. By default the windows do not overlap."""
    return ops.max_pool(x, window, stride, *_padding(padding))


def avg_pool2d(
    x: TensorLike, window: Ints, stride: Ints | None = None, padding: Padding = "valid"
) -> Tensor:
    """The mean of each window. By default the windows do not overlap."""
    return ops.avg_pool(x, window, stride, *_padding(padding))


def cross_entropy(logits: TensorLike, targets: TensorLike, reduction: str = "mean") -> Tensor:
    """The loss of logits in the last axis, against integer labels or probabilities.

    `reduction` is "mean", "sum", or "none" for one loss a row.
    """
    if reduction not in ("mean", "sum", "none"):
        raise InvalidArgumentError(f"reduction is 'mean', 'sum' or 'none', not {reduction!r}")
    losses = ops.cross_entropy(logits, targets)
    return losses if reduction == "none" else (ops.mean if reduction == "mean" else ops.sum)(losses)


def dropout(
    x: TensorLike,
    rate: float = 0.5,
    *,
    training: bool = True,
    generator: random.Generator | None = None,
) -> Tensor:
    """Zeroes each element with probability `rate`, and scales the rest to keep the mean."""
    if not training:
        return asarray(x)
    return ops.dropout(x, (generator or random.default_generator).key(), rate)


def one_hot(indices: TensorLike, depth: int, *, dtype: DTypeLike | None = None) -> Tensor:
    """Vectors of `depth` zeros, each with a one at its index."""
    return ops.one_hot(indices, depth, float_unless(dtype))

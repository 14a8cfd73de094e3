"""Reductions, statistics and running totals."""

from tapeline import _dtypes, _native, ops
from tapeline._conversion import as_tensor, asarray
from tapeline._errors import InvalidArgumentError
from tapeline._native import Tensor
from tapeline._types import DTypeLike, Ints, TensorLike

__all__ = [
    "all",
    "any",
    "argmax",
    "argmin",
    "count_nonzero",
    "cumulative_prod",
    "cumulative_sum",
    "diff",
    "logsumexp",
    "max",
    "mean",
    "min",
    "prod",
    "std",
    "sum",
    "var",
]


def as_float(x: TensorLike) -> Tensor:
    x = as_tensor(x)
    return x if x.dtype.kind == "f" else ops.cast(x, _native.default_float())


def _widened(x: TensorLike, dtype: DTypeLike | None) -> Tensor:
    """Integers are added up in 64 bits, unless `dtype` says otherwise."""
    x = as_tensor(x)
    if dtype is None:
        if x.dtype.kind == "f":
            return x
        dtype = _dtypes.uint64 if x.dtype.kind == "u" else _dtypes.int64
    return asarray(x, dtype=dtype)


def _running_axis(x: Tensor, axis: int | None) -> int:
    if axis is None and x.ndim != 1:
        raise InvalidArgumentError(f"a tensor of rank {x.ndim} needs an axis to accumulate along")
    return axis or 0


def sum(
    x: TensorLike,
    /,
    axis: Ints | None = None,
    *,
    dtype: DTypeLike | None = None,
    keepdims: bool = False,
) -> Tensor:
    """The sum over those axes, or over all. Integers and bools are summed in 64 bits."""
    return ops.sum(_widened(x, dtype), axis, keepdims)


def prod(
    x: TensorLike,
    /,
    axis: Ints | None = None,
    *,
    dtype: DTypeLike | None = None,
    keepdims: bool = False,
) -> Tensor:
    """The product over those axes, or over all. Integers and bools are multiplied in 64 bits."""
    return ops.prod(_widened(x, dtype), axis, keepdims)


def max(x: TensorLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Tensor:
    """The largest element over those axes, or over all. NaN wins."""
    return ops.max(x, axis, keepdims)


def min(x: TensorLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Tensor:
    """The smallest element over those axes, or over all. NaN wins."""
    return ops.min(x, axis, keepdims)


def mean(x: TensorLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Tensor:
    """The mean over those axes, or over all."""
    return ops.mean(as_float(x), axis, keepdims)


def var(
    x: TensorLike, /, axis: Ints | None = None, *, correction: float = 0.0, keepdims: bool = False
) -> Tensor:
    """The variance, with the count less `correction` as the divisor."""
    return ops.var(as_float(x), axis, keepdims, correction)


def std(
    x: TensorLike, /, axis: Ints | None = None, *, correction: float = 0.0, keepdims: bool = False
) -> Tensor:
    """The standard deviation, with the count less `correction` as the divisor."""
    return ops.std(as_float(x), axis, keepdims, correction)


def logsumexp(x: TensorLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Tensor:
    """log(sum(exp(x))), without overflow."""
    return ops.logsumexp(as_float(x), axis, keepdims)


def all(x: TensorLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Tensor:
    """Whether every element is true or not zero."""
    return ops.all(x, axis, keepdims)


def any(x: TensorLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Tensor:
    """Whether some element is true or not zero."""
    return ops.any(x, axis, keepdims)


def count_nonzero(x: TensorLike, /, axis: Ints | None = None, *, keepdims: bool = False) -> Tensor:
    """The number of elements that are true or not zero."""
    return ops.count_nonzero(x, axis, keepdims)


def argmax(x: TensorLike, /, axis: int | None = None, *, keepdims: bool = False) -> Tensor:
    """The index of the first largest element along an axis, or in the flattened tensor."""
    return ops.argmax(x, axis, keepdims)


def argmin(x: TensorLike, /, axis: int | None = None, *, keepdims: bool = False) -> Tensor:
    """The index of the first smallest element along an axis, or in the flattened tensor."""
    return ops.argmin(x, axis, keepdims)


def cumulative_sum(
    x: TensorLike,
    /,
    axis: int | None = None,
    *,
    dtype: DTypeLike | None = None,
    include_initial: bool = False,
) -> Tensor:
    """The running sum along an axis, from 0 if `include_initial`."""
    x = _widened(x, dtype)
    return ops.cumulative_sum(x, _running_axis(x, axis), include_initial, False)


def cumulative_prod(
    x: TensorLike,
    /,
    axis: int | None = None,
    *,
    dtype: DTypeLike | None = None,
    include_initial: bool = False,
) -> Tensor:
    """The running product along an axis, from 1 if `include_initial`."""
    x = _widened(x, dtype)
    return ops.cumulative_prod(x, _running_axis(x, axis), include_initial, False)


def diff(
    x: TensorLike,
    /,
    *,
    axis: int = -1,
    n: int = 1,
    prepend: TensorLike | None = None,
    append: TensorLike | None = None,
) -> Tensor:
    """The `n`-th differences of neighbours along an axis."""
    parts = [part for part in (prepend, x, append) if part is not None]
    return ops.diff(ops.concat(parts, axis) if len(parts) > 1 else x, n, axis)

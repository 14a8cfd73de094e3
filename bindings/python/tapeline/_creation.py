"""Functions that make tensors from a shape or a rule."""

from tapeline import _dtypes, _native, ops
from tapeline._conversion import as_dtype, as_tensor, asarray, check_device
from tapeline._dtypes import DType
from tapeline._errors import InvalidArgumentError
from tapeline._native import Tensor
from tapeline._types import DTypeLike, Ints, TensorLike

__all__ = [
    "arange",
    "empty",
    "empty_like",
    "eye",
    "full",
    "full_like",
    "linspace",
    "meshgrid",
    "ones",
    "ones_like",
    "tril",
    "triu",
    "zeros",
    "zeros_like",
]


def float_unless(dtype: DTypeLike | None, device: str | None = None) -> DType:
    check_device(device)
    return _native.default_float() if dtype is None else as_dtype(dtype)


def zeros(shape: Ints, *, dtype: DTypeLike | None = None, device: str | None = None) -> Tensor:
    """A tensor of zeros."""
    return ops.zeros(shape, float_unless(dtype, device))


def ones(shape: Ints, *, dtype: DTypeLike | None = None, device: str | None = None) -> Tensor:
    """A tensor of ones."""
    return ops.ones(shape, float_unless(dtype, device))


def full(
    shape: Ints,
    fill_value: TensorLike,
    *,
    dtype: DTypeLike | None = None,
    device: str | None = None,
) -> Tensor:
    """A tensor with `fill_value` everywhere, and by default with that value's dtype."""
    return ops.broadcast_to(asarray(fill_value, dtype=dtype, device=device), shape)


def zeros_like(
    x: TensorLike, /, *, dtype: DTypeLike | None = None, device: str | None = None
) -> Tensor:
    """Zeros with the shape of `x`, and by default its dtype."""
    return asarray(ops.zeros_like(x), dtype=dtype, device=device)


def ones_like(
    x: TensorLike, /, *, dtype: DTypeLike | None = None, device: str | None = None
) -> Tensor:
    """Ones with the shape of `x`, and by default its dtype."""
    return asarray(ops.ones_like(x), dtype=dtype, device=device)


def full_like(
    x: TensorLike,
    /,
    fill_value: TensorLike,
    *,
    dtype: DTypeLike | None = None,
    device: str | None = None,
) -> Tensor:
    """`fill_value` with the shape of `x`, and by default its dtype."""
    blank = zeros_like(x, dtype=dtype, device=device)
    value = asarray(fill_value, dtype=blank.dtype)
    # A selection needs no known shape.
    return ops.where(True, value, blank) if blank.size is None else full(blank.shape, value)


# No tensor can be filled in later, so there is nothing to gain from leaving one uninitialised.
empty = zeros
empty_like = zeros_like


def arange(
    start: float,
    /,
    stop: float | None = None,
    step: float = 1,
    *,
    dtype: DTypeLike | None = None,
    device: str | None = None,
) -> Tensor:
    """The values from `start` up to, but not including, `stop`; or from 0 up to `start`."""
    if stop is None:
        start, stop = 0, start
    bounds = [x.item() if hasattr(x, "item") else x for x in (start, stop, step)]
    if not all(isinstance(x, int) for x in bounds):
        return ops.arange(start, stop, step, float_unless(dtype, device))
    if step == 0:
        raise InvalidArgumentError("arange: the step is zero")
    # In integers, since the op's bounds are floats, which cannot hold every int64.
    first, last, stride = map(int, bounds)
    values = ops.iota(max(0, -((first - last) // stride)), _dtypes.int64)
    if (first, stride) != (0, 1):
        values = values * stride + first
    return asarray(values, dtype=dtype, device=device)


def linspace(
    start: float,
    stop: float,
    /,
    num: int,
    *,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    endpoint: bool = True,
) -> Tensor:
    """`num` evenly spaced values."""
    return ops.linspace(start, stop, num, endpoint, float_unless(dtype, device))


def eye(
    n_rows: int,
    n_cols: int | None = None,
    /,
    *,
    k: int = 0,
    dtype: DTypeLike | None = None,
    device: str | None = None,
) -> Tensor:
    """A matrix with ones on diagonal `k`, which is above the main one if positive."""
    return ops.eye(n_rows, n_rows if n_cols is None else n_cols, k, float_unless(dtype, device))


def meshgrid(*arrays: TensorLike, indexing: str = "xy") -> tuple[Tensor, ...]:
    """Coordinate grids from vectors, with Cartesian ("xy") or matrix ("ij") indexing."""
    return ops.meshgrid([as_tensor(x) for x in arrays], indexing) if arrays else ()


def tril(x: TensorLike, /, *, k: int = 0) -> Tensor:
    """Each matrix with zeros above diagonal `k`."""
    return ops.tril(x, k)


def triu(x: TensorLike, /, *, k: int = 0) -> Tensor:
    """Each matrix with zeros below diagonal `k`."""
    return ops.triu(x, k)

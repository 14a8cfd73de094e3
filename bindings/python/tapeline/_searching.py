"""Selecting, searching and sorting.

The shapes that nonzero and the unique functions give depend on values, so under jit they break.
"""

from typing import NamedTuple

from tapeline import _dtypes, ops
from tapeline._conversion import as_tensor, asarray
from tapeline._errors import InvalidArgumentError
from tapeline._native import Tensor
from tapeline._types import TensorLike

__all__ = [
    "argsort",
    "clip",
    "isin",
    "nonzero",
    "searchsorted",
    "sort",
    "take",
    "take_along_axis",
    "top_k",
    "unique_all",
    "unique_counts",
    "unique_inverse",
    "unique_values",
]


class UniqueAll(NamedTuple):
    values: Tensor
    indices: Tensor
    inverse_indices: Tensor
    counts: Tensor


class UniqueCounts(NamedTuple):
    values: Tensor
    counts: Tensor


class UniqueInverse(NamedTuple):
    values: Tensor
    inverse_indices: Tensor


def clip(x: TensorLike, /, min: TensorLike | None = None, max: TensorLike | None = None) -> Tensor:
    """`x`, kept between two bounds, either of which may be None."""
    if min is None:
        return asarray(x) if max is None else ops.minimum(x, max)
    return ops.maximum(x, min) if max is None else ops.clip(x, min, max)


def take(x: TensorLike, indices: TensorLike, /, *, axis: int | None = None) -> Tensor:
    """The slices at `indices` along an axis, or the elements of the flattened tensor."""
    return ops.gather(ops.reshape(x, -1) if axis is None else x, indices, axis or 0)


def take_along_axis(x: TensorLike, indices: TensorLike, /, *, axis: int = -1) -> Tensor:
    """Picks elements along an axis, with `indices` of the same rank as `x`."""
    return ops.take_along_axis(x, indices, axis)


def sort(
    x: TensorLike, /, *, axis: int = -1, descending: bool = False, stable: bool = True
) -> Tensor:
    """Sorts along an axis, always stably. NaN counts as the largest."""
    return ops.sort(x, axis, descending)


def argsort(
    x: TensorLike, /, *, axis: int = -1, descending: bool = False, stable: bool = True
) -> Tensor:
    """The indices that sort along an axis, always stably."""
    return ops.argsort(x, axis, descending)


def top_k(x: TensorLike, k: int, /, *, axis: int = -1) -> tuple[Tensor, Tensor]:
    """The `k` largest values along an axis, largest first, and their indices."""
    return ops.top_k(x, k, axis)


def searchsorted(
    x1: TensorLike, x2: TensorLike, /, *, side: str = "left", sorter: TensorLike | None = None
) -> Tensor:
    """Where the values `x2` would go in the sorted vector `x1`."""
    if side not in ("left", "right"):
        raise InvalidArgumentError(f"searchsorted: side is 'left' or 'right', not {side!r}")
    return ops.searchsorted(x1 if sorter is None else take(x1, sorter), x2, side == "right")


def isin(x1: TensorLike, x2: TensorLike, /, *, invert: bool = False) -> Tensor:
    """Whether each element of `x1` is among those of `x2`."""
    pool = sort(ops.reshape(x2, -1))
    if pool.size == 0:
        found = ops.zeros(as_tensor(x1).shape, _dtypes.bool)
    else:
        found = pool[ops.minimum(searchsorted(pool, x1), pool.size - 1)] == x1
    return ~found if invert else found


def nonzero(x: TensorLike, /) -> tuple[Tensor, ...]:
    """The indices of the elements that are true or not zero: one vector for each axis."""
    x = as_tensor(x)
    if x.ndim == 0:
        raise InvalidArgumentError("nonzero: a scalar has no indices")
    flags = ops.cast(ops.cast(ops.reshape(x, x.size), _dtypes.bool), _dtypes.int64)
    ranks = ops.iota(int(ops.sum(flags)), _dtypes.int64)
    flat = ops.searchsorted(ops.cumulative_sum(flags), ranks, True)
    trailing = []
    for dim in reversed(x.shape[1:]):
        trailing.append(flat % dim)
        flat = flat // dim
    return (flat, *reversed(trailing))


def unique_all(x: TensorLike, /) -> UniqueAll:
    """The sorted distinct values, where each first occurs, which each element is, and counts."""
    x = as_tensor(x)
    flat = ops.reshape(x, x.size)
    order = argsort(flat)
    ordered = flat[order]
    is_first = ops.concat([ops.ones(min(x.size, 1), _dtypes.bool), ordered[1:] != ordered[:-1]])
    (starts,) = nonzero(is_first)
    groups = ops.cumulative_sum(ops.cast(is_first, _dtypes.int64)) - 1
    inverse = ops.reshape(ops.scatter_update(groups, groups, [order]), x.shape)
    return UniqueAll(
        ordered[starts], order[starts], inverse, ops.diff(ops.concat([starts, [x.size]]))
    )


def unique_counts(x: TensorLike, /) -> UniqueCounts:
    """The sorted distinct values, and how often each occurs."""
    found = unique_all(x)
    return UniqueCounts(found.values, found.counts)


def unique_inverse(x: TensorLike, /) -> UniqueInverse:
    """The sorted distinct values, and which of them each element is."""
    found = unique_all(x)
    return UniqueInverse(found.values, found.inverse_indices)


def unique_values(x: TensorLike, /) -> Tensor:
    """The sorted distinct values. Each NaN is distinct."""
    return unique_all(x).values

"""Linear algebra. Functions of matrices take batches of them in the last two axes."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from tapeline import _dtypes, _native, _reductions, ops
from tapeline._conversion import as_tensor
from tapeline._errors import InvalidArgumentError, UnimplementedError
from tapeline._manipulation import resolve_axis
from tapeline._native import Tensor
from tapeline._reductions import as_float
from tapeline._types import DTypeLike, Ints, TensorLike
from tapeline.ops import matmul, matrix_transpose

__all__ = [
    "cholesky",
    "cross",
    "det",
    "diagonal",
    "einsum",
    "inv",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_transpose",
    "outer",
    "slogdet",
    "solve",
    "solve_triangular",
    "tensordot",
    "trace",
    "vecdot",
    "vector_norm",
]


class Slogdet(NamedTuple):
    sign: Tensor
    logabsdet: Tensor


def _matrices(x: TensorLike) -> Tensor:
    x = as_tensor(x)
    if x.ndim < 2:
        raise InvalidArgumentError(f"expected matrices, not a tensor of shape {x.shape}")
    return x


def _identity_like(x: Tensor) -> Tensor:
    return ops.broadcast_to(ops.eye(x.shape[-1], x.shape[-1], 0, x.dtype), x.shape)


def einsum(equation: str, /, *operands: TensorLike) -> Tensor:
    """Sums products over the indices that the equation leaves out of its result."""
    return ops.einsum(operands, equation)


def tensordot(
    x1: TensorLike, x2: TensorLike, /, *, axes: int | Sequence[Sequence[int]] = 2
) -> Tensor:
    """Contracts the last `axes` axes of `x1` with the first of `x2`, or two lists of axes."""
    if isinstance(axes, int) and axes < 0:
        raise InvalidArgumentError(f"tensordot: cannot contract {axes} axes")
    first, second = (range(-axes, 0), range(axes)) if isinstance(axes, int) else axes
    return ops.tensordot(x1, x2, first, second)


def vecdot(x1: TensorLike, x2: TensorLike, /, *, axis: int = -1) -> Tensor:
    """The dot products of the vectors along an axis."""
    return ops.vecdot(x1, x2, axis)


def outer(x1: TensorLike, x2: TensorLike, /) -> Tensor:
    """The outer product of two vectors."""
    return ops.einsum([x1, x2], "i,j->ij")


def cross(x1: TensorLike, x2: TensorLike, /, *, axis: int = -1) -> Tensor:
    """The cross products of the 3-vectors along an axis."""
    a, b = _native.promoted(x1, x2)
    if {x.shape[resolve_axis(axis, x)] for x in (a, b)} != {3}:
        raise InvalidArgumentError(f"cross: axis {axis} of {a.shape} and {b.shape} is not 3 long")
    return ops.roll(a * ops.roll(b, -1, axis) - ops.roll(a, -1, axis) * b, -1, axis)


def diagonal(x: TensorLike, /, *, offset: int = 0) -> Tensor:
    """A diagonal of each matrix, above the main one if `offset` is positive."""
    x = _matrices(x)[..., max(-offset, 0) :, max(offset, 0) :]
    positions = ops.iota(min(x.shape[-2:]), _dtypes.int64)
    return x[..., positions, positions]


def trace(x: TensorLike, /, *, offset: int = 0, dtype: DTypeLike | None = None) -> Tensor:
    """The sum of a diagonal of each matrix."""
    return _reductions.sum(diagonal(x, offset=offset), -1, dtype=dtype)


def cholesky(x: TensorLike, /, *, upper: bool = False) -> Tensor:
    """The lower, or upper, Cholesky factor of symmetric positive definite matrices."""
    factor = ops.cholesky(as_float(x))
    return factor.mT if upper else factor


def _with_columns(solver: str, a: TensorLike, b: TensorLike, *settings: bool) -> Tensor:
    b = as_float(b)
    result: Tensor = getattr(ops, solver)(as_float(a), b[:, None] if b.ndim == 1 else b, *settings)
    return result[..., 0] if b.ndim == 1 else result


def solve(x1: TensorLike, x2: TensorLike, /) -> Tensor:
    """The solution of x1 @ x = x2, where `x2` is a vector or matrices."""
    return _with_columns("solve", x1, x2)


def solve_triangular(
    a: TensorLike, b: TensorLike, /, *, lower: bool = True, unit_diagonal: bool = False
) -> Tensor:
    """The solution of a @ x = b, reading only one triangle of `a`."""
    return _with_columns("triangular_solve", a, b, lower, unit_diagonal)


def inv(x: TensorLike, /) -> Tensor:
    """The inverse of each matrix."""
    x = as_float(_matrices(x))
    return ops.solve(x, _identity_like(x))


def slogdet(x: TensorLike, /) -> Slogdet:
    """The sign of each determinant, and the logarithm of its size."""
    return Slogdet(*ops.slogdet(as_float(x)))


def det(x: TensorLike, /) -> Tensor:
    """The determinant of each matrix."""
    sign, logarithm = slogdet(x)
    return sign * ops.exp(logarithm)


def matrix_power(x: TensorLike, n: int, /) -> Tensor:
    """Each matrix multiplied by itself `n` times, or its inverse if `n` is negative."""
    base = inv(x) if n < 0 else _matrices(x)
    result = _identity_like(base)
    for bit in f"{abs(n):b}":
        result = result @ result @ base if bit == "1" else result @ result
    return result


def vector_norm(
    x: TensorLike, /, *, axis: Ints | None = None, keepdims: bool = False, ord: float = 2
) -> Tensor:
    """The `ord`-norm over those axes, or over all."""
    sizes = abs(as_float(x))
    if math.isinf(ord):
        return (ops.max if ord > 0 else ops.min)(sizes, axis, keepdims)
    if ord == 0:
        return ops.cast(ops.count_nonzero(sizes, axis, keepdims), sizes.dtype)
    return ops.sum(sizes**ord, axis, keepdims) ** (1 / ord)


def matrix_norm(x: TensorLike, /, *, keepdims: bool = False, ord: float | str = "fro") -> Tensor:
    """The Frobenius norm of each matrix, or that of order 1, -1, inf or -inf."""
    x = _matrices(x)
    if ord == "fro":
        return vector_norm(x, axis=(-2, -1), keepdims=keepdims)
    if isinstance(ord, str) or abs(ord) not in (1, math.inf):
        raise UnimplementedError(f"matrix_norm: order {ord!r} is not supported")
    sums = ops.sum(abs(as_float(x)), -2 if abs(ord) == 1 else -1, True)
    return (ops.max if ord > 0 else ops.min)(sums, (-2, -1), keepdims)

"""Functions that rearrange, join and split tensors."""

import itertools
from collections.abc import Sequence

from tapeline import ops
from tapeline._conversion import as_tensor
from tapeline._errors import InvalidArgumentError, InvalidAxisError
from tapeline._native import Tensor
from tapeline._types import Ints, TensorLike

__all__ = [
    "broadcast_arrays",
    "broadcast_shapes",
    "broadcast_to",
    "concat",
    "expand_dims",
    "flip",
    "moveaxis",
    "pad",
    "permute_dims",
    "repeat",
    "reshape",
    "roll",
    "split",
    "squeeze",
    "stack",
    "tile",
    "unstack",
]


def resolve_axis(axis: int, x: Tensor) -> int:
    if not -x.ndim <= axis < x.ndim:
        raise InvalidAxisError(f"axis {axis} is out of range for rank {x.ndim}")
    return axis % x.ndim


def broadcast_shapes(*shapes: Sequence[int]) -> tuple[int, ...]:
    """The shape that these broadcast to."""
    dims = []
    for column in itertools.zip_longest(*map(reversed, shapes), fillvalue=1):
        sizes = set(column) - {1}
        if len(sizes) > 1:
            raise InvalidArgumentError(f"the shapes {list(shapes)} do not broadcast")
        dims.append(sizes.pop() if sizes else 1)
    return tuple(reversed(dims))


def broadcast_arrays(*arrays: TensorLike) -> tuple[Tensor, ...]:
    """The tensors, broadcast to one shape."""
    tensors = [as_tensor(x) for x in arrays]
    shape = broadcast_shapes(*[x.shape for x in tensors])
    return tuple(ops.broadcast_to(x, shape) for x in tensors)


def broadcast_to(x: TensorLike, /, shape: Ints) -> Tensor:
    """`x`, repeated to fill `shape`, without copying."""
    return ops.broadcast_to(x, shape)


def concat(arrays: Sequence[TensorLike], /, *, axis: int | None = 0) -> Tensor:
    """Joins tensors along an axis that they have, or flattened if `axis` is None."""
    if axis is None:
        return ops.concat([ops.reshape(x, -1) for x in arrays], 0)
    return ops.concat(arrays, axis)


def stack(arrays: Sequence[TensorLike], /, *, axis: int = 0) -> Tensor:
    """Joins tensors along a new axis."""
    return ops.stack(arrays, axis)


def unstack(x: TensorLike, /, *, axis: int = 0) -> tuple[Tensor, ...]:
    """The slices of `x` along an axis, which they no longer have."""
    return ops.unstack(x, axis)


def split(x: TensorLike, indices_or_sections: Ints, /, *, axis: int = 0) -> tuple[Tensor, ...]:
    """Cuts `x` into that many equal parts, or at those increasing positions, as NumPy does."""
    x = as_tensor(x)
    length = x.shape[resolve_axis(axis, x)]
    if not isinstance(indices_or_sections, int):
        cuts = [slice(cut).indices(length)[1] for cut in indices_or_sections]
        return ops.split(x, [b - a for a, b in itertools.pairwise([0, *cuts, length])], axis)
    if indices_or_sections <= 0 or length % indices_or_sections:
        raise InvalidArgumentError(f"split: {length} is not {indices_or_sections} equal parts")
    return ops.split(x, [length // indices_or_sections] * indices_or_sections, axis)


def expand_dims(x: TensorLike, /, axis: Ints = 0) -> Tensor:
    """Adds axes of size 1, at those places of the result."""
    return ops.expand_dims(x, axis)


def squeeze(x: TensorLike, /, axis: Ints | None = None) -> Tensor:
    """Removes those axes of size 1, or all of them."""
    return ops.squeeze(x, axis)


def flip(x: TensorLike, /, *, axis: Ints | None = None) -> Tensor:
    """Reverses those axes, or all of them."""
    return ops.flip(x, axis)


def moveaxis(x: TensorLike, source: Ints, destination: Ints, /) -> Tensor:
    """Moves axes to new places, and keeps the others in order."""
    return ops.moveaxis(x, source, destination)


def permute_dims(x: TensorLike, /, axes: Sequence[int]) -> Tensor:
    """Axis i of the result is axis `axes[i]` of `x`."""
    return ops.transpose(x, axes)


def reshape(x: TensorLike, /, shape: Ints, *, copy: bool | None = None) -> Tensor:
    """The same elements in row-major order, in a new shape. One dimension may be -1."""
    return ops.reshape(x, shape)


def repeat(x: TensorLike, repeats: Ints | Tensor, /, *, axis: int | None = None) -> Tensor:
    """Repeats each element along an axis, or of the flattened tensor."""
    return ops.repeat(x, repeats.tolist() if isinstance(repeats, Tensor) else repeats, axis)


def roll(x: TensorLike, /, shift: Ints, *, axis: Ints | None = None) -> Tensor:
    """Shifts elements cyclically along axes, or along the flattened tensor."""
    if isinstance(shift, int) and isinstance(axis, Sequence):
        shift = [shift] * len(axis)
    return ops.roll(x, shift, axis)


def tile(x: TensorLike, repetitions: Ints, /) -> Tensor:
    """Repeats the whole tensor along each axis."""
    return ops.tile(x, repetitions)


def pad(
    x: TensorLike,
    pad_width: int | Sequence[tuple[int, int]],
    /,
    *,
    mode: str = "constant",
    value: float = 0,
) -> Tensor:
    """Extends each axis by (before, after) elements, or by one number all round."""
    x = as_tensor(x)
    widths = [(pad_width, pad_width)] * x.ndim if isinstance(pad_width, int) else pad_width
    return ops.pad(x, [before for before, _ in widths], [after for _, after in widths], mode, value)

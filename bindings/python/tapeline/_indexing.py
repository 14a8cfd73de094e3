"""NumPy's indexing, for reading and for updating."""

import operator
import sys
from typing import Any

import numpy as np

from tapeline import _dtypes, ops
from tapeline._conversion import as_tensor, asarray
from tapeline._errors import InvalidArgumentError, OutOfRangeError
from tapeline._native import Tensor, Variable
from tapeline._searching import nonzero
from tapeline._types import TensorLike

_FAR = sys.maxsize


def _as_item(item: Any) -> Any:
    """None, Ellipsis, a slice, an int, or a tensor of integers or bools."""
    if item is None or item is ... or isinstance(item, slice):
        return item
    if isinstance(item, int | np.integer) and not isinstance(item, bool):
        return int(item)
    if isinstance(item, Tensor | list | tuple | range | bool | np.ndarray | np.bool_):
        tensor = as_tensor(item)
        if tensor.dtype.kind != "f":
            return tensor
        if tensor.size == 0 and isinstance(item, list | tuple | range):
            return ops.cast(tensor, _dtypes.int64)
        raise OutOfRangeError(f"an index holds integers or bools, not {tensor.dtype}")
    if hasattr(item, "__index__"):
        return operator.index(item)
    raise OutOfRangeError(f"a {type(item).__name__} is not an index")


def _is_mask(item: Any) -> bool:
    return isinstance(item, Tensor) and item.dtype is _dtypes.bool


def _axes_used(item: Any) -> int:
    return 0 if item is None or item is ... else item.ndim if _is_mask(item) else 1


class _Selection:
    """An index in three stages: slice, drop and add axes of size 1, and gather."""

    def __init__(self, x: Tensor, index: Any) -> None:
        items = [_as_item(item) for item in (index if isinstance(index, tuple) else (index,))]
        spare = x.ndim - sum(map(_axes_used, items))
        if spare < 0:
            raise OutOfRangeError(f"too many indices for a tensor of shape {x.shape}")
        if sum(item is ... for item in items) > 1:
            raise OutOfRangeError("an index can have only one ellipsis")
        self._shape = x.shape
        self.begin: list[int] = []
        self.end: list[int] = []
        self.step: list[int] = []
        self._dropped: list[int] = []
        self._added: list[int] = []
        self._rank = 0  # after the second stage
        self.gathered: dict[int, Tensor] = {}  # by axis, after the second stage
        for item in items:
            if item is ...:
                self._keep(slice(None), spare)
            else:
                self._add(item)
        self._keep(slice(None), x.ndim - len(self.begin))

        # If other items come between those that pick elements, the picked axes go first.
        picks = [i for i, item in enumerate(items) if isinstance(item, int | Tensor)]
        self.order = list(range(self._rank))
        if self.gathered and picks[-1] - picks[0] >= len(picks):
            self.order.sort(key=lambda axis: axis not in self.gathered)
        self.axis = self.order.index(min(self.gathered)) if self.gathered else 0

    def _add(self, item: Any) -> None:
        axis = len(self.begin)
        if isinstance(item, slice):
            self._keep(item, 1)
        elif isinstance(item, int):
            dim = self._shape[axis]
            if dim is not None and not -dim <= item < dim:
                raise OutOfRangeError(f"index {item} is out of range for axis {axis} of size {dim}")
            self._dropped.append(axis)
            self._cut(item, item + 1 or _FAR, 1)
        elif item is None or (_is_mask(item) and item.ndim == 0):
            if item is not None:
                self.gathered[self._rank] = nonzero(item[None])[0]
            self._added.append(self._rank)
            self._rank += 1
        else:
            if _is_mask(item) and item.shape != self._shape[axis : axis + item.ndim]:
                raise OutOfRangeError(
                    f"a mask of shape {item.shape} does not fit axis {axis} of {self._shape}"
                )
            for indices in nonzero(item) if _is_mask(item) else [item]:
                self.gathered[self._rank] = indices
                self._keep(slice(None), 1)

    def _keep(self, part: slice, count: int) -> None:
        step = 1 if part.step is None else operator.index(part.step)
        if step == 0:
            raise InvalidArgumentError("a slice's step cannot be zero")
        first, last = (0, _FAR) if step > 0 else (-1, -_FAR)
        first = first if part.start is None else operator.index(part.start)
        last = last if part.stop is None else operator.index(part.stop)
        for _ in range(count):
            self._cut(first, last, step)
        self._rank += count

    def _cut(self, begin: int, end: int, step: int) -> None:
        for bounds, value in ((self.begin, begin), (self.end, end), (self.step, step)):
            bounds.append(max(-_FAR, min(value, _FAR)))

    def is_whole(self) -> bool:
        return set(zip(self.begin, self.end, self.step, strict=True)) <= {(0, _FAR, 1)}

    def view(self, x: Tensor) -> Tensor:
        """What the first two stages select, with its axes in the order for the third."""
        if not self.is_whole():
            x = ops.slice(x, self.begin, self.end, self.step)
        if self._dropped:
            x = ops.squeeze(x, self._dropped)
        if self._added:
            x = ops.expand_dims(x, self._added)
        return x if self.order == sorted(self.order) else ops.transpose(x, self.order)

    def unview(self, view: Tensor) -> Tensor:
        """Takes a tensor of the view's shape back to that of the slice."""
        if self.order != sorted(self.order):
            view = ops.transpose(view, sorted(range(self._rank), key=self.order.__getitem__))
        if self._added:
            view = ops.squeeze(view, self._added)
        return ops.expand_dims(view, self._dropped) if self._dropped else view

    def new_slice(self, x: Tensor, value: TensorLike, adds: bool) -> Tensor:
        """The slice, once `value` is written or added to what is selected."""
        if self.gathered:
            scatter = ops.scatter_add if adds else ops.scatter_update
            return self.unview(scatter(self.view(x), value, [*self.gathered.values()], self.axis))
        # Not the view itself, which would make a variable copy all its elements to write a few.
        shape = self.view(ops.zeros_like(x)).shape
        fitted = _fit(value, x, shape)
        return self.unview(self.view(x) + fitted if adds else fitted)


def _fit(value: TensorLike, like: Tensor, shape: tuple[int, ...]) -> Tensor:
    value = value if isinstance(value, Tensor | np.ndarray) else asarray(value, dtype=like.dtype)
    value = as_tensor(value)
    extra = value.ndim - len(shape)
    if extra > 0:
        value = ops.squeeze(value, range(extra))
    return ops.broadcast_to(value, shape)


def get_item(x: Tensor, index: Any) -> Tensor:
    selection = _Selection(x, index)
    view = selection.view(asarray(x))
    if not selection.gathered:
        return view
    return ops.index(view, [*selection.gathered.values()], selection.axis)


def _is_masked_fill(x: Tensor, index: Any, value: TensorLike) -> bool:
    """Such an update needs no count of the mask, so it can be traced."""
    is_scalar = isinstance(value, int | float) or (isinstance(value, Tensor) and value.ndim == 0)
    return is_scalar and _is_mask(index) and index.shape == x.shape


def _updated(x: Tensor, index: Any, value: TensorLike, adds: bool) -> Tensor:
    if _is_masked_fill(x, index, value):
        result = ops.where(index, x + value if adds else value, x)
    else:
        where = _Selection(x, index)
        result = where.new_slice(x, value, adds)
        result = ops.slice_update(x, result, where.begin, where.end, where.step)
    return result


def set_item(variable: Variable, index: Any, value: TensorLike) -> None:
    if _is_masked_fill(variable, index, value):
        return ops.assign_variable(variable, _updated(variable, index, value, False))
    where = _Selection(variable, index)
    update = where.new_slice(variable, value, False)
    return ops.assign_slice_variable(variable, update, where.begin, where.end, where.step)


class Updater:
    """What `x.at` and `x.at[index]` give."""

    def __init__(self, x: Tensor, index: Any = ...) -> None:
        self._x = x
        self._index = index

    def __getitem__(self, index: Any) -> "Updater":
        return Updater(self._x, index)

    def set(self, value: TensorLike) -> Tensor:
        """A copy of the tensor with `value` at the index. Of repeated indices, the last wins."""
        return _updated(asarray(self._x), self._index, value, False)

    def add(self, value: TensorLike) -> Tensor:
        """A copy of the tensor with `value` added at the index. Repeated indices add up."""
        return _updated(asarray(self._x), self._index, value, True)

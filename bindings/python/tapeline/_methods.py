"""The methods of Tensor and Variable that are written in Python. Importing this adds them."""

import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

import numpy as np

from tapeline import _conversion, _indexing, _native, _reductions, ops
from tapeline._conversion import asarray, to_numpy
from tapeline._errors import InvalidArgumentError, InvalidTypeError
from tapeline._native import Tensor, Variable
from tapeline._types import Ints

_OPS = "add subtract multiply divide pow matmul abs sqrt square log exp sin cos tanh".split()
_REDUCTIONS = "sum prod mean var std max min argmax argmin all any".split()


def reshape(self: Tensor, /, *dims: Any, shape: Ints | None = None) -> Tensor:
    """The same elements in a new shape, given as a tuple or as separate dimensions."""
    return ops.reshape(self, shape if shape is not None else dims[0] if len(dims) == 1 else dims)


def tolist(self: Tensor) -> Any:
    """The elements as nested lists of Python values."""
    return to_numpy(self).tolist()


def item(self: Tensor) -> Any:
    """The only element, as a Python value."""
    return _native.item(self)


def numel(self: Tensor) -> int:
    """The number of elements."""
    return self.size


def rank(self: Tensor) -> int:
    """The number of dimensions."""
    return self.ndim


def element_size(self: Tensor) -> int:
    """The bytes in one element."""
    return self.dtype.itemsize


def to_device(self: Tensor, device: str, /, *, stream: None = None) -> Tensor:
    """The tensor itself: there is only the CPU."""
    _conversion.check_device(device)
    return self


def _index(self: Tensor) -> int:
    if self.dtype.kind not in "iu" or self.ndim != 0:
        raise InvalidTypeError(f"only an integer scalar is an index, not {_type_text(self)}")
    return int(_native.item(self))


def _iterate(self: Tensor) -> Iterator[Tensor]:
    if self.ndim == 0:
        raise InvalidTypeError("a scalar has no items")
    return iter(ops.unstack(self))


def _array(self: Tensor, dtype: Any = None, copy: bool | None = None) -> np.ndarray[Any, Any]:
    """NumPy only calls this where it cannot use the buffer protocol."""
    return np.asarray(to_numpy(self), dtype)


def _namespace(self: Tensor, /, *, api_version: str | None = None) -> ModuleType:
    package = sys.modules["tapeline"]
    if api_version is not None and not "2021.12" <= api_version <= package.__array_api_version__:
        raise InvalidArgumentError(f"version {api_version} of the array API is not supported")
    return package


def _type_text(x: Tensor) -> str:
    return f"shape={x.shape}, dtype={x.dtype}"


def _repr(self: Tensor) -> str:
    opening = f"{type(self).__name__}("
    name = f", name={self.name!r}" if self.name else ""
    if _native.is_symbolic(self):
        return f"{opening}<symbol>, {_type_text(self)}{name})"
    values = to_numpy(self)
    elements = np.array2string(values, separator=", ", prefix=opening)
    hides_shape = "..." in elements or (values.size == 0 and values.ndim > 1)
    facts = _type_text(self) if hides_shape else f"dtype={self.dtype}"
    return f"{opening}{elements}, {facts}{name})"


def _format(self: Tensor, spec: str) -> str:
    return format(_native.item(self), spec) if spec else str(self)


def _refuse_assignment(self: Tensor, index: Any, value: Any) -> None:
    raise InvalidTypeError("a tensor is immutable: use x.at[index].set(value), or a Variable")


def _reduce(self: Tensor) -> tuple[Any, ...]:
    return _conversion.from_bytes, (bytes(_native.to_bytes(self)), self.dtype, self.shape)


def restore_variable(value: Tensor, name: str) -> Variable:
    """Pickles name this function."""
    return Variable(value, name=name)


def _copy_variable(self: Variable, memo: object = None) -> Variable:
    return Variable(self, name=self.name)


def _set_methods(kind: type, methods: dict[str, Any]) -> None:
    for name, method in methods.items():
        setattr(kind, name, method)


_set_methods(Tensor, {name: getattr(ops, name) for name in _OPS})
_set_methods(Tensor, {name: getattr(_reductions, name) for name in _REDUCTIONS})
_set_methods(
    Tensor,
    {
        "mT": property(ops.matrix_transpose),
        "at": property(_indexing.Updater, doc="For updated copies: x.at[index].set(value)."),
        "device": _conversion.DEVICE,
        "astype": _conversion.astype,
        "reshape": reshape,
        "numpy": to_numpy,
        "tolist": tolist,
        "item": item,
        "numel": numel,
        "dim": rank,
        "rank": rank,
        "element_size": element_size,
        "to_device": to_device,
        "__array__": _array,
        "__array_namespace__": _namespace,
        "__array_priority__": 100,  # so that NumPy's operators leave mixed operands to ours
        "__contains__": lambda self, value: bool(ops.any(self == value)),
        "__copy__": lambda self: self,
        "__deepcopy__": lambda self, memo: self,
        "__dlpack__": _conversion.to_dlpack,
        "__dlpack_device__": lambda self: _conversion.DLPACK_DEVICE,
        "__float__": lambda self: float(_native.item(self)),
        "__format__": _format,
        "__index__": _index,
        "__int__": lambda self: int(_native.item(self)),
        "__iter__": _iterate,
        "__reduce__": _reduce,
        "__repr__": _repr,
        "__reversed__": lambda self: reversed(tuple(self)),
        "__setitem__": _refuse_assignment,
    },
)
_set_methods(
    Variable,
    {
        "assign": ops.assign_variable,
        "assign_add": ops.assign_add_variable,
        "assign_sub": ops.assign_sub_variable,
        "read": ops.read_variable,
        "__copy__": _copy_variable,
        "__deepcopy__": _copy_variable,
        "__reduce__": lambda self: (restore_variable, (asarray(self), self.name)),
        "__setitem__": _indexing.set_item,
    },
)

"""Tensors from and to Python values, NumPy arrays and other libraries' arrays."""

from typing import Any, TypeGuard

import numpy as np

from tapeline import _dtypes, _native, ops
from tapeline._dtypes import DType
from tapeline._errors import (
    IntegerOverflowError,
    InvalidArgumentError,
    InvalidTypeError,
)
from tapeline._native import Tensor, Variable
from tapeline._types import DTypeLike, TensorLike

__all__ = ["asarray", "astype", "from_dlpack", "is_tensor"]

DEVICE = "cpu"
DLPACK_DEVICE = (1, 0)
# NumPy takes microseconds to work out a dtype's name.
_BY_NUMPY_DTYPE = {d.dtype: d for d in _dtypes.BY_NAME.values() if d is not _dtypes.bfloat16}


def is_tensor(x: object, /) -> TypeGuard[Tensor]:
    """Whether `x` is a Tensor, as a Variable also is."""
    return isinstance(x, Tensor)


def check_device(device: str | None) -> None:
    if device is not None and device != DEVICE:
        raise InvalidArgumentError(f"the only device is {DEVICE!r}, not {device!r}")


def as_dtype(dtype: DTypeLike) -> DType:
    if isinstance(dtype, DType):
        return dtype
    if dtype is float:
        return _native.default_float()
    try:
        return _dtypes.BY_NAME[dtype if isinstance(dtype, str) else np.dtype(dtype or "V").name]
    except (KeyError, TypeError):
        raise InvalidTypeError(f"{dtype!r} is not one of Tapeline's dtypes") from None


def as_tensor(x: TensorLike) -> Tensor:
    """`x` itself if it is a tensor or a variable."""
    return x if isinstance(x, Tensor) else asarray(x)


def as_operand(value: Any, float_dtype: DType | None) -> Tensor:
    """A list or an array as the operand of an op. A list's floats take `float_dtype`."""
    return _from_host(value, None, float_dtype or _native.default_float())


def asarray(
    obj: Any,
    /,
    *,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    copy: bool | None = None,
) -> Tensor:
    """A tensor from a scalar, nested sequences, an array or a variable.

    Host data is copied, unless `copy` is False. An array keeps its dtype. Python's integers become
    int64, and its floats the default float type.
    """
    check_device(device)
    wanted = None if dtype is None else as_dtype(dtype)
    if not isinstance(obj, Tensor):
        if copy is not False:
            return _from_host(obj, wanted, _native.default_float())
        if not hasattr(obj, "__dlpack__"):
            raise InvalidArgumentError(f"a {type(obj).__name__} cannot be used without copying")
        obj = from_dlpack(obj, copy=False)
    tensor: Tensor = ops.read_variable(obj) if isinstance(obj, Variable) else obj
    if wanted is None or wanted is tensor.dtype:
        return tensor
    if copy is False:
        raise InvalidArgumentError(f"{tensor.dtype} cannot become {wanted} without copying")
    return ops.cast(tensor, wanted)


def _kinds_of_items(values: Any, depth: int = 0) -> set[type]:
    """The types of the items of nested lists and tuples."""
    if depth > 16:
        raise InvalidArgumentError("the sequences are nested more than 16 deep")
    if not isinstance(values, list | tuple):
        return {type(values)}
    kinds = set(map(type, values))
    if any(issubclass(kind, list | tuple) for kind in kinds):
        return set().union(*[_kinds_of_items(value, depth + 1) for value in values])
    return kinds


def _stacked(values: Any, dtype: DType | None) -> Tensor:
    """Sequences that hold tensors are joined by ops, so that gradients and traces go through."""
    items = [
        v if dtype is None and isinstance(v, int | float) else asarray(v, dtype=dtype)
        for v in values
    ]
    return ops.stack(items)


def _from_host(obj: Any, dtype: DType | None, float_dtype: DType) -> Tensor:
    if type(obj) is np.ndarray:
        return _from_array(obj, dtype)
    if dtype is None and type(obj) in (bool, int, float):
        return _native.from_scalar(obj)
    kinds = _kinds_of_items(obj)
    if Tensor in kinds or Variable in kinds:
        return _stacked(obj, dtype)
    is_python = kinds <= {bool, int, float}
    # NumPy would make floats of Python integers past int64, and round them.
    exact = (
        dtype.name if is_python and dtype and dtype.kind in "iu" and float not in kinds else None
    )
    if is_python and dtype is None and kinds - {bool} == {int}:
        exact = "int64"
    try:
        array = np.asarray(obj, dtype=exact)
        if is_python and array.dtype.kind == "O":
            array = array.astype(np.float64)
    except OverflowError as error:
        raise IntegerOverflowError(str(error)) from None
    except ValueError as error:
        raise InvalidArgumentError(str(error)) from None
    if dtype is None and is_python and array.dtype.kind == "f":
        dtype = float_dtype
    return _from_array(array, dtype)


def _from_array(array: np.ndarray[Any, Any], dtype: DType | None) -> Tensor:
    own = _BY_NUMPY_DTYPE.get(array.dtype)
    if own is None:  # another byte order, or another package's bfloat16
        own = as_dtype(array.dtype)
        array = array.astype(array.dtype.newbyteorder("=")).view(f"u{own.itemsize}")
    return _native.from_bytes(np.ascontiguousarray(array), own, array.shape, dtype or own)


def astype(
    x: TensorLike, dtype: DTypeLike, /, *, copy: bool = True, device: str | None = None
) -> Tensor:
    """Casts to `dtype`. Floats become integers by truncating and saturating, and NaN becomes 0.

    Tensors are immutable, so `copy` makes no difference.
    """
    if type(x) is Tensor and device is None and x.dtype is not dtype:
        return ops.cast(x, dtype)
    return asarray(x, dtype=as_dtype(dtype), device=device)


def from_dlpack(x: Any, /, *, device: str | None = None, copy: bool | None = None) -> Tensor:
    """A tensor that shares the memory of another library's array, which must then not change."""
    check_device(device)
    # A trace keeps the tensor, and its guards would not see a change to the memory.
    if isinstance(x, Tensor) or (isinstance(x, np.ndarray) and _native.is_recording()):
        return asarray(x)
    if hasattr(x, "__dlpack__"):
        try:
            x = x.__dlpack__(max_version=(1, 0), **({} if copy is not False else {"copy": False}))
        except TypeError:  # a library from before DLPack 1.0
            x = x.__dlpack__()
    tensor = _native.from_dlpack(x)
    return from_bytes(_native.to_bytes(tensor), tensor.dtype, tensor.shape) if copy else tensor


def to_dlpack(
    x: Tensor,
    /,
    *,
    stream: None = None,
    max_version: tuple[int, int] | None = None,
    dl_device: tuple[int, int] | None = None,
    copy: bool | None = None,
) -> object:
    """A DLPack capsule: of the tensor's own elements if it can say that they are read-only."""
    if stream is not None or dl_device not in (None, DLPACK_DEVICE):
        raise BufferError("a tensor is in host memory, and has no stream")
    is_versioned = max_version is not None and max_version[0] >= 1
    if copy is False and not is_versioned:
        raise BufferError("a tensor is read-only, which needs DLPack 1.0 or a copy")
    x = asarray(x)
    if copy is None:
        copy = _native.has_negative_strides(x)  # which some receivers abort on
    return _native.to_dlpack(x, is_versioned, copy)


def to_numpy(x: Tensor, /) -> np.ndarray[Any, Any]:
    """A copy of the elements as a NumPy array. bfloat16 becomes float32."""
    if x.dtype is _dtypes.bfloat16:
        x = ops.cast(x, _dtypes.float32)
    return np.frombuffer(_native.to_bytes(x), x.dtype.name).reshape(x.shape)


def from_bytes(data: bytes | bytearray, dtype: DType, shape: tuple[int, ...]) -> Tensor:
    """Pickles name this function."""
    return _native.from_bytes(data, dtype, shape, dtype)

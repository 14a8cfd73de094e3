"""Questions about dtypes."""

import functools
from typing import NamedTuple

from tapeline import _dtypes, _native
from tapeline._conversion import as_dtype
from tapeline._dtypes import DType
from tapeline._errors import InvalidArgumentError, InvalidTypeError
from tapeline._native import Tensor
from tapeline._types import DTypeLike

__all__ = [
    "can_cast",
    "default_dtype",
    "finfo",
    "iinfo",
    "isdtype",
    "result_type",
    "set_default_dtype",
]

_KINDS = {
    "bool": "b",
    "signed integer": "i",
    "unsigned integer": "u",
    "integral": "iu",
    "real floating": "f",
    "complex floating": "",
    "numeric": "iuf",
}
_FRACTION_BITS = {"float16": 10, "bfloat16": 7, "float32": 23, "float64": 52}


class FloatInfo(NamedTuple):
    bits: int
    eps: float
    max: float
    min: float
    smallest_normal: float
    dtype: DType


class IntegerInfo(NamedTuple):
    bits: int
    max: int
    min: int
    dtype: DType


def _dtype_of(x: Tensor | DTypeLike) -> DType:
    return x.dtype if isinstance(x, Tensor) else as_dtype(x)


def default_dtype() -> DType:
    """The dtype that Python's floats take when they stand alone."""
    return _native.default_float()


def set_default_dtype(dtype: DTypeLike, /) -> None:
    """Sets the dtype that Python's floats take when they stand alone, for the whole process."""
    _native.break_here("it sets the default dtype.")
    _native.set_default_float(dtype)


def finfo(type: Tensor | DTypeLike, /) -> FloatInfo:
    """The limits of a floating-point dtype."""
    dtype = _dtype_of(type)
    if dtype.kind != "f":
        raise InvalidTypeError(f"finfo needs a float dtype, not {dtype}")
    bits, fraction_bits = 8 * dtype.itemsize, _FRACTION_BITS[dtype.name]
    top_exponent = (1 << (bits - fraction_bits - 2)) - 1
    eps = 2.0**-fraction_bits
    largest = (2 - eps) * 2.0**top_exponent
    return FloatInfo(bits, eps, largest, -largest, 2.0 ** (1 - top_exponent), dtype)


def iinfo(type: Tensor | DTypeLike, /) -> IntegerInfo:
    """The limits of an integer dtype."""
    dtype = _dtype_of(type)
    if dtype.kind not in "iu":
        raise InvalidTypeError(f"iinfo needs an integer dtype, not {dtype}")
    bits = 8 * dtype.itemsize
    lowest = -(1 << (bits - 1)) if dtype.kind == "i" else 0
    return IntegerInfo(bits, lowest + (1 << bits) - 1, lowest, dtype)


def isdtype(dtype: DTypeLike, kind: DType | str | tuple[DType | str, ...]) -> bool:
    """Whether `dtype` is that dtype, is of that kind ("integral", ...), or is any of those."""
    if isinstance(kind, tuple):
        return any(isdtype(dtype, one) for one in kind)
    if not isinstance(kind, str):
        return as_dtype(dtype) is as_dtype(kind)
    if kind not in _KINDS:
        raise InvalidArgumentError(f"the kinds of dtype are {list(_KINDS)}, not {kind!r}")
    return as_dtype(dtype).kind in _KINDS[kind]


def result_type(*arrays_and_dtypes: Tensor | DTypeLike | float) -> DType:
    """The dtype that an op on these operands computes in."""
    scalars = [x for x in arrays_and_dtypes if isinstance(x, int | float)]
    dtypes = [_dtype_of(x) for x in arrays_and_dtypes if not isinstance(x, int | float)]
    if not dtypes:
        raise InvalidArgumentError("result_type needs a tensor or a dtype")
    common = functools.reduce(_native.promote, dtypes)
    return _native.promoted(_native.from_bytes(b"", _dtypes.bool, (0,), common), *scalars)[0].dtype


def can_cast(from_: Tensor | DTypeLike, to: DTypeLike, /) -> bool:
    """Whether promotion takes the first dtype to the second."""
    source, target = _dtype_of(from_), as_dtype(to)
    try:
        return _native.promote(source, target) is target
    except InvalidArgumentError:
        return False

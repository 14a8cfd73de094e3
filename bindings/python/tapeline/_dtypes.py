"""The element types."""

import builtins
from typing import Any

import numpy as np

__all__ = [
    "DType",
    "bfloat16",
    "bool",
    "float16",
    "float32",
    "float64",
    "int8",
    "int16",
    "int32",
    "int64",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
]


class DType:
    """An element type. There is one instance for each, which also equals NumPy's of that name."""

    __slots__ = ("itemsize", "kind", "name")
    __module__ = "tapeline"

    def __init__(self, name: str, kind: str, itemsize: int) -> None:
        self.name = name
        self.kind = kind  # "b", "i", "u" or "f", as in NumPy
        self.itemsize = itemsize
        BY_NAME[name] = self

    @property
    def dtype(self) -> np.dtype[Any]:
        """NumPy's dtype, so that NumPy takes this for one. It has no bfloat16 of its own."""
        return np.dtype(self.name)

    def __eq__(self, other: object) -> builtins.bool:
        if isinstance(other, np.dtype):
            return other.name == self.name
        if isinstance(other, type) and issubclass(other, np.generic):
            return other.__name__ == self.name
        return self is other

    def __hash__(self) -> int:
        return hash(self.name)

    def __repr__(self) -> str:
        return f"tapeline.{self.name}"

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> str:
        return self.name


BY_NAME: dict[str, DType] = {}

bool = DType("bool", "b", 1)
int8 = DType("int8", "i", 1)
int16 = DType("int16", "i", 2)
int32 = DType("int32", "i", 4)
int64 = DType("int64", "i", 8)
uint8 = DType("uint8", "u", 1)
uint16 = DType("uint16", "u", 2)
uint32 = DType("uint32", "u", 4)
uint64 = DType("uint64", "u", 8)
float16 = DType("float16", "f", 2)
bfloat16 = DType("bfloat16", "f", 2)
float32 = DType("float32", "f", 4)
float64 = DType("float64", "f", 8)

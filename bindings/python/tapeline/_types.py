"""Names for the kinds of argument that many functions take."""

import os
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from tapeline._dtypes import DType
from tapeline._native import Tensor

TensorLike: TypeAlias = Tensor | float | np.ndarray[Any, Any] | np.generic | Sequence[Any]
DTypeLike: TypeAlias = DType | str | type | np.dtype[Any]
Ints: TypeAlias = int | Sequence[int]
# Nested lists, tuples, dicts, named tuples and dataclasses.
Tree: TypeAlias = Any
FilePath: TypeAlias = str | os.PathLike[str]

"""The array API standard's inspection namespace."""

from tapeline import _dtypes, _native
from tapeline._conversion import DEVICE, check_device
from tapeline._dtype_functions import isdtype
from tapeline._dtypes import DType

__all__ = ["__array_namespace_info__"]


class __array_namespace_info__:
    """What the package supports."""

    def capabilities(self) -> dict[str, bool | int]:
        return {"boolean indexing": True, "data-dependent shapes": True, "max dimensions": 16}

    def default_device(self) -> str:
        return DEVICE

    def devices(self) -> list[str]:
        return [DEVICE]

    def default_dtypes(self, *, device: str | None = None) -> dict[str, DType]:
        check_device(device)
        integer = _dtypes.int64
        return {"real floating": _native.default_float(), "integral": integer, "indexing": integer}

    def dtypes(
        self, *, device: str | None = None, kind: str | tuple[str, ...] | None = None
    ) -> dict[str, DType]:
        check_device(device)
        return {n: d for n, d in _dtypes.BY_NAME.items() if kind is None or isdtype(d, kind)}

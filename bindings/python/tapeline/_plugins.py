"""Plugins, C functions as ops, and functions as C functions."""

import ctypes
import functools
import json
import os
import re
from collections.abc import Callable, Sequence
from typing import Any

from tapeline import _native, _watch
from tapeline._conversion import as_tensor, asarray
from tapeline._errors import InvalidArgumentError, NotFoundError, UnimplementedError
from tapeline._function import Function
from tapeline._native import Tensor
from tapeline._op import Op
from tapeline._types import TensorLike

__all__ = ["Closure", "load_plugin", "op", "register_c_function"]

# In the order of tl_attr_kind.
_KINDS = (None, "string", "int", "float", "bool", "dtype", "shape", "tensor")
_C_TYPES: dict[str, Any] = {
    "void": None,
    "code": ctypes.c_int32,
    "bool": ctypes.c_bool,
    "f16": ctypes.c_uint16,
    "bf16": ctypes.c_uint16,
    "f32": ctypes.c_float,
    "f64": ctypes.c_double,
    **{f"i{bits}": getattr(ctypes, f"c_int{bits}") for bits in (8, 16, 32, 64)},
    **{f"u{bits}": getattr(ctypes, f"c_uint{bits}") for bits in (8, 16, 32, 64)},
}

# An op lasts as long as the process, and so must the object that owns its code.
_registered: list[object] = []


def load_plugin(path: str | os.PathLike[str], /) -> str | None:
    """Loads a plugin's ops and backend, and gives the backend's name if it has one."""
    _native.break_here("it loads a plugin.")
    return _native.load_plugin(os.fsencode(path))


def _parameter(spec: dict[str, Any]) -> tuple[object, ...]:
    kind = spec.get("kind")
    if kind not in _KINDS or (spec["list"] and kind not in (None, "int")):
        raise UnimplementedError(f"the attribute {spec['name']!r} has no form in Python")
    flags = " ".join(flag for flag in ("list", "optional", "variable") if spec.get(flag))
    default = (spec.get("default"),) if "default" in spec or spec["optional"] else ()
    return (spec["name"], _KINDS.index(kind), flags, *default)


@functools.cache
def _caller(op_type: str) -> Op:
    record = next((op for op in json.loads(_native.op_table()) if op["name"] == op_type), None)
    if record is None:
        raise NotFoundError(f"there is no op named {op_type!r}")
    inputs, attrs = (tuple(map(_parameter, record[group])) for group in ("inputs", "attrs"))
    count = -1 if record["list_output"] else len(record["outputs"])
    names = ", ".join(str(parameter[0]) for parameter in inputs + attrs)
    return Op(op_type, inputs, attrs, count, False).named(op_type, f"({names})", record["doc"])


def op(op_type: str, /) -> Callable[..., Any]:
    """The function for an op type, such as a plugin's. It does not promote its inputs' dtypes."""
    with _watch.unwatched():  # The table never changes an entry, so jit need not guard it.
        return _caller(op_type)


def register_c_function(
    op_type: str,
    function: Any,
    signature: str,
    *,
    partials: Sequence[Callable[..., TensorLike] | None] | None = None,
    parallel: bool = False,
) -> Callable[..., Tensor]:
    """Adds an elementwise op that applies a C function, given as an address or by ctypes.

    `signature` is like "f64(i32, f64)". `partials` has an entry for each argument: None, or a pure
    function of all the arguments that gives the derivative for that one. With `parallel`, the
    library's threads call the function too, so it must not need the interpreter.
    """

    def partial(index: int, inputs: list[Tensor]) -> Tensor | None:
        rule = rules[index]
        return None if rule is None else asarray(rule(*inputs))

    _native.break_here("it registers an op.")
    rules = list(partials or ())
    if partials is not None and len(rules) != signature.count(",") + 1:
        raise InvalidArgumentError("there must be one partial for each argument")
    address = ctypes.cast(function, ctypes.c_void_p).value or 0
    _native.register_c_function(op_type, address, signature, parallel, partial if rules else None)
    _registered.append(function)
    return op(op_type)


class Closure:
    """A traced function as a plain C function, which runs without the interpreter.

    `signature` is like "f64(count i32, const f64*)". `examples` are needed for parameters that have
    unknown shapes or are variables. A call that fails gives NaN, and `check` then raises.
    """

    def __init__(self, function: Function, signature: str, *examples: TensorLike) -> None:
        _native.break_here("it makes a closure.")
        self._handle = _native.closure(function._handle, signature, list(map(as_tensor, examples)))
        self._signature = signature

    @property
    def address(self) -> int:
        """The address of the C function, which lasts as long as this object."""
        return self._handle.address()

    def as_ctypes(self) -> Any:
        """A ctypes function pointer, which keeps the closure alive."""
        result, *arguments = (
            ctypes.POINTER(_C_TYPES[name]) if star else _C_TYPES[name]
            for name, star in re.findall(r"(\w+)\s*(\*?)\s*[(,)]", self._signature)
        )
        pointer: Any = ctypes.CFUNCTYPE(result, *filter(None, arguments))(self.address)
        pointer.closure = self
        return pointer

    def check(self) -> None:
        """Raises the first error since the last check, if there was one."""
        self._handle.check()

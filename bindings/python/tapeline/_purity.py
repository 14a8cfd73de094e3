"""What is known of code that a recording cannot see into, or need not."""

import enum
import functools
import re
import types
from typing import Any

import numpy as np

from tapeline import _native
from tapeline._dtypes import DType

# The Python code of these packages reads only what it is given, so it is not scanned.
_TRUSTED = {"tapeline", "numpy", "abc", "collections", "contextlib", "copy", "copyreg"} | {
    "dataclasses",
    "enum",
    "fractions",
    "functools",
    "numbers",
    "reprlib",
    "types",
    "typing",
    "typing_extensions",
}
# These have only native callables that are pure, or that change nothing but their arguments.
_PURE = _TRUSTED | {"builtins", "math", "cmath", "operator", "itertools", "bisect", "heapq"}
_IMPURE = {
    "builtins": "print input open id hash eval exec compile globals breakpoint __import__",
    "numpy": """load loadtxt genfromtxt fromfile fromregex save savez savez_compressed savetxt
        memmap datetime64 seterr geterr seterrcall setbufsize set_printoptions get_printoptions
        info show_config show_runtime""",
}
_IMPURE_NAMES = {(package, name) for package, names in _IMPURE.items() for name in names.split()}
_IMPURE_MODULES = ("numpy.random", "numpy.testing", "numpy.ctypeslib")
# These use attributes of their arguments that the caller's bytecode does not name.
_REFLECTIVE = {"getattr", "hasattr", "setattr", "delattr", "vars", "dir"} | {
    "attrgetter",
    "methodcaller",
    "deepcopy",
}

_FUNCTION_TYPES = {
    "builtin_function_or_method",
    "builtin_method",
    "classmethod_descriptor",
    "cython_function_or_method",
    "method-wrapper",
    "method_descriptor",
    "nb_func",
    "wrapper_descriptor",
    "_ArrayFunctionDispatcher",
}

_VALUES = (int, float, complex, str, bytes, range, types.NoneType, types.EllipsisType)
_CONSTANTS = (np.generic, np.dtype, DType, enum.Enum, type, types.NotImplementedType)
# Native types whose instances have no state, or none that can change.
_STATELESS = (
    *_VALUES,
    np.dtype,
    np.ufunc,
    re.Pattern,
    types.CodeType,
    types.GenericAlias,
    types.UnionType,
    types.NotImplementedType,
    types.GetSetDescriptorType,
    types.MemberDescriptorType,
    _native.OpCaller,
    _native.CachedCaller,
    _native.FunctionHandle,
    _native.OptimizerHandle,
)


def package_of(module_name: object) -> str:
    return str(module_name).partition(".")[0].lstrip("_").removesuffix("_abc")


def is_trusted(module_name: object) -> bool:
    return package_of(module_name) in _TRUSTED


def is_constant(value: object) -> bool:
    """Whether one such object can serve as the result of every call."""
    return type(value) in (*_VALUES, bool) or isinstance(value, _CONSTANTS)


def _home(value: Any) -> str:
    """The module of a function or a class, or of a method's class."""
    if isinstance(value, types.FunctionType):
        return str(value.__globals__.get("__name__"))
    owner = getattr(value, "__objclass__", value)
    return str(getattr(owner, "__module__", None) or type(value).__module__)


def name_of(value: Any) -> str:
    name = getattr(value, "__qualname__", None) or getattr(value, "__name__", None)
    return name if isinstance(name, str) else type(value).__name__


def is_pure(function: object) -> bool:
    """For a native callable or class, or a trusted function or class."""
    module = _home(function)
    package = package_of(module)
    return (
        package in _PURE
        and not module.startswith(_IMPURE_MODULES)
        and (package, name_of(function)) not in _IMPURE_NAMES
    )


def is_reflective(function: object) -> bool:
    return name_of(function) in _REFLECTIVE


def hides_state(value: object) -> bool:
    """Whether the object has a native part that is not known to stay as it is."""
    if isinstance(value, _STATELESS) or type(value).__name__ == "_tuplegetter":
        return False
    natives = [kind for kind in type(value).__mro__[:-1] if not _native.is_python_class(kind)]
    return any(kind.__module__ != "typing" for kind in natives)


def is_inert(value: object) -> bool:
    """Whether the object is one of a trusted package's, whose attributes need no guards."""
    inert = (DType, np.finfo, np.iinfo, _native.OpCaller, functools.cached_property)
    return isinstance(value, inert) or type(value).__module__ == "typing"


def is_plain_callable(value: object) -> bool:
    """Whether a native callable is a function or a method, and not an object with state."""
    return type(value).__name__ in _FUNCTION_TYPES

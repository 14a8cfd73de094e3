"""jit: a function that runs as compiled code, and gives what the plain function would give."""

import functools
import types
from collections.abc import Callable, Sequence
from typing import Any, ParamSpec, Self, TypeVar, overload

from tapeline import _function, _hooks, _native, _watch
from tapeline._errors import InvalidTypeError
from tapeline._function import Function
from tapeline._hooks import Program, ProgramHook
from tapeline._native import Tensor

__all__ = ["Jitted", "jit"]

_P = ParamSpec("_P")
_R = TypeVar("_R")
_Hooks = tuple[ProgramHook, ...]


def _parameter_names(function: Any) -> tuple[str, ...]:
    while not isinstance(function, types.MethodType) and hasattr(function, "__wrapped__"):
        function = function.__wrapped__
    code = getattr(function, "__code__", None)
    first = 1 if isinstance(function, types.MethodType) else 0
    return code.co_varnames[first : code.co_argcount] if isinstance(code, types.CodeType) else ()


def _name_of(function: object) -> str:
    return str(getattr(function, "__name__", type(function).__name__))


class Jitted(_native.CachedCaller[_P, _R]):
    """What jit gives. The extension runs its traces, and calls `_record` on a miss."""

    def __new__(
        cls, fn: Callable[_P, _R], backend: str | None, fullgraph: bool, hooks: _Hooks
    ) -> Self:
        rewrite = functools.partial(_hooks.attach, hooks) if hooks else None
        names = _parameter_names(fn)
        return super().__new__(cls, fn, _name_of(fn), names, backend, fullgraph, rewrite)

    def __init__(
        self, fn: Callable[_P, _R], backend: str | None, fullgraph: bool, hooks: _Hooks
    ) -> None:
        names = ("__module__", "__name__", "__qualname__", "__doc__")
        functools.update_wrapper(self, fn, names, ())
        self.__wrapped__ = fn
        self._backend = backend
        self._fullgraph = fullgraph
        self._hooks = hooks

    def trace(self, *args: Any, **kwargs: Any) -> Function:
        """Traces the function symbolically, with no effects, for these tensors or TensorSpecs."""
        fn = self.__wrapped__
        traced = _function.trace(fn, args, kwargs, _name_of(fn), self._backend)
        return Function(_hooks.attach(self._hooks, traced._handle), traced._result)

    def program(self, *args: Any, **kwargs: Any) -> Program:
        """The functions that run under a tape and without one, for arguments as `trace` takes."""
        return Program(*map(Function, self.trace(*args, **kwargs)._handle.program()))

    def _record(
        self, nodes: list[Any], args: list[Any], kwargs: dict[str, Any]
    ) -> tuple[Any, list[Tensor], _watch.Plan]:
        names = [*_parameter_names(self.__wrapped__), *[""] * len(args)][: len(args)]
        return _watch.record(self.__wrapped__, nodes, names, args, kwargs)

    def __repr__(self) -> str:
        return f"<jit of {self.__wrapped__!r}>"

    def __reduce__(self) -> str | tuple[Any, ...]:
        fn = self.__wrapped__
        home = getattr(fn, "__globals__", {})
        if home.get(_name_of(fn)) is self:  # as a decorator leaves it
            return _name_of(fn)
        return Jitted, (fn, self._backend, self._fullgraph, self._hooks)


@overload
def jit(
    fn: Callable[_P, _R],
    *,
    backend: str | None = None,
    fullgraph: bool = False,
    hooks: Sequence[ProgramHook] = (),
) -> Jitted[_P, _R]: ...
@overload
def jit(
    *, backend: str | None = None, fullgraph: bool = False, hooks: Sequence[ProgramHook] = ()
) -> Callable[[Callable[_P, _R]], Jitted[_P, _R]]: ...
def jit(
    fn: Callable[..., Any] | None = None,
    *,
    backend: str | None = None,
    fullgraph: bool = False,
    hooks: Sequence[ProgramHook] = (),
) -> Any:
    """Compiles a function, without changing what it does. It can be used as a decorator.

    The first call for each kind of arguments runs the function while it is recorded. Later calls
    run compiled code, as long as the globals, attributes and items that it read are unchanged and
    its branches on tensors go the same way. A call that does something which a trace cannot repeat
    runs eagerly, with one warning; or with `fullgraph` it is an error. `hooks` rewrite each trace.
    """
    if fn is None:
        return functools.partial(jit, backend=backend, fullgraph=fullgraph, hooks=hooks)
    if not callable(fn):
        raise InvalidTypeError(f"jit needs a function, not a {type(fn).__name__}")
    return Jitted(
        fn, backend, fullgraph, (hooks,) if isinstance(hooks, ProgramHook) else tuple(hooks)
    )

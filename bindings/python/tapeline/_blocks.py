"""Bases for the `with` blocks that also serve as decorators."""

import abc
import copy
import functools
from collections.abc import Callable
from typing import ParamSpec, TypeVar

from tapeline import _native

_P = ParamSpec("_P")
_R = TypeVar("_R")


class Block(abc.ABC):
    @abc.abstractmethod
    def __enter__(self) -> None: ...

    @abc.abstractmethod
    def __exit__(self, *exception: object) -> None: ...

    def __call__(self, function: Callable[_P, _R]) -> Callable[_P, _R]:
        @functools.wraps(function)
        def inside(*args: _P.args, **kwargs: _P.kwargs) -> _R:
            with copy.copy(self):  # so that threads can share the function
                return function(*args, **kwargs)

        return inside


class ScopeBlock(Block):
    """A block with a context of its own, made on top of the current one at each entry."""

    _open: tuple[_native.Scope, ...] = ()

    @abc.abstractmethod
    def _new_scope(self) -> _native.Scope: ...

    def __enter__(self) -> None:
        self._open += (self._new_scope(),)
        self._open[-1].__enter__()

    def __exit__(self, *exception: object) -> None:
        *rest, innermost = self._open
        if rest:
            self._open = tuple(rest)
        else:
            del self._open  # so that jit sees a block from outside the call as it was
        innermost.__exit__()

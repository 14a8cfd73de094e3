"""Reverse-mode gradients."""

from collections.abc import Callable, Sequence
from typing import Any, Literal, ParamSpec, Self, TypeVar, overload

from tapeline import _native, ops, tree
from tapeline._blocks import ScopeBlock
from tapeline._conversion import as_tensor, asarray
from tapeline._errors import FailedPreconditionError, InvalidTypeError
from tapeline._native import Tensor
from tapeline._types import Tree

__all__ = ["Tape", "grad", "no_grad", "stop_gradient", "value_and_grad"]

_P = ParamSpec("_P")
_R = TypeVar("_R")


def _as_loss(value: object) -> Tensor:
    if type(value) is not Tensor:
        if not isinstance(value, Tensor | float):
            raise InvalidTypeError(
                f"a function to differentiate must give a scalar, not a {type(value).__name__}; "
                "with has_aux it gives a pair"
            )
        value = asarray(value)
    if value.ndim or value.dtype.kind != "f":
        raise InvalidTypeError(
            "a function to differentiate must give a float scalar, "
            f"not {value.dtype}{list(value.shape)}"
        )
    return value


def track_arguments(
    tape: _native.Scope, args: Sequence[Any], positions: Sequence[int]
) -> tuple[list[Any], list[Tree]]:
    """Watches some arguments. Gives all of them to compute with, and those to differentiate for."""
    arguments = list(args)
    sources = []
    for position in positions:
        if not -len(args) <= position < len(args):
            raise InvalidTypeError(f"argument {position} is needed, but {len(args)} were given")
        arguments[position], source = _native.track(tape, arguments[position])
        sources.append(source)
    return arguments, sources


def split_aux(result: Any, has_aux: bool) -> tuple[Any, Any]:
    if not has_aux:
        return result, None
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise InvalidTypeError("with has_aux, the function must give a pair")
    return result[0], result[1]


@overload
def value_and_grad(
    fun: Callable[..., Any], argnums: int | Sequence[int] = 0, has_aux: Literal[False] = False
) -> Callable[..., tuple[Tensor, Any]]: ...
@overload
def value_and_grad(
    fun: Callable[..., Any], argnums: int | Sequence[int] = 0, has_aux: bool = False
) -> Callable[..., tuple[Any, Any]]: ...
def value_and_grad(
    fun: Callable[..., Any], argnums: int | Sequence[int] = 0, has_aux: bool = False
) -> Callable[..., tuple[Any, Any]]:
    """Makes a function that gives the value of `fun`, a float scalar, and its gradient.

    The gradient is for the argument `argnums`, or is a tuple for several. Each argument is a tree
    of tensors, variables or floats; its gradient has zeros where none flows, and None at other
    leaves. With `has_aux`, `fun` gives a pair, and the first of it is differentiated.
    """
    positions = (argnums,) if isinstance(argnums, int) else tuple(argnums)

    def differentiated(*args: Any, **kwargs: Any) -> tuple[Any, Any]:
        tape = _native.tape_scope(False, False)
        arguments, sources = track_arguments(tape, args, positions)
        with tape:
            result, aux = split_aux(fun(*arguments, **kwargs), has_aux)
            value = _as_loss(result)
        gradients = _native.gradient(tape, (value,), (), sources)
        return (
            (value, aux) if has_aux else value,
            gradients[0] if isinstance(argnums, int) else tuple(gradients),
        )

    return named_after(fun, differentiated)


def grad(
    fun: Callable[..., Any], argnums: int | Sequence[int] = 0, has_aux: bool = False
) -> Callable[..., Any]:
    """As value_and_grad, but gives only the gradient; or with `has_aux`, (gradient, aux)."""
    both = value_and_grad(fun, argnums, has_aux)

    def gradient(*args: Any, **kwargs: Any) -> Any:
        value, gradients = both(*args, **kwargs)
        return (gradients, value[1]) if has_aux else gradients

    return named_after(fun, gradient)


def named_after(original: Any, wrapper: Callable[_P, _R]) -> Callable[_P, _R]:
    """The part of functools.wraps that is cheap enough to pay for on each training step."""
    wrapper.__name__ = getattr(original, "__name__", wrapper.__name__)
    wrapper.__dict__["__wrapped__"] = original
    return wrapper


def stop_gradient(x: Tree) -> Tree:
    """The same tensor, or tree of tensors, through which no gradient flows."""
    if _native.children(x) is None:
        return ops.stop_gradient(x)
    return tree.map(lambda leaf: ops.stop_gradient(leaf) if isinstance(leaf, Tensor) else leaf, x)


class Tape:
    """Records the ops of a `with` block that depend on watched tensors, or on any variable.

    Unless it is persistent, it gives gradients once, and frees what it recorded as it does so.
    """

    def __init__(self, persistent: bool = False) -> None:
        self._persistent = persistent
        self._scope: _native.Scope | None = None

    def _opened(self) -> _native.Scope:
        if self._scope is None:
            self._scope = _native.tape_scope(self._persistent, True)
        return self._scope

    def __enter__(self) -> Self:
        self._opened().__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._opened().__exit__()

    def watch(self, tensors: Tree) -> None:
        """Watches a float tensor, or those of a tree, from now on."""
        for tensor in tree.leaves(tensors):
            _native.watch(self._opened(), tensor)

    def gradient(self, target: Tree, sources: Tree, output_gradients: Tree = None) -> Tree:
        """The gradient of the sum of the targets' elements, as a tree like `sources`.

        `output_gradients`, a tree like `target`, weights the elements. A source that the targets do
        not depend on gets zeros.
        """
        if self._scope is None:
            raise FailedPreconditionError("the tape has recorded nothing: use it in a with block")
        weights = [] if output_gradients is None else tree.leaves_like(target, output_gradients)
        weights = [None if weight is None else as_tensor(weight) for weight in weights]
        return _native.gradient(self._scope, tree.leaves(target), weights, sources)


class no_grad(ScopeBlock):
    """A `with` block, or a decorator, inside which no enclosing tape records.

    Other threads and tasks are not affected.
    """

    def _new_scope(self) -> _native.Scope:
        return _native.no_grad_scope()

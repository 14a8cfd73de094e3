"""Forward mode, batching, Jacobians and Hessians."""

from collections.abc import Callable, Sequence
from typing import Any

from tapeline import _native, ops, tree
from tapeline._conversion import as_tensor, asarray
from tapeline._creation import zeros
from tapeline._errors import InvalidArgumentError, InvalidTypeError
from tapeline._gradients import grad, named_after, split_aux, track_arguments
from tapeline._native import Tensor, Variable
from tapeline._types import Tree

__all__ = ["hessian", "hvp", "jacobian", "jvp", "vmap"]


def jvp(
    fun: Callable[..., Any],
    primals: Sequence[Tree],
    tangents: Sequence[Tree],
    has_aux: bool = False,
) -> tuple[Any, ...]:
    """Gives `fun(*primals)` and its derivative along `tangents`, and with `has_aux`, the aux.

    `tangents` is like `primals`. Its leaves are ignored where those are not floats.
    """
    if not isinstance(primals, tuple | list) or not isinstance(tangents, tuple | list):
        raise InvalidTypeError("primals and tangents must each be a tuple of arguments")
    scope = _native.jvp_scope()

    def watched(leaf: Any, tangent: Any) -> Any:
        if not isinstance(leaf, Tensor | float) and not hasattr(leaf, "__array_interface__"):
            return leaf
        # A handle of its own keeps the argument apart from other uses of the same tensor.
        primal = leaf if isinstance(leaf, Variable) else ops.identity(as_tensor(leaf))
        if primal.dtype.kind == "f":
            dtype = primal.dtype if isinstance(tangent, int | float) else None
            _native.watch_tangent(scope, primal, asarray(tangent, dtype=dtype))
        return primal

    arguments = tree.map(watched, tuple(primals), tuple(tangents))
    with scope:
        value, aux = split_aux(fun(*arguments), has_aux)
        value = tree.map(_as_result, value)
    derivative = tree.map(lambda x: None if x is None else _native.tangent(scope, x), value)
    return (value, derivative, aux) if has_aux else (value, derivative)


def _as_result(leaf: Any) -> Tensor | None:
    return leaf if leaf is None or type(leaf) is Tensor else asarray(leaf)


def _axes_of(values: Tree, axes: Tree) -> list[int | None]:
    """The axis for each leaf of `values`. An entry of `axes` may stand for a whole part of it."""
    # A dict of axes may have its keys in another order, so the leaves are matched by number.
    numbers = tree.unflatten(values, range(len(tree.leaves(values))))
    pairs = zip(tree.leaves(axes), tree.leaves_like(axes, numbers), strict=True)
    by_number = {number: axis for axis, part in pairs for number in tree.leaves(part)}
    return [by_number[number] for number in sorted(by_number)]


def _batch_size(leaves: list[Any], axes: list[int | None], given: int | None) -> int:
    if given is not None:
        return given
    for leaf, axis in zip(leaves, axes, strict=True):
        if axis is not None and leaf is not None:
            if not -leaf.ndim <= axis < leaf.ndim:
                raise InvalidArgumentError(f"cannot map axis {axis} of shape {list(leaf.shape)}")
            return int(leaf.shape[axis])
    raise InvalidArgumentError("vmap needs an argument to map, or axis_size")


def vmap(
    fun: Callable[..., Any], in_axes: Tree = 0, out_axes: Tree = 0, axis_size: int | None = None
) -> Callable[..., Any]:
    """Makes a function that applies `fun` to each slice of its arguments, all at once.

    `in_axes` is an axis, None for what is not mapped, or a tuple with such an entry, or a tree of
    them, for each positional argument. Keyword arguments are mapped along their first axis.
    `out_axes` says where the batch goes in each result. Each item draws its own random numbers.
    """

    def mapped(*args: Any, **kwargs: Any) -> Any:
        axes = _axes_of((args, kwargs), (in_axes, 0))
        leaves = [
            leaf if axis is None or leaf is None else as_tensor(leaf)
            for leaf, axis in zip(tree.leaves((args, kwargs)), axes, strict=True)
        ]
        scope = _native.vmap_scope(_batch_size(leaves, axes, axis_size))
        items = [
            leaf if axis is None or leaf is None else _native.batch(scope, leaf, axis)
            for leaf, axis in zip(leaves, axes, strict=True)
        ]
        args, kwargs = tree.unflatten((args, kwargs), items)
        with scope:
            result = fun(*args, **kwargs)
        pairs = zip(tree.leaves(result), _axes_of(result, out_axes), strict=True)
        return tree.unflatten(result, [_stacked(scope, leaf, axis) for leaf, axis in pairs])

    return named_after(fun, mapped)


def _stacked(scope: _native.Scope, leaf: Any, axis: int | None) -> Any:
    if axis is not None and leaf is not None:
        return _native.unbatch(scope, as_tensor(leaf), axis)
    if isinstance(leaf, Tensor) and _native.is_batched(scope, leaf):
        raise InvalidArgumentError("out_axes is None for a result that differs between items")
    return leaf


def jacobian(
    fun: Callable[..., Any], argnums: int | Sequence[int] = 0, has_aux: bool = False
) -> Callable[..., Any]:
    """Makes a function that gives the derivative of each element of `fun`'s result, as grad does.

    In place of each leaf of the result is a tree like the argument, whose tensors have that leaf's
    shape and then their own. The backward pass runs once for each leaf, batched.
    """
    positions = (argnums,) if isinstance(argnums, int) else tuple(argnums)

    def differentiated(*args: Any, **kwargs: Any) -> Any:
        tape = _native.tape_scope(True, False)
        arguments, tracked = track_arguments(tape, args, positions)
        sources = tracked[0] if isinstance(argnums, int) else tuple(tracked)
        with tape:
            value, aux = split_aux(fun(*arguments, **kwargs), has_aux)
            value = tree.map(_as_result, value)
        blocks = tree.map(lambda y: None if y is None else _blocks(tape, y, sources), value)
        return (blocks, aux) if has_aux else blocks

    return named_after(fun, differentiated)


def _is_float(leaf: Any) -> bool:
    return isinstance(leaf, Tensor) and leaf.dtype.kind == "f"


def _blocks(tape: _native.Scope, target: Tensor, sources: Tree) -> Tree:
    found = iter(_native.jacobians(tape, target, list(filter(_is_float, tree.leaves(sources)))))

    def block(source: Any) -> Tensor | None:
        if not _is_float(source):
            return None
        known = next(found)
        return zeros((*target.shape, *source.shape), dtype=source.dtype) if known is None else known

    return tree.map(block, sources)


def hessian(
    fun: Callable[..., Any], argnums: int | Sequence[int] = 0, has_aux: bool = False
) -> Callable[..., Any]:
    """Makes a function that gives the Jacobian of `fun`'s Jacobian."""
    return jacobian(jacobian(fun, argnums, has_aux), argnums, has_aux)


def hvp(fun: Callable[..., Any], primals: Sequence[Tree], tangents: Sequence[Tree]) -> Tree:
    """The Hessian of a scalar function at `primals`, times `tangents`: a tuple like `primals`."""
    return jvp(grad(fun, range(len(primals))), primals, tangents)[1]

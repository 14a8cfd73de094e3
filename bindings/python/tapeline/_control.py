"""Branches, loops and checkpoints that stay single ops in a trace. The call forms are JAX's.

Each body is traced once for each call of these functions, on symbols.
"""

import functools
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tapeline import _dtypes, _native, ops, tree
from tapeline._conversion import asarray
from tapeline._errors import InvalidArgumentError
from tapeline._function import TensorSpec, parameter_like
from tapeline._native import FunctionHandle, Tensor
from tapeline._packing import Layout, tensors_of
from tapeline._types import TensorLike, Tree

__all__ = ["checkpoint", "cond", "fori_loop", "scan", "while_loop"]

_DATA = (Tensor, int, float, np.ndarray, np.generic)


def _as_data(values: Tree) -> Tree:
    """The tree with its numbers, arrays and variables as tensors."""
    return tree.map(lambda leaf: asarray(leaf) if isinstance(leaf, _DATA) else leaf, values)


def _as_predicate(value: TensorLike) -> Tensor:
    flag = asarray(value, dtype=_dtypes.bool)
    return flag if flag.ndim == 0 else ops.reshape(flag, ())


def _trace(
    name: str, examples: Sequence[Tensor | TensorSpec], body: Callable[..., Sequence[Tensor]]
) -> FunctionHandle:
    tracer = _native.body_tracer_scope(name)
    symbols = [parameter_like(tracer, example) for example in examples]
    with tracer:
        outputs = body(*symbols)
    return _native.finalize(tracer, outputs)


def _like(layout: Layout, values: Tree, models: Sequence[Tensor]) -> list[Tensor]:
    """The tensors of a tree that must fit `layout`. A Python number takes its model's dtype."""
    picked = layout.pick(values)
    if sum(isinstance(leaf, _DATA) for leaf in tree.leaves(values)) != len(models):
        raise InvalidArgumentError("a body gives a tensor where none is expected, or the reverse")
    return [
        asarray(value, dtype=model.dtype if isinstance(value, int | float) else None)
        for value, model in zip(picked, models, strict=True)
    ]


def cond(
    pred: TensorLike, true_fun: Callable[..., Any], false_fun: Callable[..., Any], *operands: Tree
) -> Tree:
    """true_fun(*operands) if `pred`, or else false_fun(*operands). Both give the same types."""
    if not isinstance(pred, Tensor):
        return _as_data((true_fun if pred else false_fun)(*operands))
    first: list[tuple[Layout, list[Tensor]]] = []

    # The bodies capture the operands, as they would any other tensor from outside.
    def if_true() -> list[Tensor]:
        result = _as_data(true_fun(*operands))
        first.append((Layout(result), tensors_of(result)))
        return first[0][1]

    def if_false() -> list[Tensor]:
        return _like(first[0][0], false_fun(*operands), first[0][1])

    bodies = _trace("if_true", [], if_true), _trace("if_false", [], if_false)
    return first[0][0].fill(_native.cond(_as_predicate(pred), *bodies, []))


class _Loop:
    """The values that a loop carries from one trip to the next."""

    def __init__(self, initial: Tree) -> None:
        data = _as_data(initial)
        self.layout = Layout(data)
        self.carries = tensors_of(data)
        self._given = self.layout.pick(initial)

    def trace(
        self, extras: Sequence[TensorSpec], step: Callable[..., tuple[Tree, Sequence[Tensor]]]
    ) -> FunctionHandle:
        """Traces step(carry, *extras), which gives the next carry and any other outputs."""
        count = len(self.carries)

        def body(*symbols: Tensor) -> list[Tensor]:
            carry, others = step(self.layout.fill(symbols[:count]), *symbols[count:])
            return [*_like(self.layout, carry, self.carries), *others]

        traced = _trace("body", [*self.carries, *extras], body)
        # A carry that starts as a Python number has no dtype of its own, so the body decides.
        settled = [
            asarray(given, dtype=out.dtype) if isinstance(given, int | float) else carry
            for given, carry, out in zip(self._given, self.carries, traced.outputs(), strict=False)
        ]
        if [x.dtype for x in settled] == [x.dtype for x in self.carries]:
            return traced
        self.carries = settled
        return _trace("body", [*self.carries, *extras], body)


def while_loop(
    cond_fun: Callable[[Any], TensorLike], body_fun: Callable[[Any], Any], init_val: Tree
) -> Tree:
    """Replaces a tree of values by `body_fun` of it while `cond_fun` of it holds."""
    loop = _Loop(init_val)
    body = loop.trace([], lambda carry: (body_fun(carry), ()))
    condition = _trace(
        "condition", loop.carries, lambda *xs: [_as_predicate(cond_fun(loop.layout.fill(xs)))]
    )
    return loop.layout.fill(_native.while_loop(condition, body, loop.carries))


def fori_loop(
    lower: int | Tensor, upper: int | Tensor, body_fun: Callable[[Tensor, Any], Any], init_val: Tree
) -> Tree:
    """Replaces a tree of values by body_fun(i, values) for each i from `lower` up to `upper`."""

    def advance(state: tuple[Tensor, Tree]) -> tuple[Tensor, Tree]:
        return state[0] + 1, body_fun(*state)

    if isinstance(lower, Tensor) or isinstance(upper, Tensor):
        start, end = _native.promoted(lower, upper)
        return while_loop(lambda state: state[0] < end, advance, (start, init_val))[1]
    trips = max(0, operator.index(upper) - operator.index(lower))
    start = asarray(lower, dtype=_dtypes.int64)
    return scan(lambda state, _: (advance(state), None), (start, init_val), length=trips)[0][1]


def scan(
    f: Callable[[Any, Any], tuple[Any, Any]],
    init: Tree,
    xs: Tree = None,
    length: int | None = None,
    reverse: bool = False,
) -> tuple[Tree, Tree]:
    """Runs `carry, y = f(carry, x)` along the first axis of `xs`. Gives (last carry, ys)."""
    xs = _as_data(xs)
    sliced, xs_layout, loop = tensors_of(xs), Layout(xs), _Loop(init)
    if any(x.ndim == 0 for x in sliced) or (length is None and not sliced) or (length or 0) < 0:
        raise InvalidArgumentError("scan needs tensors with a first axis, or else a length")
    ys_layouts = []

    def step(carry: Tree, *slices: Tensor) -> tuple[Tree, list[Tensor]]:
        carry, y = f(carry, xs_layout.fill(slices))
        y = _as_data(y)
        ys_layouts.append(Layout(y))
        return carry, tensors_of(y)

    body = loop.trace([TensorSpec(x.shape[1:], x.dtype) for x in sliced], step)
    outputs = _native.scan(body, loop.carries, sliced, -1 if length is None else length, reverse)
    return loop.layout.fill(outputs), ys_layouts[-1].fill(outputs[len(loop.carries) :])


def checkpoint(function: Callable[..., Any]) -> Callable[..., Any]:
    """Wraps a function so that a tape keeps only its inputs, and its gradient runs it again."""

    @functools.wraps(function)
    def checkpointed(*args: Any, **kwargs: Any) -> Any:
        if _native.is_plain_eager():
            return function(*args, **kwargs)
        layouts = []

        def body() -> list[Tensor]:
            result = function(*args, **kwargs)
            layouts.append(Layout(result))
            return [asarray(output) for output in tensors_of(result)]

        outputs = _native.checkpoint(_trace("checkpoint", [], body), [])
        return layouts[0].fill(outputs)

    return checkpointed

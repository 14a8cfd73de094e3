"""Calls from a function back into Python, which happen each time that it runs."""

import builtins
import functools
from collections.abc import Callable
from typing import Any, TextIO

from tapeline import _native, _watch, tree
from tapeline._conversion import asarray
from tapeline._errors import InvalidArgumentError
from tapeline._function import TensorSpec
from tapeline._native import Tensor
from tapeline._packing import Layout, tensors_of
from tapeline._types import Tree

__all__ = ["host_call", "print"]


class _Callback:
    """The extension calls `run` for the results, and the object itself for the gradients."""

    def __init__(
        self,
        function: Callable[..., Any],
        args: Tree,
        specs: Tree,
        gradient: Callable[..., Any] | None,
    ) -> None:
        self._function = function
        self._args = Layout(args)
        self._specs = specs
        self._gradient = gradient

    def run(self, inputs: list[Tensor]) -> list[Tensor]:
        with _watch.unwatched():
            result = self._function(*self._args.fill(inputs))
            if self._specs is None:
                return []
            pairs = zip(
                tree.leaves(self._specs), tree.leaves_like(self._specs, result), strict=True
            )
            return [asarray(value, dtype=spec.dtype) for spec, value in pairs]

    def __call__(
        self, inputs: list[Tensor], outputs: list[Tensor], output_grads: list[Tensor]
    ) -> list[Tensor | None]:
        assert self._gradient is not None
        result, result_grad = (tree.unflatten(self._specs, x) for x in (outputs, output_grads))
        return self._args.pick(self._gradient(self._args.fill(inputs), result, result_grad))


def host_call(
    function: Callable[..., Any],
    *args: Tree,
    result: Tree = None,
    gradient: Callable[..., Any] | None = None,
) -> Tree:
    """Calls function(*args) on real tensors: now, or each time that the traced code runs.

    `result` is a tree of TensorSpecs, or of tensors, like what the function gives. Without one, the
    call may wait until the end of the compiled call, and restricts nothing. No tape sees what the
    function does: gradient(args, result, result's gradient) gives a tuple, one for each argument.
    """
    specs = None if result is None else tree.map(TensorSpec.of, result)
    wanted = [] if specs is None else tree.leaves(specs)
    if any(spec.shape is None or None in spec.shape for spec in wanted):
        raise InvalidArgumentError("the shapes of a host call's results must be known")
    fixed = tuple(leaf for leaf in tree.leaves(args) if not isinstance(leaf, Tensor))
    _watch.note_callback((function, fixed), bool(wanted))
    callback = _Callback(function, args, specs, gradient)
    outputs = _native.host_call(callback, gradient is not None, tensors_of(args), wanted)
    return None if specs is None else tree.unflatten(specs, outputs)


class _Text:
    """Shows as a value did when it was made."""

    def __init__(self, value: object) -> None:
        self._text = repr(value)

    def __repr__(self) -> str:
        return self._text


def print(
    *values: Any, sep: str = " ", end: str = "\n", file: TextIO | None = None, flush: bool = False
) -> None:
    """Python's print, which shows tensors' elements, and works on every call under jit."""

    def frozen(value: Any) -> Any:
        if not tensors_of(value):
            return str(value)
        return tree.map(lambda leaf: leaf if isinstance(leaf, Tensor) else _Text(leaf), value)

    write = functools.partial(_write, sep=sep, end=end, file=file, flush=flush)
    args = [frozen(value) for value in values]
    _native.host_call(_Callback(write, args, None, None), False, tensors_of(args), [])


def _write(*values: Any, **options: Any) -> None:
    builtins.print(*[v.numpy() if isinstance(v, Tensor) else v for v in values], **options)

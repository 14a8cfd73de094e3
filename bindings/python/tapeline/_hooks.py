"""Training programs, and hooks that rewrite them."""

import functools
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tapeline import _watch
from tapeline._errors import InvalidTypeError
from tapeline._function import Function
from tapeline._native import FunctionHandle

__all__ = ["DecomposeHook", "Program", "ProgramHook"]


class Program(NamedTuple):
    """Under a tape a function runs as `forward` and `backward`, and without one as `inference`."""

    forward: Function
    backward: Function
    inference: Function


class ProgramHook:
    """Rewrites a program. Each method takes a function, and gives one with the same signature.

    To make a new one, trace code that replays the old: jit(rewritten).trace(*function.inputs).
    """

    def before_append_backward(self, function: Function) -> Function:
        """Gets the function that is about to be differentiated."""
        return function

    def after_append_backward(self, function: Function) -> Function:
        """Gets the joint function, before it is cut in two.

        That takes the inputs and then the outputs' gradients. It gives the outputs and then the
        inputs' gradients.
        """
        return function

    def after_infer(self, function: Function) -> Function:
        """Gets the inference function."""
        return function


class DecomposeHook(ProgramHook):
    """Expands composite ops into primitives everywhere, but for those of the types `keep`."""

    def __init__(self, keep: Sequence[str] = ()) -> None:
        self.keep = tuple(keep)

    def before_append_backward(self, function: Function) -> Function:
        return function.decompose(self.keep)

    after_append_backward = after_infer = before_append_backward


def _run_point(point: Callable[[Function], Function], handle: FunctionHandle) -> FunctionHandle:
    with _watch.unwatched():
        result = point(Function(handle))
    if not isinstance(result, Function):
        raise InvalidTypeError(f"a hook must give a Function, not a {type(result).__name__}")
    return result._handle


def attach(hooks: Sequence[ProgramHook], handle: FunctionHandle) -> FunctionHandle:
    for hook in hooks:
        points = (hook.before_append_backward, hook.after_append_backward, hook.after_infer)
        handle = handle.with_hook(*[functools.partial(_run_point, point) for point in points])
    return handle

"""Functions with a gradient rule of their own."""

import contextvars
import functools
from collections.abc import Callable, Sequence
from typing import Any

from tapeline import _native, tree
from tapeline._conversion import asarray
from tapeline._errors import FailedPreconditionError, InvalidTypeError
from tapeline._native import Tensor
from tapeline._packing import Layout, tensors_of
from tapeline._types import Tree

__all__ = ["custom_vjp"]

# The functions whose forward rules are running. A rule often calls its function for the value.
_running: contextvars.ContextVar[tuple[object, ...]] = contextvars.ContextVar("rules", default=())


def _read(values: Tree) -> Tree:
    return tree.map(lambda leaf: asarray(leaf) if isinstance(leaf, Tensor) else leaf, values)


class custom_vjp:
    """Decorates a function whose gradient is then given with `defvjp`, as in JAX.

    The arguments at `nondiff_argnums` get no gradient, and are passed first to the backward rule.
    """

    def __init__(self, fun: Callable[..., Any], nondiff_argnums: Sequence[int] = ()) -> None:
        functools.update_wrapper(self, fun, ("__module__", "__name__", "__doc__"), ())
        self._fun = fun
        self._fixed = tuple(sorted(nondiff_argnums))
        self._rules: tuple[Callable[..., Any], Callable[..., Any]] | None = None

    def defvjp(self, fwd: Callable[..., Any], bwd: Callable[..., Any]) -> None:
        """Sets the rules.

        fwd(*args) gives (result, residuals). bwd(residuals, result's gradient) gives a tuple with
        the gradient of each argument, or None for one that gets none.
        """
        self._rules = (fwd, bwd)

    def __call__(self, *args: Any) -> Any:
        if _native.is_plain_eager() or self in _running.get():
            return self._fun(*args)
        if self._rules is None:
            raise FailedPreconditionError("a custom_vjp function needs its rules: call defvjp")
        forward, backward = self._rules
        fixed = [args[i] for i in self._fixed]
        args = tuple(arg if i in self._fixed else _read(arg) for i, arg in enumerate(args))
        primals = [arg for i, arg in enumerate(args) if i not in self._fixed]
        token = _running.set((*_running.get(), self))
        try:
            result, residuals = _read(forward(*args))
        finally:
            _running.reset(token)

        # What the rule needs goes along as inputs and outputs, so it can be differentiated too.
        values, inputs, kept = (
            tensors_of(result),
            tensors_of(primals),
            tensors_of((fixed, residuals)),
        )
        as_output = [next((i for i, v in enumerate(values) if v is k), None) for k in kept]
        rule = _Rule(backward, primals, result, (fixed, residuals), as_output)
        return rule.result.fill(_native.custom_gradient(inputs + kept, values, rule))


class _Rule:
    """The backward rule of one call. It holds none of the call's tensors."""

    def __init__(
        self,
        backward: Callable[..., Any],
        primals: list[Tree],
        result: Tree,
        kept: Tree,
        as_output: list[int | None],
    ) -> None:
        self._backward = backward
        self._primals = [(Layout(primal), len(tensors_of(primal))) for primal in primals]
        self.result = Layout(result)
        self._kept = Layout(kept)
        self._as_output = as_output

    def __call__(
        self, inputs: list[Tensor], outputs: list[Tensor], output_grads: list[Tensor]
    ) -> list[Tensor | None]:
        saved = zip(inputs[len(inputs) - len(self._as_output) :], self._as_output, strict=True)
        fixed, residuals = self._kept.fill(x if i is None else outputs[i] for x, i in saved)
        given = self._backward(*fixed, residuals, self.result.fill(output_grads))
        if not isinstance(given, tuple | list) or len(given) != len(self._primals):
            raise InvalidTypeError(
                f"a backward rule must give a tuple of {len(self._primals)}: one for each argument"
            )
        gradients: list[Any] = []
        for (layout, count), gradient in zip(self._primals, given, strict=True):
            gradients += [None] * count if gradient is None else layout.pick(gradient)
        return [
            g if g is None or isinstance(g, Tensor) else asarray(g, dtype=x.dtype)
            for g, x in zip(gradients, inputs, strict=False)
        ]

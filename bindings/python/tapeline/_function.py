"""Explicit tracing, and the functions that it gives."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from tapeline import _native, tree
from tapeline._conversion import as_dtype, as_tensor, asarray
from tapeline._native import Tensor, Variable
from tapeline._packing import Layout, tensors_of
from tapeline._types import DTypeLike, FilePath, TensorLike, Tree

__all__ = ["Function", "TensorSpec", "set_tracing_backend", "tracing_backend", "tracing_backends"]


def tracing_backends() -> list[str]:
    """The names of the installed tracing backends."""
    return _native.backends()


def tracing_backend() -> str:
    """The name of the backend that is used where none is given."""
    return _native.default_backend()


def set_tracing_backend(name: str, /) -> None:
    """Sets the process's default backend. Traces under way keep theirs."""
    _native.break_here("it sets the default backend.")
    _native.set_default_backend(name)


class TensorSpec:
    """Stands for a tensor in `trace`. None is an unknown dimension, or an unknown shape."""

    def __init__(
        self,
        shape: Sequence[int | None] | None,
        dtype: DTypeLike = float,
        name: str | None = None,
        *,
        is_variable: bool = False,
    ) -> None:
        self.shape = None if shape is None else tuple(shape)
        self.dtype = as_dtype(dtype)
        self.name = name
        self.is_variable = is_variable

    @classmethod
    def of(cls, x: "Tensor | TensorSpec", name: str | None = None) -> "TensorSpec":
        """The spec that `x` fits."""
        if isinstance(x, TensorSpec):
            return x
        return cls(x.shape, x.dtype, name or x.name or None, is_variable=isinstance(x, Variable))

    def __repr__(self) -> str:
        return f"TensorSpec({self.shape}, {self.dtype!r}, {self.name!r})"


class Function:
    """An immutable list of ops, which its backend compiles when it is called.

    It takes one positional input for each tensor of the traced arguments, in order; trees of them
    are flattened. Whatever else the traced code read is fixed, but for the values of variables.
    """

    def __init__(self, handle: _native.FunctionHandle, result: Layout | None = None) -> None:
        self._handle = handle
        self._result = result

    @property
    def name(self) -> str:
        return self._handle.name()

    @property
    def backend(self) -> str:
        return self._handle.backend()

    @property
    def inputs(self) -> list[TensorSpec]:
        """The type and name of each parameter."""
        named = zip(self._handle.parameters(), self._handle.parameter_names(), strict=True)
        return [TensorSpec.of(symbol, name) for symbol, name in named]

    @property
    def outputs(self) -> list[TensorSpec]:
        """The type of each output."""
        return [TensorSpec.of(symbol) for symbol in self._handle.outputs()]

    def op_types(self) -> list[str]:
        """The type of each op, in order."""
        return self._handle.op_types()

    def text(self, stage: str = "traced", *inputs: TensorLike) -> str:
        """The function in its backend's form. Later stages are for the shapes of `inputs`."""
        return self._handle.print(stage, [as_tensor(x) for x in inputs])

    def save(self, path: FilePath, format: str | None = None) -> None:
        """Writes the function, with the current values of its variables, for `load`.

        The format is by default the path's extension: "mlir", which loses nothing; "pb" or "pbtxt",
        a TensorFlow GraphDef; or "dot", a drawing for Graphviz.
        """
        _native.break_here("it writes a file.")
        _native.save_function(self._handle, os.fsencode(path), format)

    def serialize(self, format: str = "mlir") -> bytes:
        """What `save` would write."""
        _native.break_here("it reads the values of a function's variables.")
        return _native.serialize_function(self._handle, format)

    def __call__(self, *inputs: Tree) -> Any:
        """Gives a result like the traced code's; or if there was none, a tensor or a tuple."""
        return self._run(self._handle.call, inputs)

    def replay(self, *inputs: Tree) -> Any:
        """As a call, but runs the ops one by one, as if the caller had written them."""
        return self._run(self._handle.replay, inputs)

    def decompose(self, keep: Sequence[str] = ()) -> "Function":
        """The same function with its composite ops expanded, but for those of the types `keep`."""
        return Function(self._handle.decompose(list(keep)), self._result)

    def _run(self, run: Callable[[list[Tensor]], list[Tensor]], inputs: Tree) -> Any:
        outputs = run([as_tensor(x) for x in tree.leaves(inputs)])
        if self._result is not None:
            return self._result.fill(outputs)
        return outputs[0] if len(outputs) == 1 else tuple(outputs)

    def __repr__(self) -> str:
        return f"<tapeline.Function {self.name!r} of {len(self.op_types())} ops, on {self.backend}>"


def parameter_like(tracer: _native.Scope, example: Tensor | TensorSpec) -> Tensor:
    spec = TensorSpec.of(example)
    dims = None if spec.shape is None else [-1 if dim is None else dim for dim in spec.shape]
    return _native.add_parameter(tracer, spec.name, spec.dtype, dims, spec.is_variable)


def trace(
    function: Callable[..., Any],
    args: Sequence[Tree],
    kwargs: dict[str, Tree],
    name: str,
    backend: str | None,
) -> Function:
    """Runs `function` on symbols in place of the arguments' tensors and specs."""
    tracer = _native.tracer_scope(backend, name)

    def as_symbol(leaf: Any) -> Any:
        return parameter_like(tracer, leaf) if isinstance(leaf, Tensor | TensorSpec) else leaf

    args, kwargs = tree.map(as_symbol, (args, kwargs))
    with tracer:
        result = function(*args, **kwargs)
        outputs = [asarray(output) for output in tensors_of(result)]
    return Function(_native.finalize(tracer, outputs), Layout(result))

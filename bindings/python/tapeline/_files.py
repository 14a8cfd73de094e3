"""Loading saved functions, and saving and loading weights."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

from tapeline import _native
from tapeline._conversion import as_tensor
from tapeline._errors import InvalidTypeError
from tapeline._function import Function
from tapeline._native import Tensor, Variable
from tapeline._types import FilePath, Tree
from tapeline.optim import Optimizer
from tapeline.random import Generator

__all__ = ["load", "load_weights", "restore_weights", "save_weights"]

_READS_A_FILE = "it reads a file."


def _names(given: str | Sequence[str] | None) -> list[str] | None:
    return None if given is None else [given] if isinstance(given, str) else list(given)


def load(
    path: FilePath | bytes,
    inputs: str | Sequence[str] | None = None,
    outputs: str | Sequence[str] | None = None,
    backend: str | None = None,
    *,
    max_expansion: int = 0,
) -> Function:
    """Reads MLIR text or a frozen TensorFlow GraphDef, from a file or from its bytes.

    In a GraphDef, `inputs` and `outputs` name tensors, as "node" or "node:k". By default they are
    the placeholders, and the nodes that nothing uses. `max_expansion` is the number of bytes that
    constants may take beyond the size of the file; 0 means 256 MiB.
    """
    _native.break_here(_READS_A_FILE)
    is_path = not isinstance(path, bytes)
    choices = (_names(inputs), _names(outputs), backend, max_expansion)
    return Function(_native.load_function(os.fsencode(path), is_path, *choices))


def _parts(node: Tree) -> dict[Any, Tree] | None:
    if isinstance(node, Optimizer):
        rate, count, *state = node.variables
        return {"learning_rate": rate, "step_count": count, "state": state}
    if isinstance(node, Generator):
        return {"state": node.state}
    children = _native.children(node)
    if children is None or isinstance(children, dict):
        return children
    return dict(zip(getattr(node, "_fields", range(len(children))), children, strict=True))


def _named(node: Tree, keys: tuple[str, ...] = ()) -> Iterator[tuple[str, Any]]:
    parts = _parts(node)
    if parts is not None:
        for key, part in parts.items():
            yield from _named(part, (*keys, str(key)))
    elif isinstance(node, Tensor) or hasattr(node, "__array__"):
        yield ".".join(keys), node
    elif not (node is None or isinstance(node, bool | int | float | str) or callable(node)):
        raise InvalidTypeError(f"{'.'.join(keys)!r} is a {type(node).__name__}, which is no tree")


def save_weights(path: FilePath, weights: Tree) -> None:
    """Saves a tree of tensors, variables, optimisers and generators as safetensors.

    Each tensor is named by its place, as in "layers.0.bias". Numbers, strings and functions among
    the leaves are settings, and are not saved.
    """
    _native.break_here("it writes a file.")
    named = list(_named(weights))
    tensors = [as_tensor(leaf) for _, leaf in named]
    _native.save_weights(os.fsencode(path), [name for name, _ in named], tensors)


def load_weights(path: FilePath) -> dict[str, Tensor]:
    """The tensors of a safetensors file, by name."""
    _native.break_here(_READS_A_FILE)
    return _native.load_weights(os.fsencode(path))


def restore_weights(path: FilePath, weights: Tree) -> None:
    """Assigns what `save_weights` saved to a tree of variables, optimisers and generators.

    The file may hold more. If it lacks something, or a type differs, nothing is assigned.
    """
    _native.break_here(_READS_A_FILE)
    named = list(_named(weights))
    for name, leaf in named:
        if not isinstance(leaf, Variable):
            raise InvalidTypeError(f"{name!r} is not a variable; load_weights gives tensors")
    _native.restore_weights(os.fsencode(path), [name for name, _ in named], [v for _, v in named])

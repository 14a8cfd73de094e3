"""Passing trees through the library, which takes and gives flat lists of tensors."""

from collections.abc import Iterable
from typing import Any

from tapeline import _native, tree
from tapeline._native import Tensor
from tapeline._types import Tree

_HOLE = object()


def tensors_of(values: Tree) -> list[Tensor]:
    return [leaf for leaf in tree.leaves(values) if isinstance(leaf, Tensor)]


class Layout:
    """A tree with holes where its tensors were. It keeps the other leaves."""

    def __init__(self, values: Tree) -> None:
        self._tree = tree.map(lambda leaf: _HOLE if isinstance(leaf, Tensor) else leaf, values)

    def fill(self, tensors: Iterable[Any]) -> Tree:
        rest = iter(tensors)
        return _native.map_leaves(lambda leaf: next(rest) if leaf is _HOLE else leaf, self._tree)

    def pick(self, values: Tree) -> list[Any]:
        """What another tree of this structure has at the holes."""
        pairs = zip(tree.leaves(self._tree), tree.leaves_like(self._tree, values), strict=True)
        return [value for leaf, value in pairs if leaf is _HOLE]

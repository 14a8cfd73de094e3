"""Trees: nested lists, tuples, dicts, named tuples and dataclasses. Anything else is a leaf."""

from collections.abc import Callable, Iterable
from typing import Any

from tapeline import _native
from tapeline._errors import InvalidArgumentError
from tapeline._types import Tree

__all__ = ["leaves", "leaves_like", "map", "unflatten"]


def leaves(tree: Tree) -> list[Any]:
    """The leaves, in order."""
    return _native.leaves(tree)


def leaves_like(like: Tree, tree: Tree) -> list[Any]:
    """The part of `tree` at each leaf of `like`. Dicts are matched by key, in any order."""
    ours = _native.children(like)
    if ours is None:
        return [tree]
    theirs = _native.children(tree)
    if isinstance(ours, dict) and isinstance(theirs, dict) and ours.keys() == theirs.keys():
        pairs = [(child, theirs[key]) for key, child in ours.items()]
    elif isinstance(ours, list | tuple) and isinstance(theirs, list | tuple):
        if len(ours) != len(theirs):
            raise InvalidArgumentError(f"expected {len(ours)} items in a tree, not {len(theirs)}")
        pairs = list(zip(ours, theirs, strict=True))
    else:
        raise InvalidArgumentError(f"expected {_outline(like)} in a tree, not {_outline(tree)}")
    return [leaf for pair in pairs for leaf in leaves_like(*pair)]


def _outline(node: Tree) -> str:
    children = _native.children(node)
    return type(node).__name__ + (f" of {list(children)}" if isinstance(children, dict) else "")


def unflatten(like: Tree, new_leaves: Iterable[Any]) -> Tree:
    """A tree of the same structure as `like`, with these leaves."""
    rest = list(new_leaves)[::-1]
    wanted = len(leaves(like))
    if len(rest) != wanted:
        raise InvalidArgumentError(f"the tree has {wanted} leaves, not {len(rest)}")
    return _native.map_leaves(lambda _: rest.pop(), like)


def map(function: Callable[..., Any], tree: Tree, *others: Tree) -> Tree:
    """Applies `function` to each leaf, with the matching leaves of the other trees."""
    columns = [iter(leaves_like(tree, other)) for other in others]
    return _native.map_leaves(lambda leaf: function(leaf, *[next(c) for c in columns]), tree)

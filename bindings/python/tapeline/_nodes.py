"""Taking apart and rebuilding the nodes of trees, beyond what the extension does itself."""

import collections
import dataclasses
import functools
from collections.abc import Callable
from typing import Any

Builder = Callable[[list[Any]], Any]


def fields_of(node: Any) -> dict[Any, Any] | None:
    """The children of a dataclass with slots, or of a standard subclass of dict."""
    if dataclasses.is_dataclass(node):
        names = [field.name for field in dataclasses.fields(node)]
        return {name: getattr(node, name) for name in names if hasattr(node, name)}
    if type(node) in (collections.OrderedDict, collections.defaultdict):
        return dict(node.items())
    return None


def builder_of(node: Any, children: Any) -> Builder:
    """A function from new children to a node like this one. It does not hold the old children."""
    kind: Any = type(node)
    if kind in (list, tuple):
        return list if kind is list else tuple
    if isinstance(node, tuple):
        return functools.partial(tuple.__new__, kind)
    keys = tuple(children)
    if kind is collections.defaultdict:
        kind = functools.partial(kind, node.default_factory)
    if isinstance(node, dict):
        return lambda values: kind(zip(keys, values, strict=True))

    allocate: Any = object.__new__ if dataclasses.is_dataclass(node) else kind.__new__

    def build(values: list[Any]) -> Any:
        # Not through __init__, whose checks and effects belong to the original.
        instance = allocate(kind)
        for key, value in zip(keys, values, strict=True):
            object.__setattr__(instance, key, value)
        return instance

    return build

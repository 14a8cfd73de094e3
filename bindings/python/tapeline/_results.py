"""How to rebuild a recorded call's result around the outputs of its trace."""

import copy
import types
from typing import Any

import numpy as np

from tapeline import _native, _nodes, _purity
from tapeline._native import Tensor, Variable
from tapeline._snapshot import Break, Slot

# A function from a list of values to an object, and the registers of those values; or a constant
# and None.
Part = tuple[Any, tuple[int, ...] | None]


def _attributes(value: object) -> dict[str, Any] | None:
    """Those of an object that is nothing more than its attributes."""
    kind = type(value)
    is_plain = _native.is_python_class(kind) and not _purity.hides_state(value)
    has_slots = any(vars(base).get("__slots__") for base in kind.__mro__)
    if kind is types.SimpleNamespace or (
        is_plain
        and not has_slots
        and kind.__new__ is object.__new__
        and not hasattr(kind, "__del__")
    ):
        return vars(value)
    return None


class ResultPlan:
    """Objects from outside the call are returned as they are, and the rest are made afresh."""

    def __init__(self, result: Any, known: dict[int, Slot], num_registers: int) -> None:
        self.outputs: list[Tensor] = []
        self._known = known
        # Until the outputs are counted, places are ("output" or "part" or "outer", number).
        self._places: dict[int, tuple[str, int] | None] = {}
        self._parts: list[tuple[Any, list[tuple[str, int]] | None]] = []
        place = self._place(result)
        first = {"outer": 0, "output": num_registers, "part": num_registers + len(self.outputs)}
        self.register = first[place[0]] + place[1]
        self.parts: tuple[Part, ...] = tuple(
            (build, None if children is None else tuple(first[kind] + i for kind, i in children))
            for build, children in self._parts
        )

    def _place(self, value: Any) -> tuple[str, int]:
        if id(value) in self._known:
            return "outer", self._known[id(value)].register
        if id(value) not in self._places:
            self._places[id(value)] = None
            self._places[id(value)] = self._new_place(value)
        place = self._places[id(value)]
        if place is None:
            raise Break("it returns an object that contains itself.")
        return place

    def _new_place(self, value: Any) -> tuple[str, int]:
        if isinstance(value, Tensor) and not isinstance(value, Variable):
            self.outputs.append(value)
            return "output", len(self.outputs) - 1
        self._parts.append(self._part(value))
        return "part", len(self._parts) - 1

    def _part(self, value: Any) -> tuple[Any, list[tuple[str, int]] | None]:
        if _purity.is_constant(value):
            return value, None
        if type(value) is bytearray or (type(value) is np.ndarray and not value.dtype.hasobject):
            kept = copy.copy(value)
            return (lambda _: copy.copy(kept)), []
        if type(value) in (set, frozenset):
            return type(value), [self._place(item) for item in value]
        children = _native.children(value)
        if children is None:
            children = _attributes(value)
        if children is None:
            raise Break(f"it returns a new {type(value).__name__}, which cannot be made again.")
        if isinstance(children, dict) and not all(map(_is_constant_key, children)):
            pairs = [self._place(item) for pair in children.items() for item in pair]
            kind = type(value)
            return (lambda items: kind(zip(items[::2], items[1::2], strict=True))), pairs
        items = children.values() if isinstance(children, dict) else children
        return _nodes.builder_of(value, children), [self._place(item) for item in items]


def _is_constant_key(key: object) -> bool:
    return all(map(_is_constant_key, key)) if type(key) is tuple else _purity.is_constant(key)

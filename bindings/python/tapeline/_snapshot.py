"""A snapshot of the host state that a call reaches, written as guards for the extension to check.

Each value is found by one load from an earlier one, and is tested as its kind requires: a tensor
becomes an input, a plain value must be equal, a container must be of the same type, and any other
object must be the same one.
"""

import collections
import dataclasses
import types
import weakref
from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from tapeline import _native
from tapeline._native import MISSING, Load, Tensor, Test, Variable

MAX_GUARDS = 20_000
_PLAIN = (int, float, str, bytes)
_SINGLETONS = (None, True, False, ..., MISSING)
# Only the contents of these matter, so an equal one may take the place of another.
_MUTABLE = (list, dict, set, collections.deque, bytearray, np.ndarray)
_BY_CONTENT = (*_MUTABLE, tuple, frozenset, slice, range, complex, np.generic, types.MethodType)


class Break(Exception):
    """The call reaches something that no guard could cover."""


class Guard(NamedTuple):
    load: Load
    source: int
    operand: Any
    test: Test
    expected: Any


@dataclasses.dataclass(slots=True, eq=False)
class Slot:
    """A value in the snapshot."""

    register: int
    value: Any
    label: str  # what the user would call it
    where: str  # the line that reached it, or that last assigned to it
    is_opened: bool = False  # all that is inside it is in the snapshot
    is_escaped: bool = False  # the call may use it in ways that its bytecode does not show


def is_plain(value: object) -> bool:
    return type(value) in _PLAIN or any(value is singleton for singleton in _SINGLETONS)


def _is_mutable_container(value: object) -> bool:
    return not isinstance(value, tuple) and (
        isinstance(value, _MUTABLE) or _native.children(value) is not None
    )


def _test_for(value: Any) -> tuple[Test, Any]:
    kind = type(value)
    if isinstance(value, Tensor):
        return Test.IS_TENSOR, value.name if kind is Variable else None
    if is_plain(value):
        return Test.EQUALS if kind in _PLAIN else Test.IS, value
    if issubclass(kind, _BY_CONTENT) or _native.children(value) is not None:
        return Test.HAS_TYPE, kind
    try:
        return Test.IS_REFERENT, weakref.ref(value)
    except TypeError:
        return Test.IS, value


class Snapshot:
    def __init__(self, num_arguments: int) -> None:
        self.where = ""  # the line that is about to run
        self.guards: list[Guard] = []
        self.slots: list[Slot] = []  # one for each guard
        self.known: dict[int, Slot] = {}  # by the id of the value, for all but plain ones
        self._num_arguments = num_arguments
        self._loaded: dict[Hashable, Slot] = {}

    def add_argument(self, register: int, node: Any, label: str) -> Slot:
        """For a node of the arguments, which the key covers unless it leaves it to guards."""
        slot = Slot(register, node, label, self.where)
        if _native.is_left_to_guards(node):
            self.add(Guard(Load.SOURCE, register, None, *_test_for(node)), node, label)
        if is_plain(node):
            return slot
        earlier = self.known.setdefault(id(node), slot)
        if earlier is not slot and _is_mutable_container(node):
            self.add(
                Guard(Load.SOURCE, register, None, Test.IS_REGISTER, earlier.register), node, label
            )
        return slot

    def add(self, guard: Guard, value: Any, label: str) -> Slot:
        if len(self.guards) == MAX_GUARDS:
            raise Break(f"it reaches more than {MAX_GUARDS:,} host values, such as {label}.")
        self.slots.append(Slot(self._num_arguments + len(self.guards), value, label, self.where))
        self.guards.append(guard)
        return self.slots[-1]

    def constant(self, value: Any, label: str) -> Slot:
        """For an object that every call starts from."""
        if (Load.CONSTANT, id(value)) not in self._loaded:
            slot = self.add(Guard(Load.CONSTANT, 0, value, Test.ANYTHING, None), value, label)
            self._loaded[Load.CONSTANT, id(value)] = slot
            self.known.setdefault(id(value), slot)
        return self._loaded[Load.CONSTANT, id(value)]

    def load(self, source: Slot, load: Load, operand: Any, label: str) -> Slot:
        """The value as it was when it was first asked for, which is before any change to it."""
        key = (source.register, load, operand if is_plain(operand) else id(operand))
        if key not in self._loaded:
            value = _native.load(load, source.value, operand)
            self._loaded[key] = self._guarded(source.register, load, operand, value, label)
        return self._loaded[key]

    def _guarded(self, source: int, load: Load, operand: Any, value: Any, label: str) -> Slot:
        test, expected = _test_for(value)
        # Whether two tuples are one object is an accident, and the cache itself compares tensors.
        earlier = None if isinstance(value, tuple | Tensor) else self.known.get(id(value))
        if earlier:
            test, expected = Test.IS_REGISTER, earlier.register
        slot = self.add(Guard(load, source, operand, test, expected), value, label)
        if test is Test.IS_TENSOR:
            _native.capture(value, label)
        if not is_plain(value):
            self.known.setdefault(id(value), slot)
        return earlier or slot

    def require_length(self, slot: Slot) -> int:
        length: int = (list if isinstance(slot.value, list) else tuple).__len__(slot.value)
        if (slot.register, Test.HAS_LENGTH) not in self._loaded:
            guard = Guard(Load.SOURCE, slot.register, None, Test.HAS_LENGTH, length)
            self._loaded[slot.register, Test.HAS_LENGTH] = self.add(guard, slot.value, slot.label)
        return length

    def require_equal(self, slot: Slot, summarise: Any) -> None:
        summary = summarise(slot.value)
        self.add(
            Guard(Load.APPLY, slot.register, summarise, Test.EQUALS, summary), summary, slot.label
        )

    def require_distinct(self) -> None:
        """Containers are tested one by one, which would let two of them become one."""
        groups = collections.defaultdict(list)
        for slot in filter(self._is_replaceable, self.known.values()):
            groups[type(slot.value)].append(slot)
        for first, *others in groups.values():
            if others:
                registers = tuple(slot.register for slot in (first, *others))
                guard = Guard(Load.SOURCE, first.register, None, Test.IS_DISTINCT, registers)
                self.add(guard, first.value, f"a {type(first.value).__name__} like {first.label}")

    def _is_replaceable(self, slot: Slot) -> bool:
        index = slot.register - self._num_arguments
        is_namespace = index >= 0 and self.guards[index].load in (Load.CONSTANT, Load.INSTANCE_DICT)
        return not is_namespace and _is_mutable_container(slot.value)

    def first_change(self, nodes: list[Any]) -> Slot | None:
        """What is no longer as it was, if anything."""
        registers, all_hold = _native.check_guards(tuple(self.guards), nodes)
        if not all_hold:
            return self.slots[len(registers) - len(nodes) - 1]
        for guard, slot in zip(self.guards, self.slots, strict=True):
            # These two tests let another object pass.
            is_loose = (
                guard.test in (Test.HAS_TYPE, Test.IS_TENSOR) and guard.load is not Load.APPLY
            )
            if is_loose and registers[slot.register] is not slot.value:
                return slot
        return None

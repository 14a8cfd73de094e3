"""Which host objects a call can reach, worked out just before each line of it runs.

An access that starts at a global or a cell is followed step by step. The object where it ends has
*escaped*: the call may hand it anywhere. So every access that starts at a local variable is tried
on every object that has escaped, and containers that escape are taken whole. That finds more than
the call really reads, but never less.
"""

import collections
import functools
import importlib
import importlib.util
import sys
import types
from collections.abc import Iterator
from typing import Any

import numpy as np

from tapeline import _bytecode, _native, _purity
from tapeline._bytecode import Access, Root, Step, Use
from tapeline._native import MISSING, Load, Tensor
from tapeline._snapshot import Break, Slot, Snapshot, is_plain

MAX_ARRAY_BYTES = 1 << 14

Steps = tuple[Step, ...]

# Native types that hold other objects, and the attributes that give them.
_HOLDERS: dict[type, tuple[str, ...]] = {
    types.MethodType: ("__func__", "__self__"),
    functools.partial: ("func", "args", "keywords"),
    property: ("fget", "fset", "fdel"),
    staticmethod: ("__func__",),
    classmethod: ("__func__",),
    slice: ("start", "stop", "step"),
    collections.defaultdict: ("default_factory",),
    collections.deque: ("maxlen",),
    functools.cached_property: ("func",),
    BaseException: ("args",),
    types.SimpleNamespace: (),
}
_INTERCEPTORS = {"__getattr__", "__getattribute__", "__setattr__", "__delattr__"}
_FUNCTION_FIELDS = {
    "__name__",
    "__doc__",
    "__defaults__",
    "__kwdefaults__",
    "__globals__",
    "__closure__",
}


def _array_summary(array: Any) -> tuple[Any, ...]:
    fits = array.nbytes <= MAX_ARRAY_BYTES
    return array.dtype, array.shape, np.ndarray.tobytes(np.asarray(array)) if fits else None


def _raw_keys(mapping: dict[Any, Any]) -> tuple[Any, ...]:
    return tuple(dict.keys(mapping))


def _class_names(kind: type) -> tuple[str, ...]:
    return tuple(vars(kind))


def _is_user_class(kind: type) -> bool:
    return _native.is_python_class(kind) and not _purity.is_trusted(kind.__module__)


def _class_item(kind: type, name: str) -> Any:
    return _native.load(Load.CLASS_ITEM, kind, name)


def _has_hidden_readers(value: object) -> bool:
    """Whether code that is not scanned may read any of the object's attributes."""
    if _native.children(value) is not None or isinstance(value, types.SimpleNamespace):
        return True
    return any(
        _purity.is_trusted(kind.__module__) and kind.__module__ not in ("abc", "typing", "types")
        for kind in type(value).__mro__
    )


class Reach:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._load = snapshot.load
        self._owners: list[Slot] = []  # escaped objects that have attributes
        self._loose: dict[tuple[Steps, Use], None] = {}  # accesses from an unknown object
        self._is_reflective = False
        # These are by the id of a code object.
        self._entered: dict[int, types.CodeType] = {}
        self._local_code: set[int] = set()  # of functions that the call itself may have made
        self._functions: dict[int, list[Slot]] = collections.defaultdict(list)  # that enclose it
        self._cell_accesses: dict[int, list[Access]] = collections.defaultdict(list)
        self._methods: dict[int, list[tuple[Slot, str]]] = collections.defaultdict(list)

    def enter(self, code: types.CodeType, is_trusted: bool) -> None:
        """Notes that this code is about to run."""
        if id(code) in self._entered:
            return
        self._entered[id(code)] = code
        # Methods such as __call__ run without being named.
        for owner, name in self._methods.pop(id(code), ()):
            self._escape_class_item(owner, name)
        if is_trusted:
            return
        if (
            code.co_freevars
            and id(code) not in self._functions
            and id(code) not in self._local_code
        ):
            raise Break(
                f"the closure {code.co_qualname} is called by a route that cannot be guarded."
            )
        self._local_code.update(map(id, _bytecode.family(code)))
        for function in list(self._functions.get(id(code), ())):
            self._guard_call(function, code)

    def access(self, access: Access, code: types.CodeType, frame: types.FrameType) -> None:
        """Notes that this access is about to happen."""
        if access.root is Root.GLOBAL:
            found = self._global(frame.f_globals, access.name)
            if found.value is MISSING:
                found = self._global(frame.f_builtins, access.name)
            self._follow(found, access.steps, access.use)
        elif access.root is Root.IMPORT:
            self._import(access, frame.f_globals.get("__package__"))
        elif access.root is Root.REFLECTION:
            self.reflect()
        else:
            if access.root is Root.CELL:
                self._cell_accesses[id(code)].append(access)
                for function in list(self._functions.get(id(code), ())):
                    self._follow_cell(function, access)
            self._add_loose(access.steps, access.use)

    def reflect(self) -> None:
        """From now on, any attribute of an escaped object may be used."""
        if not self._is_reflective:
            self._is_reflective = True
            for owner in list(self._owners):
                self._open(owner)

    def _global(self, namespace: dict[str, Any], name: str) -> Slot:
        return self._load(self._snapshot.constant(namespace, "globals"), Load.DICT_ITEM, name, name)

    def _import(self, access: Access, package: str | None) -> None:
        name = importlib.util.resolve_name("." * access.level + access.name, package)
        try:
            # Now rather than in a moment, when its code would be taken for part of the call.
            importlib.__import__(name, fromlist=[str(step) for step in access.steps])
        except ImportError:
            raise Break(f"it imports {name}, which fails.") from None
        self.escape(self._global(sys.modules, name if access.steps else name.partition(".")[0]))

    def _follow_cell(self, function: Slot, access: Access) -> None:
        names = function.value.__code__.co_freevars
        if access.name in names:
            cell = self._load(function, Load.CELL, names.index(access.name), access.name)
            self._follow(cell, access.steps, access.use)

    def _add_loose(self, steps: Steps, use: Use) -> None:
        # Any step may be the one that passes from an object of the call's own to an outer one.
        for i, step in enumerate(steps):
            if isinstance(step, str) and (steps[i:], use) not in self._loose:
                self._loose[steps[i:], use] = None
                for owner in list(self._owners):
                    self._try(owner, steps[i:], use)

    def _try(self, owner: Slot, steps: Steps, use: Use) -> None:
        """Follows an access that may or may not start at `owner`."""
        is_needed = len(steps) == 1 and use in (Use.PROBE, Use.WRITE)
        if is_needed or self._has_attribute(owner.value, str(steps[0])):
            self._follow(owner, steps, use)

    @staticmethod
    def _has_attribute(value: Any, name: str) -> bool:
        kind = value if isinstance(value, type) else type(value)
        if _is_user_class(kind) and (
            _class_item(kind, name) is not MISSING or hasattr(kind, "__getattr__")
        ):
            return True
        if kind is types.FunctionType and name in _FUNCTION_FIELDS:
            return True
        has_dict = kind is not value and kind.__dictoffset__ != 0
        return has_dict and name in _native.load(Load.INSTANCE_DICT, value, None)

    def _follow(self, slot: Slot, steps: Steps, use: Use) -> None:
        for i, step in enumerate(steps):
            if not isinstance(slot.value, types.ModuleType):
                self._add_loose(steps[i:], use)
            found = (
                self._attribute(slot, step) if isinstance(step, str) else self._item(slot, *step)
            )
            if found is None:
                self.escape(slot)
                self._add_loose(steps[i + 1 :], use)
                return
            slot = found
        if use is Use.WRITE:
            slot.where = self._snapshot.where
        elif not (use is Use.CHECK and _purity.is_reflective(slot.value)):
            self.escape(slot)

    def _item(self, slot: Slot, key: str | int) -> Slot | None:
        label = f"{slot.label}[{key!r}]"
        if type(slot.value) is dict and not slot.is_escaped:
            return self._load(slot, Load.DICT_ITEM, key, label)
        if type(slot.value) in (list, tuple) and isinstance(key, int) and not slot.is_escaped:
            length = self._snapshot.require_length(slot)
            if -length <= key < length:
                return self._load(slot, Load.SEQUENCE_ITEM, key % length, label)
        return None

    def _attribute(self, slot: Slot, name: str) -> Slot | None:
        """The attribute, if reading it is a plain look-up."""
        value, label = slot.value, f"{slot.label}.{name}"
        if isinstance(value, type):
            if not _is_user_class(value):
                return None
            found = self._load(slot, Load.CLASS_ITEM, name, label)
            return self._unless_descriptor(found)
        kind = type(value)
        if kind is types.FunctionType and name in _FUNCTION_FIELDS:
            return self._load(slot, Load.ATTRIBUTE, name, label)
        if isinstance(value, types.ModuleType) and name not in vars(value):
            getattr(value, name, None)  # it may be loaded on first use
        elif _native.is_python_class(kind) and not _is_user_class(kind):
            return None
        own = None
        if kind.__dictoffset__ != 0 and not (
            slot.is_opened and _native.children(value) is not None
        ):
            own = self._load(self._instance_dict(slot), Load.DICT_ITEM, name, label)
        inherited = _class_item(kind, name)
        if not _is_user_class(kind):
            return own if inherited is MISSING else None
        if any(
            not _INTERCEPTORS.isdisjoint(vars(base))
            for base in filter(_is_user_class, kind.__mro__)
        ):
            self.escape(slot)
        if isinstance(inherited, types.MemberDescriptorType):
            return self._load(slot, Load.ATTRIBUTE, name, label)
        if inherited is MISSING and own and own.value is not MISSING:
            return own
        # The object may be passed as `self`, and its class is tried for the same steps.
        if own:
            self.escape(own)
        self.escape(self._load(self._class_of(slot), Load.CLASS_ITEM, name, label))
        return own if own and inherited is MISSING else None

    def _unless_descriptor(self, found: Slot) -> Slot | None:
        if found.value is not MISSING and not hasattr(type(found.value), "__get__"):
            return found
        self.escape(found)
        return None

    def _instance_dict(self, slot: Slot) -> Slot:
        return self._load(slot, Load.INSTANCE_DICT, None, f"vars({slot.label})")

    def _class_of(self, slot: Slot) -> Slot:
        return self._load(slot, Load.TYPE, None, type(slot.value).__name__)

    def escape(self, slot: Slot) -> None:
        value = slot.value
        if slot.is_escaped or is_plain(value) or isinstance(value, Tensor):
            return
        slot.is_escaped = True
        if isinstance(value, type):
            self._escape_class(slot)
        elif isinstance(value, types.FunctionType):
            self._escape_function(slot)
        elif isinstance(value, types.ModuleType):
            self._add_owner(slot)
        else:
            if not self._escape_contents(slot) and _purity.hides_state(value):
                self._escape_native(slot)
            elif type(value).__dictoffset__ != 0 or _native.is_python_class(type(value)):
                self._escape_instance(slot)

    def escape_class_of(self, slot: Slot) -> None:
        if _is_user_class(type(slot.value)):
            self.escape(self._class_of(slot))

    def _escape_instance(self, slot: Slot) -> None:
        self.escape_class_of(slot)
        if _purity.is_inert(slot.value):
            return
        if _has_hidden_readers(slot.value):
            self._open(slot)
        self._add_owner(slot)

    def _add_owner(self, slot: Slot) -> None:
        self._owners.append(slot)
        for steps, use in list(self._loose):
            self._try(slot, steps, use)
        if self._is_reflective:
            self._open(slot)

    def _open(self, slot: Slot) -> None:
        """Lets every attribute of the object escape."""
        if slot.is_opened:
            return
        slot.is_opened = True
        value = slot.value
        if isinstance(value, types.ModuleType):
            if _purity.package_of(value.__name__) not in ("tapeline", "math", "operator"):
                raise Break(f"it may look up computed names in the module {value.__name__}.")
        elif isinstance(value, type):
            self._snapshot.require_equal(slot, _class_names)
            for name in _class_names(value):
                if not name.startswith(("__", "_abc_")):
                    self._escape_class_item(slot, name)
        else:
            if type(value).__dictoffset__ != 0:
                self._escape_dict(self._instance_dict(slot), lambda key: f"{slot.label}.{key}")
            for kind in filter(_native.is_python_class, type(value).__mro__):
                members = [
                    n for n, v in vars(kind).items() if type(v) is types.MemberDescriptorType
                ]
                self._escape_attributes(slot, members)

    def _escape_attributes(self, slot: Slot, names: Any) -> None:
        for name in names:
            self.escape(self._load(slot, Load.ATTRIBUTE, name, f"{slot.label}.{name}"))

    def _escape_class_item(self, slot: Slot, name: str) -> None:
        self.escape(self._load(slot, Load.CLASS_ITEM, name, f"{slot.label}.{name}"))

    def _escape_class(self, slot: Slot) -> None:
        kind = slot.value
        if not _is_user_class(kind):
            return self._require_pure(slot)
        if _is_user_class(type(kind)):
            self.escape(self._class_of(slot))
        for base in filter(_is_user_class, kind.__mro__):
            for name, item in list(vars(base).items()):
                if isinstance(item, types.FunctionType) and id(item.__code__) not in self._entered:
                    self._methods[id(item.__code__)].append((slot, name))
                elif name.startswith("__") and (callable(item) or isinstance(item, classmethod)):
                    self._escape_class_item(slot, name)
        if not all(_native.is_python_class(base) or _purity.is_pure(base) for base in kind.__mro__):
            raise Break(f"it uses the class {kind.__name__}, which is not known to be pure.")
        # For super().
        if any(map(_is_user_class, kind.__bases__)):
            bases = self._load(slot, Load.ATTRIBUTE, "__bases__", f"{slot.label}.__bases__")
            self.escape(bases)
        return self._add_owner(slot)

    def _escape_function(self, slot: Slot) -> None:
        function = slot.value
        if _purity.is_trusted(function.__globals__.get("__name__")):
            self._require_pure(slot)
            # A wrapper, such as grad's, may do anything with what it closes over.
            for i, name in enumerate(function.__code__.co_freevars):
                self.escape(self._load(slot, Load.CELL, i, name))
            return
        for code in _bytecode.family(function.__code__):
            self._functions[id(code)].append(slot)
            if id(code) in self._entered:
                self._guard_call(slot, code)
            for access in list(self._cell_accesses.get(id(code), ())):
                self._follow_cell(slot, access)
        self._add_owner(slot)

    def _guard_call(self, slot: Slot, code: types.CodeType) -> None:
        """Guards the code of a function that runs, and its defaults."""
        function = slot.value
        if code is function.__code__:
            self._load(slot, Load.CODE, None, f"the code of {slot.label}")
            names = ("__defaults__", "__kwdefaults__")
            self._escape_attributes(slot, [name for name in names if getattr(function, name)])

    def _require_pure(self, slot: Slot) -> None:
        if not _purity.is_pure(slot.value):
            hint = " Use tapeline.print." if slot.value is print else ""
            raise Break(f"it calls {slot.label}, which is not known to be pure.{hint}")
        if _purity.is_reflective(slot.value):
            self.reflect()

    def _escape_native(self, slot: Slot) -> None:
        value = slot.value
        if issubclass(type(value), Iterator):
            raise Break(
                f"it uses the iterator {slot.label}. Advance it outside, and pass the item."
            )
        if not callable(value) or not _purity.is_plain_callable(value):
            kind = type(value).__name__
            raise Break(f"it uses {slot.label}, of type {kind}, whose state cannot be guarded.")
        owner = getattr(value, "__self__", None)
        if owner is None or isinstance(owner, types.ModuleType):
            self._require_pure(slot)
        else:
            self._escape_attributes(slot, ["__self__"])

    def _escape_contents(self, slot: Slot) -> bool:
        """Gives whether the object is of a native type whose contents can be guarded."""
        value, snapshot = slot.value, self._snapshot
        holders = [kind for kind in _HOLDERS if isinstance(value, kind)]
        for kind in holders:
            self._escape_attributes(slot, _HOLDERS[kind])
        if isinstance(value, list | tuple):
            for i in range(snapshot.require_length(slot)):
                self.escape(self._load(slot, Load.SEQUENCE_ITEM, i, f"{slot.label}[{i}]"))
        elif isinstance(value, dict):
            self._escape_dict(slot, lambda key: f"{slot.label}[{key!r}]")
        elif isinstance(value, set | frozenset | collections.deque):
            self.escape(self._load(slot, Load.APPLY, tuple, slot.label))
        elif isinstance(value, np.ndarray | np.generic):
            if value.nbytes > MAX_ARRAY_BYTES or value.dtype.hasobject:
                raise Break(
                    f"it reads the NumPy array {slot.label}, which is too large to guard. "
                    "Make it a tensor outside, with asarray."
                )
            snapshot.require_equal(slot, _array_summary)
        elif isinstance(value, bytearray | complex | range):
            snapshot.require_equal(slot, repr)
        else:
            return bool(holders)
        return True

    def _escape_dict(self, slot: Slot, label_of: Any) -> None:
        slot.is_escaped = True
        overrides_order = isinstance(_class_item(type(slot.value), "__iter__"), types.FunctionType)
        list_keys = _raw_keys if overrides_order else tuple
        keys = list_keys(slot.value)
        if all(map(is_plain, keys)):
            self._snapshot.require_equal(slot, list_keys)
        else:
            self.escape(self._load(slot, Load.APPLY, list_keys, f"the keys of {slot.label}"))
        for key in keys:
            label = label_of(key if is_plain(key) else "...")
            self.escape(self._load(slot, Load.DICT_ITEM, key, label))

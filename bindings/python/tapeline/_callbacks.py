"""Checks that a host callback, which a trace keeps, will be the right one for later calls too.

One from outside the call is guarded by identity. One that the call makes may close over the call's
own values, and a later call would have made it with others.
"""

import functools
import types
from typing import Any

from tapeline import _purity
from tapeline._native import Load, Test
from tapeline._snapshot import Break, Guard, Snapshot

_EMPTY = object()


def _contents(cell: types.CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return _EMPTY


class Callbacks:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._cells: dict[int, tuple[types.CellType, object]] = {}  # the call's own

    def add(self, value: Any) -> None:
        known = self._snapshot.known.get(id(value))
        if known:
            # Being of the same type, or equal, is not enough for what a callback holds.
            guard = Guard(Load.SOURCE, known.register, None, Test.IS, value)
            self._snapshot.add(guard, value, known.label)
        elif not _purity.is_constant(value):
            for part in self._parts(value):
                self.add(part)

    def _parts(self, value: Any) -> list[Any]:
        if type(value) is tuple:
            return list(value)
        if isinstance(value, types.MethodType | types.BuiltinMethodType):
            return [value.__self__]
        if isinstance(value, functools.partial):
            return [value.func, value.args, *value.keywords.values()]
        if isinstance(value, types.FunctionType):
            cells = [cell for cell in value.__closure__ or () if self._is_new_own_cell(cell)]
            self._cells |= {id(cell): (cell, _contents(cell)) for cell in cells}
            defaults = [value.__defaults__, *(value.__kwdefaults__ or {}).values()]
            return [*defaults, *map(_contents, cells)]
        raise Break(
            f"a host callback holds a {type(value).__name__} that the call made. Pass tensors as "
            "the callback's arguments."
        )

    def _is_new_own_cell(self, cell: types.CellType) -> bool:
        outer = (slot.value for slot in self._snapshot.known.values())
        closures = (f.__closure__ or () for f in outer if isinstance(f, types.FunctionType))
        return id(cell) not in self._cells and not any(c is cell for cs in closures for c in cs)

    def require_no_change(self) -> None:
        if any(_contents(cell) is not before for cell, before in self._cells.values()):
            raise Break("a host callback closes over a local variable that changes after it.")

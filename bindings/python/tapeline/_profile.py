"""The profiler, and names for parts of a program."""

import dataclasses
import os
from pathlib import Path
from typing import Self

from tapeline import _native
from tapeline._blocks import Block, ScopeBlock
from tapeline._errors import FailedPreconditionError

__all__ = ["ProfileEvent", "name_scope", "profile", "profile_range"]


@dataclasses.dataclass
class ProfileEvent:
    """An op, a kernel of a compiled call, or a named range."""

    name: str
    shapes: str  # the types of the inputs
    start_ns: int  # since the profile was opened
    duration_ns: int
    bytes: int  # allocated by it and its children
    children: list["ProfileEvent"] = dataclasses.field(default_factory=list)


class profile:
    """Times the ops of a `with` block, on this thread. Open it outside any tape."""

    def __init__(self) -> None:
        self._scope: _native.Scope | None = None

    def __enter__(self) -> Self:
        _native.break_here("it opens a profile. Open it around the call instead.")
        self._scope = _native.profile_scope()
        self._scope.__enter__()
        return self

    def __exit__(self, *exception: object) -> None:
        self._opened().__exit__()

    def _opened(self) -> _native.Scope:
        if self._scope is None:
            raise FailedPreconditionError("the profile has seen nothing: use it in a with block")
        return self._scope

    @property
    def events(self) -> list[ProfileEvent]:
        """The outermost events, in order."""
        outermost: list[ProfileEvent] = []
        events: list[ProfileEvent] = []
        for parent, *fields in _native.profile_events(self._opened()):
            events.append(ProfileEvent(*fields))
            (outermost if parent < 0 else events[parent].children).append(events[-1])
        return outermost

    def table(self) -> str:
        """A row for each name: calls, total time, time outside children, and bytes."""
        return _native.profile_table(self._opened())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the events in the Chrome trace format, which Perfetto opens."""
        Path(path).write_text(_native.profile_json(self._opened()), encoding="utf-8")


class profile_range(Block):
    """A `with` block, or a decorator, that is one event in a profile, under jit too."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __enter__(self) -> None:
        _native.begin_range(self._name)

    def __exit__(self, *exception: object) -> None:
        _native.end_range()


class name_scope(ScopeBlock):
    """A `with` block, or a decorator, that puts "NAME/" before the names of its ops."""

    def __init__(self, name: str) -> None:
        self._name = name

    def _new_scope(self) -> _native.Scope:
        return _native.name_scope(self._name)

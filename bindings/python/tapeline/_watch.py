"""Watching a call while it is recorded, to learn what a later call must check.

A trace function sees each line before it runs, and what the line can reach goes into a snapshot.
If that state differs once the call is over, the call has an effect that a trace would not repeat.
"""

import contextlib
import contextvars
import gc
import reprlib
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from tapeline import _bytecode, _native, _purity
from tapeline._callbacks import Callbacks
from tapeline._errors import FailedPreconditionError
from tapeline._native import MISSING, Load, Tensor, Test
from tapeline._reach import Reach
from tapeline._results import Part, ResultPlan
from tapeline._snapshot import Break, Guard, Snapshot, is_plain

_TraceFunction = Callable[[types.FrameType, str, Any], Any]


_current: contextvars.ContextVar["_Watch | None"] = contextvars.ContextVar("watch", default=None)


def _describe(value: object) -> str:
    if value is MISSING:
        return "nothing"
    return reprlib.repr(value) if is_plain(value) else f"a {type(value).__name__}"


class Plan(NamedTuple):
    """What the extension keeps beside a trace."""

    guards: tuple[Guard, ...] = ()
    labels: tuple[str, ...] = ()
    parts: tuple[Part, ...] = ((None, None),)
    result: int = 0

    def describe_miss(self, index: int, found: object) -> str:
        guard, label = self.guards[index], self.labels[index]
        if guard.test in (Test.IS_REGISTER, Test.IS_DISTINCT):
            return f"whether {label} is the same object as another changed. Keep that as it is."
        if guard.load is Load.APPLY or guard.test is Test.HAS_LENGTH:
            return f"the contents of {label} changed. Keep data that changes in a tensor."
        if guard.test in (Test.EQUALS, Test.IS) and is_plain(guard.expected):
            return (
                f"{label} changed from {_describe(guard.expected)} to {_describe(found)}. Each "
                "value has its own trace: keep one that changes often in a tensor or a Variable."
            )
        return (
            f"{label} was replaced by {_describe(found)}. Each object has its own trace: make it "
            "once, and change what is inside it."
        )


def _is_container(node: Any) -> bool:
    return isinstance(node, types.MethodType) or _native.children(node) is not None


def _shallow(node: Any) -> list[Any]:
    children = _native.children(node)
    return [*children, *children.values()] if isinstance(children, dict) else list(children or ())


def _labels(
    nodes: list[Any], names: list[str], args: list[Any], kwargs: dict[str, Any]
) -> dict[int, str]:
    """What to call each node of the arguments, by its id."""
    labels = {
        id(arg): name or f"argument {i}"
        for i, (name, arg) in enumerate(zip(names, args, strict=True))
    }
    labels |= {id(value): name for name, value in kwargs.items()}
    for node in nodes:
        children = _native.children(node) or ()
        for key, child in children.items() if isinstance(children, dict) else enumerate(children):
            labels.setdefault(id(child), f"{labels.get(id(node), 'an argument')}[{_describe(key)}]")
    return labels


class _Watch:
    def __init__(self, function: Any, nodes: list[Any], labels: dict[int, str]) -> None:
        self._nodes = nodes
        self._labels = labels
        self._function = function
        self._snapshot = Snapshot(len(nodes))
        self._reach = Reach(self._snapshot)
        self._line_tracers: dict[tuple[int, int], _TraceFunction | None] = {}
        self._contents: list[tuple[Any, list[Any]]] = []
        self._callbacks = Callbacks(self._snapshot)
        self._is_broken = False
        self._sees_calls = False
        self._cannot_start_over = False
        while hasattr(function, "__wrapped__"):
            function = function.__wrapped__
        code = getattr(function, "__code__", None)
        self._home = (
            f"{code.co_filename}:{code.co_firstlineno}" if code else _purity.name_of(function)
        )
        self._snapshot.where = self._home

    @contextlib.contextmanager
    def _breaking(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            reason = (
                error if isinstance(error, Break) else f"its state cannot be examined: {error!r}"
            )
            self._is_broken = True
            # Under fullgraph the error is raised when the call is over, not from the middle of it.
            with contextlib.suppress(FailedPreconditionError):
                _native.break_recording(f"{self._snapshot.where}: {reason}")

    def _start(self) -> None:
        slots = [
            self._snapshot.add_argument(
                i, node, self._labels.get(id(node), _purity.name_of(type(node)))
            )
            for i, node in enumerate(self._nodes)
        ]
        # The key has all that is inside a node, and the nodes inside it follow.
        containers = [slot for slot in slots if _is_container(slot.value)]
        for slot in containers:
            slot.is_escaped = slot.is_opened = True
            self._contents.append((slot.value, _shallow(slot.value)))
        for slot in containers:
            self._reach.escape_class_of(slot)
        for slot in slots:
            self._reach.escape(slot)
        self._reach.escape(self._snapshot.constant(self._function, _purity.name_of(self._function)))

    def _on_call(self, frame: types.FrameType, event: str, argument: Any) -> _TraceFunction | None:
        self._sees_calls = True
        if self._is_broken:
            return None
        key = (id(frame.f_code), id(frame.f_globals))
        if key not in self._line_tracers:
            self._line_tracers[key] = None
            with self._breaking():
                is_trusted = _purity.is_trusted(frame.f_globals.get("__name__"))
                self._reach.enter(frame.f_code, is_trusted)
                if not is_trusted:
                    self._line_tracers[key] = self._line_tracer(frame)
        return self._line_tracers[key]

    def _line_tracer(self, first_frame: types.FrameType) -> _TraceFunction:
        code = first_frame.f_code
        unseen = dict(_bytecode.scan(code))
        # A line of the standard library would not tell users what to change.
        module = str(first_frame.f_globals.get("__name__")).partition(".")[0]
        is_users = module not in sys.stdlib_module_names

        def note(frame: types.FrameType, line: int | None) -> None:
            with self._breaking():
                if is_users:
                    self._snapshot.where = f"{code.co_filename}:{line or frame.f_lineno}"
                for access in unseen.pop(line, ()):
                    self._reach.access(access, code, frame)

        def on_event(frame: types.FrameType, event: str, argument: Any) -> None:
            if self._is_broken:
                return
            if frame.f_lineno in unseen:
                note(frame, frame.f_lineno)
            if self._cannot_start_over:
                self._require_no_handler(frame)
            if event == "exception" and issubclass(argument[0], AttributeError):
                # The call may depend on an attribute's absence, and it is not known whose.
                with self._breaking():
                    self._reach.reflect()

        if None in unseen:
            note(first_frame, None)
        return on_event

    def _require_no_handler(self, frame: types.FrameType) -> None:
        if frame.f_lineno in _bytecode.handled_lines(frame.f_code):
            with self._breaking():
                self._snapshot.where = f"{frame.f_code.co_filename}:{frame.f_lineno}"
                raise Break(
                    "a host call with results cannot be undone, so a with or try block that "
                    "is open at it, or after it, could not be given a later failure."
                )

    def note_callback(self, callback: Any, has_results: bool) -> None:
        with self._breaking():
            self._callbacks.add(callback)
        self._cannot_start_over |= has_results
        frame: types.FrameType | None = sys._getframe()
        while has_results and frame and frame.f_code is not _Watch.run.__code__:
            if frame.f_globals.get("__package__") != __package__:
                self._require_no_handler(frame)
            frame = frame.f_back

    def _probe(self) -> None:
        """Does nothing, where the trace function should see it."""

    def run(self, args: list[Any], kwargs: dict[str, Any]) -> Any:
        with self._breaking():
            self._start()
        # A collection would run other objects' finalizers, which would look like part of the call.
        was_collecting, outer_tracer, tracer = gc.isenabled(), sys.gettrace(), self._on_call
        gc.disable()
        token = _current.set(self)
        sys.settrace(tracer)
        try:
            self._probe()
            return self._function(*args, **kwargs)
        finally:
            last_tracer = sys.gettrace()
            sys.settrace(outer_tracer if last_tracer in (tracer, None) else last_tracer)
            _current.reset(token)
            if was_collecting:
                gc.enable()
            self._line_tracers.clear()
            if last_tracer is not tracer or not self._sees_calls:
                with self._breaking():
                    raise Break("its lines cannot be followed, as under a debugger.")

    def plan(self, result: Any) -> tuple[list[Tensor], Plan]:
        snapshot = self._snapshot
        if not self._is_broken:
            with self._breaking():
                snapshot.where = self._home
                self._require_no_change()
                self._callbacks.require_no_change()
                snapshot.require_distinct()
                rebuilt = ResultPlan(
                    result, snapshot.known, len(self._nodes) + len(snapshot.guards)
                )
                labels = tuple(slot.label for slot in snapshot.slots)
                plan = Plan(tuple(snapshot.guards), labels, rebuilt.parts, rebuilt.register)
                return rebuilt.outputs, plan
        return [], Plan()

    def _require_no_change(self) -> None:
        label = None
        for node, before in self._contents:
            after = _shallow(node)
            if len(before) != len(after) or any(
                a is not b for a, b in zip(before, after, strict=True)
            ):
                label = self._labels.get(id(node), "an argument")
        if changed := self._snapshot.first_change(self._nodes):
            label, self._snapshot.where = changed.label, changed.where
        if label:
            raise Break(
                f"it changes {label}, which outlives the call. Keep such state in a Variable, or "
                "return the new value."
            )


def record(
    function: Any, nodes: list[Any], names: list[str], args: list[Any], kwargs: dict[str, Any]
) -> tuple[Any, list[Tensor], Plan]:
    """Calls the function in a recording. Gives its result, the trace's outputs, and the plan."""
    watch = _Watch(function, nodes, _labels(nodes, names, args, kwargs))
    result = watch.run(args, kwargs)
    return result, *watch.plan(result)


def note_callback(callback: Any, has_results: bool) -> None:
    """Tells a recording that its trace will hold this callback."""
    watch = _current.get()
    if watch and _native.is_recording():
        with unwatched():
            watch.note_callback(callback, has_results)


class unwatched:
    """A block whose code is no part of any call that is being recorded."""

    def __enter__(self) -> None:
        self._tracer = sys.gettrace()
        if isinstance(getattr(self._tracer, "__self__", None), _Watch):
            sys.settrace(None)

    def __exit__(self, *exception: object) -> None:
        if isinstance(getattr(self._tracer, "__self__", None), _Watch):
            sys.settrace(self._tracer)

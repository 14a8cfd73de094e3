"""What each line of a function reads and writes by name, as its bytecode shows.

`config.layers[0].rate` is one access, with a root and three steps. Whatever the scan does not
recognise ends an access, and the object reached so far then counts as used in unknown ways.
"""

import dis
import enum
import functools
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple, TypeAlias

# An attribute's name, or a constant subscript in a tuple.
Step: TypeAlias = str | tuple[str | int]


class Root(enum.Enum):
    GLOBAL = enum.auto()
    CELL = enum.auto()
    IMPORT = enum.auto()
    UNKNOWN = enum.auto()  # a local variable, or a computed value
    REFLECTION = enum.auto()  # not an access, but the use of attributes whose names are unknown


class Use(enum.Enum):
    READ = enum.auto()
    PROBE = enum.auto()  # a read that may find nothing
    WRITE = enum.auto()
    CHECK = enum.auto()  # a read of something whose use has been accounted for


class Access(NamedTuple):
    root: Root
    name: str = ""
    steps: tuple[Step, ...] = ()
    use: Use = Use.READ
    level: int = 0  # of a relative import


class _Token(NamedTuple):
    """An access, or else one instruction."""

    line: int | None
    access: Access | None
    instruction: dis.Instruction


_ROOTS = {
    "LOAD_GLOBAL": (Root.GLOBAL, Use.READ),
    "LOAD_NAME": (Root.GLOBAL, Use.READ),
    "LOAD_FROM_DICT_OR_GLOBALS": (Root.GLOBAL, Use.READ),
    "STORE_GLOBAL": (Root.GLOBAL, Use.WRITE),
    "DELETE_GLOBAL": (Root.GLOBAL, Use.WRITE),
    "LOAD_DEREF": (Root.CELL, Use.READ),
    "LOAD_CLASSDEREF": (Root.CELL, Use.READ),
    "LOAD_FROM_DICT_OR_DEREF": (Root.CELL, Use.READ),
    "STORE_DEREF": (Root.CELL, Use.WRITE),
    "DELETE_DEREF": (Root.CELL, Use.WRITE),
    "LOAD_FAST": (Root.UNKNOWN, Use.READ),
}
_ATTRIBUTES = {
    "LOAD_ATTR": Use.READ,
    "LOAD_METHOD": Use.READ,
    "STORE_ATTR": Use.WRITE,
    "DELETE_ATTR": Use.WRITE,
}
_SUBSCRIPTS = {"BINARY_SUBSCR": Use.READ, "STORE_SUBSCR": Use.WRITE, "DELETE_SUBSCR": Use.WRITE}
# Instructions that read an attribute of something other than what was just loaded.
_DETACHED_ATTRIBUTES = {"LOAD_SUPER_ATTR", "IMPORT_FROM"}
_PADDING = {"EXTENDED_ARG", "NOP", "PUSH_NULL", "PRECALL"}
# A format string can name attributes, as in "{0.rate}".
_REFLECTIVE_ATTRIBUTES = {"__dict__", "format", "format_map"}
# Functions that take an object and the name of an attribute.
_BY_NAME = {
    "getattr": Use.PROBE,
    "hasattr": Use.PROBE,
    "setattr": Use.WRITE,
    "delattr": Use.WRITE,
    "__getattribute__": Use.PROBE,
    "__setattr__": Use.WRITE,
    "__delattr__": Use.WRITE,
}


def _instructions(code: CodeType) -> Iterator[tuple[dis.Instruction, bool]]:
    """Each instruction that does something, and whether a jump can land on it."""
    is_target = False
    for instruction in dis.get_instructions(code):
        is_target |= instruction.is_jump_target
        if instruction.opname not in _PADDING:
            yield instruction, is_target
            is_target = False


def _tokens(code: CodeType) -> list[_Token]:
    tokens: list[_Token] = []
    joinable = 0  # the tokens from here on always run one after another

    def extend(depth: int, step: Step, use: Use) -> bool:
        first = len(tokens) - depth
        base = tokens[first].access if first >= joinable else None
        if base is None or base.use is not Use.READ:
            return False
        longer = base._replace(steps=(*base.steps, step), use=use)
        tokens[first:] = [tokens[first]._replace(access=longer)]
        return True

    for instruction, is_target in _instructions(code):
        if is_target:
            joinable = len(tokens)
        opname, argument = instruction.opname, instruction.argval
        access = None
        if opname in _ROOTS:
            access = Access(_ROOTS[opname][0], argument, (), _ROOTS[opname][1])
        elif opname in _ATTRIBUTES:
            if extend(1, argument, _ATTRIBUTES[opname]):
                continue
            access = Access(Root.UNKNOWN, "", (argument,), _ATTRIBUTES[opname])
        elif opname in _DETACHED_ATTRIBUTES:
            access = Access(Root.UNKNOWN, "", (argument,))
        elif opname in _SUBSCRIPTS:
            key = _constant(tokens[-1])
            if type(key) in (str, int) and extend(2, (key,), _SUBSCRIPTS[opname]):  # type: ignore[arg-type]
                continue
        elif opname == "IMPORT_NAME":
            level, names = tokens[-2].instruction.argval, tokens[-1].instruction.argval
            access = Access(Root.IMPORT, argument, tuple(names or ()), Use.CHECK, level)
        elif opname == "MATCH_CLASS":
            access = Access(Root.REFLECTION)
        line = instruction.positions.lineno if instruction.positions else None
        tokens.append(_Token(line, access, instruction))
    return tokens


def _constant(token: _Token) -> object:
    return token.instruction.argval if token.instruction.opname == "LOAD_CONST" else None


def _is_operand(token: _Token) -> bool:
    """Whether the token pushes one value, and takes none."""
    if token.instruction.opname == "LOAD_CONST":
        return True
    return (
        token.access is not None
        and token.instruction.opname in _ROOTS
        and token.access.use is Use.READ
    )


def _literal_name(following: list[_Token]) -> str | None:
    """The name, if the tokens are the call `(object, "name")` or `(object, "name", value)`."""
    count = next((i for i, token in enumerate(following) if not _is_operand(token)), 0)
    call = following[count].instruction if count >= 2 else None
    name = _constant(following[1]) if call and (call.opname, call.arg) == ("CALL", count) else None
    return name if isinstance(name, str) else None


@functools.lru_cache(maxsize=4096)
def scan(code: CodeType) -> dict[int | None, list[Access]]:
    """The accesses that begin on each line."""
    tokens = _tokens(code)
    lines: dict[int | None, list[Access]] = {}
    for i, (line, access, _) in enumerate(tokens):
        if access is None or (access.root is Root.UNKNOWN and not access.steps):
            continue
        found = lines.setdefault(line, [])
        called = access.steps[-1] if access.steps else access.name
        if called in _BY_NAME:
            if name := _literal_name(tokens[i + 1 : i + 5]):
                found.append(Access(Root.UNKNOWN, "", (name,), _BY_NAME[str(called)]))
                access = access._replace(use=Use.CHECK)
            else:
                found.append(Access(Root.REFLECTION))
        if not _REFLECTIVE_ATTRIBUTES.isdisjoint(access.steps):
            found.append(Access(Root.REFLECTION))
        found.append(access)
    return lines


@functools.lru_cache(maxsize=4096)
def handled_lines(code: CodeType) -> frozenset[int | None]:
    """The lines inside a `with` or a `try`."""
    bytecode = dis.Bytecode(code)
    at = {instruction.offset: instruction for instruction in bytecode}
    # The compiler adds handlers of its own, which do not begin like this.
    entries = [e for e in bytecode.exception_entries if at[e.target].opname == "PUSH_EXC_INFO"]  # type: ignore[attr-defined]
    covered = [i for i in at.values() if any(e.start <= i.offset < e.end for e in entries)]
    return frozenset(i.positions.lineno for i in covered if i.positions)


def family(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of the functions defined inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from family(constant)

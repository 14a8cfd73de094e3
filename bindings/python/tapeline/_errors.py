"""Errors and warnings. Each error is also the built-in exception that one would think to catch."""

import enum
import re

__all__ = ["Code", "Error", "TraceWarning"]


class Code(enum.IntEnum):
    """The canonical error codes, numbered as in the C ABI."""

    CANCELLED = 1
    UNKNOWN = 2
    INVALID_ARGUMENT = 3
    DEADLINE_EXCEEDED = 4
    NOT_FOUND = 5
    ALREADY_EXISTS = 6
    PERMISSION_DENIED = 7
    RESOURCE_EXHAUSTED = 8
    FAILED_PRECONDITION = 9
    ABORTED = 10
    OUT_OF_RANGE = 11
    UNIMPLEMENTED = 12
    INTERNAL = 13
    UNAVAILABLE = 14
    DATA_LOSS = 15
    UNAUTHENTICATED = 16


class Error(Exception):
    """Any failure of Tapeline's. `code` says what kind."""

    __module__ = "tapeline"
    code = Code.UNKNOWN


class InvalidArgumentError(Error, ValueError):
    code = Code.INVALID_ARGUMENT


class InvalidTypeError(InvalidArgumentError, TypeError):
    pass


class IntegerOverflowError(InvalidArgumentError, OverflowError):
    pass


class DivisionByZeroError(InvalidArgumentError, ZeroDivisionError):
    pass


class InvalidAxisError(InvalidArgumentError, IndexError):
    pass


class OutOfRangeError(Error, IndexError):
    code = Code.OUT_OF_RANGE


class NotFoundError(Error, LookupError):
    code = Code.NOT_FOUND


class ResourceExhaustedError(Error, MemoryError):
    code = Code.RESOURCE_EXHAUSTED


class FailedPreconditionError(Error, RuntimeError):
    code = Code.FAILED_PRECONDITION


class UnimplementedError(Error, NotImplementedError):
    code = Code.UNIMPLEMENTED


class InternalError(Error, RuntimeError):
    code = Code.INTERNAL


class FileError(FailedPreconditionError, OSError):
    pass


class MissingFileError(NotFoundError, FileNotFoundError):
    pass


class FilePermissionError(FileError, PermissionError):
    pass


class TraceWarning(UserWarning):
    """A jitted function runs eagerly, because of a break or because its keys keep changing."""

    __module__ = "tapeline"


_BY_CODE = {kind.code: kind for kind in Error.__subclasses__()}
# Python draws lines inside INVALID_ARGUMENT that the code does not, so the message decides. Each of
# these is a ValueError too.
_BY_WORDS = (
    (re.compile(r"\bdtypes?\b"), InvalidTypeError),
    (re.compile(r"\bby zero\b"), DivisionByZeroError),
    (re.compile(r"\baxis -?\d+ is out\b"), InvalidAxisError),
)
_ABOUT_A_FILE = re.compile(r"cannot (read|write) the file ")
_BY_FILE_CODE = {Code.NOT_FOUND: MissingFileError, Code.PERMISSION_DENIED: FilePermissionError}


def from_status(code: int, message: str) -> Error:
    kind = _BY_CODE.get(Code(code), InternalError)
    if _ABOUT_A_FILE.match(message):
        kind = _BY_FILE_CODE.get(Code(code), FileError)
    elif kind is InvalidArgumentError:
        kind = next((finer for words, finer in _BY_WORDS if words.search(message)), kind)
    error = kind(message)
    error.code = Code(code)
    return error

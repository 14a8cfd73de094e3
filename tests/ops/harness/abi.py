"""Loads the library that TAPELINE_LIBRARY names, and declares its calls from its own headers."""

import ctypes
import functools
import json

from harness.declarations import LIBRARY, declarations

_SCALARS = {
    "void": None,
    "bool": ctypes.c_bool,
    "double": ctypes.c_double,
    "size_t": ctypes.c_size_t,
    "int32_t": ctypes.c_int32,
    "int64_t": ctypes.c_int64,
    "uint16_t": ctypes.c_uint16,
    "uint64_t": ctypes.c_uint64,
    "tl_code": ctypes.c_int32,
    "tl_dtype": ctypes.c_int32,
    "const char*": ctypes.c_char_p,
}


class Error(Exception):
    """A status other than OK."""

    def __init__(self, number, message):
        self.number = number
        self.code = lib.code_name(number).decode()
        self.message = message
        super().__init__(f"{self.code}: {message}")


class _Library:
    """`lib.op_new(...)` calls tl_op_new, and raises `Error` if that gives a status."""

    @functools.cached_property
    def loaded(self):
        return ctypes.CDLL(str(LIBRARY))

    def __getattr__(self, name):
        if name.startswith("_"):
            raise AttributeError(name)
        result, parameters, _ = declarations()[name]
        call = self.loaded[f"tl_{name}"]
        call.restype = _SCALARS.get(result, ctypes.c_void_p)
        call.argtypes = [_SCALARS.get(p.type, ctypes.c_void_p) for p in parameters]
        if result == "tl_status*" and name != "status_new":
            call.errcheck = _raise_status
        setattr(self, name, call)
        return call


lib = _Library()


def _raise_status(status, *_):
    if status:
        code = lib.status_code(status)
        message = lib.status_message(status).decode(errors="replace")
        lib.status_release(status)
        raise Error(code, message)


def made_by(call, *arguments):
    """The handle that `call` puts in its last argument."""
    out = ctypes.c_void_p()
    call(*arguments, ctypes.byref(out))
    return out.value


def c_array(item_type, items):
    return (item_type * len(items))(*items)


def text_of(call, *arguments):
    text = made_by(call, *arguments)
    value = lib.text_data(text).decode()
    lib.text_release(text)
    return value


@functools.cache
def op_table():
    return {op["name"]: op for op in json.loads(text_of(lib.op_table_json))}


def backends():
    return [lib.backend_name(i).decode() for i in range(lib.num_backends())]

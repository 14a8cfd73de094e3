"""Good and bad arguments for any call of the ABI, chosen by the parameter's type and name."""

import contextlib
import ctypes
import functools
from ctypes import c_char_p, c_int64, c_size_t, c_void_p

import numpy as np

from harness.abi import c_array, lib, made_by
from harness.handles import BodyFunction, Context, Handle, Tensor

ROOM = 64  # in every array, whatever count goes with it
CONTEXTS = ["eager", "tracer", "finalized", "tape", "spent", "jvp", "vmap", "profile", "recorder"]
FOREIGN_TENSORS = ["foreign_symbol", "foreign_item", "foreign_variable"]

_NUMBERS = {"bool": False, "double": 0.5, "tl_dtype": 12, "tl_code": 3}
_NUMBERS_BY_NAME = {"axis": 0, "index": 0, "bytes": 0}
_TEXTS = {"type": b"Neg", "op_type": b"Neg", "backend": b"graphdef", "stage": b"specialized"}
_TEXTS |= {"signature": b"f32(f32)", "format": b"pb", "equation": b"i->i", "indexing": b"ij"}


@BodyFunction
def _identity(_data, _pool, inputs, num_inputs, outputs, num_outputs):
    for i in range(num_outputs if num_inputs else 0):
        outputs[i] = inputs[num_inputs - 1]


_do_nothing = ctypes.CFUNCTYPE(c_void_p)(lambda: None)


class World:
    """Handles of every kind, each made when it is first asked for."""

    def get(self, name):
        return getattr(self, name)._as_parameter_

    def _make(self, kind, call, *arguments):
        return Handle(made_by(call, *arguments), getattr(lib, f"{kind}_release"))

    @functools.cached_property
    def eager(self):
        return Context.eager()

    @functools.cached_property
    def tensor(self):
        return Tensor.copy_of(np.ones(1, np.float32))

    @functools.cached_property
    def variable(self):
        return self.eager.variable(self.tensor)

    @functools.cached_property
    def tracer(self):
        return self.eager.tracer()

    @functools.cached_property
    def finalized(self):
        tracer = self.eager.tracer()
        tracer.finalize([])
        return tracer

    @functools.cached_property
    def tape(self):
        return self.eager.tape(self.tensor, self.variable)

    @functools.cached_property
    def spent(self):
        tape = self.eager.tape()
        tape.gradient([], [], [])
        return tape

    @functools.cached_property
    def jvp(self):
        return self.eager.jvp([self.tensor], [self.tensor])

    @functools.cached_property
    def vmap(self):
        return self.eager.vmap(1)

    @functools.cached_property
    def recorder(self):
        call = self.trace_call
        lib.trace_call_begin(call, self.trace_cache, self.eager)
        return Context(lib.context_retain(made_by(lib.trace_call_record, call)))

    @functools.cached_property
    def foreign_symbol(self):
        return self.eager.tracer().parameter("float32", [1])

    @functools.cached_property
    def foreign_variable(self):
        return self.eager.tracer().parameter("float32", [1], variable=True)

    @functools.cached_property
    def foreign_item(self):
        return self.eager.vmap(2).batch(Tensor.copy_of(np.ones((2, 1), np.float32)), 0)

    @functools.cached_property
    def function(self):
        tracer = self.eager.tracer()
        return tracer.finalize([tracer.Neg(tracer.parameter("float32", [1]))])

    @functools.cached_property
    def foreign_function(self):
        """A body, which has no backend, and has captured a symbol of the trace around it."""
        outer = self.eager.tracer()
        body = Context(made_by(lib.body_tracer_new, outer, None))
        operands = [tracer.parameter("float32", [1]) for tracer in (outer, body)]
        return body.finalize([body.Add(*operands)])

    @functools.cached_property
    def op(self):
        return self.eager.op("Softmax", [self.tensor], {"axis": 0})

    @functools.cached_property
    def attr(self):
        return self._make("attr", lib.attr_copy, lib.op_attr(self.op, 0))

    def __getattr__(self, kind):
        """The kinds that take one call to make."""
        recipes = {
            "pool": lambda: ("context", lib.pool_new, self.eager),
            "profile": lambda: ("context", lib.profile_new, self.eager),
            "closure": lambda: (kind, lib.closure_new, self.prepared, b"f32(f32)"),
            "generator": lambda: (kind, lib.generator_new, self.eager, 1),
            "gradient_registry": lambda: (kind, lib.gradient_registry_new, True),
            "optimizer": lambda: (
                kind,
                lib.sgd_new,
                self.eager,
                self.many("variable"),
                1,
                1,
                0,
                0,
                0,
            ),
            "prepared": lambda: (kind, lib.prepared_new, self.eager, self.function, None, 0),
            "scope": lambda: (kind, lib.scope_new, _do_nothing, _do_nothing, None, None),
            "text": lambda: (kind, lib.text_new, b"x", 1),
            "trace_cache": lambda: (kind, lib.trace_cache_new, None),
            "weights": lambda: (kind, lib.weights_parse, b"\2\0\0\0\0\0\0\0{}", 10),
            "trace_call": lambda: (kind, lib.trace_call_new),
        }
        if kind not in recipes:
            raise AttributeError(kind)
        setattr(self, kind, self._make(*recipes[kind]()))
        return getattr(self, kind)

    def many(self, name):
        return c_array(c_void_p, [name and self.get(name)] * ROOM)

    def close(self):
        """A trace call borrows the others, so it goes first."""
        with contextlib.suppress(KeyError):
            del self.__dict__["trace_call"]
        self.__dict__.clear()


def kind_of(c_type):
    """ "tensor" for any pointer to a tl_tensor."""
    return c_type.removeprefix("const ").removeprefix("tl_").split("*")[0]


def is_output(c_type):
    return c_type.endswith("**")


def is_struct(c_type):
    return kind_of(c_type).endswith(
        ("_options", "_callback", "_hook", "_definition", "_event")
    ) or (c_type == "const tl_c_function_op*")


def struct_of_size(size):
    return c_array(c_size_t, [size] + [0] * ROOM)


def good(world, c_type, name):
    """None for the few kinds that only a callback or another library can supply."""
    kind = kind_of(c_type)
    if c_type in ("tl_body_function", "tl_trace_body"):
        return _identity
    if "*" not in c_type:
        if c_type in _NUMBERS or not c_type.startswith("tl_"):
            return _NUMBERS.get(c_type, _NUMBERS_BY_NAME.get(name, 1))
        return None if c_type == "tl_destructor" else _do_nothing
    if is_output(c_type):
        return (c_void_p * ROOM)()
    if is_struct(c_type):
        return struct_of_size(8 * ROOM)
    if kind == "char":
        text = _TEXTS.get(name, b"Neg")
        return c_array(c_char_p, [text] * ROOM) if c_type.endswith("const*") else text
    if kind == "context":
        return world.get(name if name in ("pool", "tape", "jvp", "vmap", "profile") else "eager")
    if c_type.startswith(("tl_", "const tl_")) and kind != "dtype":
        if not hasattr(world, kind):
            return None
        return world.many(kind) if c_type.endswith("const*") else world.get(kind)
    if kind.startswith("struct"):
        return None
    item_type = {"dtype": ctypes.c_int32, "int32_t": ctypes.c_int32}.get(kind, c_int64)
    numbers = c_array(item_type, [12 if kind == "dtype" else 0 if name == "axes" else 1] * ROOM)
    if not c_type.endswith("const*"):
        return numbers
    pointers = c_array(c_void_p, [ctypes.addressof(numbers)] * ROOM)
    pointers.keep = numbers
    return pointers


def bad(c_type, name):
    """Yields (what is wrong, a function from a World to the argument)."""
    kind = kind_of(c_type)
    constants = {
        "tl_dtype": [0, -1, 99],
        "tl_code": [-1, 99],
        "double": [np.nan, np.inf],
        "int32_t": [-2, 17, -(2**31)],
        # A loop that is that long is no fault.
        "int64_t": [-1, -(2**63)] + ([] if name in ("upper", "length") else [2**63 - 1]),
        "size_t": [2**64 - 1] if name == "index" else [0],
    }
    for value in constants.get(c_type, []):
        yield str(value), lambda _, value=value: value
    if c_type not in constants and c_type not in ("bool", "uint16_t", "uint64_t"):
        yield "NULL", lambda _: None
    if is_output(c_type):
        return
    if is_struct(c_type) and c_type.startswith("const"):
        for size in (0, 2**40):
            yield f"struct_size {size}", lambda _, size=size: struct_of_size(size)
    if c_type == "const int64_t*" and name != "strides":
        for value in (-(2**63), 2**63 - 1):
            yield f"[{value}]", lambda _, value=value: c_array(c_int64, [value] * ROOM)
    if c_type == "const tl_dtype*":
        yield "[99]", lambda _: c_array(ctypes.c_int32, [99] * ROOM)
    is_list = c_type.endswith("const*")
    if is_list:
        yield "[NULL]", lambda world: world.many(None)
    foreign = {"tensor": FOREIGN_TENSORS, "variable": ["foreign_variable"]}
    for other in (foreign | {"function": ["foreign_function"]}).get(kind, []):
        yield other, functools.partial(World.many if is_list else World.get, name=other)

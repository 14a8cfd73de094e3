"""Owning wrappers of the library's handles. They add no behaviour of their own."""

import ctypes
from ctypes import byref, c_bool, c_double, c_int32, c_int64, c_size_t, c_void_p

import numpy as np

from harness.abi import Error, c_array, lib, made_by, op_table
from harness.case import Body
from harness.dtypes import ALL, FLOATS

UNKNOWN = -1
_UNKNOWN_ERROR = 2


def _dtype_code(dtype):
    return ALL.index(np.dtype(dtype).name) + 1


def _shape(dims):
    """The (dims, rank) of a shape, where None is an unknown rank."""
    return (None, UNKNOWN) if dims is None else (c_array(c_int64, dims), len(dims))


def handle_list(handles):
    return c_array(c_void_p, [h and h._as_parameter_ for h in handles]), len(handles)


class Handle:
    def __init__(self, pointer, release, keep=None):
        self._as_parameter_ = c_void_p(pointer)
        self._release = release
        self._keep = keep

    def __del__(self):
        self._release(self._as_parameter_)


class Tensor(Handle):
    def __init__(self, pointer, keep=None):
        super().__init__(pointer, lib.tensor_release, keep)

    @staticmethod
    def copy_of(array):
        code, shape = _dtype_code(array.dtype), _shape(array.shape)
        return Tensor(made_by(lib.tensor_new, None, code, *shape, array.tobytes(), array.nbytes))

    @staticmethod
    def over(array):
        """Shares the array's memory and strides. The array must outlive every view of this."""
        dims, rank = _shape(array.shape)
        strides = c_array(c_int64, [stride // array.itemsize for stride in array.strides])
        layout = (_dtype_code(array.dtype), dims, strides, rank, array.ctypes.data)
        return Tensor(made_by(lib.tensor_wrap, None, *layout, None, None), keep=array)

    @property
    def dtype(self):
        return ALL[lib.tensor_dtype(self) - 1]

    @property
    def is_float(self):
        return self.dtype in FLOATS

    @property
    def shape(self):
        rank = lib.tensor_rank(self)
        dims = ctypes.cast(lib.tensor_dims(self), ctypes.POINTER(c_int64))
        return None if rank == UNKNOWN else tuple(dims[i] for i in range(rank))

    def numpy(self):
        array = np.empty(self.shape, self.dtype)
        lib.tensor_read(self, array.ctypes.data, array.nbytes)
        return array


def _handle_of(variable):
    handle = Tensor(lib.tensor_retain(lib.variable_handle(variable)))
    lib.variable_release(variable)
    return handle


class _EagerOptions(ctypes.Structure):
    _fields_ = (("struct_size", c_size_t), ("threads", c_int32), ("memory_limit", c_int64))


_CALLBACK = (
    c_void_p,
    c_void_p,
    c_void_p,
    ctypes.POINTER(c_void_p),
    c_size_t,
    ctypes.POINTER(c_void_p),
)
_CheckedFunction = ctypes.CFUNCTYPE(*_CALLBACK)
BodyFunction = ctypes.CFUNCTYPE(*_CALLBACK, c_size_t)


def owned(pointers):
    return [pointer and Tensor(pointer) for pointer in pointers]


def host_callback(body, pool, inputs, outputs):
    """Serves a callback of the library with `body(ctx, tensors)`, and gives its status."""
    ctx = Context(lib.context_retain(lib.context_parent(pool)))
    try:
        for i, result in enumerate(body(ctx, owned(map(lib.tensor_retain, inputs)))):
            outputs[i] = lib.tensor_retain(result)
            lib.pool_adopt(pool, result)
    except Error as error:
        return lib.status_new(error.number, error.message.encode())
    except Exception as error:  # ctypes would print it, and report success
        return lib.status_new(_UNKNOWN_ERROR, repr(error).encode())
    return None


class Context(Handle):
    """Never a pool, so the tensors that it gives are owned. `ctx.Add(x, y)` runs an op."""

    def __init__(self, pointer):
        super().__init__(pointer, lib.context_release)

    @staticmethod
    def eager(threads=0):
        options = _EagerOptions(ctypes.sizeof(_EagerOptions), threads, 0)
        return Context(made_by(lib.eager_new, byref(options)))

    def tracer(self, backend=None):
        return Context(made_by(lib.tracer_new, self, backend and backend.encode(), None))

    def decomposing(self):
        return Context(made_by(lib.decompose_new, self, None, 0))

    def no_grad(self):
        return Context(made_by(lib.no_grad_new, self))

    def tape(self, *watched):
        tape = Context(made_by(lib.tape_new, self, None))
        for tensor in watched:
            lib.tape_watch(tape, tensor)
        return tape

    def jvp(self, primals, tangents):
        jvp = Context(made_by(lib.jvp_new, self))
        for primal, tangent in zip(primals, tangents, strict=True):
            lib.jvp_watch(jvp, primal, tangent)
        return jvp

    def tangent(self, primal):
        return Tensor(made_by(lib.jvp_tangent, self, primal))

    def vmap(self, size):
        return Context(made_by(lib.vmap_new, self, size))

    def batch(self, stack, axis):
        return Tensor(made_by(lib.vmap_batch, self, stack, axis))

    def unbatch(self, item, axis):
        return Tensor(made_by(lib.vmap_unbatch, self, item, axis))

    def variable(self, initial):
        return _handle_of(made_by(lib.variable_new, self, initial))

    def parameter(self, dtype, dims, *, variable=False):
        call = lib.tracer_add_variable if variable else lib.tracer_add_parameter
        made = made_by(call, self, None, _dtype_code(dtype), *_shape(dims))
        return _handle_of(made) if variable else Tensor(made)

    def finalize(self, outputs):
        return Handle(
            made_by(lib.tracer_finalize, self, *handle_list(outputs)), lib.function_release
        )

    def call(self, function, inputs, send=None):
        outputs = (c_void_p * lib.function_num_outputs(function))()
        (send or lib.function_call)(self, function, *handle_list(inputs), outputs, len(outputs))
        return owned(outputs)

    def gradient(self, targets, weights, sources):
        grads = (c_void_p * len(sources))()
        lib.tape_gradient(
            self, handle_list(targets)[0], *handle_list(weights), *handle_list(sources), grads
        )
        return owned(grads)

    def check_gradient(self, function, inputs, order, tolerance):
        """`function(ctx, tensors)` gives one tensor."""

        def callback(_, pool, tensors, count, output):
            return host_callback(lambda *given: [function(*given)], pool, tensors[:count], output)

        lib.check_gradient(
            self, _CheckedFunction(callback), None, *handle_list(inputs), order, tolerance
        )

    def op(self, op_type, inputs, attrs):
        op = Handle(made_by(lib.op_new, self, op_type.encode()), lib.op_release)
        lib.op_add_inputs(op, *handle_list(inputs))
        specs = {spec["name"]: spec for spec in op_table()[op_type]["attrs"]}
        for name, value in attrs.items():
            if value is not None:
                self._set_attr(op, name.encode(), specs[name]["kind"], specs[name]["list"], value)
        return op

    def run(self, op_type, inputs, attrs):
        """A variable among the outputs is read."""
        outputs = self.execute(self.op(op_type, inputs, attrs))
        return [self.ReadVariable(x) if lib.tensor_variable(x) else x for x in outputs]

    def execute(self, op):
        count = c_size_t()
        lib.op_num_outputs(op, byref(count))
        outputs = (c_void_p * count.value)()
        lib.op_execute(op, outputs, byref(count))
        return owned(outputs)

    def __getattr__(self, op_type):
        if not op_type[0].isupper():
            raise AttributeError(op_type)

        def run(*inputs, **attrs):
            outputs = self.run(op_type, inputs, attrs)
            return outputs[0] if len(outputs) == 1 else outputs

        return run

    def _trace_body(self, body: Body):
        tracer = self.tracer()
        examples = [np.asarray(example) for example in body.examples]
        parameters = [tracer.parameter(example.dtype, example.shape) for example in examples]
        return tracer.finalize(body.build(tracer, *parameters))

    def _set_attr(self, op, name, kind, is_list, value):
        item_type, convert = {
            "string": (ctypes.c_char_p, str.encode),
            "int": (c_int64, int),
            "float": (c_double, float),
            "bool": (c_bool, bool),
            "dtype": (c_int32, _dtype_code),
            "shape": (c_void_p, lambda dims: c_array(c_int64, dims)),
            "tensor": (c_void_p, lambda array: Tensor.copy_of(np.asarray(array))),
            "function": (c_void_p, self._trace_body),
        }[kind]
        items = [convert(item) for item in (value if is_list else [value])]
        size_type = {"string": c_size_t, "shape": c_int32}.get(kind)
        if not is_list:
            sizes = [len(items[0])] if size_type else []
            getattr(lib, f"op_set_{kind}")(op, name, items[0], *sizes)
            return
        sizes = [c_array(size_type, [len(item) for item in items])] if size_type else []
        raw = [ctypes.cast(item, c_void_p) for item in items] if item_type is c_void_p else items
        getattr(lib, f"op_set_{kind}s")(op, name, c_array(item_type, raw), *sizes, len(items))

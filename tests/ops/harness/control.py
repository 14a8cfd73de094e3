"""Control flow in two forms with one interface: Python's own, and the library's ops.

A body is `body(ctx, tensors)`, and gives a list of tensors.
"""

import ctypes
from ctypes import POINTER, c_size_t, c_void_p

import numpy as np

from harness.abi import Error, c_array, lib, made_by
from harness.handles import BodyFunction, Handle, Tensor, handle_list, host_callback, owned


class InPython:
    """Runs plain ops on an eager context, so it is a reference for the other form."""

    def cond(self, ctx, predicate, if_true, if_false, inputs, count):
        return (if_true if predicate.numpy() else if_false)(ctx, inputs)

    def while_loop(self, ctx, condition, body, carries):
        while condition(ctx, carries)[0].numpy():
            carries = body(ctx, carries)
        return carries

    def fori_loop(self, ctx, lower, upper, body, carries):
        for counter in range(lower, upper):
            carries = body(ctx, [Tensor.copy_of(np.array(counter)), *carries])
        return carries

    def scan(self, ctx, body, carry, xs, reverse):
        rows = ctx.run("Unstack", [xs], {})
        for i in sorted(range(len(rows)), reverse=reverse):
            carry, rows[i] = body(ctx, [carry, rows[i]])
        return [carry, ctx.Stack(*rows)]

    def checkpoint(self, ctx, body, inputs, count):
        return body(ctx, inputs)

    call = checkpoint

    def scope(self, ctx, enter, leave, body, count):
        """`enter(ctx)` gives a value, for the body and for `leave(ctx, value, has_failed)`."""
        value = enter(ctx)
        try:
            outputs = body(ctx, [value])
        except Error:
            leave(ctx, value, True)
            raise
        leave(ctx, value, False)
        return outputs

    def host_call(self, ctx, function, x):
        """`function` maps a float64 scalar to another."""
        return Tensor.copy_of(function(x.numpy()))


_Enter = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_void_p, POINTER(c_void_p))
_Exit = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_void_p, c_void_p, c_void_p)
_ScopeBody = ctypes.CFUNCTYPE(c_void_p, c_void_p, c_void_p, c_void_p, POINTER(c_void_p), c_size_t)


class _HostCallback(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_size_t),
        ("function", BodyFunction),
        *((name, c_void_p) for name in ("gradient_function", "user_data", "destructor")),
    )


def _body(body):
    return BodyFunction(lambda _, pool, xs, n, out, __: host_callback(body, pool, xs[:n], out))


class AsOps:
    """It must outlive the functions that it puts host calls in."""

    def __init__(self):
        self._host_functions = []

    def cond(self, ctx, predicate, if_true, if_false, inputs, count):
        out = (c_void_p * count)()
        bodies = _body(if_true), _body(if_false)
        lib.cond(ctx, predicate, *bodies, None, *handle_list(inputs), out, count)
        return owned(out)

    def while_loop(self, ctx, condition, body, carries):
        out = (c_void_p * len(carries))()
        lib.while_loop(ctx, _body(condition), _body(body), None, *handle_list(carries), out)
        return owned(out)

    def fori_loop(self, ctx, lower, upper, body, carries):
        out = (c_void_p * len(carries))()
        lib.fori_loop(ctx, lower, upper, _body(body), None, *handle_list(carries), out)
        return owned(out)

    def scan(self, ctx, body, carry, xs, reverse):
        out = (c_void_p * 2)()
        operands = *handle_list([carry]), *handle_list([xs])
        lib.scan(ctx, _body(body), None, *operands, -1, reverse, out, 1)
        return owned(out)

    def checkpoint(self, ctx, body, inputs, count):
        out = (c_void_p * count)()
        lib.checkpoint(ctx, _body(body), None, *handle_list(inputs), out, count)
        return owned(out)

    def call(self, ctx, body, inputs, count):
        tracer = ctx.tracer()
        parameters = [tracer.parameter(x.dtype, x.shape) for x in inputs]
        return ctx.call(tracer.finalize(body(tracer, parameters)), inputs)

    def scope(self, ctx, enter, leave, body, count):
        def on_enter(_, pool, out):
            return host_callback(lambda ctx, _: [enter(ctx)], pool, [], out)

        def on_exit(_, pool, value, status):
            return host_callback(lambda ctx, xs: leave(ctx, *xs, bool(status)), pool, [value], None)

        callbacks = _Enter(on_enter), _Exit(on_exit)
        scope = Handle(made_by(lib.scope_new, *callbacks, None, None), lib.scope_release)
        inside = _ScopeBody(lambda _, pool, value, out, __: host_callback(body, pool, [value], out))
        out = (c_void_p * count)()
        lib.scope_run(ctx, scope, inside, None, out, count)
        return owned(out)

    def host_call(self, ctx, function, x):
        self._host_functions.append(_body(lambda _, xs: [Tensor.copy_of(function(xs[0].numpy()))]))
        callback = _HostCallback(ctypes.sizeof(_HostCallback), self._host_functions[-1])
        types = [c_array(ctypes.c_int32, [n]) for n in (lib.tensor_dtype(x), 0)]
        out = (c_void_p * 1)()
        lib.host_call(ctx, ctypes.byref(callback), *handle_list([x]), *types, None, out, 1)
        return owned(out)[0]

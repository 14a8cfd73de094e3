"""One adapter per engine. Each uses the engine's own fused ops, as its users would."""

from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any  # each engine has its own
Function = Callable[..., Any]


class Engine:
    """Defaults in terms of a NumPy-like namespace `xp`."""

    softmax: Function

    def __init__(self, xp: Any) -> None:
        self.xp = xp
        for name in "sin cos exp log sqrt abs tanh reshape".split():
            setattr(self, name, getattr(xp, name))

    def sum(self, x: Array, axis: int | None = None) -> Array:
        return self.xp.sum(x, axis=axis)

    def mean(self, x: Array) -> Array:
        return self.xp.mean(x)

    def max(self, x: Array) -> Array:
        return self.xp.max(x)

    def permute(self, x: Array, axes: tuple[int, ...]) -> Array:
        return self.xp.permute_dims(x, axes)

    def attention(self, q: Array, k: Array, v: Array) -> Array:
        return self.softmax(q @ self.permute(k, (0, 1, 3, 2)) * q.shape[-1] ** -0.5) @ v

    def repeat(self, count: int, body: Function, state: Array) -> Array:
        for _ in range(count):
            state = body(*state)
        return state

    def finishing(self, fn: Function) -> Function:
        """Returns `fn`, made to wait for its results."""
        return fn

    def numpy(self, x: Array) -> np.ndarray[Any, Any]:
        return np.asarray(x)


class Torch(Engine):
    def __init__(self) -> None:
        import torch
        import torch.nn.functional as F

        super().__init__(torch)
        self.array, self.relu, self.gelu = torch.tensor, F.relu, F.gelu
        self.permute, self.attention = torch.permute, F.scaled_dot_product_attention
        self.softmax = lambda x: F.softmax(x, -1)
        self.log_softmax = lambda x: F.log_softmax(x, -1)
        self.layer_norm = lambda x, g, b: F.layer_norm(x, g.shape, g, b)
        first, last = (0, 3, 1, 2), (0, 2, 3, 1)
        self.conv = lambda x, k: F.conv2d(
            x.permute(first), k.permute(3, 2, 0, 1), padding=1
        ).permute(last)
        self.max_pool = lambda x: F.max_pool2d(x.permute(first), 2).permute(last)
        self.compiling = False

    def sum(self, x: Array, axis: int | None = None) -> Array:
        return x.sum() if axis is None else x.sum(axis)

    def value_and_grad(self, fn: Function) -> Function:
        def run(params: Array, *rest: Any) -> Array:
            if self.compiling:
                return self.xp.func.grad_and_value(fn)(params, *rest)[::-1]
            params = [p.detach().requires_grad_() for p in params]
            value = fn(params, *rest)
            return value.detach(), self.xp.autograd.grad(value, params)

        return run

    def inner_grad(self, fn: Function) -> Function:
        def run(x: Array) -> Array:
            x = x if x.requires_grad else x.detach().requires_grad_()
            return self.xp.autograd.grad(fn(x), x, create_graph=True)[0]

        return self.xp.func.grad(fn) if self.compiling else run

    def jit(self, fn: Function) -> Function:
        self.compiling = True
        return self.xp.compile(fn, fullgraph=True)

    def repeat(self, count: int, body: Function, state: Array) -> Array:
        raise NotImplementedError("a Python loop would be unrolled")


class Jax(Engine):
    def __init__(self) -> None:
        import jax
        from jax import lax, nn

        jax.config.update("jax_cpu_enable_async_dispatch", False)  # faster for one call at a time
        super().__init__(jax.numpy)
        self.array, self.jit = jax.numpy.asarray, jax.jit
        self.value_and_grad, self.inner_grad = jax.value_and_grad, jax.grad
        self.relu, self.softmax, self.log_softmax = nn.relu, nn.softmax, nn.log_softmax
        self.gelu = lambda x: nn.gelu(x, approximate=False)
        self.layer_norm = lambda x, g, b: nn.standardize(x) * g + b
        layout, window = ("NHWC", "HWIO", "NHWC"), (1, 2, 2, 1)
        self.conv = lambda x, k: lax.conv_general_dilated(
            x, k, (1, 1), "SAME", dimension_numbers=layout
        )
        self.max_pool = lambda x: lax.reduce_window(x, -np.inf, lax.max, window, window, "VALID")
        self.repeat = lambda n, body, state: lax.fori_loop(0, n, lambda _, s: body(*s), state)

    def finishing(self, fn: Function) -> Function:
        def run(*args: Any) -> Array:
            out = fn(*args)
            (out[-1] if isinstance(out, (list, tuple)) else out).block_until_ready()
            return out

        return run


class TensorFlow(Engine):
    xla = False

    def __init__(self) -> None:
        import tensorflow as tf

        self.tf = tf
        self.sin, self.cos, self.exp, self.log = tf.sin, tf.cos, tf.exp, tf.math.log
        self.sqrt, self.abs, self.tanh, self.reshape = tf.sqrt, tf.abs, tf.tanh, tf.reshape
        self.sum, self.mean, self.max = tf.reduce_sum, tf.reduce_mean, tf.reduce_max
        self.array, self.permute = tf.constant, tf.transpose
        self.relu, self.gelu = tf.nn.relu, tf.nn.gelu
        self.softmax, self.log_softmax = tf.nn.softmax, tf.nn.log_softmax
        self.conv = lambda x, k: tf.nn.conv2d(x, k, 1, "SAME")
        self.max_pool = lambda x: tf.nn.max_pool2d(x, 2, 2, "VALID")

    def layer_norm(self, x: Array, g: Array, b: Array) -> Array:
        return self.tf.nn.batch_normalization(
            x, *self.tf.nn.moments(x, [-1], keepdims=True), b, g, 1e-5
        )

    def value_and_grad(self, fn: Function) -> Function:
        def run(params: Array, *rest: Any) -> Array:
            with self.tf.GradientTape() as tape:
                tape.watch(params)
                value = fn(params, *rest)
            return value, tape.gradient(value, params)

        return run

    def inner_grad(self, fn: Function) -> Function:
        return lambda x: self.value_and_grad(fn)(x)[1]

    def jit(self, fn: Function) -> Function:
        return self.tf.function(fn, jit_compile=self.xla, autograph=False)

    def repeat(self, count: int, body: Function, state: Array) -> Array:
        return self.tf.while_loop(lambda *_: True, body, state, maximum_iterations=count)


class TensorFlowXla(TensorFlow):
    xla = True


class Mlx(Engine):
    def __init__(self) -> None:
        import mlx.core as mx
        import mlx.nn as nn

        super().__init__(mx)
        self.array, self.jit = mx.array, mx.compile
        self.value_and_grad, self.inner_grad = mx.value_and_grad, mx.grad
        self.relu, self.gelu, self.log_softmax = nn.relu, nn.gelu, nn.log_softmax
        self.softmax = lambda x: mx.softmax(x, axis=-1)
        self.layer_norm = lambda x, g, b: mx.fast.layer_norm(x, g, b, 1e-5)
        self.conv = lambda x, k: mx.conv2d(x, k.transpose(3, 0, 1, 2), padding=1)
        self.max_pool = nn.MaxPool2d(2)

    def finishing(self, fn: Function) -> Function:
        def run(*args: Any) -> Array:
            out = fn(*args)
            self.xp.eval(out)
            return out

        return run

    def repeat(self, count: int, body: Function, state: Array) -> Array:
        raise NotImplementedError("a Python loop would be unrolled")


class Tapeline(Engine):
    backend = "mlir"

    def __init__(self) -> None:
        import tapeline as tl

        super().__init__(tl)
        nn = tl.nn
        self.array, self.value_and_grad, self.inner_grad = tl.asarray, tl.value_and_grad, tl.grad
        self.jit = lambda fn: tl.jit(fn, backend=self.backend, fullgraph=True)
        self.relu, self.gelu, self.layer_norm = nn.relu, nn.gelu, nn.layer_norm
        self.softmax, self.log_softmax, self.attention = nn.softmax, nn.log_softmax, nn.attention
        self.conv = lambda x, k: nn.conv2d(x, k, padding="same")
        self.max_pool = lambda x: nn.max_pool2d(x, 2)
        self.repeat = lambda n, body, state: tl.fori_loop(0, n, lambda _, s: body(*s), state)


class TapelineGraphDef(Tapeline):
    backend = "graphdef"


ENGINES = {
    "torch": Torch,
    "jax": Jax,
    "tf": TensorFlow,
    "tf-xla": TensorFlowXla,
    "mlx": Mlx,
    "tapeline": Tapeline,
    "tapeline-graphdef": TapelineGraphDef,
}

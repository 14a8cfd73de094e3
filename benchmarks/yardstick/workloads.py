"""The programs that are timed, each written once against an engine (see engines.py).

A workload takes an engine and returns (function, NumPy arguments). Everything is float32.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from engines import Array, Function

Program = tuple[Function, list[Any]]
Build = Callable[[Any], Program]

WORKLOADS: dict[str, tuple[str, list[str], Build]] = {}


def workload(group: str, modes: str) -> Callable[[Build], Build]:
    """Registers a workload. `group` selects its target; `modes` are "eager" and "jit"."""

    def register(build: Build) -> Build:
        WORKLOADS[build.__name__] = (group, modes.split(), build)
        return build

    return register


def randoms(*shapes: tuple[int, ...], scale: float = 1.0, seed: int = 0) -> list[Array]:
    rng = np.random.default_rng(seed)
    return [np.asarray(scale * rng.standard_normal(s), np.float32) for s in shapes]


def positives(n: int) -> list[Array]:
    return list(np.random.default_rng(0).uniform(0.5, 1.5, (2, n)).astype(np.float32))


def dense_params(*widths: int) -> list[Array]:
    params = []
    for i, (m, n) in enumerate(zip(widths, widths[1:])):
        params += randoms((m, n), (n,), scale=m**-0.5, seed=i + 1)
    return params


def dense(params: Array, x: Array, activation: Function) -> Array:
    for w, b in zip(params[:-2:2], params[1:-2:2]):
        x = activation(x @ w + b)
    return x @ params[-2] + params[-1]


def sgd_step(e: Any, loss: Function) -> Function:
    def step(params: Array, *batch: Array) -> Array:
        value, grads = e.value_and_grad(loss)(params, *batch)
        return [value] + [p - 0.5 * g for p, g in zip(params, grads)]

    return step


def cross_entropy(e: Any, logits: Array, onehot: Array) -> Array:
    return -e.mean(e.sum(e.log_softmax(logits) * onehot, 1))


def onehots(n: int, classes: int) -> Array:
    return np.eye(classes, dtype=np.float32)[np.arange(n) % classes]


def chain(e: Any, a: Array, b: Array) -> Array:
    f = ((a + b) * a - b) / a
    g = f**2 + e.sqrt(e.abs(f))
    h = e.log(e.abs(g) + 1) - e.exp(g / e.max(g))
    return e.sin(h) + e.cos(h)


@workload("overhead", "eager jit")
def add_4(e: Any) -> Program:
    return (lambda a, b: a + b), positives(4)


@workload("overhead", "eager jit")
def chain_42(e: Any) -> Program:
    return (lambda a, b: chain(e, a, b)), positives(42)


@workload("overhead", "eager")
def tape_300(e: Any) -> Program:
    def recur(params: Array, x: Array) -> Array:
        for _ in range(100):
            x = e.sin(x) * params[0] + params[1]
        return x

    a, b, x = (np.asarray(v, np.float32) for v in (0.9, 0.1, 0.5))
    return (lambda p, x: e.value_and_grad(recur)(p, x)[1]), [[a, b], x]


@workload("overhead", "eager jit")
def mlp_tiny_step(e: Any) -> Program:
    def loss(params: Array, x: Array, y: Array) -> Array:
        return e.mean((dense(params, x, e.tanh) - y) ** 2)

    return sgd_step(e, loss), [dense_params(2, 32, 32, 1), *randoms((32, 2), (32, 1))]


@workload("fusion", "eager jit")
def chain_1m(e: Any) -> Program:
    return (lambda a, b: chain(e, a, b)), positives(1 << 20)


@workload("fusion", "eager jit")
def chain_1m_grad(e: Any) -> Program:
    def total(params: Array) -> Array:
        return e.sum(chain(e, *params))

    return (lambda p: e.value_and_grad(total)(p)[1]), [positives(1 << 20)]


@workload("fusion", "eager jit")
def softmax_1k(e: Any) -> Program:
    return e.softmax, randoms((1024, 1024))


@workload("fusion", "eager jit")
def norm_gelu_grad(e: Any) -> Program:
    def total(params: Array, weights: Array) -> Array:
        return e.sum(e.gelu(e.layer_norm(*params)) * weights)

    *params, weights = randoms((2048, 512), (512,), (512,), (2048, 512))
    return (lambda p, w: e.value_and_grad(total)(p, w)[1]), [params, weights]


@workload("fusion", "jit")
def ode_grad(e: Any) -> Program:
    """Gradient through 1,000 Runge-Kutta steps of 64 damped pendulums, as a traced loop."""

    def energy(params: Array, angle: Array, speed: Array) -> Array:
        def slope(q: Array, v: Array) -> Array:
            return v, -params[0] * e.sin(q) - params[1] * v

        def advance(q: Array, v: Array, h: float = 0.005) -> Array:
            q1, v1 = slope(q, v)
            q2, v2 = slope(q + h / 2 * q1, v + h / 2 * v1)
            q3, v3 = slope(q + h / 2 * q2, v + h / 2 * v2)
            q4, v4 = slope(q + h * q3, v + h * v3)
            return q + h / 6 * (q1 + 2 * (q2 + q3) + q4), v + h / 6 * (v1 + 2 * (v2 + v3) + v4)

        q, v = e.repeat(1000, advance, (angle, speed))
        return e.sum(q * q + v * v)

    params = [np.asarray(v, np.float32) for v in (2.0, 0.3)]
    state = randoms((64,), (64,), scale=0.5)
    return (lambda p, q, v: e.value_and_grad(energy)(p, q, v)[1]), [params, *state]


@workload("model", "eager jit")
def pinn_step(e: Any) -> Program:
    """Fits u'' = -sin(x): a parameter gradient of a second derivative."""

    def loss(params: Array, x: Array) -> Array:
        du = e.inner_grad(lambda x: e.sum(dense(params, x, e.tanh)))
        ddu = e.inner_grad(lambda x: e.sum(du(x)))
        return e.mean((ddu(x) + e.sin(x)) ** 2) + e.mean(dense(params, x * 0, e.tanh) ** 2)

    return sgd_step(e, loss), [dense_params(1, 32, 32, 1), *randoms((256, 1))]


@workload("model", "eager jit")
def mlp_step(e: Any) -> Program:
    def loss(params: Array, x: Array, y: Array) -> Array:
        return cross_entropy(e, dense(params, x, e.relu), y)

    return sgd_step(e, loss), [dense_params(784, 256, 10), *randoms((128, 784)), onehots(128, 10)]


@workload("model", "eager jit")
def cnn_step(e: Any) -> Program:
    def loss(params: Array, x: Array, y: Array) -> Array:
        for kernel in params[:2]:
            x = e.max_pool(e.relu(e.conv(x, kernel)))
        return cross_entropy(e, dense(params[2:], e.reshape(x, (64, -1)), e.relu), y)

    params = randoms((3, 3, 1, 16), (3, 3, 16, 32), scale=0.1) + dense_params(7 * 7 * 32, 10)
    return sgd_step(e, loss), [params, *randoms((64, 28, 28, 1)), onehots(64, 10)]


@workload("model", "eager jit")
def transformer_step(e: Any) -> Program:
    batch, length, width, heads = 8, 128, 128, 4

    def split(x: Array) -> Array:
        return e.permute(e.reshape(x, (batch, length, heads, -1)), (0, 2, 1, 3))

    def loss(params: Array, x: Array, y: Array) -> Array:
        wq, wk, wv, wo, up, down, g1, b1, g2, b2 = params
        h = e.layer_norm(x, g1, b1)
        mixed = e.attention(split(h @ wq), split(h @ wk), split(h @ wv))
        x = x + e.reshape(e.permute(mixed, (0, 2, 1, 3)), (batch, length, width)) @ wo
        x = x + e.gelu(e.layer_norm(x, g2, b2) @ up) @ down
        return e.mean((x - y) ** 2)

    matrices = [(width, width)] * 4 + [(width, 4 * width), (4 * width, width)]
    params = randoms(*matrices, scale=width**-0.5) + randoms(*[(width,)] * 4, seed=1)
    return sgd_step(e, loss), [params, *randoms(*[(batch, length, width)] * 2, seed=2)]


@workload("limit", "eager jit")
def matmul_1k(e: Any) -> Program:
    return (lambda a, b: a @ b), randoms((1024, 1024), (1024, 1024))


@workload("limit", "eager jit")
def add_16m(e: Any) -> Program:
    return (lambda a, b: a + b), positives(1 << 24)


@workload("limit", "eager jit")
def column_sum_4k(e: Any) -> Program:
    return (lambda a: e.sum(a, 0)), randoms((4096, 4096))

"""More programs, with odd sizes and transposed operands, in the form of the yardstick's workloads.

usage: programs.py ENGINE eager|jit [WORKLOAD ...]
"""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from measure import main
from workloads import WORKLOADS, dense, dense_params, randoms, sgd_step, workload

Built = tuple[Callable[..., Any], list[Any]]

WORKLOADS.clear()


def transposed(e: Any, x: Any) -> Any:
    return e.permute(x, (1, 0))


def sigmoid(e: Any, x: Any) -> Any:
    return 0.5 * e.tanh(0.5 * x) + 0.5


def gradient_of(e: Any, loss: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args: e.value_and_grad(loss)(*args)[1]


@workload("wide", "eager jit")
def gru_step(e: Any) -> Built:
    def loss(params: list[Any], xs: Any, h: Any) -> Any:
        wz, uz, wh, uh = params
        for t in range(12):
            z = sigmoid(e, xs[t] @ wz + h @ uz)
            h = h + z * (e.tanh(xs[t] @ wh + (z * h) @ uh) - h)
        return e.mean(h * h)

    params = randoms((27, 100), (100, 100), (27, 100), (100, 100), scale=0.1)
    return sgd_step(e, loss), [params, *randoms((12, 33, 27), (33, 100), seed=1)]


@workload("wide", "eager jit")
def embedding_grad(e: Any) -> Built:
    take = e.tf.gather if hasattr(e, "tf") else lambda table, rows: table[rows]

    def loss(params: list[Any], words: Any, contexts: Any) -> Any:
        scores = e.sum(take(params[0], words) * take(params[1], contexts), 1)
        return e.mean(e.log(1 + e.exp(-scores)))

    pairs = np.random.default_rng(0).integers(0, 10007, (2, 1999), np.int32)

    def gradients(*args: Any) -> Any:
        found = gradient_of(e, loss)(*args)
        # TensorFlow's are sparse, and every other engine's dense.
        return list(map(e.tf.convert_to_tensor, found)) if hasattr(e, "tf") else found

    return gradients, [randoms((10007, 50), (10007, 50), scale=0.2), *pairs]


@workload("wide", "eager jit")
def heat_stencil(e: Any) -> Built:
    def diffuse(u: Any) -> Any:
        for _ in range(6):
            around = u[:-2, 1:-1] + u[2:, 1:-1] + u[1:-1, :-2] + u[1:-1, 2:]
            u = 0.6 * u[1:-1, 1:-1] + 0.1 * around
        return u

    return diffuse, randoms((513, 515))


@workload("wide", "eager jit")
def pairwise_distances(e: Any) -> Built:
    def distances(a: Any, b: Any) -> Any:
        gaps = e.reshape(a, (701, 1, 13)) - e.reshape(transposed(e, b), (1, 703, 13))
        return e.sqrt(e.sum(gaps * gaps, 2))

    return distances, randoms((701, 13), (13, 703))


@workload("wide", "eager jit")
def mixture_float64_grad(e: Any) -> Built:
    def log_density(params: list[Any], x: Any) -> Any:
        logits, means, log_scales = params
        z = (e.reshape(x, (-1, 1)) - means) * e.exp(-log_scales)
        return e.sum(e.log(e.sum(e.exp(e.log_softmax(logits) - 0.5 * z * z - log_scales), 1)))

    *params, x = (a.astype(np.float64) for a in randoms((7,), (7,), (7,), (5003,), scale=0.5))
    return gradient_of(e, log_density), [params, x]


@workload("wide", "eager jit")
def gravity(e: Any) -> Built:
    def pull(places: Any, masses: Any) -> Any:
        gaps = e.reshape(places, (1, 499, 3)) - e.reshape(places, (499, 1, 3))
        squares = e.sum(gaps * gaps, 2) + 0.01
        return e.sum(gaps * e.reshape(masses / (squares * e.sqrt(squares)), (499, 499, 1)), 1)

    return pull, randoms((499, 3), (499,))


@workload("wide", "eager jit")
def batch_norm_grad(e: Any) -> Built:
    def total(params: list[Any], weights: Any) -> Any:
        x = transposed(e, params[0])
        centred = x - e.sum(x, 0) / 777
        normal = centred / e.sqrt(e.sum(centred * centred, 0) / 777 + 1e-5)
        return e.sum(e.relu(normal * params[1] + params[2]) * weights)

    *params, weights = randoms((333, 777), (333,), (333,), (777, 333))
    return gradient_of(e, total), [params, weights]


@workload("wide", "eager jit")
def attention_odd(e: Any) -> Built:
    return e.attention, randoms(*[(3, 5, 77, 40)] * 3)


@workload("wide", "eager jit")
def logistic_step(e: Any) -> Built:
    def loss(params: list[Any], x: Any, y: Any) -> Any:
        return e.mean(e.log(1 + e.exp(-y * (transposed(e, x) @ params[0] + params[1]))))

    return sgd_step(e, loss), [randoms((57, 1), (1,), scale=0.1), *randoms((57, 10001), (10001, 1))]


@workload("wide", "eager jit")
def option_prices(e: Any) -> Built:
    def price(spot: Any, strike: Any, years: Any) -> Any:
        spread = 0.3 * e.sqrt(years)
        d = (e.log(spot / strike) + 0.065 * years) / spread
        paid = strike * e.exp(-0.02 * years)
        return spot * sigmoid(e, 1.702 * d) - paid * sigmoid(e, 1.702 * (d - spread))

    return price, [np.exp(x) for x in randoms(*[(300007,)] * 3, scale=0.3)]


@workload("wide", "eager jit")
def soft_kmeans(e: Any) -> Built:
    def update(points: Any, centres: Any) -> Any:
        shares = e.softmax(2 * points @ transposed(e, centres) - e.sum(centres * centres, 1))
        return transposed(e, shares) @ points / e.reshape(e.sum(shares, 0), (-1, 1))

    return update, randoms((4099, 17), (11, 17))


@workload("wide", "eager jit")
def conv_block(e: Any) -> Built:
    def block(x: Any, first: Any, second: Any) -> Any:
        return e.max_pool(e.relu(e.conv(e.gelu(e.conv(x, first)), second)))

    return block, randoms((5, 38, 42, 5)) + randoms((3, 3, 5, 24), (3, 3, 24, 20), scale=0.1)


def transforms_of(e: Any) -> Any:
    return sys.modules["jax"] if type(e).__name__ == "Jax" else e.xp


@workload("transform", "jit")
def per_example_grads(e: Any) -> Built:
    def loss(params: list[Any], x: Any, y: Any) -> Any:
        return e.sum((dense(params, x, e.tanh) - y) ** 2)

    xp = transforms_of(e)
    arguments = [dense_params(32, 64, 64, 10), *randoms((128, 32), (128, 10))]
    return xp.vmap(xp.grad(loss), (None, 0, 0)), arguments


@workload("transform", "jit")
def hessian_100(e: Any) -> Built:
    def loss(w: Any, x: Any, y: Any) -> Any:
        hidden = e.tanh(x @ e.reshape(w[:90], (9, 10)))
        return e.mean((hidden @ w[90:] - y) ** 2)

    return transforms_of(e).hessian(loss), randoms((100,), (64, 9), (64,), scale=0.5)


if __name__ == "__main__":
    if sys.argv[1] == "jax":
        # Without this JAX would narrow the float64 program. It leaves float32 arrays as they are.
        __import__("jax").config.update("jax_enable_x64", True)
    main(*sys.argv[1:])

"""Forward mode, batching, Jacobians and Hessians, alone and nested with the other transforms."""

import random

import numpy as np
import pytest
import tapeline as tl

RNG = np.random.default_rng(0)
W, X = RNG.standard_normal((3, 4)), RNG.standard_normal((5, 3))


def close(tensor, expected, tolerance=1e-12):
    np.testing.assert_allclose(np.asarray(tensor), expected, tolerance, tolerance, strict=True)


def test_jvp_takes_trees_numbers_and_an_aux():
    def f(params, scale, power):
        return {"y": params["x"] ** power * scale}, "aux"

    x = tl.asarray(X)
    scale = tl.asarray(2.0, dtype=tl.float64)
    value, tangent, aux = tl.jvp(f, ({"x": x}, scale, 3), ({"x": x}, 1, None), has_aux=True)
    close(value["y"], 2 * X**3)
    close(tangent["y"], 7 * X**3)
    assert aux == "aux"


def test_jvp_follows_a_variable_and_refuses_a_tangent_that_does_not_fit():
    variable = tl.Variable(W)
    close(tl.jvp(lambda w: tl.sin(w), (variable,), (W,))[1], np.cos(W) * W)
    with pytest.raises(ValueError, match=r"float64\[3, 4\].*float64\[5, 3\]"):
        tl.jvp(tl.sin, (W,), (X,))


def test_vmap_takes_axes_for_parts_of_trees():
    def f(params, x, *, shift):
        return {"y": x @ params["w"] + params["b"] + shift, "w": params["w"], "one": 1.0}

    biases, shifts = RNG.standard_normal((4, 5)), RNG.standard_normal(5)
    mapped = tl.vmap(f, ({"b": -1, "w": None}, 0), {"y": 1, "w": None, "one": 0})
    result = mapped({"w": tl.asarray(W), "b": biases}, X, shift=shifts)
    close(result["y"], (X @ W).T + biases + shifts)
    close(result["w"], W)
    assert result["one"].tolist() == [1.0] * 5


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: tl.vmap(tl.add)(X, W), "has 5 items"),
        (lambda: tl.vmap(tl.sin, 2)(X), "axis 2"),
        (lambda: tl.vmap(tl.sin, None)(X), "axis_size"),
        (lambda: tl.vmap(tl.sin, 0, None)(X), "differs between items"),
        (lambda: tl.vmap(tl.add, (0,))(X, X), "expected 1 items"),
    ],
)
def test_vmap_names_what_does_not_fit(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_items_draw_their_own_numbers_on_each_call(backend):
    draw = tl.jit(lambda: tl.random.normal((2,)), backend=backend)
    draw(), draw()
    mapped = tl.vmap(draw, axis_size=4)
    compiled = tl.jit(mapped, backend=backend, fullgraph=True)
    draws = np.stack([f() for f in (mapped, mapped, compiled, compiled, compiled)])
    assert np.unique(draws).size == draws.size == 40


def test_per_example_gradients_are_those_of_a_loop(backend):
    def loss(w, x):
        return tl.sum(tl.tanh(x @ w))

    gradients = tl.jit(tl.vmap(tl.grad(loss), (None, 0)), backend=backend, fullgraph=True)
    for _ in range(2):
        close(gradients(tl.asarray(W), tl.asarray(X)), X[:, :, None] / np.cosh(X @ W)[:, None] ** 2)


def test_jacobians_and_hessians_have_the_shapes_of_results_and_arguments(backend):
    x, w = tl.asarray(X[0]), tl.asarray(W)
    blocks = tl.jacobian(lambda x, w, unused: {"y": x @ w}, (0, 1, 2))(x, w, x)["y"]
    close(blocks[0], W.T)
    close(blocks[1], np.einsum("i,jk->jik", X[0], np.eye(4)))
    close(blocks[2], np.zeros((4, 3)))

    def energy(x):
        return tl.sum(tl.exp(x @ w))

    expected = W * np.exp(X[0] @ W) @ W.T
    hessian = tl.jit(tl.hessian(energy), backend=backend, fullgraph=True)
    for _ in range(2):
        close(hessian(x), expected)
    close(tl.hvp(energy, (x,), (X[1],))[0], expected @ X[1])
    close(tl.hessian(lambda x: x**3)(x), np.einsum("i,ij,ik->ijk", 6 * X[0], np.eye(3), np.eye(3)))


def random_function(rng, depth):
    """A smooth scalar function with control flow, as a Tapeline function and as a Python one."""
    if depth == 0:
        c = rng.uniform(0.5, 1.5)
        return (lambda x: tl.sin(c * x) + 0.3 * x), (lambda x: np.sin(c * x) + 0.3 * x)
    (f, plain_f), (g, plain_g) = (random_function(rng, depth - 1) for _ in range(2))

    def plain_while(x):
        count = x
        while count < 1:
            count, x = count + 0.8, plain_f(x)
        return x

    def step(state):
        return state[0] + 0.8, f(state[1])

    return rng.choice(
        [
            (lambda x: f(x) * g(x), lambda x: plain_f(x) * plain_g(x)),
            (lambda x: tl.cond(x > 0, f, g, x), lambda x: plain_f(x) if x > 0 else plain_g(x)),
            (lambda x: tl.while_loop(lambda s: s[0] < 1, step, (x, x))[1], plain_while),
            (
                lambda x: tl.fori_loop(0, 2, lambda _, y: f(y) * x, x),
                lambda x: plain_f(plain_f(x) * x) * x,
            ),
            (tl.checkpoint(f), plain_f),
        ]
    )


def difference(plain, h=2.0**-15):
    """Called on long doubles, whose precision allows a step this short."""
    return lambda x: (
        (8 * (plain(x + h) - plain(x - h)) - plain(x + 2 * h) + plain(x - 2 * h)) / 12 / h
    )


@pytest.mark.parametrize("seed", range(30))
def test_random_nestings_agree_with_differences_and_loops(seed, backend):
    rng = random.Random(seed)
    f, plain = random_function(rng, 2)
    steps = ["vmap", "jit", rng.choice(["grad", "jvp"]), rng.choice(["grad", "jvp", "jit", "vmap"])]
    rng.shuffle(steps)
    points = np.array(-0.95)
    for step in steps:
        if step == "vmap":
            f, points = tl.vmap(f), np.stack([points, points + 1.4, points / 3 + 2])
        elif step == "jit":
            f = tl.jit(f, backend=backend, fullgraph=True)
        elif step == "grad":
            f, plain = tl.grad(lambda x, f=f: tl.sum(f(x))), difference(plain)
        else:
            f, plain = (lambda x, f=f: tl.jvp(f, (x,), (tl.ones_like(x),))[1]), difference(plain)
    for x in (points, points + 0.01, points):
        close(f(tl.asarray(x)), np.vectorize(lambda x: float(plain(np.longdouble(x))))(x), 1e-6)

"""cond, the loops and checkpoint, with their gradients, eagerly and on cached calls."""

import math

import numpy as np
import pytest
import tapeline as tl
from checks import assert_close, vector

pytestmark = pytest.mark.usefixtures("backend")


def check_derivatives(compiled, f, points, references):
    """Checks `f` and its first two derivatives, with jit outside and inside them."""
    inner = compiled(f)
    outside = compiled(lambda x: [f(x), tl.grad(f)(x), tl.grad(tl.grad(f))(x)])
    for point in points:
        x, expected = tl.asarray(point, dtype=tl.float64), references(point)
        assert_close(outside(x), expected, 1e-12)
        assert_close([inner(x), tl.grad(inner)(x), tl.grad(tl.grad(inner))(x)], expected, 1e-12)
    assert getattr(outside, "trace_count", 1) == 1


def test_cond_captures_and_is_differentiable_twice(compiled):
    def f(x):
        return tl.cond(x > 0, lambda y: {"y": y * y * x}, lambda y: {"y": tl.sin(y)}, x)["y"]

    def references(x):
        return [x**3, 3 * x * x, 6 * x] if x > 0 else [math.sin(x), math.cos(x), -math.sin(x)]

    check_derivatives(compiled, f, [2.0, -1.0, 3.0, -2.0], references)


def test_a_loop_whose_trips_depend_on_data_is_differentiable_twice(compiled):
    def references(x):
        n = math.ceil(math.log(10, x))
        return [x**n, n * x ** (n - 1), n * (n - 1) * x ** (n - 2)]

    def f(x):
        return tl.while_loop(lambda y: y < 10, lambda y: y * x, 1.0)

    check_derivatives(compiled, f, [2.0, 3.0, 1.5, 11.0], references)


def test_loops_and_branches_nest(compiled):
    def f(x):
        def outer(i, y):
            return tl.cond(i % 2 == 1, lambda: tl.fori_loop(0, i, lambda _, z: z * x, y), lambda: y)

        return tl.fori_loop(1, 5, outer, tl.ones_like(x))

    check_derivatives(compiled, f, [2.0, -1.5, 0.5], lambda x: [x**4, 4 * x**3, 12 * x**2])


def test_scan_is_differentiable_twice(compiled):
    def f(x):
        _, powers = tl.scan(lambda y, k: (y * x, k * y), x, tl.arange(1, 4))
        return powers.sum()

    def references(x):
        return [x + 2 * x**2 + 3 * x**3, 1 + 4 * x + 9 * x**2, 4 + 18 * x]

    check_derivatives(compiled, f, [2.0, -1.0, 0.5], references)


def test_scan_takes_trees_and_runs_backwards(compiled):
    @compiled
    def f(xs):
        def step(carry, x):
            total = carry["total"] + x[0] * x[1]
            return {"total": total, "none": None}, [total, None]

        return tl.scan(step, {"total": 0, "none": None}, (xs, np.arange(3)), reverse=True)

    for k in (1, 2, 3):
        carry, ys = f(vector(1, 2, 3) * k)
        assert_close([carry["total"], ys[0]], [8 * k, [8 * k, 8 * k, 6 * k]])
        assert carry["none"] is ys[1] is None


def test_a_loop_may_make_no_trips(compiled):
    total = compiled(lambda n: tl.fori_loop(2, n, lambda i, s: s + i, 0))
    for upper, expected in [(5, 9), (0, 0), (3, 2)]:
        assert (total(tl.asarray(upper)).item(), total(upper).item()) == (expected, expected)


def test_bodies_write_variables_in_order(compiled):
    digits = tl.Variable(0)

    @compiled
    def f(n):
        def body(i, _):
            tl.cond(i != 2, lambda: digits.assign(digits * 10 + i), lambda: None)

        digits.assign(0)
        tl.fori_loop(1, n, body, None)
        return digits + 0

    assert [f(tl.asarray(n)).item() for n in (5, 2, 6)] == [134, 1, 1345]


def test_what_a_body_reads_is_guarded(compiled):
    state = {"rate": 2.0, "shift": tl.asarray(1.0)}
    f = compiled(lambda x: tl.fori_loop(0, 2, lambda _, y: y * state["rate"] + state["shift"], x))
    for state["rate"], shift in [(2.0, 1.0), (2.0, 5.0), (3.0, 5.0), (3.0, 0.0)]:
        state["shift"] = tl.asarray(shift)
        assert_close(f(tl.asarray(1.0)), (state["rate"] + shift) * state["rate"] + shift)


def test_a_failure_in_a_loop_keeps_earlier_effects(compiled):
    trips = tl.Variable(0)

    @compiled
    def f(n):
        def body(i, total):
            trips.assign_add(1)
            return total + 6 // (n - i)

        return tl.fori_loop(0, 3, body, 0)

    assert [f(tl.asarray(n)).item() for n in (3, 3)] == [11, 11]
    with pytest.raises(ZeroDivisionError):
        f(tl.asarray(1))
    assert trips.item() == 8


def test_custom_gradients_and_no_grad_hold_in_a_loop(compiled):
    halved = tl.custom_vjp(lambda x: x)
    halved.defvjp(lambda x: (x, None), lambda _, g: (g / 2,))

    def body(_, y):
        with tl.no_grad():
            frozen = y * y
        return halved(y) + frozen

    f = compiled(lambda x: tl.fori_loop(0, 3, body, x))
    assert_close([tl.grad(f)(x) for x in (1.0, 2.0, 3.0)], [1 / 8] * 3)


@pytest.mark.parametrize(
    "call",
    [
        lambda x: tl.cond(x > 0, lambda: x, lambda: x[None]),
        lambda x: tl.cond(x > 0, lambda: (x, x), lambda: x),
        lambda x: tl.fori_loop(0, 2, lambda _, y: y[None], x),
        lambda x: tl.fori_loop(0, 2, lambda *_: x, None),
        lambda x: tl.scan(lambda c, y: (c, y), x),
        lambda x: tl.scan(lambda c, y: (c, y), x, (tl.ones(2), tl.ones(3))),
    ],
)
def test_bodies_that_do_not_fit_are_refused(call):
    with pytest.raises(ValueError):
        call(tl.asarray(1.0))


def test_a_checkpoint_keeps_its_gradient(compiled):
    f = tl.checkpoint(lambda x, *, power: tl.exp(tl.log(x) * power))
    check_derivatives(
        compiled, lambda x: f(x, power=3), [1.0, 2.0], lambda x: [x**3, 3 * x * x, 6 * x]
    )


def test_a_checkpoint_keeps_less_on_the_tape():
    def deep(x):
        for _ in range(20):
            x = tl.sin(x)
        return x

    def kept_by(f):
        x, before = tl.Variable(tl.ones(10_000) * 2), tl.live_bytes()
        with tl.Tape():
            y = f(x)
            return (tl.live_bytes() - before) / (4 * y.size)

    assert kept_by(deep) >= 19
    assert kept_by(tl.checkpoint(deep)) < 4

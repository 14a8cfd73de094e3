"""grad, Tape, no_grad and custom_vjp, by themselves and on either side of jit."""

import asyncio
import collections
import dataclasses
import math
import threading

import pytest
import tapeline as tl
from checks import assert_close, vector

Pair = collections.namedtuple("Pair", "first second")


@dataclasses.dataclass(frozen=True)
class Layer:
    weight: tl.Tensor
    name: str = "dense"


@dataclasses.dataclass(slots=True)
class Slotted:
    bias: tl.Tensor


def test_gradients_have_the_structure_of_the_arguments(compiled):
    def loss(params):
        layer, pair, slotted = params["layers"]
        return (layer.weight * pair.first * pair.second + 2 * slotted.bias).sum()

    layers = [Layer(vector(2)), Pair(tl.Variable([3.0]), vector(4)), Slotted(vector(5))]
    params = collections.OrderedDict(layers=layers, unused=(vector(1, 1), tl.asarray(7)))
    gradient = compiled(tl.grad(loss))
    for _ in range(3):
        result = gradient(params)
        layer, pair, slotted = result["layers"]
        assert (type(result), type(pair), layer.name) == (collections.OrderedDict, Pair, None)
        assert_close([layer.weight, *pair, slotted.bias], [[12], [8], [6], [2]])
        assert (result["unused"][0].tolist(), result["unused"][1]) == ([0, 0], None)


def test_argnums_and_has_aux():
    def f(x, y, *, scale):
        return scale * x * y, {"sum": x + y}

    (value, aux), gradients = tl.value_and_grad(f, (1, 0), has_aux=True)(2.0, 3.0, scale=2)
    assert_close([value, aux["sum"], *gradients], [12, 5, 4, 6])
    assert_close(tl.grad(f, -1, has_aux=True)(2.0, 3.0, scale=1), (2, {"sum": 5}))


def test_one_tensor_passed_twice_has_two_gradients():
    x = tl.asarray(3.0)
    assert_close(tl.grad(lambda a, b: a * a * b * x, (0, 1))(x, x), (54, 27))


@pytest.mark.parametrize(
    "call",
    [
        lambda: tl.grad(tl.sin)(vector(1, 2)),
        lambda: tl.grad(tl.sin)(1),
        lambda: tl.grad(lambda x: (x, x))(1.0),
        lambda: tl.grad(tl.sin, has_aux=True)(1.0),
        lambda: tl.grad(tl.sin, 1)(1.0),
    ],
)
def test_what_cannot_be_differentiated_is_a_type_error(call):
    with pytest.raises(TypeError):
        call()


def test_nested_derivatives_are_not_confused(compiled):
    derivative = compiled(tl.grad(lambda x: x * tl.grad(lambda y: x + y)(x)))
    for _ in range(2):
        assert_close(derivative(tl.asarray(5.0)), 1)


def test_grad_and_jit_nest_either_way_round(backend):
    inner = tl.jit(lambda x: tl.sin(x) * x, fullgraph=True)
    nestings = [
        tl.grad(tl.grad(inner)),
        tl.grad(tl.jit(tl.grad(inner))),
        tl.jit(tl.grad(tl.grad(inner))),
    ]
    for second in nestings:
        for x in (0.5, 1.0, 2.0):
            assert_close(second(tl.asarray(x)), 2 * math.cos(x) - x * math.sin(x))
    assert inner.trace_count == 1


def test_gradients_reach_what_a_jitted_function_captures(backend):
    held = {}
    scaled = tl.jit(lambda x: held["w"] * x, fullgraph=True)

    def loss(w):
        held["w"] = w
        return scaled(tl.asarray(3.0)) * w

    for w in (1.0, 2.0, 4.0):
        assert_close(tl.grad(loss)(w), 6 * w)
    assert scaled.trace_count == 1


def test_a_tape_watches_variables_and_what_it_is_told_to(compiled):
    w, x, y = tl.Variable(2.0), tl.asarray(3.0), tl.asarray(5.0)
    product = compiled(lambda x, y: w * x * y)
    for _ in range(3):
        with tl.Tape() as tape:
            tape.watch(x)
            z = product(x, y)
        assert_close(tape.gradient(z, {"w": w, "x": x, "y": y}), {"w": 15, "x": 10, "y": 0})


def test_only_a_persistent_tape_answers_twice():
    x = vector(1, 2)
    with tl.Tape(persistent=True) as lasting, tl.Tape() as brief:
        lasting.watch(x)
        brief.watch(x)
        y = x * x
    assert_close(lasting.gradient(y, x, vector(1, 10)), [2, 40])
    assert_close([lasting.gradient(y, x), brief.gradient(y, x)], [[2, 4], [2, 4]])
    with pytest.raises(tl.Error) as caught:
        brief.gradient(y, x)
    assert caught.value.code is tl.Code.FAILED_PRECONDITION


def test_a_later_write_does_not_disturb_a_tape(compiled):
    w = tl.Variable(0.0)
    square = compiled(lambda: w * w)
    for value in (1.0, 2.0, 3.0):
        w.assign(value)
        with tl.Tape() as tape:
            y = square()
            w.assign(100.0)
        assert_close(tape.gradient(y, w), 2 * value)


def test_no_grad_and_stop_gradient_hold_on_every_call(compiled):
    @compiled
    def f(x):
        with tl.no_grad():
            frozen = x * x
        return frozen * x + tl.stop_gradient({"x": x})["x"] + tl.no_grad()(tl.sin)(x)

    for x in (1.0, 2.0, 3.0):
        assert_close(tl.grad(f)(x), x * x)


def test_item_assignment_under_no_grad_leaves_a_variable_trainable(compiled):
    w = tl.Variable([1.0, 2.0])

    @compiled
    def loss(w):
        with tl.no_grad():
            w[0] = w[0] + 1
        return (w * w).sum()

    for first in (2, 3, 4):
        assert_close(tl.grad(loss)(w), [2 * first, 4])


def test_no_grad_does_not_reach_other_threads():
    results = []
    with tl.no_grad():
        thread = threading.Thread(target=lambda: results.append(tl.grad(tl.square)(3.0)))
        thread.start()
        thread.join()
    assert_close(results, [6])


def test_tasks_keep_their_own_blocks():
    async def frozen():
        with tl.no_grad():
            await asyncio.sleep(0)
            await asyncio.sleep(0)

    async def taped():
        x = tl.Variable(3.0)
        with tl.Tape() as tape:
            await asyncio.sleep(0)
            y = x * x
        return tape.gradient(y, x)

    async def both():
        return await asyncio.gather(taped(), frozen())

    assert_close(asyncio.run(both())[0], 6)


def clipping(limit):
    clipped = tl.custom_vjp(lambda x: x)
    clipped.defvjp(lambda x: (clipped(x), None), lambda _, g: (tl.clip(g, -limit[0], limit[0]),))
    return clipped


def test_a_custom_gradient_holds_on_every_call_and_sees_current_state(compiled):
    limit = [1.0]
    clipped = clipping(limit)
    f = compiled(lambda x: 10 * clipped(x))
    for limit[0] in (1.0, 1.0, 2.0, 2.0):
        assert_close(tl.value_and_grad(f)(3.0), (30, limit[0]))
    inside = compiled(tl.grad(lambda x: 10 * clipped(x)))
    for limit[0] in (1.0, 1.0, 2.0, 2.0):
        assert_close(inside(tl.asarray(3.0)), limit[0])


def test_a_custom_gradient_travels_in_an_explicit_trace(backend):
    clipped = clipping([1.0])
    function = tl.jit(lambda x: 10 * clipped(x)).trace(tl.asarray(0.0))
    assert_close([tl.grad(function)(3.0) for _ in range(3)], [1, 1, 1])


def test_a_custom_gradient_can_be_differentiated_through_its_residuals():
    f = tl.custom_vjp(lambda scale, p: scale * tl.exp(p["x"]) * p["y"], nondiff_argnums=[0])

    def forward(scale, p):
        value = f(scale, p)
        return value, (value, tl.exp(p["x"]))

    f.defvjp(forward, lambda scale, kept, g: ({"y": g * scale * kept[1], "x": g * kept[0]},))
    slopes = tl.grad(lambda p: f(2, p))
    for name, expected in (("x", {"x": 6, "y": 2}), ("y", {"x": 2, "y": 0})):
        assert_close(tl.grad(lambda p, name=name: slopes(p)[name])({"x": 0.0, "y": 3.0}), expected)


def test_an_exception_in_a_rule_reaches_the_caller():
    f = tl.custom_vjp(lambda x: x)
    f.defvjp(lambda x: (x, None), lambda _, g: {}["missing"])
    with pytest.raises(KeyError, match="missing"):
        tl.grad(f)(1.0)

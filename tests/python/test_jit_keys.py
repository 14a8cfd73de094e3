"""What makes a jitted function trace again, and the bounds on that."""

import dataclasses
import gc
import pickle
import sys
import threading
import weakref

import numpy as np
import pytest
import tapeline as tl
from checks import assert_close, vector

pytestmark = pytest.mark.usefixtures("backend")


class Scale:
    def __init__(self, factor):
        self.factor = factor

    def __call__(self, x):
        return x * self.factor


def applying():
    return tl.jit(lambda f, x: x if f is None else f(x))


def test_each_callable_has_a_trace():
    apply = applying()
    calls = [(tl.nn.relu, -1, 1), (tl.nn.gelu, -1, 2), (tl.nn.relu, 5, 2), (None, -3, 3)]
    for f, value, count in calls:
        x = vector(value)
        assert_close(apply(f, x), (f(x) if f else x).numpy())
        assert apply.trace_count == count


def test_each_instance_of_a_callable_class_has_a_trace():
    apply, first, second = applying(), Scale(2), Scale(3)
    for f, count in [(first, 1), (second, 2), (second, 2)]:
        assert_close(apply(f, vector(1)), [f.factor])
        assert apply.trace_count == count


def test_a_fresh_binding_of_a_method_does_not_retrace():
    apply, scale = applying(), Scale(2)
    for value in (1, 2, 3):
        assert_close(apply(vector(value).add, vector(10)), [10 + value])
        assert_close(apply(vector(value).__mul__, vector(10)), [10 * value])
        assert_close(apply(scale.__call__, vector(value)), [2 * value])
    assert apply.trace_count == 3


def test_a_dead_callables_address_never_hits_its_trace():
    apply, addresses = applying(), set()
    for factor in range(20):
        f = eval(f"lambda x: x * {factor}")
        addresses.add(id(f))
        assert_close([apply(f, vector(1)), apply(f, vector(1))], [[factor], [factor]])
        del f
        gc.collect(0)
    assert len(addresses) < 20


def test_the_cache_does_not_keep_callables_alive():
    apply, held = applying(), [Scale(2)]
    through_state = tl.jit(lambda x: held[0](x))
    for _ in range(2):
        apply(held[0], vector(1))
        apply(held[0].__call__, vector(1))
        through_state(vector(1))
    reference = weakref.ref(held.pop())
    gc.collect()
    assert reference() is None


def test_the_cache_is_freed_with_its_function():
    gc.collect()
    before = tl.live_bytes()
    namespace = {"tl": tl}
    exec("@tl.jit\ndef f(x): return x + tl.asarray([1.0] * 1000)", namespace)
    for _ in range(2):
        namespace["f"](vector(1))
    assert tl.live_bytes() >= before + 4000
    reference = weakref.ref(namespace["f"])
    del namespace
    gc.collect()
    assert (reference(), tl.live_bytes()) == (None, before)


@dataclasses.dataclass
class Settings:
    value: object


def test_keys_are_typed_and_structured():
    values = [
        1,
        1.0,
        True,
        0.0,
        -0.0,
        "1",
        b"1",
        None,
        (1,),
        [1],
        [[1]],
        {"a": 1},
        {"b": 1},
        {1: 1},
    ]
    values += [
        2**70,
        2**71,
        1j,
        "\ud800",
        range(2),
        slice(1),
        {1},
        {True},
        Settings(1),
        Settings(2),
    ]
    values += [np.float32(1), np.float32(2), np.float64(1), np.ones(2), np.zeros(2), tl.int8, int]
    describe = tl.jit(lambda value: repr(value), fullgraph=True)
    for _ in range(2):
        assert [describe(value) for value in values] == [repr(value) for value in values]
    assert describe.trace_count == len(values)


def test_grouping_and_keywords_are_part_of_the_key():
    a, b = vector(1), vector(2)
    f = tl.jit(lambda xs, y=0, z=0: sum(xs) * 10 + y - z)
    for _ in range(2):
        assert_close([f([a], b), f([a, b]), f([a], z=b), f([a], y=b)], [[12], [30], [8], [12]])
    assert f.trace_count == 4


def test_nan_hits_nan():
    f = tl.jit(lambda x, value: x + value)
    for _ in range(3):
        assert tl.isnan(f(vector(1), float("nan")))
    assert f.trace_count == 1


def test_one_tensor_passed_twice_is_not_confused_with_two():
    a, b = vector(1), vector(2)
    f = tl.jit(lambda x, y: (x - y, x is y))
    for x, y in [(a, a), (a, b), (b, b), (b, a)]:
        difference, is_same = f(x, y)
        assert (difference.item(), is_same) == (x.item() - y.item(), x is y)


def test_one_list_passed_twice_is_not_confused_with_two():
    a, b = [1], [1]
    f = tl.jit(lambda x, y: x is y, fullgraph=True)
    assert [f(a, a), f(a, b), f(b, b), f(b, a)] == [True, False, True, False]


def test_many_tensors_with_repeats():
    f = tl.jit(lambda xs: tl.concat(xs))
    xs = [vector(i) for i in range(40)]
    for order in [[*range(40), 30], [*range(40), 31], [*range(39, -1, -1), 9]]:
        assert f([xs[i] for i in order]).tolist() == order
    assert f.trace_count == 2


def test_an_argument_that_contains_itself():
    loop = [vector(1)]
    loop.append(loop)
    f = tl.jit(lambda loop: loop[1][1][0] * 2, fullgraph=True)
    assert_close([f(loop), f(loop)], [[2], [2]])


def test_the_backend_and_no_grad_are_part_of_the_key():
    f = tl.jit(lambda x: x + 1)
    for _ in range(2):
        for name in tl.tracing_backends():
            tl.set_tracing_backend(name)
            f(vector(1))
        with tl.no_grad():
            f(vector(1))
    assert f.trace_count == len(tl.tracing_backends()) + 1
    assert "no-grad" in f.explain()


def test_a_failed_trace_leaves_no_entry():
    f = tl.jit(lambda x: tl.check_numerics(x, "input"))
    with pytest.raises(ValueError, match="input"):
        f(vector(tl.nan))
    assert f.trace_count == 0
    assert_close([f(vector(1)), f(vector(2))], [[1], [2]])
    assert f.trace_count == 1


def test_threads_that_miss_together_trace_once():
    f = tl.jit(lambda x: tl.sum(tl.sin(x) * 0 + x), fullgraph=True)
    barrier, results = threading.Barrier(8), []

    def work(value):
        x = tl.full(50_000, float(value))
        barrier.wait()
        results.extend(f(x).item() == 50_000 * value for _ in range(20))

    threads = [threading.Thread(target=work, args=(i,)) for i in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (results, f.trace_count) == ([True] * 160, 1)


def test_keys_that_keep_changing_warn_once_and_stop_being_traced():
    f = tl.jit(lambda x, step: x + step)
    x = vector(0)
    with pytest.warns(tl.TraceWarning, match="argument step changed.*as a tensor") as caught:
        assert [f(x, step).item() for step in range(2000)] == list(range(2000))
    assert len(caught) == 1
    assert f.trace_count < 100


def test_explain_says_what_missed_and_what_to_do():
    settings = {"rate": 0.5, "bias": vector(1)}
    f = tl.jit(lambda batch: batch["x"] * settings["rate"] + settings["bias"])
    f({"x": vector(1)})
    f({"x": vector(1, 2)})
    settings["rate"] = 0.25
    f({"x": vector(1, 2)})
    settings["bias"] = vector(1, 2)
    f({"x": vector(1, 2)})
    lines = f.explain().splitlines()
    assert "batch['x'] changed from float32[1] to float32[2]" in lines[2] and "pad" in lines[2]
    assert "settings['rate'] changed from 0.5 to 0.25" in lines[3] and "Variable" in lines[3]
    assert "settings['bias'] changed from float32[1] to float32[2]" in lines[4]


@tl.jit
def documented(x):
    """Doubles."""
    return x * 2


def test_jit_decorates_functions_and_methods():
    class Model(Scale):
        @tl.jit(fullgraph=True)
        def forward(self, x):
            return documented(self(x))

    model = Model(3)
    assert_close([model.forward(vector(1)), Model.forward(model, vector(2))], [[6], [12]])
    assert model.forward.trace_count == 1
    assert (documented.__name__, documented.__doc__) == ("documented", "Doubles.")
    assert pickle.loads(pickle.dumps(documented)) is documented


def test_a_debuggers_trace_function_and_the_collector_are_restored():
    former = sys.gettrace()
    tracer = lambda *_: None
    sys.settrace(tracer)
    try:
        tl.jit(lambda x: x + 1)(vector(1))
        assert sys.gettrace() is tracer and gc.isenabled()
    finally:
        sys.settrace(former)

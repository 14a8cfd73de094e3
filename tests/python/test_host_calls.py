"""host_call and print: each happens once for each call, compiled or not."""

import numpy as np
import pytest
import tapeline as tl
from checks import assert_close, vector


def test_print_shows_each_calls_values_once(compiled, capsys):
    @compiled
    def f(x):
        tl.print("x is", x, {"twice": 2 * x[0], "n": "1"}, sep="|")
        return x if x[0] > 1 else -x

    for x in (1, 2, 3, 0):
        f(vector(x))
    line = "x is|[{}.]|{{'twice': Tensor({}., dtype=float32), 'n': '1'}}"
    assert capsys.readouterr().out.splitlines() == [line.format(x, 2 * x) for x in (1, 2, 3, 0)]


def test_a_print_before_a_failure_happens_once(compiled, capsys):
    @compiled
    def f(x):
        tl.print(x)
        tl.check_numerics(x, "x")
        tl.print("finite")

    f(tl.asarray(1.0))
    f(tl.asarray(2.0))
    with pytest.raises(ValueError):
        f(tl.asarray(tl.inf))
    assert capsys.readouterr().out.split() == ["1.0", "finite", "2.0", "finite", "inf"]


def test_a_callback_may_use_any_host_state(compiled):
    log, numbers = [], iter(range(9))

    def sort_and_shift(pair, scale):
        log.append(pair[0].tolist())
        return {"sorted": np.sort(pair[0]) * scale + next(numbers)}

    f = compiled(
        lambda x: tl.host_call(sort_and_shift, (x + 1, x), 2, result={"sorted": x})["sorted"] * 10
    )
    for i in range(3):
        assert_close(f(vector(i + 5, 0)), [20 + 10 * i, 120 + 30 * i])
    assert log == [[6, 1], [7, 1], [8, 1]]


def test_a_callback_in_a_loop_runs_on_each_trip(compiled):
    log = []

    def note(i):
        log.append(i.item())

    f = compiled(lambda n: tl.fori_loop(0, n, lambda i, _: tl.host_call(note, i), None))
    for n in (2, 3, 1):
        f(tl.asarray(n))
    assert log == [0, 1, 0, 1, 2, 0]


def test_a_callback_has_only_the_gradient_that_it_is_given(compiled):
    w = tl.Variable(2.0)

    @compiled
    def f(x):
        slope = lambda args, result, g: (g * result,)
        return tl.host_call(lambda x: tl.exp(x) * w, x, result=x, gradient=slope)

    for x in map(tl.asarray, (0.0, 1.0, 2.0)):
        with tl.Tape() as tape:
            tape.watch(x)
            y = f(x)
        assert_close([y, *tape.gradient(y, [x, w])], [2 * np.exp(x.item())] * 2 + [0])


def test_a_callback_has_its_own_tapes_and_no_grad(compiled):
    def partly_frozen(x):
        with tl.no_grad():
            frozen = x * x
        return frozen * x

    slope = tl.grad(partly_frozen)
    f = compiled(lambda x: tl.host_call(slope, x, result=x))
    with tl.no_grad():
        assert_close([f(tl.asarray(x)) for x in (1.0, 2.0, 3.0)], [1, 4, 9])


def test_an_exception_reaches_the_caller_and_earlier_effects_happen_once(compiled):
    calls, log = tl.Variable(0), []

    def invert(x):
        log.append(x.item())
        return 1 / x.item()

    @compiled
    def f(x):
        calls.assign_add(1)
        return tl.check_numerics(tl.log(tl.host_call(invert, x, result=x)), "log")

    assert_close([f(tl.asarray(1.0)), f(tl.asarray(1.0))], [0, 0])
    with pytest.raises(ZeroDivisionError):
        f(tl.asarray(0.0))
    with pytest.raises(ValueError, match="log"):
        f(tl.asarray(-1.0))
    assert (calls.item(), log) == (4, [1, 1, 0, -1])


def test_a_result_of_the_wrong_shape_is_refused():
    with pytest.raises(ValueError, match=r"\[2\]"):
        tl.host_call(lambda: np.ones(3), result=tl.TensorSpec([2]))


def doubled(x):
    return tl.host_call(lambda x: 2 * x, x, result=x)


def with_a_branch(x):
    y = doubled(x)
    return y if y > 0 else -y


def inside_a_try(x):
    try:
        return doubled(x)
    finally:
        pass


def before_a_with(x):
    y = doubled(x)
    with tl.no_grad():
        return y + 0


def closing_over_a_tensor(x):
    y = 2 * x
    return tl.host_call(lambda: y, result=x)


def closing_over_a_counter(x):
    total = 0
    for i in range(3):
        total += tl.host_call(lambda x: x * (i == 1) * 2, x, result=x)  # noqa: B023
    return total


@pytest.mark.parametrize(
    "f", [with_a_branch, inside_a_try, before_a_with, closing_over_a_tensor, closing_over_a_counter]
)
def test_a_callback_that_a_trace_could_not_repeat_breaks(backend, f):
    jitted = tl.jit(f)
    with pytest.warns(tl.TraceWarning, match="host call"):
        assert [jitted(tl.asarray(x)).item() for x in (1.0, 2.0, 3.0)] == [2, 4, 6]


def test_a_callback_that_closes_over_an_argument_gets_each_calls_own(backend):
    class Log:
        last = None

    f = tl.jit(
        lambda x, log: tl.host_call(lambda x: vars(log).update(last=x.item()), x), fullgraph=True
    )
    first, second = Log(), Log()
    for x, log in [(1, first), (2, second), (3, first), (4, second)]:
        f(tl.asarray(x), log)
    assert (first.last, second.last, f.trace_count) == (3, 4, 2)

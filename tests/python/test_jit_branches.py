"""Branches on tensors, failing ops and `with` blocks mean under jit what they mean eagerly."""

import contextlib

import pytest
import tapeline as tl
from checks import assert_close, vector


def test_a_branch_is_right_on_every_call_and_each_path_is_traced_once(backend):
    @tl.jit(fullgraph=True)
    def f(x):
        if x.sum() > 0:
            return x * 2 if x[0] else {"zero": x}
        return -x

    for _ in range(3):
        assert_close(f(vector(1, 2)), [2, 4])
        assert_close(f(vector(-1, -2)), [1, 2])
        assert_close(f(vector(0, 3)), {"zero": [0, 3]})
    assert f.trace_count == 3
    assert "branch" in f.explain()


def test_gradients_follow_the_branch(backend):
    f = tl.jit(lambda x: x * x if x > 0 else -3 * x, fullgraph=True)
    assert_close([tl.grad(f)(x) for x in (1.0, -1.0, 2.0, -2.0, 3.0)], [2, -3, 4, -3, 6])
    assert f.trace_count == 2


def test_too_many_paths_break(backend):
    @tl.jit
    def count_down(n):
        steps = 0
        while n > 0:
            n, steps = n - 1, steps + 1
        return steps

    with pytest.warns(tl.TraceWarning, match="while_loop"):
        assert [count_down(tl.asarray(n)) for n in range(20)] == list(range(20))
    assert count_down.trace_count == 16


def test_writes_before_a_branch_happen_once(compiled):
    calls, total = tl.Variable(0), tl.Variable(0.0)

    @compiled
    def f(x):
        calls.assign_add(1)
        if x > 0 and calls % 2:
            total.assign_add(x)

    for x in (1.0, 2.0, -4.0, 8.0, 16.0, -32.0, 64.0):
        f(tl.asarray(x))
    assert (calls.item(), total.item()) == (7, 81)


def test_a_variable_passed_twice_keeps_program_order(compiled):
    @compiled
    def f(a, b):
        before = b + 0
        a.assign_add(1)
        return before, b + 0

    a, b = tl.Variable(0), tl.Variable(10)
    assert_close([f(a, b), f(a, a), f(a, a), f(a, b)], [(10, 10), (1, 2), (2, 3), (10, 10)])


class Raised:
    """Adds 0.3 to a variable for the length of a block."""

    def __init__(self, variable, exits=None, mark=0, suppress=False):
        self.variable, self.exits, self.mark, self.suppress = variable, exits, mark, suppress

    def __enter__(self):
        self.variable.assign_add(0.3)
        return self.variable.read()

    def __exit__(self, kind, error, traceback):
        self.variable.assign_sub(0.3)
        if self.exits is not None:
            self.exits.assign(self.exits * 10 + self.mark)
        return self.suppress


@contextlib.contextmanager
def raised(variable):
    variable.assign_add(0.3)
    try:
        yield variable.read()
    finally:
        variable.assign_sub(0.3)


def empty(scope, v, x):
    with scope(v):
        pass
    return v + x


def in_a_row(scope, v, x):
    with scope(v) as entered:
        x = x + entered
    with scope(v):
        x = x * v
    return x + v


def nested(scope, v, x):
    with scope(v), scope(v):
        with scope(v):
            x = x * v
        x = x + v
    return x + v


def early_return(scope, v, x):
    with scope(v):
        if x > 0:
            return x * v
    return x * v


def break_and_continue(scope, v, x):
    for i in range(4):
        with scope(v):
            if i == 0:
                continue
            x = x + v
            if i == 2:
                break
    return x + v


@pytest.mark.parametrize("scope", [Raised, raised])
@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (empty, lambda x: x + 1),
        (in_a_row, lambda x: (x + 1.3) * 1.3 + 1),
        (nested, lambda x: x * 1.9 + 2.6),
        (early_return, lambda x: x * 1.3 if x > 0 else x),
        (break_and_continue, lambda x: x + 3.6),
    ],
)
def test_a_block_sees_the_raised_value_and_later_code_the_restored_one(
    compiled, scope, body, expected
):
    v = tl.Variable(1.0)
    passed_in = compiled(body)
    made_inside = compiled(lambda x: body(scope, tl.Variable(1.0), x))
    for x in (2.0, -1.0, 3.0, -2.0):
        results = [passed_in(scope, v, tl.asarray(x)), made_inside(tl.asarray(x)), v]
        assert_close(results, [expected(x), expected(x), 1])


def test_a_failure_exits_each_open_block_once_innermost_first(compiled):
    v, exits, calls = tl.Variable(1.0), tl.Variable(0), tl.Variable(0)

    @compiled
    def inner(x):
        with Raised(v, exits, 2):
            tl.check_numerics(x, "inner input")
            calls.assign_add(100)

    @compiled
    def outer(x):
        calls.assign_add(1)
        with Raised(v, exits, 1):
            inner(x)

    for x, expected_calls in [(tl.nan, 1), (1.0, 102), (1.0, 203), (tl.inf, 204), (1.0, 305)]:
        exits.assign(0)
        with contextlib.nullcontext() if x == 1 else pytest.raises(ValueError, match="inner input"):
            outer(tl.asarray(x))
        assert_close([v, exits, calls], [1, 21, expected_calls])


def test_a_block_may_suppress_the_failure(compiled):
    v, exits = tl.Variable(1.0), tl.Variable(0)

    @compiled
    def f(x):
        with Raised(v, exits, 1, suppress=True):
            return tl.check_numerics(x, "x") * v
        return -v

    results = [f(tl.asarray(x)) for x in (tl.nan, 1.0, 2.0, tl.nan, 3.0)]
    assert_close([*results, v, exits], [-1, 1.3, 2.6, -1, 3.9, 1, 11111])


def test_except_handles_a_failure_that_depends_on_values(compiled):
    @compiled
    def divide(a, b):
        try:
            return a // b
        except ZeroDivisionError:
            return a * 0

    assert [divide(tl.asarray(6), tl.asarray(b)).item() for b in (2, 3, 0, 1, 0)] == [3, 2, 0, 6, 0]


def test_a_caught_shape_error_is_part_of_the_trace(backend):
    @tl.jit(fullgraph=True)
    def f(a, b):
        try:
            return a + b
        except ValueError:
            return a

    assert_close([f(vector(1, x), vector(1, 2, 3)) for x in (2, 3)], [[1, 2], [1, 3]])
    assert f.trace_count == 1

"""Explicit traces."""

import inspect

import numpy as np
import pytest
import tapeline as tl
from checks import assert_close, vector

pytestmark = pytest.mark.usefixtures("backend")


def test_a_trace_has_no_effects_until_it_is_called(backend):
    calls = tl.Variable(0)

    def f(pair, scale):
        calls.assign_add(1)
        return {"sum": tl.sin(pair[0]) + pair[1], "scale": scale}

    function = tl.jit(f).trace((vector(0), vector(0)), scale=2)
    assert (function.backend, function.name, calls.item()) == (backend, "f", 0)
    assert function.op_types()[-2:] == ["Sin", "Add"]
    result = function(vector(0), np.ones(1, "float32"))
    assert (result["sum"].tolist(), result["scale"], calls.item()) == ([1], 2, 1)
    assert "sin" in function.text().lower()


def test_unknown_dimensions_take_any_size():
    def f(x):
        assert x.shape == (None, 2) and "<symbol>" in repr(x)
        return tl.full_like(x, 2)[1:, 0] * x[-1].sum()

    function = tl.jit(f).trace(tl.TensorSpec((None, 2), tl.float32, "rows"))
    for rows in (2, 5):
        assert_close(function(tl.ones((rows, 2))), [4] * (rows - 1))
    with pytest.raises(ValueError, match="rows"):
        function(tl.ones((2, 3)))


def test_a_symbol_has_no_value():
    for f in (bool, float, tl.Tensor.numpy):
        with pytest.raises(tl.Error, match="symbol"):
            tl.jit(f).trace(vector(1))


def test_a_compiled_failure_names_the_users_line():
    function = tl.jit(lambda x: tl.check_numerics(x, "checked")).trace(vector(1))
    line = inspect.currentframe().f_lineno - 1
    with pytest.raises(ValueError, match=rf"checked.*test_functions\.py:{line}"):
        function(vector(tl.nan))


def test_a_function_can_be_called_under_jit_and_grad():
    for name in tl.tracing_backends():
        function = tl.jit(lambda x: (x * x).sum(), backend=name).trace(vector(0))
        gradient = tl.jit(tl.grad(function), fullgraph=True)
        assert_close([gradient(vector(x)) for x in (1, 2, 3)], [[2], [4], [6]])

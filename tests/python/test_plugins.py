"""Plugins, C functions as ops, and SciPy calling our functions."""

import ctypes
import ctypes.util
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import scipy.integrate
import scipy.special
import tapeline as tl

LIBRARIES = Path(tl._native.__file__).parents[2] / "lib"
LIBM = ctypes.CDLL(ctypes.util.find_library("m"))


def order(n):
    return tl.asarray(n, dtype=tl.int32)


def slope_of_jn(n, x):
    return (jn(n - 1, x) - jn(n + 1, x)) / 2


jn = tl.register_c_function("Jn", LIBM.jn, "f64(i32, f64)", partials=[None, slope_of_jn])


def traced(function, shape):
    return tl.jit(function).trace(tl.TensorSpec(shape, tl.float64))


def test_a_c_function_is_differentiated_batched_and_compiled(backend):
    x = np.linspace(0.5, 9, 7)
    curvature = tl.vmap(tl.grad(tl.grad(lambda x: jn(order(2), x))))
    compiled = tl.jit(curvature, fullgraph=True)
    for way in (curvature, compiled, compiled):
        np.testing.assert_allclose(way(tl.asarray(x)), scipy.special.jvp(2, x, 2), atol=1e-14)
    _, tangent = tl.jvp(lambda x: jn(order(2), x), (tl.asarray(x),), (tl.asarray(x),))
    np.testing.assert_allclose(tangent, x * scipy.special.jvp(2, x), atol=1e-14)


def test_a_bad_registration_raises():
    with pytest.raises(ValueError, match="'double' is not a type"):
        tl.register_c_function("Bad", LIBM.j0, "double(double)")
    with pytest.raises(ValueError, match="one partial for each"):
        tl.register_c_function("Bad", LIBM.j0, "f64(f64)", partials=[])
    with pytest.raises(LookupError, match="Bad"):
        tl.op("Bad")


def test_a_loaded_op_takes_its_attributes_as_keywords(backend):
    assert tl.load_plugin(LIBRARIES / "libmoving_sum.so") is None
    moving_sum = tl.op("MovingSum")
    x = tl.asarray([1, 2, 4, 8], dtype=tl.float64)
    assert moving_sum(x).tolist() == [3, 6, 12]
    slope = tl.jit(tl.grad(lambda x: tl.sum(moving_sum(x, width=3))), fullgraph=True)
    assert slope(x).tolist() == slope(x).tolist() == [1, 2, 2, 1]


def test_quad_integrates_with_no_python_in_the_loop(backend):
    function = tl.Closure(traced(lambda x: tl.sin(50 * x) ** 2, ()), "f64(f64)").as_ctypes()
    callable_ = scipy.LowLevelCallable(function)
    events = []
    sys.setprofile(lambda *event: events.append(event[1]))
    try:
        value, _, info = scipy.integrate.quad(callable_, 0, 3, limit=200, full_output=True)
    finally:
        sys.setprofile(None)
    assert value == pytest.approx(1.5 - math.sin(300) / 200, rel=1e-10)
    assert events.count("call") < 20 < 500 < info["neval"]


def test_quad_passes_further_arguments_through_a_pointer(backend):
    closure = tl.Closure(traced(lambda x: x[0] ** x[1], (2,)), "f64(count i32, const f64*)")
    power = scipy.LowLevelCallable(closure.as_ctypes())
    assert scipy.integrate.quad(power, 0, 2, args=(3,))[0] == pytest.approx(4)
    closure.check()
    assert math.isnan(scipy.integrate.quad(power, 0, 2, args=(3, 4), full_output=True)[0])
    with pytest.raises(ValueError, match="should be 2, but is 3"):
        closure.check()


def test_the_quadrature_example_gives_pi_and_j0():
    script = Path(__file__).parents[2] / "examples/python/quadrature.py"
    output = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    values = [float(line.split()[-1]) for line in output.stdout.splitlines()]
    assert values == pytest.approx([math.pi, scipy.special.j0(2)], abs=1e-9)

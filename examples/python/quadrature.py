"""SciPy integrates a compiled function, and the derivative of one from libm, with no Python in the
loop."""

import ctypes
import ctypes.util
from collections.abc import Callable

import scipy.integrate
import tapeline as tl

libm = ctypes.CDLL(ctypes.util.find_library("m"))
j1 = tl.register_c_function("BesselJ1", libm.j1, "f64(f64)")
j0 = tl.register_c_function("BesselJ0", libm.j0, "f64(f64)", partials=[lambda x: -j1(x)])


def integrate(function: Callable[[tl.Tensor], tl.Tensor], low: float, high: float) -> float:
    closure = tl.Closure(tl.jit(function).trace(tl.TensorSpec((), tl.float64)), "f64(f64)")
    value, _ = scipy.integrate.quad(scipy.LowLevelCallable(closure.as_ctypes()), low, high)
    closure.check()
    return float(value)


if __name__ == "__main__":
    bell = integrate(lambda x: tl.exp(-x * x), -tl.inf, tl.inf)
    print(f"the square of the integral of exp(-x^2) is {bell**2:.10f}")
    print(f"1 plus the integral of J0' from 0 to 2 is {1 + integrate(tl.grad(j0), 0, 2):.10f}")

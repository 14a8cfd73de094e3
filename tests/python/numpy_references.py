"""For each op, a way to draw a call of it, and what NumPy gives for that call.

A case draws (function of tensors, the same function of arrays, arrays). It goes through the name
that users call, where the op has one.
"""

import numpy as np
import scipy.special
import tapeline as tl
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

FLOATS = ["float32", "float64"]
INTEGERS = ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
NUMBERS = FLOATS + INTEGERS
ANY = [*NUMBERS, "bool"]

CASES = {}


class Drawer:
    def __init__(self, draw):
        self.draw = draw

    def one_of(self, *choices):
        return self.draw(st.sampled_from(choices))

    def integer(self, low, high):
        return self.draw(st.integers(low, high))

    def flag(self):
        return self.draw(st.booleans())

    def shape(self, min_rank=0, min_side=0):
        return self.draw(
            hnp.array_shapes(min_dims=min_rank, max_dims=3, min_side=min_side, max_side=5)
        )

    def array(self, dtypes=FLOATS, shape=None, low=-4, high=4, min_rank=0, min_side=0):
        """Values are seeded rather than drawn one by one, which would mostly give zeros."""
        dtype = np.dtype(self.one_of(*dtypes))
        shape = self.shape(min_rank, min_side) if shape is None else shape
        random = np.random.default_rng(self.integer(0, 1 << 16))
        if dtype.kind == "f":
            return np.asarray(random.uniform(low, high, shape), dtype)
        if dtype.kind == "b":
            return np.asarray(random.random(shape) < 0.5)
        return np.asarray(random.integers(max(low, np.iinfo(dtype).min), high + 1, shape), dtype)

    def like(self, x, shape=None, **bounds):
        return self.array([x.dtype], x.shape if shape is None else shape, **bounds)

    def broadcastable(self, count):
        return self.draw(
            hnp.mutually_broadcastable_shapes(num_shapes=count, max_dims=3, min_side=0, max_side=5)
        ).input_shapes

    def axis(self, x):
        return self.integer(-x.ndim, x.ndim - 1)

    def axes(self, x):
        return self.draw(st.none() | hnp.valid_tuple_axes(x.ndim))

    def indices(self, size, shape=None):
        return self.array(["int32", "int64"], shape, -size, size - 1)


def case(build):
    CASES[build.__name__.removesuffix("_")] = build


def same(name, arrays, *args, **kwargs):
    """A call that is spelled alike in both libraries."""
    return (
        lambda *xs: getattr(tl, name)(*xs, *args, **kwargs),
        lambda *xs: getattr(np, name)(*xs, *args, **kwargs),
        arrays,
    )


def elementwise(names, dtypes, *bounds, reference=None):
    def build(name, d):
        dtype = [d.one_of(*dtypes)]
        shapes = d.broadcastable(len(bounds))
        arrays = [
            d.array(dtype, shape, *bound) for shape, bound in zip(shapes, bounds, strict=True)
        ]
        return getattr(tl, name), reference or getattr(np, name), arrays

    for name in names.split():
        CASES[name] = lambda d, name=name: build(name, d)


WIDE, POSITIVE, UNIT = (-4, 4), (1, 5), (-0.95, 0.95)
expit = scipy.special.expit

elementwise("abs negative sign square floor ceil round trunc", NUMBERS, WIDE)
elementwise(
    "sin cos atan sinh cosh tanh asinh exp expm1 signbit isnan isinf isfinite", FLOATS, WIDE
)
elementwise("log log2 log10 log1p sqrt acosh reciprocal", FLOATS, POSITIVE)
elementwise("asin acos atanh tan", FLOATS, UNIT)
elementwise("add subtract multiply maximum minimum", NUMBERS, WIDE, WIDE)
elementwise("equal not_equal less less_equal greater greater_equal", ANY, WIDE, WIDE)
elementwise("atan2 hypot logaddexp copysign nextafter", FLOATS, WIDE, WIDE)
elementwise("divide", FLOATS, WIDE, POSITIVE)
elementwise("floor_divide remainder", NUMBERS, WIDE, POSITIVE)
elementwise("pow", NUMBERS, POSITIVE, POSITIVE)
elementwise("logical_and logical_or logical_xor", ["bool"], WIDE, WIDE)
elementwise("logical_not", ["bool"], WIDE)
elementwise("bitwise_and bitwise_or bitwise_xor", [*INTEGERS, "bool"], WIDE, WIDE)
elementwise("bitwise_invert", [*INTEGERS, "bool"], WIDE)
elementwise("bitwise_left_shift bitwise_right_shift", INTEGERS, WIDE, POSITIVE)
elementwise("clip", NUMBERS, WIDE, (-3, 0), POSITIVE)
elementwise("mul_no_nan", FLOATS, WIDE, WIDE, reference=np.multiply)
elementwise("div_no_nan", FLOATS, WIDE, POSITIVE, reference=np.divide)
elementwise("rsqrt", FLOATS, POSITIVE, reference=lambda x: x**-0.5)
elementwise("erf", FLOATS, WIDE, reference=scipy.special.erf)
elementwise("erfc", FLOATS, WIDE, reference=scipy.special.erfc)
elementwise("lgamma", FLOATS, POSITIVE, reference=scipy.special.gammaln)
elementwise("digamma", FLOATS, POSITIVE, reference=scipy.special.digamma)
elementwise("sigmoid", FLOATS, WIDE, reference=expit)
elementwise("silu", FLOATS, WIDE, reference=lambda x: x * expit(x))
elementwise("gelu", FLOATS, WIDE, reference=lambda x: x * scipy.special.ndtr(x))
elementwise("relu", FLOATS, WIDE, reference=lambda x: np.maximum(x, 0))
elementwise("softplus", FLOATS, WIDE, reference=lambda x: np.logaddexp(x, 0))
elementwise("elu", FLOATS, WIDE, reference=lambda x: np.where(x > 0, x, np.expm1(x)))
elementwise("leaky_relu", FLOATS, WIDE, reference=lambda x: np.where(x > 0, x, x / 100))


@case
def polygamma(d):
    n = d.integer(0, 3)
    reference = lambda x: scipy.special.polygamma(n, x).astype(x.dtype)
    return lambda x: tl.polygamma(n, x), reference, [d.array(low=1)]


@case
def where(d):
    shapes = d.broadcastable(3)
    x = d.array(ANY, shapes[1])
    return same("where", [d.array(["bool"], shapes[0]), x, d.like(x, shapes[2])])


@case
def cast(d):
    return same("astype", [d.array(ANY, low=0)], d.one_of(*ANY, "float16"))


@case
def bitcast(d):
    return lambda x: tl.bitcast(x, tl.int32), lambda x: x.view("int32"), [d.array(["float32"])]


for _name in ("identity", "copy", "stop_gradient"):
    CASES[_name] = lambda d, name=_name: (getattr(tl.ops, name), np.copy, [d.array(ANY)])
CASES["identity_n"] = lambda d: (
    lambda *xs: tl.ops.identity_n(xs),
    lambda *xs: xs,
    [d.array(ANY), d.array(ANY)],
)
CASES["check_numerics"] = lambda d: (lambda x: tl.check_numerics(x, "x"), np.copy, [d.array()])
CASES["shape"] = lambda d: (tl.ops.shape, lambda x: np.array(x.shape, "int64"), [d.array(ANY)])


# Creation.


@case
def constant(d):
    x = d.array(ANY)
    return lambda: tl.ops.constant(tl.asarray(x)), lambda: x, []


for _name, _value in (("scalar", 2.5), ("int_scalar", 7)):

    def _scalar(d, name=_name, value=_value):
        dtype = d.one_of(*NUMBERS)
        return lambda: getattr(tl.ops, name)(value, dtype), lambda: np.array(value, dtype), []

    CASES[_name] = _scalar

for _name in ("zeros", "ones"):
    CASES[_name] = lambda d, name=_name: same(name, [], d.shape(), dtype=d.one_of(*ANY))
    CASES[f"{_name}_like"] = lambda d, name=_name: same(f"{name}_like", [d.array(ANY)])
for _name in ("tril", "triu"):
    CASES[_name] = lambda d, name=_name: same(name, [d.array(ANY, min_rank=2)], k=d.integer(-3, 3))
CASES["iota"] = lambda d: same("arange", [], d.integer(-5, 5), d.integer(-9, 9), d.one_of(-2, 1, 3))
CASES["arange"] = lambda d: same("arange", [], 0.5, d.integer(-3, 9), 0.75, dtype=d.one_of(*FLOATS))
CASES["eye"] = lambda d: same(
    "eye", [], d.integer(0, 4), d.integer(0, 4), k=d.integer(-3, 3), dtype="int32"
)
CASES["linspace"] = lambda d: same(
    "linspace", [], -1, 2, d.integer(0, 9), endpoint=d.flag(), dtype="float64"
)
CASES["meshgrid"] = lambda d: same(
    "meshgrid", [d.array(ANY, (d.integer(0, 3),)) for _ in range(3)], indexing=d.one_of("xy", "ij")
)


@case
def full(d):
    shape, dtype = d.shape(), d.one_of(*NUMBERS)
    ours = lambda: (tl.full(shape, 3, dtype=dtype), tl.ops.full(shape, 3, dtype))
    return ours, lambda: (np.full(shape, 3, dtype),) * 2, []


@case
def full_like(d):
    ours = lambda x: (tl.full_like(x, 3), tl.ops.full_like(x, 3))
    return ours, lambda x: (np.full_like(x, 3),) * 2, [d.array(NUMBERS)]


# Reductions, and other work along an axis.


def reduction(names, dtypes, min_side, **more):
    def build(name, d):
        x = d.array(dtypes, min_side=min_side)
        return same(name, [x], axis=d.axes(x), keepdims=d.flag(), **more)

    for name in names.split():
        CASES[name] = lambda d, name=name: build(name, d)


def along_axis(name, ours, reference, dtypes=FLOATS):
    def build(d):
        x = d.array(dtypes, min_rank=1, min_side=1)
        axis = d.axis(x)
        return lambda x: ours(x, axis=axis), lambda x: reference(x, axis=axis), [x]

    CASES[name] = build


reduction("sum prod all any count_nonzero", ANY, 0)
reduction("max min", ANY, 1)
reduction("mean var std", FLOATS, 1)
for _name in ("argmax", "argmin", "cumulative_sum", "cumulative_prod", "diff", "sort", "unstack"):
    along_axis(_name, getattr(tl, _name), getattr(np, _name), NUMBERS)
along_axis("argsort", tl.argsort, lambda x, axis: np.argsort(x, axis, stable=True), NUMBERS)
along_axis("logsumexp", tl.logsumexp, scipy.special.logsumexp)
along_axis("softmax", tl.nn.softmax, scipy.special.softmax)
along_axis("log_softmax", tl.nn.log_softmax, scipy.special.log_softmax)


@case
def top_k(d):
    x = d.array(min_rank=1)
    k = d.integer(0, x.shape[-1])
    reference = lambda x: (-np.sort(-x)[..., :k], np.argsort(-x, stable=True)[..., :k])
    return lambda x: tl.top_k(x, k), reference, [x]


@case
def searchsorted(d):
    x = np.sort(d.array(NUMBERS, (d.integer(0, 9),)))
    return same("searchsorted", [x, d.like(x, d.shape())], side=d.one_of("left", "right"))


# Rearranging.


def rearranging(op, name, settings, min_rank=1, min_side=0):
    def build(d):
        x = d.array(ANY, min_rank=min_rank, min_side=min_side)
        *args, kwargs = settings(d, x)
        return same(name, [x], *args, **kwargs)

    CASES[op] = build


rearranging("reshape", "reshape", lambda d, x: (d.one_of(x.shape[::-1], (x.size,), (1, -1)), {}))
rearranging("broadcast_to", "broadcast_to", lambda d, x: ((d.integer(0, 3), *x.shape), {}))
rearranging("transpose", "permute_dims", lambda d, x: (d.draw(st.permutations(range(x.ndim))), {}))
rearranging("matrix_transpose", "matrix_transpose", lambda d, x: ({},), min_rank=2)
rearranging("moveaxis", "moveaxis", lambda d, x: (d.axis(x), d.axis(x), {}))
rearranging("expand_dims", "expand_dims", lambda d, x: ({"axis": d.axis(x)},))
rearranging("squeeze", "squeeze", lambda d, x: ({},))
rearranging("flip", "flip", lambda d, x: ({"axis": d.axes(x)},))
rearranging("roll", "roll", lambda d, x: (d.integer(-7, 7), {"axis": d.one_of(None, d.axis(x))}))
rearranging("tile", "tile", lambda d, x: (d.shape(), {}))
rearranging("repeat", "repeat", lambda d, x: (d.integer(0, 3), {"axis": d.one_of(None, d.axis(x))}))
rearranging("split", "split", lambda d, x: ([1, d.integer(1, 6)], {"axis": d.axis(x)}))
rearranging(
    "pad",
    "pad",
    lambda d, x: ([(1, d.integer(0, 3))] * x.ndim, {"mode": d.one_of("constant", "edge", "wrap")}),
    min_side=1,
)

for _name in ("concat", "stack"):

    def _joining(d, name=_name):
        x = d.array(ANY, min_rank=1)
        axis = d.axis(x)
        ours, reference = getattr(tl, name), getattr(np, name)
        return lambda *xs: ours(xs, axis=axis), lambda *xs: reference(xs, axis=axis), [x, d.like(x)]

    CASES[_name] = _joining


@case
def sum_to(d):
    x = d.array(shape=(3, *d.shape(1)))
    return lambda x: tl.ops.sum_to(x, (1, *x.shape[2:])), lambda x: x.sum((0, 1))[None], [x]


# Indexing.


def written(x, index, value):
    x = x.copy()
    x[index] = value
    return x


def basic_index(d):
    x = d.array(ANY)
    return x, d.draw(hnp.basic_indices(x.shape, allow_newaxis=True))


@case
def slice_(d):
    x, index = basic_index(d)
    return lambda x: x[index], lambda x: x[index], [x]


@case
def slice_update(d):
    x, index = basic_index(d)
    arrays = [x, d.like(x, np.shape(x[index]))]
    return lambda x, y: x.at[index].set(y), lambda x, y: written(x, index, y), arrays


@case
def index(d):
    x = d.array(ANY, min_rank=2, min_side=1)
    arrays = [x, d.indices(x.shape[0], (2, 1)), d.indices(x.shape[-1], (3,))]
    return lambda x, i, j: x[i, ..., j], lambda x, i, j: x[i, ..., j], arrays


def scatter_operands(d):
    x = d.array(NUMBERS, min_rank=1, min_side=1)
    return [x, d.indices(x.shape[0], (4,)), d.like(x, (4, *x.shape[1:]))]


@case
def scatter_update(d):
    return lambda x, i, y: x.at[i].set(y), written, scatter_operands(d)


@case
def scatter_add(d):
    def reference(x, i, y):
        x = x.copy()
        np.add.at(x, i, y)
        return x

    return lambda x, i, y: x.at[i].add(y), reference, scatter_operands(d)


@case
def gather(d):
    x = d.array(ANY, min_rank=1, min_side=1)
    axis = d.axis(x)
    return same("take", [x, d.indices(x.shape[axis])], axis=axis)


@case
def gather_nd(d):
    arrays = [d.array(ANY, (3, 3, 2)), d.indices(3, (d.integer(0, 4), 2))]
    return tl.ops.gather_nd, lambda x, i: x[i[:, 0], i[:, 1]], arrays


@case
def take_along_axis(d):
    x = d.array(ANY, min_rank=1, min_side=1)
    axis = d.axis(x)
    return same("take_along_axis", [x, d.indices(x.shape[axis], x.shape)], axis=axis)


@case
def dynamic_slice(d):
    arrays = [d.array(ANY, (5, 2)), np.array(d.integer(0, 3))]
    return lambda x, i: tl.ops.dynamic_slice(x, i, 2), lambda x, i: x[i : i + 2], arrays


@case
def dynamic_slice_update(d):
    x = d.array(ANY, (5, 2))
    arrays = [x, d.like(x, (2, 2)), np.array(d.integer(0, 3))]
    return tl.ops.dynamic_slice_update, lambda x, y, i: written(x, slice(i, i + 2), y), arrays


@case
def one_hot(d):
    reference = lambda i: np.eye(5, dtype="float32")[i]
    return lambda i: tl.nn.one_hot(i, 5), reference, [d.array(INTEGERS, low=0)]


# Variables.


def on_variable(name, update, reference):
    def ours(x, y):
        variable = tl.Variable(x)
        update(variable, y)
        return variable.read()

    def build(d):
        x = d.array(NUMBERS, min_rank=1)
        return ours, reference, [x, d.like(x)]

    CASES[name] = build


on_variable("read_variable", lambda v, y: None, lambda x, y: x)
on_variable("assign_variable", tl.Variable.assign, lambda x, y: y)
on_variable("assign_add_variable", tl.Variable.assign_add, np.add)
on_variable("assign_sub_variable", tl.Variable.assign_sub, np.subtract)
on_variable(
    "assign_slice_variable",
    lambda v, y: v.__setitem__(slice(None, None, -2), y[::2]),
    lambda x, y: written(x, slice(None, None, -2), y[::2]),
)

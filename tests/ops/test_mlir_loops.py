"""Seeded programs of maps, views and reductions, at sizes that reach each kind of loop."""

import math

import numpy as np
import pytest
from harness.abi import backends
from harness.ways import Program, compiled

SIZES = [
    1,
    2,
    3,
    4,
    5,
    7,
    10,
    16,
    17,
    33,
    64,
    70,
    100,
    128,
    129,
    257,
    600,
    1024,
    9001,
    40000,
]
MOST_ELEMENTS = 300_000
PROGRAMS_PER_TEST = 8


def pytest_generate_tests(metafunc):
    if "seed" not in metafunc.fixturenames:
        return
    first, end = map(int, (metafunc.config.getoption("seeds", None) or "0:12").split(":"))
    metafunc.parametrize("seed", range(first, end))


class Recipe:
    """Grows a program and NumPy's results together. Integers wrap, so their results are exact."""

    def __init__(self, rng):
        self.rng = rng
        self.dtype = np.dtype(self.pick(["int32", "int32", "int8", "int64", "float32", "float64"]))
        self.is_float = self.dtype.kind == "f"
        self.inputs, self.steps, self.values = [], [], []
        self.unscaled = set()
        shape = [MOST_ELEMENTS + 1]
        while math.prod(shape) > MOST_ELEMENTS:
            shape = [self.pick(SIZES) for _ in range(rng.integers(1, 5))]
        self.new_input(shape)
        if rng.random() < 0.3:
            self.transpose(0)
        moves = [self.map] * 4 + [self.normalise] * 2 + [self.reduce, self.view, self.view]
        for _ in range(rng.integers(2, 14)):
            self.pick([*moves, self.product, self.place])(self.recent())
        read = {i for _, operands, _ in self.steps for i in operands}
        self.outputs = [i for i in self.usable() if i not in read or rng.random() < 0.15]

    def pick(self, options):
        return options[self.rng.integers(len(options))]

    def usable(self):
        return [i for i in range(len(self.values)) if i not in self.unscaled]

    def recent(self):
        return self.usable()[-self.rng.geometric(0.45) :][0]

    def add(self, op, operands, value, **attrs):
        self.steps.append((op, operands, attrs))
        self.values.append(np.asarray(value, np.float64 if self.is_float else self.dtype))
        return len(self.values) - 1

    def new_input(self, shape):
        low, high = (-1, 1) if self.is_float else (-100, 100)
        self.inputs.append(self.rng.uniform(low, high, shape).astype(self.dtype))
        return self.add(None, [], self.inputs[-1])

    def scaled(self, x, count):
        """Turns a float sum into a mean, so that one tolerance fits every value."""
        if not self.is_float:
            return x
        self.unscaled.add(x)
        factor = np.asarray(1 / count, self.dtype)
        constant = self.add("Const", [], factor, value_=factor)
        return self.add("Mul", [x, constant], self.values[x] * factor)

    def combine(self, x, y):
        ops = {
            "Add": np.add,
            "Sub": np.subtract,
            "Mul": np.multiply,
            "Maximum": np.maximum,
        }
        op = self.pick(list(ops))
        z = self.add(op, [x, y], ops[op](self.values[x], self.values[y]))
        if self.is_float and np.abs(self.values[z]).max() > 2:
            op, function = self.pick([("Tanh", np.tanh), ("Sin", np.sin)])
            self.add(op, [z], function(self.values[z]))

    def map(self, x):
        shape = self.values[x].shape
        fits = [
            i
            for i, value in enumerate(self.values)
            if i not in self.unscaled
            and value.ndim <= len(shape)
            and all(a in (1, b) for a, b in zip(value.shape[::-1], shape[::-1], strict=False))
        ]
        fresh = [self.pick([1, size, size]) for size in shape]
        self.combine(x, self.pick(fits) if self.rng.random() < 0.6 else self.new_input(fresh))

    def reduce(self, x, *, keepdims=False):
        value = self.values[x]
        every = list(range(value.ndim))
        cut = self.rng.integers(value.ndim + 1)
        some = [axis for axis in every if self.rng.random() < 0.5]
        axes = self.pick([every[-1:], every[cut:], every[:cut], every, some])
        op, function = self.pick([("Sum", np.sum)] * 2 + [("Max", np.max), ("Min", np.min)])
        result = function(value, tuple(axes), keepdims=keepdims)
        y = self.add(op, [x], result, axes=axes, keepdims=keepdims)
        return self.scaled(y, value.size // result.size) if op == "Sum" else y

    def normalise(self, x):
        self.combine(x, self.reduce(x, keepdims=True))

    def product(self, x):
        value = self.values[x]
        if not self.is_float or value.ndim < 2 or value.size > 40_000:
            return
        size = self.pick([1, 2, 10, 16, 32, 50, 130])
        if value.size // min(value.shape[-2:]) * size > MOST_ELEMENTS:
            return
        on_left = self.rng.random() < 0.6
        shape = (value.shape[-1], size) if on_left else (size, value.shape[-2])
        other = self.new_input(shape)
        if self.rng.random() < 0.3:
            other = self.new_input(shape[::-1])
            other = self.add("Transpose", [other], self.values[other].T, perm=[1, 0])
        a, b = (x, other) if on_left else (other, x)
        y = self.add("MatMul", [a, b], self.values[a] @ self.values[b])
        self.scaled(y, self.values[a].shape[-1])

    def place(self, x):
        value = self.values[x]
        if value.ndim == 0 or value.size * 3 > MOST_ELEMENTS:
            return
        kind = self.rng.integers(4)
        if kind < 2:
            self.map(x)
            pieces = [x, len(self.values) - 1, x][: self.rng.integers(2, 4)]
            op, function = [("Concat", np.concatenate), ("Stack", np.stack)][kind]
            axis = self.pick([-1, self.rng.integers(value.ndim)])
            self.add(op, pieces, function([self.values[i] for i in pieces], axis), axis=axis)
        elif kind == 2:
            pads = [self.pick([(0, 0), (1, 0), (0, 2), (9, 3)]) for _ in value.shape[-2:]]
            pads = [(0, 0)] * (value.ndim - len(pads)) + pads
            before, after = zip(*pads, strict=True)
            fill = self.pick([0, 1])
            padded = np.pad(value, pads, constant_values=fill)
            self.add("Pad", [x], padded, before=before, after=after, value_=fill)
        else:
            counts = np.arange(value.shape[-1]).astype(self.dtype)
            iota = self.add("Iota", [], counts, count=counts.size, dtype=self.dtype)
            self.combine(x, self.scaled(iota, counts.size))

    def transpose(self, x):
        perm = list(self.rng.permutation(self.values[x].ndim))
        self.add("Transpose", [x], self.values[x].transpose(perm), perm=perm)

    def view(self, x):
        value = self.values[x]
        kind = self.rng.integers(4)
        if kind == 0:
            self.transpose(x)
        elif kind == 1:
            first = self.pick([n for n in SIZES if value.size % n == 0])
            shape = self.pick([(first, value.size // first), (value.size // first, first)])
            self.add("Reshape", [x], value.reshape(shape), shape=shape)
        elif kind == 2 and value.size * 3 <= MOST_ELEMENTS:
            shape = (3, *value.shape)
            self.add("BroadcastTo", [x], np.broadcast_to(value, shape), shape=shape)
        else:
            cuts = [
                self.pick(
                    [
                        (0, n, 1),
                        (0, n, 1),
                        (n // 2, n, 1),
                        (0, n, 3),
                        (n - 1, -n - 1, -1),
                    ]
                )
                for n in value.shape
            ]
            bounds = {name: [c[i] for c in cuts] for i, name in enumerate(["begin", "end", "step"])}
            self.add("Slice", [x], value[tuple(slice(*cut) for cut in cuts)], **bounds)

    def build(self, ctx, tensors):
        inputs, made = iter(tensors), []
        for op, operands, attrs in self.steps:
            named = {name.rstrip("_"): value for name, value in attrs.items()}
            made += ctx.run(op, [made[i] for i in operands], named) if op else [next(inputs)]
        return [made[i] for i in self.outputs]


@pytest.mark.filterwarnings("ignore:overflow")
def test_fused_loops_give_what_numpy_gives(seed):
    rng = np.random.default_rng(seed)
    recipes = [Recipe(rng) for _ in range(PROGRAMS_PER_TEST)]
    backend = "mlir" if "mlir" in backends() else backends()[0]
    results = compiled([Program(recipe.inputs, recipe.build) for recipe in recipes], backend)
    for recipe, outputs in zip(recipes, results, strict=True):
        tolerance = {"float32": 2e-5, "float64": 1e-12}.get(recipe.dtype.name, 0)
        for index, output in zip(recipe.outputs, outputs, strict=True):
            expected = recipe.values[index]
            story = f"value {index} of {recipe.steps}, given {[x.shape for x in recipe.inputs]}"
            assert output.shape == expected.shape, story
            assert np.all(
                abs(output - expected) <= tolerance if tolerance else output == expected
            ), story


@pytest.mark.parametrize("depth", [8, 13, 17, 32])
@pytest.mark.parametrize(("op", "reduce"), [("Sum", np.sum), ("Max", np.max)])
def test_pairwise_reductions_along_a_short_axis(depth, op, reduce):
    rng = np.random.default_rng(depth)
    a, b = (rng.integers(-9, 9, shape).astype("float32") for shape in [(37, 1, depth), (70, depth)])

    def build(ctx, tensors):
        gaps = ctx.Sub(*tensors)
        return ctx.run(op, [ctx.Mul(gaps, gaps)], {"axes": [-1]})

    for backend in backends():
        (result,) = compiled([Program([a, b], build)], backend)[0]
        np.testing.assert_array_equal(result, reduce((a - b) ** 2, -1), strict=True)

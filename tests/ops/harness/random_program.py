"""Draws a program from a seed. It is run eagerly as it grows, so that each step fits."""

from dataclasses import dataclass

import numpy as np

from harness.abi import Error
from harness.case import Constant, Variable
from harness.dtypes import ALL, FLOATS, convert, finfo, is_float
from harness.handles import Context, Tensor
from harness.random_choices import Choices
from harness.random_steps import EXACT, MAKERS
from harness.ways import Program

DIMS = [1, 1, 2, 2, 3, 3, 4, 5, 7, 8, 16, 17, 33, 67]
SPECIAL_VALUES = [0.0, -0.0, 1.0, -1.0, np.inf, -np.inf, np.nan, 1e4, -200.0, 1e-40]


@dataclass(eq=False)
class Value:
    name: str
    array: np.ndarray
    tensor: Tensor

    @property
    def shape(self):
        return self.array.shape

    @property
    def ndim(self):
        return self.array.ndim

    def __str__(self):
        return f"{self.name}: {self.array.dtype}{list(self.shape)}"


@dataclass(frozen=True)
class Step:
    op: str
    inputs: list[Value]
    attrs: dict
    outputs: list[Value]


def _broadcasts(a, b):
    return all(m == n or 1 in (m, n) for m, n in zip(a[::-1], b[::-1], strict=False))


class Draft(Choices):
    def __init__(self, seed):
        super().__init__(seed)
        self._ctx = Context.eager()
        self._has_special_values = self.chance(0.3)
        is_large = self.chance(0.04)  # enough to be split between threads
        self._most_elements = 400_000 if is_large else 6000
        self._operands, self._variables, self._values = {}, [], []
        self._steps = []

        shape = [self.dim() for _ in range(self.pick([0, 1, 2, 2, 2, 3, 3, 4]))]
        shape = self.shuffled([self.pick([3, 67]), 2050]) if is_large else shape
        dtype = self.pick(["float32"] * 12 + ["float64"] * 8 + list(ALL))
        self._values.append(self.new_input(self._data(dtype, shape)))
        length = 3 + self.below(25)
        for _ in range(10 * length):
            if len(self._steps) < length:
                x = self._values[-1] if self.chance(0.5) else self.pick(self._values)
                self._try(*self.pick(MAKERS)(self, x))

        used = {value for step in self._steps for value in step.inputs}
        self.outputs = [v for v in self._values if self.chance(0.1 if v in used else 0.9)]
        self.outputs = self.outputs or self._values[-1:]
        self._inputs = [v for v in self._operands if v in used or v in self._values]

    def dim(self):
        return 0 if self.chance(0.015) else self.pick(DIMS)

    def axis(self, x):
        return self.below(2 * x.ndim) - x.ndim if x.ndim else 0

    def new_input(self, array, kind=None):
        kind = kind or (Constant if self.chance(0.3 if array.size > 1 else 0.7) else np.asarray)
        tensor = Tensor.copy_of(array)
        tensor = self._ctx.variable(tensor) if kind is Variable else tensor
        prefix = {Constant: "constant", Variable: "variable"}.get(kind, "input")
        value = Value(f"{prefix}{len(self._operands)}", array, tensor)
        self._operands[value] = kind(array)
        return value

    def like(self, x, shape):
        """A value, old or new, of this shape and of x's dtype."""
        fits = [v for v in self._values if (v.array.dtype, v.shape) == (x.array.dtype, shape)]
        if fits and self.chance(0.7):
            return self.pick(fits)
        return self.new_input(self._data(x.array.dtype.name, shape))

    def partner(self, x, dtype=None):
        """A value, old or new, that broadcasts with x."""
        dtype = dtype or x.array.dtype.name
        fits = [v for v in self._values if v.array.dtype == dtype and _broadcasts(v.shape, x.shape)]
        if fits and self.chance(0.6):
            return self.pick(fits)
        shape = [size if self.chance(0.6) else 1 for size in x.shape[self.below(x.ndim + 1) :]]
        return self.new_input(self._data(dtype, shape))

    def variable_like(self, x):
        for variable in self._variables:
            if (variable.array.dtype, variable.shape) == (x.array.dtype, x.shape):
                return variable
        self._variables.append(self.new_input(self._data(x.array.dtype.name, x.shape), Variable))
        return self._variables[-1]

    def _data(self, dtype, shape):
        values = np.array(self.random.standard_normal(shape))
        if dtype not in FLOATS:
            values = values * self.pick([3, 3, 100, 1e18])
        elif self.chance(0.3):
            values = np.rint(values * 4) / 2  # ties, zeros and whole exponents
        if dtype in FLOATS and self._has_special_values:
            is_special = self.random.random(shape) < 0.1
            values = np.where(is_special, self.random.choice(SPECIAL_VALUES, shape), values)
        return convert(np.asarray(values), dtype)

    def _try(self, op, inputs, attrs):
        if op in ("Signbit", "CopySign") and any((v.array != v.array).any() for v in inputs):
            return  # IEEE 754 leaves the sign of a computed NaN open.
        try:
            tensors = self._ctx.run(op, [value.tensor for value in inputs], attrs)
        except Error as error:
            if error.code not in ("INVALID_ARGUMENT", "OUT_OF_RANGE"):
                raise
            return
        if all(np.prod(tensor.shape) <= self._most_elements for tensor in tensors):
            first = len(self._values)
            outputs = [Value(f"v{first + i}", t.numpy(), t) for i, t in enumerate(tensors)]
            self._steps.append(Step(op, inputs, attrs, outputs))
            self._values += outputs

    def program(self, jitter=None):
        """`jitter(ctx, tensor, value)` replaces what goes into or comes out of a rounding op."""

        def build(ctx, tensors):
            found = dict(zip(self._inputs, tensors, strict=True))
            for step in self._steps:

                def moved(tensor, value, step=step):
                    rounds = step.op not in EXACT and value not in self._variables
                    is_moved = jitter and rounds and is_float(value.array)
                    return jitter(ctx, tensor, value) if is_moved else tensor

                results = ctx.run(step.op, [moved(found[v], v) for v in step.inputs], step.attrs)
                found |= {v: moved(t, v) for v, t in zip(step.outputs, results, strict=True)}
            return [found[value] for value in self.outputs]

        return Program([self._operands[value] for value in self._inputs], build)

    def __str__(self):
        lines = [f"{value} = {value.array.ravel()[:4]}" for value in self._inputs]
        for step in self._steps:
            arguments = [value.name for value in step.inputs]
            arguments += [f"{name}={value}" for name, value in step.attrs.items()]
            lines.append(f"{', '.join(map(str, step.outputs))} = {step.op}({', '.join(arguments)})")
        return "\n".join([*lines, f"return {', '.join(value.name for value in self.outputs)}"])


def jitter(seed, sign):
    """Moves each element by a few units in the last place. The two signs move them oppositely."""
    random = np.random.default_rng(seed)

    def move(ctx, tensor, value):
        steps = sign * random.choice([-3, -2, 2, 3], value.shape)
        factors = np.asarray(1 + steps * float(finfo(value.array.dtype).eps))
        return ctx.Mul(tensor, Tensor.copy_of(factors.astype(value.array.dtype)))

    return move

"""How the cases of an op are written.

    CASES = [
        Case("Add", [normal(2, 3), normal(3)], np.add, ulps=0.5),
        Case("Add", [integers(-99, 99, 70), integers(-99, 99, 1)], np.add, dtypes=INTEGERS),
        Case("Sum", [normal(4, 5)], lambda x, axes: x.sum(tuple(axes)), {"axes": [1]}),
        Case("Abs", [[-2.0, 0.0]], np.abs, order=0, gradients=[[-1, 0]]),
        Case("Add", lambda: [normal(1 << 20), normal(1 << 20)], np.add, large=True),
        Fails("Add", [normal(2), normal(3)], "INVALID_ARGUMENT", r"\\[2\\].*\\[3\\]"),
    ]

Each case is run eagerly, on strided inputs, decomposed, and compiled by each backend with known
shapes, unknown dimensions and unknown rank. Its gradients are checked against finite differences,
and must agree however it is run.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import numpy as np

# As the value of an attribute: the dtype that the case is being run in.
DTYPE = "the case's dtype"


@dataclass(frozen=True)
class Case:
    op: str
    # Arrays, in the order of the signature, or a function that gives them (for large ones).
    # Those of float64 are converted to each of `dtypes`; any other is passed as it is.
    inputs: Sequence[Any] | Callable[[], Sequence[Any]]
    # Called as reference(*inputs, **attrs), with floats widened to float64. It gives an array, or
    # a tuple of the outputs and then the final values of the `Variable` inputs. The values
    # themselves will do too, and so will `Holds`.
    reference: Any
    # Dtypes are given by name, tensors as arrays, and functions as `Body`.
    attrs: dict[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    # By default the four float types, or just float32 and float64 if the case is large.
    dtypes: Sequence[str] | None = None
    # One name, or one for each output. By default that of the reference's result, where float64
    # stands for the float type that the case is run in.
    output_dtypes: str | Sequence[str] | None = None
    # Bounds each element's error in units in the last place, and checks the signs of zeros. 0.5 is
    # correct rounding. Without it, errors are measured against the results' typical size (at
    # least 1), which suits sums: 16 epsilons are allowed (4 for halves), times `slack`.
    ulps: float | None = None
    slack: float = 1
    # Finite differences are taken up to this order, in float64. Use 0 at kinks and poles; cases
    # that are large, or that have variables or non-finite values, have none taken.
    order: int = 2
    # The gradient of the outputs' sum for each float input, or None where it is not to be checked.
    gradients: Sequence[Any] | None = None
    # A large case, which benchmarks/ops.py times against its reference.
    large: bool = False


@dataclass(frozen=True)
class Fails:
    """Inputs that the op must refuse, when it is traced or else when it is run."""

    op: str
    inputs: Sequence[Any]
    code: str  # such as "INVALID_ARGUMENT"
    message: str = ""  # a regular expression to find; the op's name must be there too
    attrs: dict[str, Any] = field(default_factory=dict)
    _: KW_ONLY
    dtypes: Sequence[str] = ("float32",)


@dataclass(frozen=True)
class Holds:
    """A reference for results that are known by a property, such as random draws.

    `check(outputs, *inputs, **attrs)` asserts it of the eager results, a list that ends with the
    variables' final values. Every other way to run the case must then agree with those.
    """

    check: Callable[..., None]


@dataclass(frozen=True)
class Variable:
    """An input that is a variable, made afresh for each run."""

    value: Any


@dataclass(frozen=True)
class Constant:
    """An input that a trace captures, such as a shape. Finite differences leave it fixed."""

    value: Any


@dataclass(frozen=True)
class Fixed:
    """A float64 input, or a `Variable`'s value, that stays float64 whatever the case's dtype."""

    value: Any


@dataclass(frozen=True)
class Body:
    """A function attribute: `build(ctx, *parameters)` is traced on arrays like `examples`.

    It runs ops as ctx.Add(x, y) or ctx.Sum(x, axes=[0]), and gives a list of tensors.
    """

    build: Callable[..., Sequence[Any]]
    examples: Sequence[Any]


_random = np.random.default_rng(0)


def seed(name):
    """Restarts the draws below, so that a case's inputs do not depend on which tests are run."""
    _random.bit_generator.state = np.random.PCG64(zlib.crc32(name.encode())).state


def normal(*shape):
    return _random.standard_normal(shape)


def uniform(low, high, *shape):
    return _random.uniform(low, high, shape)


def integers(low, high, *shape):
    """Whole numbers in [low, high), as float64, so that they take on each of the case's dtypes."""
    return indices(low, high, *shape).astype("float64")


def indices(low, high, *shape):
    """Whole numbers in [low, high) that stay int64."""
    return _random.integers(low, high, shape)


def booleans(*shape):
    return np.asarray(_random.random(shape) < 0.5)


def distinct(*shape):
    """Shuffled whole numbers around zero, as float64, for ops with a kink at a tie."""
    size = int(np.prod(shape))
    return (_random.permutation(size) - size // 2).astype("float64").reshape(shape)

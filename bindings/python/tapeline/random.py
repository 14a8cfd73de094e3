"""Random numbers. One seed gives one sequence, eagerly or compiled."""

import os

from tapeline import _dtypes, _native, ops
from tapeline._creation import float_unless
from tapeline._native import Tensor, Variable
from tapeline._types import DTypeLike, Ints, TensorLike

__all__ = ["Generator", "bernoulli", "integers", "normal", "permutation", "seed", "uniform"]

_SEED_MASK = (1 << 64) - 1


def _is(value: TensorLike, number: float) -> bool:
    return isinstance(value, int | float) and value == number


class Generator:
    """A stream of random numbers. Without a seed, it starts from the system's randomness.

    `state` is a variable: read it to save the generator, and assign to it to restore it.
    """

    def __init__(self, seed: int | None = None) -> None:
        if seed is None:
            _native.break_here("it seeds a generator from the system. Give it a seed.")
            seed = int.from_bytes(os.urandom(8))
        self.state: Variable = _native.new_generator_state(seed & _SEED_MASK)

    def seed(self, seed: int) -> None:
        """Starts the sequence of `seed` again."""
        _native.seed_generator_state(self.state, seed & _SEED_MASK)

    def split(self) -> "Generator":
        """A new generator that is independent of this one, which it advances."""
        child = object.__new__(Generator)
        child.state = _native.split_generator_state(self.state)
        return child

    def key(self) -> Tensor:
        """The next key, for the random ops in tapeline.ops."""
        return ops.next_random_key(self.state)

    def uniform(
        self,
        shape: Ints = (),
        *,
        low: TensorLike = 0.0,
        high: TensorLike = 1.0,
        dtype: DTypeLike | None = None,
    ) -> Tensor:
        """Values spread evenly from `low` up to `high`."""
        unit = ops.random_uniform(self.key(), shape, float_unless(dtype))
        return unit if _is(low, 0) and _is(high, 1) else (1 - unit) * low + unit * high

    def normal(
        self,
        shape: Ints = (),
        *,
        mean: TensorLike = 0.0,
        std: TensorLike = 1.0,
        dtype: DTypeLike | None = None,
    ) -> Tensor:
        """Values from a normal distribution."""
        values = ops.random_normal(self.key(), shape, float_unless(dtype))
        values = values if _is(std, 1) else values * std
        return values if _is(mean, 0) else values + mean

    def integers(
        self, low: int, high: int, shape: Ints = (), *, dtype: DTypeLike = _dtypes.int64
    ) -> Tensor:
        """Integers from `low` up to, but not including, `high`."""
        return ops.random_integer(self.key(), shape, low, high, dtype)

    def bernoulli(self, p: TensorLike, shape: Ints = ()) -> Tensor:
        """Bools, each true with probability `p`."""
        return self.uniform(shape) < p

    def permutation(self, count: int) -> Tensor:
        """The integers below `count`, in a random order."""
        return ops.random_permutation(self.key(), count)


default_generator = Generator()

seed = default_generator.seed
uniform = default_generator.uniform
normal = default_generator.normal
integers = default_generator.integers
bernoulli = default_generator.bernoulli
permutation = default_generator.permutation

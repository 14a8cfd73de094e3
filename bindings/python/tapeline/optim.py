"""Optimisers over trees of variables. The update rules are the library's."""

from collections.abc import Callable
from typing import TypeAlias

from tapeline import _native, tree
from tapeline._conversion import asarray
from tapeline._native import Tensor, Variable
from tapeline._types import TensorLike, Tree

__all__ = ["SGD", "Adam", "AdamW", "Optimizer", "clip_by_global_norm"]

# A number, or a schedule: a function from the number of steps taken so far, a tensor, to the rate.
LearningRate: TypeAlias = float | Callable[[Tensor], TensorLike]


class Optimizer:
    """Updates `parameters`, a tree in which leaves other than tensors are left alone.

    `variables` is all that a checkpoint needs besides the parameters.
    """

    def __init__(
        self,
        make: Callable[..., _native.OptimizerHandle],
        parameters: Tree,
        learning_rate: LearningRate,
        *settings: float,
    ) -> None:
        self.parameters = tree.map(lambda leaf: leaf, parameters)
        self._schedule = learning_rate if callable(learning_rate) else None
        variables = [leaf for leaf in tree.leaves(parameters) if isinstance(leaf, Tensor)]
        self._handle = make(variables, 0.0 if callable(learning_rate) else learning_rate, *settings)
        self.variables: list[Variable] = self._handle.variables()

    @property
    def learning_rate(self) -> Variable:
        """A scalar variable, so that changing it never makes jit trace again."""
        return self.variables[0]

    @learning_rate.setter
    def learning_rate(self, rate: TensorLike) -> None:
        self.variables[0].assign(asarray(rate, dtype=self.variables[0].dtype))

    @property
    def step_count(self) -> Variable:
        """The number of steps taken, an int64 scalar."""
        return self.variables[1]

    def step(self, gradients: Tree) -> None:
        """Takes one step, given a tree like the parameters'. None leaves a parameter alone."""
        given = tree.leaves_like(self.parameters, gradients)
        pairs = zip(tree.leaves(self.parameters), given, strict=True)
        if self._schedule is not None:
            self.learning_rate = self._schedule(asarray(self.step_count))
        self._handle.step([gradient for leaf, gradient in pairs if isinstance(leaf, Tensor)])


class SGD(Optimizer):
    """Gradient descent, with optional momentum."""

    def __init__(
        self,
        parameters: Tree,
        learning_rate: LearningRate = 1e-2,
        *,
        momentum: float = 0.0,
        nesterov: bool = False,
        weight_decay: float = 0.0,
    ) -> None:
        super().__init__(_native.sgd, parameters, learning_rate, momentum, nesterov, weight_decay)


class Adam(Optimizer):
    """Adam, with bias correction."""

    def __init__(
        self,
        parameters: Tree,
        learning_rate: LearningRate = 1e-3,
        *,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
    ) -> None:
        super().__init__(_native.adam, parameters, learning_rate, beta1, beta2, epsilon)


class AdamW(Optimizer):
    """Adam, which also takes learning_rate * weight_decay * p from each parameter p."""

    def __init__(
        self,
        parameters: Tree,
        learning_rate: LearningRate = 1e-3,
        *,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
        weight_decay: float = 1e-2,
    ) -> None:
        settings = (beta1, beta2, epsilon, weight_decay)
        super().__init__(_native.adamw, parameters, learning_rate, *settings)


def clip_by_global_norm(gradients: Tree, max_norm: float) -> Tree:
    """Scales a tree's tensors alike, so that their joint Euclidean norm is at most `max_norm`."""
    return tree.unflatten(gradients, _native.clip_by_global_norm(tree.leaves(gradients), max_norm))

"""Collectives between the processes that mpirun starts. Importing this module starts MPI.

Every rank must make the same calls, in the same order, on tensors of the same types. They work
eagerly and under jit. A gradient through them is that of the sum of all the ranks' losses.
"""

from tapeline import tree
from tapeline._native import Tensor
from tapeline._plugins import load_plugin, op
from tapeline._types import TensorLike, Tree

__all__ = ["all_gather", "all_reduce", "broadcast", "rank", "size"]

load_plugin("mpi")

rank, size = map(int, op("MpiPlace")())


def all_reduce(tensors: Tree) -> Tree:
    """The sum over the ranks of a tensor, or of each in a tree. They have 32 or 64 bits."""
    return tree.unflatten(tensors, op("MpiAllReduce")(tree.leaves(tensors)))


def broadcast(tensors: Tree, root: int = 0) -> Tree:
    """The tensor, or the tree of tensors, that rank `root` has."""
    return tree.unflatten(tensors, op("MpiBroadcast")(tree.leaves(tensors), root))


def all_gather(x: TensorLike) -> Tensor:
    """Every rank's `x`, stacked along a new first axis."""
    stacked: Tensor = op("MpiAllGather")(x)
    return stacked

"""Assertions that many tests share."""

import numpy as np
import tapeline as tl


def vector(*values):
    return tl.asarray(values, dtype=tl.float32)


def assert_close(actual, expected, tolerance=1e-5):
    """Compares trees of tensors with trees of arrays or numbers."""
    if tl.is_tensor(actual):
        assert actual.shape == np.shape(expected)
        return np.testing.assert_allclose(actual.numpy(), expected, tolerance, tolerance)
    for ours, theirs in zip(
        tl.tree.leaves(actual), tl.tree.leaves_like(actual, expected), strict=True
    ):
        assert_close(ours, theirs, tolerance)

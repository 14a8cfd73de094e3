"""What a compiled function does to save time leaves its results as they are."""

import numpy as np
import tapeline as tl


def test_calls_give_the_same_bits_whether_or_not_brief_steps_are_shared(backend):
    rng = np.random.default_rng(0)
    x, w = (rng.uniform(-1, 1, shape).astype("float32") for shape in [(256, 32), (32, 32)])

    @tl.jit
    def layer(x, w):
        hidden = tl.tanh(x @ w)
        return x.T @ hidden + tl.sum(hidden, axis=0)

    operands = tl.asarray(x), tl.asarray(w)
    layer(*operands)
    first, *others = (layer(*operands).numpy() for _ in range(20))
    hidden = np.tanh(x.astype("float64") @ w)
    np.testing.assert_allclose(first, x.T @ hidden + hidden.sum(0), atol=1e-4)
    assert all(np.array_equal(first, other) for other in others)


def test_reshapes_of_one_transposition_are_separate_values(backend):
    @tl.jit
    def flatten(x):
        flat, rows = (tl.reshape(x.T, shape) for shape in [(-1,), (2, -1)])
        return tl.cumulative_sum(flat), rows, flat, tl.reshape(x[::-1].T, (-1,))

    x = np.arange(12, dtype="float32").reshape(4, 3)
    expected = np.cumsum(x.T), x.T.reshape(2, -1), x.T.ravel(), x[::-1].T.ravel()
    for _ in range(2):
        for ours, theirs in zip(flatten(tl.asarray(x)), expected, strict=True):
            np.testing.assert_array_equal(ours.numpy(), theirs)

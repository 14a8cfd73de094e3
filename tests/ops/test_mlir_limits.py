"""Generated reductions keep their accuracy, and their bits, however long they are."""

import numpy as np
import pytest
from harness.handles import Context, Tensor


def sum_of_products(column, row, axes, threads=0):
    """An outer product is never in memory, so it can be of any size."""
    ctx = Context.eager(threads)
    tracer = ctx.tracer("mlir")
    factors = [tracer.parameter(x.dtype, x.shape) for x in (column, row)]
    function = tracer.finalize([tracer.Sum(tracer.Mul(*factors), axes=axes)])
    return ctx.call(function, [Tensor.copy_of(column), Tensor.copy_of(row)])[0].numpy()


@pytest.mark.parametrize("axes", [[0], [1], [0, 1]])
@pytest.mark.parametrize("rows", [5, 50, 5000, 1_000_000, 10_000_000])
def test_a_sum_of_fifty_million_equal_terms_is_accurate_on_any_number_of_threads(rows, axes):
    shape = (rows, 50_000_000 // rows)
    column, row = np.full((rows, 1), 0.1, "float32"), np.ones(shape[1], "float32")
    total = sum_of_products(column, row, axes)
    exact = float(np.float32(0.1)) * np.prod([shape[axis] for axis in axes])
    assert total.min() == pytest.approx(exact, rel=1e-5)
    assert total.max() == pytest.approx(exact, rel=1e-5)
    assert np.array_equal(total, sum_of_products(column, row, axes, threads=1))


@pytest.mark.parametrize("shape", [(2051, 2053), (259, 16_411), (15_991, 263)])
def test_large_column_sums_take_each_element_once(shape):
    rng = np.random.default_rng(0)
    x, row = (rng.integers(1, 9, size).astype("float32") for size in (shape, shape[1]))
    assert np.array_equal(sum_of_products(x, row, [0]), (x * row).sum(0))


def test_a_loop_has_more_positions_than_32_bits_count():
    column, row = np.arange(66_000, dtype="int32"), np.arange(66_001, dtype="int32")
    exact = int(column.sum(dtype="int64")) * int(row.sum(dtype="int64"))
    assert int(sum_of_products(column[:, None], row, [0, 1])) % 2**32 == exact % 2**32

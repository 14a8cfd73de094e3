"""What each of two ranks checks, for test_mpi.py. usage: mpi_checks.py CHECK"""

import sys

import numpy as np
import pytest
import tapeline as tl
from tapeline import mpi

OWN = 1.0 + mpi.rank  # 1 on one rank, and 2 on the other


def every_way(function, *arguments):
    """The function's results eagerly, and on each call of a compiled trace."""
    yield function(*arguments)
    for backend in tl.tracing_backends():
        compiled = tl.jit(function, backend=backend, fullgraph=True)
        yield from (compiled(*arguments) for _ in range(3))
        assert compiled.trace_count == 1


def values():
    def exchange(x, counts):
        sums = mpi.all_reduce({"x": x.T * 2, "counts": counts, "none": x[:0]})
        return sums["x"], sums["counts"], mpi.broadcast(x > 2, 1), mpi.all_gather(x) + 1

    x = np.arange(6.0).reshape(2, 3)
    expected = [6 * x.T, [-1], 2 * x > 2, np.stack([x, 2 * x]) + 1]
    for results in every_way(exchange, tl.asarray(OWN * x), tl.asarray([mpi.rank - 1])):
        for result, value in zip(results, expected, strict=True):
            np.testing.assert_array_equal(np.asarray(result), value, strict=True)


def gradients():
    # Each pair is a rank's loss, and both ranks' gradients of the sum of the losses at x = (1, 2).
    losses = [
        (lambda x: OWN * mpi.all_reduce(x) ** 2, [18, 18]),
        (lambda x: x * mpi.broadcast(x, 1), [2, 5]),
        (lambda x: OWN * tl.prod(mpi.all_gather(x)), [6, 3]),
        (tl.checkpoint(lambda x: mpi.all_reduce(x * x) * x), [11, 17]),
        (lambda x: tl.fori_loop(0, 2, lambda _, y: mpi.all_reduce(y) * x, x), [27, 27]),
    ]
    for loss, expected in losses:
        for gradient in [*every_way(tl.grad(loss), tl.asarray(OWN)), tl.grad(tl.jit(loss))(OWN)]:
            assert gradient.item() == expected[mpi.rank]
    assert tl.jvp(mpi.all_reduce, (OWN,), (10 * OWN,))[1].item() == 30


def mistakes():
    with pytest.raises(ValueError, match="ranks differ"):
        mpi.all_reduce(tl.zeros(2 + mpi.rank))
    with pytest.raises(ValueError, match="no such root"):
        mpi.broadcast(tl.zeros(2), 2)
    with pytest.raises(ValueError, match="32 or 64 bits"):
        mpi.all_reduce(tl.zeros(2, dtype=tl.float16))
    assert mpi.all_reduce(tl.asarray(OWN)) == 3
    if mpi.rank == 0:  # The other rank ends here.
        with pytest.raises(tl.Error, match="another rank has ended"):
            mpi.all_reduce(tl.asarray(OWN))


def exception():
    if mpi.rank == 1:
        raise RuntimeError("rank 1 gives up")
    mpi.all_reduce(tl.asarray(OWN))


if __name__ == "__main__":
    assert mpi.size == 2
    globals()[sys.argv[1]]()

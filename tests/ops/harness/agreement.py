"""Whether another way to run a random program agrees with the eager one.

Backends may round differently, and a program can magnify that without limit: think of the floor of
a sum. So a result that differs is judged by how far the eager one moves when the program's
roundings are jittered.
"""

import contextlib
import functools

import numpy as np

from harness import ways
from harness.abi import Error
from harness.compare import assert_close, same_bits
from harness.dtypes import is_float, widen
from harness.random_program import jitter

JITTERS = 6
SPREADS_ALLOWED = 8


def without_explained_errors(result, expected, jittered):
    """Gives `result`, but with the expected value wherever the jitter accounts for the error."""
    got, want = widen(result), widen(expected)
    is_explained = np.zeros(want.shape, bool)
    for sample in map(widen, jittered):
        has_moved = (sample != want) & ((sample == sample) | (want == want))
        if is_float(result):
            spread = np.abs(sample - want)
            has_moved &= ~np.isfinite(spread) | (np.abs(got - want) <= SPREADS_ALLOWED * spread)
        is_explained |= has_moved
    return np.where(is_explained, expected, result)


def check_agreement(draft, transform, other_ways):
    """`transform` makes the program to run of the draft's. `other_ways` are by name."""

    @functools.cache
    def jittered():
        samples = []
        for i in range(2 * JITTERS):
            with contextlib.suppress(Error):  # A divisor may have become zero.
                samples += ways.eager([transform(draft.program(jitter(i // 2, (-1) ** i)))])
        return samples

    program = transform(draft.program())
    expected = ways.eager([program])[0]
    for where, way in other_ways.items():
        results = way([program])[0]
        assert [r is None for r in results] == [e is None for e in expected], where
        for i, (result, value) in enumerate(zip(results, expected, strict=True)):
            if not same_bits([result], [value]):
                assert (result.dtype, result.shape) == (value.dtype, value.shape), where
                with np.errstate(all="ignore"):
                    rest = without_explained_errors(result, value, [s[i] for s in jittered()])
                try:
                    assert_close(rest, value, value.dtype, slack=4)
                except AssertionError as error:
                    raise AssertionError(f"{where}, result {i}: {error}\n{draft}") from None

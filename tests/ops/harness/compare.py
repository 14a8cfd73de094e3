"""Compares results with what is expected of them."""

import numpy as np

from harness.dtypes import HALVES, finfo, is_float, widen


def same_bits(results, others):
    def key(array):
        return None if array is None else (array.dtype, array.shape, array.tobytes())

    return [key(array) for array in results] == [key(array) for array in others]


def _allowed_error(expected, dtype, ulps, slack):
    info = finfo(dtype)
    size = np.abs(expected)
    if ulps is not None:
        exponent = np.frexp(np.maximum(size, float(info.smallest_normal)))[1] - 1
        return ulps * np.ldexp(float(info.eps), exponent)
    sample = size.ravel()[:: size.size // 1000 + 1]
    sample = sample[np.isfinite(sample)]
    typical = max(1, np.median(sample)) if sample.size else 1
    return slack * (4 if dtype.name in HALVES else 16) * float(info.eps) * (size + typical)


def _wrong_floats(actual, expected, ulps, slack):
    got, want = widen(actual), expected.astype("float64")
    rounded = widen(want.astype(actual.dtype))
    right = (got == rounded) | (np.isnan(got) & np.isnan(want))
    right |= np.isfinite(want) & (
        np.abs(got - want) <= _allowed_error(want, actual.dtype, ulps, slack)
    )
    if ulps is not None:
        right &= (want != 0) | (np.signbit(got) == np.signbit(want))
    return ~right


def assert_close(actual, expected, dtype, *, ulps=None, slack=1, inputs=()):
    """`expected` may be more precise than `dtype`. `inputs` only serve the message."""
    assert actual.dtype == dtype, f"the dtype is {actual.dtype}, not {dtype}"
    assert actual.shape == expected.shape, f"the shape is {actual.shape}, not {expected.shape}"
    with np.errstate(all="ignore"):
        wrong = (
            _wrong_floats(actual, expected, ulps, slack) if is_float(actual) else actual != expected
        )
    if wrong.any():
        at = tuple(int(i) for i in np.argwhere(wrong)[0])
        given = [x[at].item() for x in inputs if x.shape == actual.shape]
        raise AssertionError(
            f"{wrong.sum()} of {wrong.size} are wrong; at {list(at)} it is {actual[at].item()!r}, "
            f"not {expected[at].item()!r}" + (f" (inputs there: {given})" if given else "")
        )

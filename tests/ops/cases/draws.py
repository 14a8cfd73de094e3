"""Random draws and dropout, against Threefry written out in NumPy, and their distributions."""

import numpy as np
from harness.case import DTYPE, Case, Constant, Fails, Holds, Variable, normal
from harness.dtypes import INTEGERS, finfo
from harness.elementwise import INF, LARGE, NAN
from scipy import stats

KEY = np.array(0x0123456789ABCDEF, "uint64")
GROUP = 64
SIGNIFICANCE = 1e-4


def threefry(key, counters):
    """The low and the high words for each counter."""
    schedule = [int(key) & 0xFFFFFFFF, int(key) >> 32]
    schedule.append(schedule[0] ^ schedule[1] ^ 0x1BD11BDA)
    low = counters.astype("uint32") + np.uint32(schedule[0])
    high = (counters >> np.uint64(32)).astype("uint32") + np.uint32(schedule[1])
    for stage in range(1, 6):
        for rotation in (13, 15, 26, 6) if stage % 2 else (17, 29, 16, 24):
            low = low + high
            high = (high << rotation | high >> 32 - rotation) ^ low
        low = low + np.uint32(schedule[stage % 3])
        high = high + np.uint32(schedule[(stage + 1) % 3]) + np.uint32(stage)
    return low, high


def bits(key, shape):
    low, high = threefry(key, np.arange(np.prod(shape), dtype="uint64"))
    return (low + (high.astype("uint64") << np.uint64(32))).reshape(shape)


def uniform(key, shape, dtype):
    if dtype == "float64":
        return (bits(key, shape) >> np.uint64(12)) * 2.0**-52
    size, digits = int(np.prod(shape)), finfo(dtype).nmant + 1
    halves = threefry(key, np.arange((size // GROUP + 1) * GROUP, dtype="uint64"))
    words = np.concatenate([half.reshape(-1, GROUP) for half in halves], 1).ravel()
    return (words[:size] >> 32 - digits).reshape(shape) * 2.0**-digits


def dropout(x, key, rate):
    kept = uniform(key, x.shape, "float32") >= np.float32(rate)
    return np.where(kept, x / (1 - rate) if rate < 1 else x, 0.0)


def is_normal(outputs, key, shape, dtype):
    x = outputs[0].astype("float64")
    assert list(x.shape) == shape
    assert stats.kstest(x.ravel(), "norm").pvalue > SIGNIFICANCE
    # These lags pair the two values that share a radius.
    for lag in (1, GROUP // 2, GROUP):
        for y in (x.ravel(), x.ravel() ** 2):
            assert stats.pearsonr(y[lag:], y[:-lag]).pvalue > SIGNIFICANCE


def is_even(outputs, key, shape, low, high, dtype):
    assert (outputs[0].dtype.name, list(outputs[0].shape)) == (dtype, shape)
    offsets = [value - low for value in outputs[0].tolist()]
    assert min(offsets) >= 0 and max(offsets) < high - low
    for classes in ([n * 3 // (high - low) for n in offsets], [n % 3 for n in offsets]):
        assert stats.chisquare(np.bincount(classes, minlength=3)).pvalue > SIGNIFICANCE


def is_shuffled(outputs, key, count):
    assert sorted(outputs[0]) == list(range(count))
    if count > 100:
        assert stats.spearmanr(outputs[0], range(count)).pvalue > SIGNIFICANCE


def integer_draw(low, high, dtype=DTYPE):
    return {"shape": [3000], "low": low, "high": high, "dtype": dtype}


def dropouts():
    for op in ["Dropout", "DropoutGrad"]:
        yield Case(op, [normal(7, 41), KEY], dropout, {"rate": 0.3})
        yield Case(op, lambda: [normal(LARGE), KEY], dropout, {"rate": 0.1}, large=True)
    for rate in [0.0, 1.0]:
        yield Case("Dropout", [[1.0, INF, NAN], KEY], dropout, {"rate": rate})
    for rate in [-0.1, 1.5, NAN]:
        yield Fails("Dropout", [normal(2), KEY], "INVALID_ARGUMENT", "rate", {"rate": rate})


ONCE = {"dtypes": ("uint64",)}
INVALID = "INVALID_ARGUMENT"

CASES = [
    # The test vector that was published with the algorithm.
    Case("RandomBits", [KEY * 0], np.array(0x99BA4EFE6B200159, "uint64"), {"shape": []}, **ONCE),
    Case("RandomBits", [KEY], bits, {"shape": [3, 50]}, **ONCE),
    Case("RandomBits", [KEY, Constant(np.array([2, 3]))], bits(KEY, [2, 3]), **ONCE),
    Case("RandomUniform", [KEY], uniform, {"shape": [7, 41], "dtype": DTYPE}, ulps=0),
    Case("RandomUniform", [KEY], uniform, {"shape": [0, 2], "dtype": DTYPE}),
    Case("RandomUniform", [KEY], uniform, {"shape": [LARGE], "dtype": DTYPE}, ulps=0, large=True),
    Case("RandomNormal", [KEY], Holds(is_normal), {"shape": [100, 333], "dtype": DTYPE}),
    Case("RandomInteger", [KEY], Holds(is_even), integer_draw(2, 128), dtypes=INTEGERS),
    Case("RandomInteger", [KEY], Holds(is_even), integer_draw(-128, -2), dtypes=("int8",)),
    # Without rejection, every third value of this range would be twice as likely.
    Case("RandomInteger", [KEY], Holds(is_even), integer_draw(-(2**63), 2**62), dtypes=("int64",)),
    *(
        Case("RandomPermutation", [KEY], Holds(is_shuffled), {"count": n}, **ONCE)
        for n in (0, 1, 999)
    ),
    Case(
        "NextRandomKey",
        [Variable(KEY)],
        (KEY, np.array(int(KEY) + 0x9E3779B97F4A7C15, "uint64")),
        **ONCE,
    ),
    *dropouts(),
    Fails("RandomBits", [np.array(1)], INVALID, "uint64 scalar", {"shape": [2]}),
    Fails("RandomNormal", [KEY], INVALID, "must be a float", {"shape": [2], "dtype": "int32"}),
    Fails("RandomInteger", [KEY], INVALID, "empty", integer_draw(3, 3, "int32")),
    Fails("RandomInteger", [KEY], INVALID, "does not fit", integer_draw(0, 129, "int8")),
    Fails("RandomInteger", [KEY], INVALID, "does not fit", integer_draw(-1, 1, "uint64")),
    Fails("RandomPermutation", [KEY], INVALID, "negative", {"count": -1}),
]

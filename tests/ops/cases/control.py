"""The ops that hold functions. Random programs, and the conformance suite, test how they nest."""

import numpy as np
from harness.case import Body, Case, Fails, normal, uniform
from harness.dtypes import WIDE_FLOATS

BAD = "INVALID_ARGUMENT"
X, Y, ROWS = normal(2, 3), normal(3), normal(4, 3)
YES, NO = np.array(True), np.array(False)

WAVE = Body(lambda f, x, y: [f.Mul(f.Sin(x), y), y], [X, Y])
SQUARE = Body(lambda f, x, y: [f.Square(x), f.Neg(y)], [X, Y])
BRANCHES = {"if_true": WAVE, "if_false": SQUARE}


def wave(x, y, **_):
    return np.sin(x) * y, y


def grown(x, limit, **_):
    while x.sum() < limit:
        x = 1.5 * x + np.sin(x) ** 2
    return x


def grow(f, x, limit):
    return [f.Add(f.Mul(x, f.Scalar(value=1.5, dtype=x.dtype)), f.Square(f.Sin(x)))]


GROWTH = {
    "condition": Body(lambda f, x, limit: [f.Less(f.Sum(x), limit)], [Y, 0.0]),
    "body": Body(grow, [Y, 0.0]),
    "num_carries": 1,
}


def scanned(carry, rows, scale, reverse, **_):
    ys = np.zeros_like(rows)
    for i in sorted(range(len(rows)), reverse=reverse):
        carry, ys[i] = np.sin(carry * scale + rows[i]), carry * rows[i]
    return carry, ys


def scan(length, reverse=False):
    def step(f, carry, row, scale):
        return [f.Sin(f.Add(f.Mul(carry, scale), row)), f.Mul(carry, row)]

    counts = {"num_carries": 1, "num_xs": 1, "length": length}
    return {"body": Body(step, [Y, Y, 0.0]), **counts, "reverse": reverse}


def wave_gradients(x, y, weights, **_):
    return weights * np.cos(x) * y, (weights * np.sin(x)).sum(0)


def wide(op, inputs, reference, attrs):
    return Case(op, inputs, reference, attrs, dtypes=WIDE_FLOATS)


CASES = [
    Case("Call", [X, Y], wave, {"function": WAVE}),
    Case("Checkpoint", [X, Y], wave, {"function": WAVE}),
    Fails("Checkpoint", [X, normal(4)], BAD, r"\[4\]", {"function": WAVE}),
    Case("If", [YES, X, Y], lambda _, x, y, **__: wave(x, y), BRANCHES),
    Case("If", [NO, X, Y], lambda _, x, y, **__: (x * x, -y), BRANCHES),
    Fails("If", [np.array([True, False]), X, Y], BAD, "scalar", BRANCHES),
    Fails("If", [1.0, X, Y], BAD, "bool", BRANCHES),
    *(wide("While", [uniform(0.1, 0.3, 3), limit], grown, GROWTH) for limit in (-1.0, 9.0)),
    Fails("While", [Y, 0.0], BAD, "carries", GROWTH | {"num_carries": 2}),
    wide("Scan", [Y, ROWS, 0.7], scanned, scan(4)),
    wide("Scan", [Y, ROWS, 0.7], scanned, scan(-1, reverse=True)),
    wide("Scan", [Y, ROWS[:0], 0.7], scanned, scan(0)),
    Fails("Scan", [Y, ROWS, 0.7], BAD, r"\[4, 3\]", scan(5)),
    *(
        wide(
            op,
            [X, Y, normal(2, 3)],
            wave_gradients,
            {"function": WAVE, "targets": [0], "sources": [0, 1]},
        )
        for op in ("Vjp", "LoopVjp")
    ),
    Case("Afresh", [X], lambda x: x, ulps=0),
    *(Case("CheckBranch", [taken], (), {"taken": bool(taken)}) for taken in (YES, NO)),
    Fails("CheckBranch", [NO], BAD, "another branch", {"taken": True}),
]

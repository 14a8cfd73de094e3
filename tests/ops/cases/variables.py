"""Reading and writing variables."""

import numpy as np
from harness.case import Case, Fails, Variable, normal
from harness.dtypes import ALL, NUMBERS

WRITES = {
    "AssignVariable": (lambda old, value: value, ALL),
    "AssignAddVariable": (np.add, NUMBERS),
    "AssignSubVariable": (np.subtract, NUMBERS),
}


def assign_slice(old, update, begin, end, step):
    new = old.copy()
    new[tuple(map(slice, begin, end, step))] = update
    return new


BOUNDS = {"begin": [-1, 1], "end": [0, 9], "step": [-2, 1]}

CASES = [
    *(
        Case(
            "AssignSliceVariable",
            [Variable(normal(4, 5) * 9), x],
            assign_slice,
            BOUNDS,
            dtypes=d,
            ulps=0,
        )
        for x, d in [(normal(2, 4) * 9, ALL), (normal(), None)]
    ),
    Fails(
        "AssignSliceVariable", [Variable(normal(4, 5)), normal(3)], "INVALID_ARGUMENT", "", BOUNDS
    ),
    Case("ReadVariable", [Variable(normal(2, 3) * 9)], lambda x: (x, x), dtypes=ALL, ulps=0),
    Case("ReadVariable", [Variable(normal(3))], lambda x: (x, x), gradients=[1.0]),
    # No gradient flows through state.
    Case(
        "NewVariable", [normal(2, 3) * 9], lambda x: x, dtypes=ALL, ulps=0, order=0, gradients=[0.0]
    ),
]
for op, (reference, dtypes) in WRITES.items():
    CASES += [
        Case(op, [Variable(normal(2, 19) * 9), normal(2, 19) * 9], reference, dtypes=dtypes),
        Case(op, [Variable(normal()), normal()], reference, ulps=0.5),
        Case(op, [Variable(normal(0, 2)), normal(0, 2)], reference),
        Fails(op, [Variable(normal(2)), normal(3)], "INVALID_ARGUMENT", r"\[3\]"),
        Fails(op, [Variable(normal(2)), np.zeros(2, "int32")], "INVALID_ARGUMENT", "int32"),
        Fails(op, [normal(2), normal(2)], "INVALID_ARGUMENT", "variable"),
    ]

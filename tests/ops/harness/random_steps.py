"""The steps that a random program is made of.

Each maker is given a draft and one of its values, and proposes (op, inputs, attrs). A proposal
need not be valid: those that the eager context refuses are dropped.
"""

import functools

import numpy as np

from harness.abi import op_table
from harness.dtypes import ALL, WIDE_FLOATS

# Ops that move or choose values, and so round nothing.
EXACT = {
    *("Reshape", "Transpose", "BroadcastTo", "ExpandDims", "Slice", "Flip", "Roll", "Tile", "Pad"),
    *("Concat", "Stack", "Split", "Gather", "TakeAlongAxis", "SliceUpdate", "ScatterUpdate"),
    *("Tril", "Sort", "Select", "Max", "Min", "Maximum", "Minimum", "Neg", "Abs", "Sign", "Relu"),
    *("Floor", "Ceil", "Round", "Trunc", "Clip", "CopySign", "Cast", "Copy", "StopGradient"),
    *("ReadVariable", "AssignVariable", "Less", "Greater", "Equal", "ArgMax", "ArgMin"),
}
COMMON = ["Add", "Sub", "Mul", "Div", "Neg", "Maximum", "Exp", "Tanh", "Relu", "Less", "Square"]


@functools.cache
def _elementwise_ops():
    return [
        name
        for name, op in op_table().items()
        if "elementwise" in op["traits"]
        and not op["internal"]
        and all("default" in attr for attr in op["attrs"])
    ]


def elementwise(draft, x):
    op = draft.pick(COMMON if draft.chance(0.5) else _elementwise_ops())
    others = [draft.partner(x) for _ in op_table()[op]["inputs"][1:]]
    return op, draft.shuffled([x, *others]), {}


def select(draft, x):
    return "Select", [draft.partner(x, "bool"), x, draft.partner(x)], {}


def cast(draft, x):
    return "Cast", [x], {"dtype": draft.pick(WIDE_FLOATS if draft.chance(0.6) else ALL)}


def reduction(draft, x):
    op = draft.pick(["Sum", "Sum", "Mean", "Max", "Min", "Prod", "LogSumExp", "Var", "Any", "All"])
    axes = [axis for axis in range(x.ndim) if draft.chance(0.5)]
    return op, [x], {"axes": axes if draft.chance(0.8) else None, "keepdims": draft.chance(0.6)}


def along_axis(draft, x):
    op = draft.pick(["Softmax", "LogSoftmax", "CumSum", "ArgMax", "ArgMin", "Sort", "Diff"])
    return op, [x], {"axis": draft.axis(x)}


def layer_norm(draft, x):
    return "LayerNorm", [x, *(draft.like(x, x.shape[-1:]) for _ in range(draft.below(3)))], {}


def matmul(draft, x):
    if draft.chance(0.5):
        return "MatMul", [x, draft.like(x, (*x.shape[-1:], draft.dim()))], {}
    return "MatMul", [draft.like(x, (draft.dim(), *x.shape[-2:][:1])), x], {}


def transpose(draft, x):
    return "Transpose", [x], {"perm": draft.shuffled(range(x.ndim))}


def reshape(draft, x):
    cut = draft.below(x.ndim + 1)
    factor = draft.pick([n for n in range(1, 18) if x.array.size % n == 0])
    shapes = [(*x.shape[:cut], -1), (-1, *x.shape[cut:]), draft.shuffled(x.shape), (factor, -1)]
    return "Reshape", [x], {"shape": draft.pick(shapes)}


def broadcast(draft, x):
    if draft.chance(0.4):
        return "ExpandDims", [x], {"axes": [draft.below(x.ndim + 1)]}
    shape = [draft.dim() if size == 1 else size for size in (*[1] * draft.below(2), *x.shape)]
    return "BroadcastTo", [x], {"shape": shape}


def _bounds(draft, size):
    if draft.chance(0.4):
        return 0, size, 1
    low, high = sorted([draft.below(size + 1), draft.below(size + 1)])
    step = draft.pick([1, 1, 2, 3, -1, -2])
    return (low, high + 1, step) if step > 0 else (high, low - size - 1, step)


def sliced(draft, x):
    bounds = [_bounds(draft, size) for size in x.shape]
    attrs = {name: [b[i] for b in bounds] for i, name in enumerate(["begin", "end", "step"])}
    if draft.chance(0.7):
        return "Slice", [x], attrs
    shape = x.array[tuple(slice(*b) for b in bounds)].shape
    return "SliceUpdate", [x, draft.like(x, shape)], attrs


def rearrange(draft, x):
    def small_numbers():
        return [draft.below(3) for _ in x.shape]

    axis = draft.axis(x)
    size = x.shape[axis] if x.ndim else 0
    return draft.pick(
        [
            ("Flip", [x], {"axes": [axis]}),
            ("Roll", [x], {"shifts": [draft.below(7) - 3], "axes": [axis]}),
            ("Tile", [x], {"repeats": [n or 1 for n in small_numbers()]}),
            ("Pad", [x], {"before": small_numbers(), "after": small_numbers()}),
            ("Split", [x], {"sizes": [size // 3, size - size // 3], "axis": axis}),
            ("Tril", [x], {"k": draft.below(3) - 1}),
            ("StopGradient", [x], {}),
        ]
    )


def join(draft, x):
    parts = [x, *(draft.like(x, x.shape) for _ in range(draft.below(3)))]
    return draft.pick(["Concat", "Stack"]), parts, {"axis": draft.axis(x)}


def index(draft, x):
    axis = draft.below(max(x.ndim, 1))
    size = x.shape[axis] if x.ndim else 0
    numbers = [draft.below(2 * size) - size for _ in range(draft.dim() if size else 0)]
    indices = draft.new_input(np.array(numbers, draft.pick(["int32", "int64"])))
    if draft.chance(0.6):
        return "Gather", [x, indices], {"axis": axis}
    updates = draft.like(x, (*x.shape[:axis], len(numbers), *x.shape[axis + 1 :]))
    return draft.pick(["ScatterAdd", "ScatterUpdate"]), [x, updates, indices], {"axis": axis}


def use_variable(draft, x):
    variable = draft.variable_like(x)
    if draft.chance(0.5):
        return "ReadVariable", [variable], {}
    op = draft.pick(["AssignVariable", "AssignAddVariable", "AssignSubVariable"])
    return op, [variable, x], {}


MAKERS = [
    *[elementwise] * 16,
    *[reduction] * 5,
    *[cast, transpose, reshape, broadcast, sliced, use_variable] * 2,
    *[select, along_axis, layer_norm, matmul, rearrange, join, index],
]

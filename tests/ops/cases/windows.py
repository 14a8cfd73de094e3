"""Convolution and pooling. The references visit one tap of the window at a time."""

import itertools

import numpy as np
from harness.case import Case, Fails, distinct, integers, normal
from harness.dtypes import FLOATS, WIDE_FLOATS

INVALID = "INVALID_ARGUMENT"


def tap_positions(shape, window, strides=(1,), padding="valid", pads=(0,) * 4, dilations=(1,)):
    """For each tap and output pixel, the row and column read, or -1 in the padding."""
    axes = []
    for axis in range(2):
        size, taps, stride, dilation = (
            v[axis % len(v)] for v in (shape[1:3], window, strides, dilations)
        )
        span = (taps - 1) * dilation + 1
        before, after = pads[2 * axis : 2 * axis + 2]
        if padding == "same":
            total = max((-(-size // stride) - 1) * stride + span - size, 0)
            before, after = total // 2, total - total // 2
        padded = np.pad(np.arange(size), (before, after), constant_values=-1)
        axes.append(
            [
                padded[t * dilation : len(padded) - span + 1 + t * dilation : stride]
                for t in range(taps)
            ]
        )
    return [np.ix_(rows, columns) for rows, columns in itertools.product(*axes)]


def gather(x, taps, fill=0.0):
    """Patches as [tap, image, row, column, channel]."""
    padded = np.pad(x, [(0, 0), (0, 1), (0, 1), (0, 0)], constant_values=fill)
    return np.stack([padded[:, rows, columns] for rows, columns in taps])


def scatter(patches, taps, shape):
    """The adjoint of `gather`."""
    padded = np.zeros(np.add(shape, (0, 1, 1, 0)))
    for patch, (rows, columns) in zip(patches, taps, strict=True):
        padded[:, rows, columns] += patch
    return padded[:, :-1, :-1]


def grouped(x, groups):
    return x.reshape(*x.shape[:-1], groups, x.shape[-1] // groups)


def by_tap(kernel, groups):
    """A filter as [tap, input, group, output]."""
    return grouped(kernel.reshape(kernel.shape[0] * kernel.shape[1], *kernel.shape[2:]), groups)


def convolve(x, kernel, groups=1, **window):
    patches = grouped(gather(x, tap_positions(x.shape, kernel.shape[:2], **window)), groups)
    y = np.einsum("tnhwgi,tigo->nhwgo", patches, by_tap(kernel, groups), optimize=True)
    return y.reshape(*y.shape[:3], kernel.shape[3])


def input_gradient(dy, kernel, input_shape, groups=1, **window):
    patches = np.einsum(
        "nhwgo,tigo->tnhwgi", grouped(dy, groups), by_tap(kernel, groups), optimize=True
    )
    taps = tap_positions(input_shape, kernel.shape[:2], **window)
    return scatter(patches.reshape(*patches.shape[:4], input_shape[3]), taps, input_shape)


def filter_gradient(x, dy, filter_shape, groups=1, **window):
    patches = grouped(gather(x, tap_positions(x.shape, filter_shape[:2], **window)), groups)
    return np.einsum("tnhwgi,nhwgo->tigo", patches, grouped(dy, groups), optimize=True).reshape(
        filter_shape
    )


def output_shape(shape, taps, channels):
    rows, columns = taps[0]
    return shape[0], rows.size, columns.size, channels


def convolutions(x, kernel, groups=1, *, draw=normal, options=None, **window):
    """The three ops on one geometry."""
    y = output_shape(x, tap_positions(x, kernel[:2], **window), kernel[3])
    options = options or {"dtypes": WIDE_FLOATS}
    return [
        Case(
            op,
            lambda a=a, b=b: [draw(*a), draw(*b)],
            reference,
            {"groups": groups, **window, **shape},
            **options,
        )
        for op, a, b, reference, shape in [
            ("Conv2D", x, kernel, convolve, {}),
            ("Conv2DBackpropInput", y, kernel, input_gradient, {"input_shape": list(x)}),
            ("Conv2DBackpropFilter", x, y, filter_gradient, {"filter_shape": list(kernel)}),
        ]
    ]


def large_convolutions(*geometry, **window):
    """Sums of small whole numbers are exact in any order, and through Winograd's transforms."""
    options = {**VALUES_ONLY, "slack": 0}
    return convolutions(
        *geometry, draw=lambda *shape: integers(-3, 4, *shape), options=options, **window
    )


def pool_taps(shape, window, strides=None, **padding):
    return tap_positions(shape, window, strides or window, **padding)


def max_pool(x, **attrs):
    return gather(x, pool_taps(x.shape, **attrs), -np.inf).max(0)


def even_shares(shape, taps):
    inside = gather(np.ones(shape), taps)
    return inside / inside.sum(0)


def maximum_shares(x, taps):
    patches = gather(x, taps, -np.inf)
    is_max = gather(np.ones(x.shape), taps) * ~(patches < patches.max(0))
    return is_max / is_max.sum(0)


def avg_pool(x, **attrs):
    taps = pool_taps(x.shape, **attrs)
    return (gather(x, taps) * even_shares(x.shape, taps)).sum(0)


def avg_pool_grad(dy, input_shape, **attrs):
    taps = pool_taps(input_shape, **attrs)
    return scatter(dy * even_shares(input_shape, taps), taps, input_shape)


def max_pool_grad(x, dy, **attrs):
    taps = pool_taps(x.shape, **attrs)
    return scatter(dy * maximum_shares(x, taps), taps, x.shape)


def max_pool_grad_grad(x, tangent, **attrs):
    taps = pool_taps(x.shape, **attrs)
    return (gather(tangent, taps) * maximum_shares(x, taps)).sum(0)


def with_ties(*shape):
    return integers(0, 3, *shape)


def poolings(x, draw=distinct, *, options=None, **attrs):
    """The five ops on one geometry."""
    y = output_shape(x, pool_taps(x, **attrs), x[3])
    options = options or {"dtypes": WIDE_FLOATS}
    return [
        Case("MaxPool", lambda: [draw(*x)], max_pool, attrs, ulps=0.5, **options),
        Case("MaxPoolGrad", lambda: [draw(*x), normal(*y)], max_pool_grad, attrs, **options),
        Case(
            "MaxPoolGradGrad", lambda: [draw(*x), normal(*x)], max_pool_grad_grad, attrs, **options
        ),
        Case("AvgPool", lambda: [normal(*x)], avg_pool, attrs, **options),
        Case(
            "AvgPoolGrad",
            lambda: [normal(*y)],
            avg_pool_grad,
            {**attrs, "input_shape": list(x)},
            **options,
        ),
    ]


def bad_convolution(message, x=(1, 4, 4, 2), kernel=(3, 3, 2, 2), **attrs):
    return Fails("Conv2D", [normal(*x), normal(*kernel)], INVALID, message, attrs)


def image(rows):
    return np.array(rows, "float64")[None, :, :, None]


def with_infinity(*shape):
    ones = np.ones(shape)
    ones[0, 5, 5, 0] = np.inf
    return ones


EVERY_FLOAT = {"dtypes": FLOATS}
VALUES_ONLY = {"dtypes": WIDE_FLOATS, "order": 0}
LARGE = {"large": True, "slack": 2}

CASES = [
    Case(
        "Conv2D",
        [image([[1, 2, 3], [4, 5, 6]]), np.reshape([1.0, 10.0], (1, 2, 1, 1))],
        image([[21, 32, 3], [54, 65, 6]]),
        {"padding": "same"},
    ),
    *convolutions((2, 4, 5, 2), (3, 3, 2, 3), padding="same", options=EVERY_FLOAT),
    *convolutions((1, 8, 7, 1), (3, 2, 1, 2), strides=[2, 3]),
    *convolutions((1, 6, 7, 2), (2, 3, 2, 2), padding="same", strides=[2], dilations=[3, 2]),
    *convolutions(
        (1, 3, 3, 2), (2, 2, 2, 1), padding="explicit", pads=[3, 0, 1, 4], strides=[1, 2]
    ),
    *convolutions((2, 5, 4, 3), (1, 1, 3, 2), strides=[2]),
    *convolutions((1, 3, 3, 2), (2, 2, 2, 2), strides=[1 << 30]),
    *convolutions((1, 4, 4, 4), (3, 3, 2, 6), 2, padding="same"),
    *convolutions((1, 4, 4, 3), (2, 2, 1, 6), 3),
    *convolutions((2, 5, 5, 3), (3, 3, 1, 3), 3, padding="same", strides=[2]),
    *large_convolutions((2, 9, 9, 70), (3, 3, 1, 70), 70, padding="same"),
    *[
        case
        for taps, stride in itertools.product([3, 4, 5, 7], [1, 2])
        for case in large_convolutions(
            (2, 6, 19, 21), (taps, taps, 1, 21), 21, padding="same", strides=[stride]
        )
    ],
    *convolutions((1, 5, 11, 2), (2, 3, 1, 2), 2, strides=[3, 2], dilations=[2, 3]),
    *convolutions((1, 2, 2, 2), (3, 3, 1, 2), 2, padding="explicit", pads=[4, 0, 5, 4]),
    *convolutions((0, 3, 3, 2), (2, 2, 1, 2), 2),
    *large_convolutions((2, 6, 7, 64), (3, 3, 8, 128), 8, padding="same"),
    *large_convolutions((2, 13, 13, 256), (3, 3, 256, 70), padding="same"),
    *large_convolutions((3, 9, 8, 19), (3, 3, 19, 17)),
    *large_convolutions((5, 21, 19, 64), (3, 3, 64, 50), strides=[2]),
    *large_convolutions((3, 17, 19, 96), (2, 3, 48, 260), 2, dilations=[2], padding="same"),
    *large_convolutions((9, 12, 13, 16), (3, 3, 16, 70), padding="explicit", pads=[4, 0, 1, 3]),
    *large_convolutions((2, 131, 90, 17), (3, 3, 1, 17), 17, padding="same", strides=[2, 1]),
    *large_convolutions((1, 300, 200, 6), (2, 3, 3, 8), 2, strides=[3, 1], dilations=[2]),
    *large_convolutions((131, 30, 30, 3), (3, 3, 3, 4), padding="same"),
    *convolutions((0, 3, 3, 2), (2, 2, 2, 2)),
    *convolutions((1, 3, 3, 0), (2, 2, 0, 2), padding="same"),
    *convolutions((1, 3, 3, 2), (2, 2, 2, 0), padding="same"),
    *convolutions((16, 28, 28, 32), (3, 3, 32, 64), padding="same", options=LARGE),
    Case(
        "Conv2D",
        [with_infinity(2, 12, 12, 16), np.ones((3, 3, 16, 16))],
        convolve,
        dtypes=WIDE_FLOATS,
    ),
    bad_convolution("rank 4", x=(4, 4, 2)),
    bad_convolution("channels", kernel=(3, 3, 3, 2)),
    bad_convolution("channels", kernel=(3, 3, 1, 3), groups=2),
    bad_convolution("groups", groups=0),
    bad_convolution("does not fit", dilations=[2]),
    bad_convolution("strides", strides=[0]),
    bad_convolution("strides", strides=[1, 1, 1]),
    bad_convolution("'full'", padding="full"),
    bad_convolution("explicit", pads=[1, 1, 1, 1]),
    bad_convolution("pads", padding="explicit", pads=[0, 0, -1, 0]),
    bad_convolution("too large", padding="same", dilations=[1 << 30]),
    Fails(
        "Conv2DBackpropInput",
        [normal(1, 3, 3, 2), normal(3, 3, 2, 2)],
        INVALID,
        r"\[1, 2, 2, 2\]",
        {"input_shape": [1, 4, 4, 2]},
    ),
    *poolings((2, 4, 4, 3), window=[2], options=EVERY_FLOAT),
    *poolings((1, 5, 7, 2), window=[2, 3]),
    *poolings((1, 3, 6, 1), window=[3]),
    *poolings((1, 5, 6, 2), window=[3], strides=[2, 1], padding="same"),
    *poolings((1, 5, 5, 1), window=[2], strides=[3], padding="explicit", pads=[1, 0, 0, 1]),
    *poolings((0, 4, 4, 2), window=[2]),
    *poolings((2, 6, 6, 19), with_ties, window=[2], options=VALUES_ONLY),
    *poolings(
        (1, 61, 50, 35), with_ties, window=[3], strides=[2], padding="same", options=VALUES_ONLY
    ),
    *poolings((3, 70, 40, 17), with_ties, window=[4, 3], strides=[1], options=VALUES_ONLY),
    *poolings((16, 32, 32, 64), normal, window=[2], options=LARGE),
    Case(
        "MaxPool",
        [image([[1, 5], [5, 2]])],
        image([[5]]),
        {"window": [2]},
        order=0,
        gradients=[image([[0, 0.5], [0.5, 0]])],
    ),
    Case(
        "MaxPool",
        [image([[np.nan, 1, 1, np.nan, -np.inf, -np.inf]])],
        image([[np.nan, np.nan, -np.inf]]),
        {"window": [1, 2]},
    ),
    Fails("MaxPool", [normal(1, 2, 2, 1)], INVALID, "does not fit", {"window": [3]}),
    Fails("MaxPool", [normal(1, 2, 2, 1)], INVALID, "window", {"window": [0]}),
    Fails(
        "AvgPool",
        [normal(1, 2, 2, 1)],
        INVALID,
        "pads",
        {"window": [2], "padding": "explicit", "pads": [2, 0, 0, 0]},
    ),
]

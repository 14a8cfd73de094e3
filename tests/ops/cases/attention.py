"""Attention and its gradient ops."""

import numpy as np
from harness.case import Case, Fails, booleans, normal
from harness.dtypes import FLOATS, WIDE_FLOATS

INVALID = "INVALID_ARGUMENT"


def scale_of(q, scale):
    return q.shape[-1] ** -0.5 if scale is None else scale


def weigh(q, k, mask=0.0, causal=False, scale=None):
    mask = np.asarray(mask)
    scores = scale_of(q, scale) * q @ k.mT + (
        np.where(mask, 0, -np.inf) if mask.dtype == bool else mask
    )
    if causal:
        scores = np.where(np.tri(*scores.shape[-2:], dtype=bool), scores, -np.inf)
    powers = np.exp(scores - scores.max(-1, keepdims=True, initial=-1e300))
    return powers / np.maximum(powers.sum(-1, keepdims=True), 1e-300)


def attention(q, k, v, *mask, **attrs):
    return weigh(q, k, *mask, **attrs) @ v


def score_gradient(q, k, v, dy, *mask, **attrs):
    weights, gradient = weigh(q, k, *mask, **attrs), dy @ v.mT
    return weights * (gradient - (weights * gradient).sum(-1, keepdims=True))


def attention_grad(q, k, v, dy, *mask, **attrs):
    scores = score_gradient(q, k, v, dy, *mask, **attrs) * scale_of(q, attrs.get("scale"))
    return scores @ k, scores.mT @ q, weigh(q, k, *mask, **attrs).mT @ dy


def both(q, k, v, *mask, options=None, **attrs):
    """The forward and the backward op on operands of these shapes."""
    dy = (*np.broadcast_shapes(q[:-2], k[:-2], v[:-2]), q[-2], v[-1])
    options = options or {"dtypes": WIDE_FLOATS}
    return [
        Case(
            op,
            lambda shapes=shapes: [*(normal(*shape) for shape in shapes), *mask],
            reference,
            attrs,
            **options,
        )
        for op, shapes, reference in [
            ("Attention", (q, k, v), attention),
            ("AttentionGrad", (q, k, v, dy), attention_grad),
        ]
    ]


VALUES_ONLY = {"dtypes": WIDE_FLOATS, "order": 0}
# The second query sees no key.
HIDING = np.array([[True, False, True, True], [False] * 4, [False, False, False, True]])

CASES = [
    *both((2, 3, 4), (2, 5, 4), (2, 5, 3), options={"dtypes": FLOATS}),
    *both((4, 2), (5, 2), (5, 3), causal=True, scale=0.3),
    *both((2, 2, 3, 2), (2, 1, 4, 2), (4, 2), normal(2, 1, 4)),
    *both((2, 3, 2), (2, 4, 2), (2, 4, 2), HIDING),
    *both((3, 2), (4, 2), (4, 2), np.where(HIDING, 0.5, -np.inf)),
    *both((2, 1, 3), (2, 4, 3), (2, 4, 2)),
    *both((3, 2), (0, 2), (0, 4)),
    *both((0, 3, 2), (0, 4, 2), (0, 4, 2)),
    *both(
        (2, 300, 19),
        (2, 270, 19),
        (2, 270, 70),
        booleans(2, 1, 270),
        causal=True,
        options=VALUES_ONLY,
    ),
    *both((70, 8), (1100, 8), (1100, 5), normal(70, 1100), options=VALUES_ONLY),
    *both(*[(4, 4, 256, 64)] * 3, options={"large": True}),
    # Scores of 1e4 overflow an exponential unless their maximum is taken off first.
    Case(
        "Attention",
        [[[100.0], [-100.0], [0.0]], [[100.0], [-100.0]], [[1.0], [3.0]]],
        np.array([[1.0], [3.0], [2.0]]),
        order=0,
    ),
    Case("Attention", [[[np.nan], [1.0], [2.0]], normal(4, 1), normal(4, 2)], attention),
    Case(
        "AttentionMaskGrad",
        [normal(2, 3, 2), normal(4, 2), normal(4, 3), normal(2, 3, 3), normal(3, 4)],
        lambda *operands: score_gradient(*operands).sum(0),
    ),
    Fails("Attention", [normal(3), normal(3), normal(3)], INVALID, "rank"),
    Fails("Attention", [normal(3, 2), normal(4, 3), normal(4, 2)], INVALID, "features"),
    Fails("Attention", [normal(3, 2), normal(4, 2), normal(5, 2)], INVALID, "positions"),
    Fails("Attention", [*[normal(3, 2)] * 3, booleans(2, 3, 3)], INVALID, "mask"),
    Fails("Attention", [*[normal(3, 2)] * 3, np.zeros((3, 3), "int32")], INVALID, "mask must be"),
]

"""What ops.py times: each op's inputs, and how each library spells it."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
# It takes the library's module, and then the inputs.
Spelling = Callable[..., Any]


@dataclass(frozen=True)
class Row:
    name: str
    inputs: Callable[[int], list[Array]]  # of about n * n elements
    tapeline: Spelling  # on tapeline.ops
    torch: Spelling | None
    numpy: Spelling | None = None
    has_gradient: bool = True


@functools.lru_cache(maxsize=16)
def normal(*shape: int, seed: int = 0) -> Array:
    return np.random.default_rng([seed, *shape]).standard_normal(shape, np.float32)


def below(bound: int, *shape: int) -> Array:
    return np.random.default_rng(shape).integers(0, bound, shape)


def one(n: int) -> list[Array]:
    return [normal(n, n)]


def two(n: int) -> list[Array]:
    return [normal(n, n), normal(n, n, seed=1)]


def fractions(n: int) -> list[Array]:
    return [1 / (1.1 + abs(normal(n, n)))]


def flat(n: int) -> list[Array]:
    return [normal(n * n)]


def narrow(n: int) -> list[Array]:
    return [normal(n * n // 8, 8)]


def whole(n: int) -> list[Array]:
    return [below(1000, n, n), below(9, n, n) + 1]


def layer(n: int) -> list[Array]:
    return [normal(n, n), normal(n), normal(n, seed=1)]


def images(n: int) -> Array:
    return normal(n // 64 + 1, n // 32 + 4, n // 32 + 4, n // 32 + 4)


def positive_definite(n: int) -> list[Array]:
    x = normal(n // 4, n // 4)
    return [x @ x.T + n * np.eye(n // 4, dtype=x.dtype)]


def call(path: str, *arguments: Any) -> Spelling:
    """The module's function of that name, on the inputs and then these arguments."""
    find = functools.cache(lambda module: functools.reduce(getattr, path.split("."), module))
    return lambda module, *inputs: find(module)(*inputs, *arguments)


def alike(name: str, inputs: Callable[[int], list[Array]], *, has_gradient: bool = True) -> Row:
    """An op that has one name everywhere."""
    function = name.split()[0]
    in_numpy = call(function) if hasattr(np, function) else None
    return Row(name, inputs, call(function), call(function), in_numpy, has_gradient)


def everywhere(name: str, inputs: Callable[[int], list[Array]], spelling: Spelling) -> Row:
    return Row(name, inputs, spelling, spelling, spelling)


def along(name: str, ours: str, torch: str, numpy: str | None, **options: bool) -> list[Row]:
    """An op along the last axis, the first, and a short last one."""
    return [
        Row(
            f"{name} {where}",
            inputs,
            call(ours, axis),
            call(torch, axis),
            call(numpy, axis) if numpy else None,
            **options,
        )
        for where, inputs, axis in [
            ("rows", one, 1),
            ("columns", one, 0),
            ("short rows", narrow, 1),
        ]
    ]


def activation(name: str) -> Row:
    return Row(name, one, call(name), call(f"nn.functional.{name}"))


def convolution(name: str, size: int, *, stride: int = 1, dilation: int = 1, group: int = 0) -> Row:
    """PyTorch is given views of the same channels-last images. `group` counts channels."""

    def inputs(n: int) -> list[Array]:
        channels = max(n // 16, 8)
        side = n // 32 + 6
        return [
            normal(n // 128 + 1, side, side, channels),
            normal(size, size, group or channels, channels),
        ]

    def ours(m: Any, x: Any, w: Any) -> Any:
        return m.conv2d(x, w, (stride,), "valid", None, (dilation,), w.shape[3] // w.shape[2])

    def torch(m: Any, x: Any, w: Any) -> Any:
        groups = w.shape[3] // w.shape[2]
        return m.conv2d(
            x.permute(0, 3, 1, 2), w.permute(3, 2, 0, 1), None, stride, 0, dilation, groups
        )

    return Row(f"conv2d {name}", inputs, ours, torch)


def pooling(kind: str, size: int, stride: int) -> Row:
    in_torch = call(f"nn.functional.{kind}_pool2d", size, stride)
    return Row(
        f"{kind}_pool {size} by {stride}",
        lambda n: [images(n)],
        call(f"{kind}_pool", (size, size), (stride, stride)),
        lambda m, x: in_torch(m, x.permute(0, 3, 1, 2)),
    )


ELEMENTWISE = [
    *[alike(name, one) for name in ("negative", "abs", "square", "exp", "expm1", "sin", "tan")],
    *[
        alike(name, one)
        for name in ("atan", "tanh", "asinh", "erf", "lgamma", "digamma", "sigmoid")
    ],
    *[alike(name, fractions) for name in ("log", "log1p", "sqrt", "rsqrt", "asin")],
    *[alike(name, two) for name in ("add", "multiply", "divide", "maximum", "atan2", "logaddexp")],
    *[alike(name, two, has_gradient=False) for name in ("less", "remainder")],
    *[alike(f"{name} int64", whole) for name in ("add", "floor_divide")],
    *map(activation, ("relu", "elu", "gelu", "silu", "softplus")),
    alike("floor", one, has_gradient=False),
    alike("pow", lambda n: [*fractions(n), *one(n)]),
    alike("where", lambda n: [normal(n, n, seed=2) > 0, *two(n)]),
    alike("sin huge", lambda n: [normal(n, n) * 1e7]),
    alike("add row", lambda n: [normal(n, n), normal(n)]),
    alike("add column", lambda n: [normal(n, n), normal(n, 1)]),
    alike("add short column", lambda n: [normal(n * n // 3, 3), normal(n * n // 3, 1)]),
    everywhere("add one transposed", two, lambda m, x, y: m.add(x, y.T)),
    everywhere("add both transposed", two, lambda m, x, y: m.add(x.T, y.T)),
    everywhere("clip", one, call("clip", -0.5, 0.5)),
    Row(
        "polygamma",
        lambda n: fractions(n // 4),
        lambda m, x: m.polygamma(2.0, x),
        lambda m, x: m.polygamma(2, x),
    ),
    Row(
        "cast int32",
        one,
        lambda m, x: m.cast(x, "int32"),
        lambda _, x: x.int(),
        lambda _, x: x.astype("int32"),
    ),
    Row(
        "cast",
        one,
        lambda m, x: m.cast(x, "float16"),
        lambda _, x: x.half(),
        lambda _, x: x.astype("float16"),
    ),
]

ALONG_AXES = [
    *[alike(name, one) for name in ("sum", "max", "mean")],
    everywhere("sum transposed", one, lambda m, x: m.sum(x.T, 1)),
    alike("sum int64", lambda n: whole(n)[:1]),
    alike("prod", lambda n: [1 + normal(n, n) / n]),
    *along("sum", "sum", "sum", "sum"),
    *along("max", "max", "amax", "max"),
    *along("argmax", "argmax", "argmax", "argmax"),
    *along("cumsum", "cumulative_sum", "cumsum", "cumsum"),
    *along("softmax", "softmax", "softmax", None),
    Row("var", one, call("var", 1), call("var", 1), call("var", 1)),
    Row("log_softmax", one, call("log_softmax", 1), call("log_softmax", 1)),
    Row("logsumexp", one, call("logsumexp", 1), call("logsumexp", 1)),
    Row(
        "cumprod",
        lambda n: [1 + normal(n, n) / n],
        call("cumulative_prod", 1),
        call("cumprod", 1),
        call("cumprod", 1),
    ),
    Row("sort rows", one, call("sort"), call("sort"), call("sort")),
    alike("sort flat", flat, has_gradient=False),
    alike("sort short rows", narrow, has_gradient=False),
    alike("argsort rows", one),
    alike("argsort flat", flat),
    Row("top_k", one, call("top_k", 4), call("topk", 4)),
    alike("searchsorted", lambda n: [np.sort(normal(n)), normal(n * n // 8)]),
]

INDEXING = [
    Row(
        "gather rows",
        lambda n: [normal(n, n), below(n, n)],
        call("gather"),
        lambda _, x, i: x.index_select(0, i),
        call("take", 0),
    ),
    Row(
        "gather elements",
        lambda n: [normal(n * n), below(n * n, n * n)],
        call("gather"),
        call("take"),
        call("take"),
    ),
    Row(
        "take_along_axis",
        lambda n: [normal(n, n), below(n, n, n)],
        call("take_along_axis"),
        lambda _, x, i: x.gather(1, i),
        call("take_along_axis", 1),
    ),
    Row(
        "scatter_add",
        lambda n: [*two(n), below(n, n)],
        lambda m, x, u, i: m.scatter_add(x, u, [i]),
        lambda _, x, u, i: x.index_add(0, i, u),
    ),
    everywhere("concat", two, lambda m, *xs: m.concat(xs, axis=1)),
    everywhere("stack", two, lambda m, *xs: m.stack(xs, 2)),
    everywhere("tile", lambda n: one(n // 4), call("tile", (4, 4))),
    everywhere("roll", one, call("roll", 3, 1)),
    alike("tril", one),
    Row(
        "one_hot",
        lambda n: [below(n, n)],
        lambda m, i: m.one_hot(i, len(i), "int64"),
        lambda m, i: m.nn.functional.one_hot(i, len(i)),
    ),
    Row("repeat", one, call("repeat", 2), call("repeat_interleave", 2), call("repeat", 2)),
    *[
        Row(
            f"pad {mode}",
            lambda n: [normal(1, n, n)],
            call("pad", (0, 1, 1), (0, 1, 1), mode),
            call("nn.functional.pad", (1, 1, 1, 1), mode),
            call("pad", ((0, 0), (1, 1), (1, 1)), mode),
        )
        for mode in ("constant", "reflect")
    ],
]

LAYERS = [
    Row("layer_norm", layer, call("layer_norm"), lambda m, x, *p: m.layer_norm(x, p[0].shape, *p)),
    Row(
        "batch_norm_training",
        layer,
        call("batch_norm_training"),
        lambda m, x, *p: m.nn.functional.batch_norm(x, None, None, *p, True),
    ),
    Row(
        "batch_norm",
        lambda n: [*layer(n), normal(n), abs(normal(n))],
        call("batch_norm"),
        lambda m, x, a, b, *moments: m.nn.functional.batch_norm(x, *moments, a, b),
        has_gradient=False,
    ),
    Row(
        "cross_entropy",
        lambda n: [normal(n, n), below(n, n)],
        call("cross_entropy"),
        lambda m, *xs: m.nn.functional.cross_entropy(*xs, reduction="none"),
    ),
    alike("matmul", lambda n: two(n // 2)),
    Row(
        "attention",
        lambda n: [normal(2, 4, n // 4, 32, seed=i) for i in range(3)],
        call("attention"),
        call("nn.functional.scaled_dot_product_attention"),
    ),
    convolution("3x3", 3),
    convolution("1x1", 1),
    convolution("strided", 3, stride=2),
    convolution("dilated", 3, dilation=2),
    convolution("grouped", 3, group=8),
    convolution("depthwise", 3, group=1),
    *[pooling(kind, *window) for kind in ("max", "avg") for window in ((2, 2), (3, 2), (3, 1))],
    Row(
        "dropout",
        lambda n: [*one(n), np.array(7, "uint64")],
        call("dropout", 0.25),
        lambda m, x, _: m.dropout(x, 0.25, True),
    ),
    Row(
        "einsum",
        lambda n: [normal(8, n // 8, n // 4), normal(8, n // 4, n // 8, seed=1)],
        lambda m, *xs: m.einsum(xs, "bij,bjk->bik"),
        lambda m, *xs: m.einsum("bij,bjk->bik", *xs),
        lambda m, *xs: m.einsum("bij,bjk->bik", *xs),
    ),
    Row(
        "slogdet",
        positive_definite,
        lambda m, x: m.slogdet(x)[1],
        lambda m, x: m.linalg.slogdet(x)[1],
        lambda m, x: m.linalg.slogdet(x)[1],
    ),
    Row(
        "cholesky",
        positive_definite,
        call("cholesky"),
        call("linalg.cholesky"),
        call("linalg.cholesky"),
    ),
    Row(
        "solve",
        lambda n: [*positive_definite(n), normal(n // 4, 4)],
        call("solve"),
        call("linalg.solve"),
        call("linalg.solve"),
    ),
]

ROWS = [*ELEMENTWISE, *ALONG_AXES, *INDEXING, *LAYERS]

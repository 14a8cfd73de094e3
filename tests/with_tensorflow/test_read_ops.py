"""TensorFlow's graphs of the ops that we read give its results, with known and unknown shapes."""

import numpy as np
import peer
import pytest
import tapeline as tl
from google.protobuf import text_format
from peer import tf

raw = tf.raw_ops
RANDOM = np.random.default_rng(0)
X = RANDOM.standard_normal((4, 5, 6, 3), "float32")
M = RANDOM.standard_normal((4, 4), "float32")
K = np.int32([[7, -7, 7, -7], [2, 0, 3, 1], [1, 3, 0, 2], [9, -8, 40, 5]])
FILTER = RANDOM.standard_normal((3, 2, 3, 2), "float32")
ROWS = np.int32([[2], [0], [2]])
STATISTICS = [np.float32([1, 2, 3]) * scale for scale in (1, -1, 0.5, 2)]


def rows(x):
    return tf.shape(x)[0]


def collatz(k):
    def step(n, count):
        return tf.cond(n % 2 == 0, lambda: n // 2, lambda: 3 * n + 1), count + 1

    return tf.while_loop(lambda n, _: n > 1, step, (k[0, 0], 0))


def doubling_until_large(m):
    def step(i, x, seen):
        return i + 1, 2 * x, seen.write(i, x)

    start = (0, m, tf.TensorArray(tf.float32, 12))
    return tf.while_loop(lambda _, x, __: tf.reduce_max(x) < 50, step, start)[2].stack()


def checked(m):
    with tf.control_dependencies([tf.debugging.assert_less(m, 100.0)]):
        return m + 1


def unary(*names):
    return {name: (M, getattr(tf.math, name)) for name in names}


CASES = {
    **unary("abs", "atan", "ceil", "erf", "erfc", "exp", "expm1", "rint", "sign", "softplus"),
    **unary("reciprocal", "square", "tan", "is_finite", "softsign", "log_softmax", "round"),
    "activations": (
        M,
        lambda m: [f(4 * m) for f in (tf.nn.relu6, tf.nn.selu, tf.nn.elu, tf.nn.leaky_relu)],
    ),
    "truncated_division": (
        K,
        lambda k: [f(x=k, y=[2, 2, -2, -2]) for f in (raw.Div, raw.Mod, raw.FloorDiv)],
    ),
    "float_remainders": (M, lambda m: [raw.Mod(x=m, y=0.3), m % 0.3, raw.TruncateDiv(x=m, y=0.3)]),
    "shifts": (K, lambda k: [tf.bitwise.left_shift(k, k), tf.bitwise.right_shift(k, k)]),
    "zero_times": (
        M,
        lambda m: [f(tf.nn.relu(m), m) for f in (tf.math.xlogy, tf.math.xdivy, tf.math.xlog1py)],
    ),
    "sums": (
        M,
        lambda m: [
            tf.add_n([m, m, -m]),
            tf.math.squared_difference(m, 1),
            raw.ClipByValue(t=m, clip_value_min=0.0, clip_value_max=0.5),
        ],
    ),
    "select_rows": (M, lambda m: raw.Select(condition=m[:, 0] > 0, x=m, y=-m)),
    "casts": (
        M,
        lambda m: [tf.cast(9 * m, tf.int8), tf.bitcast(m, tf.int32), tf.cast(m, tf.float16)],
    ),
    "shapes": (
        X,
        lambda x: [tf.shape(x), tf.size(x), tf.rank(x), *tf.shape_n([x, x[0]], tf.int64)],
    ),
    "reshapes": (
        X,
        lambda x: [
            tf.reshape(x, [rows(x), -1]),
            tf.reshape(x, [rows(x) * 5, 18]),
            tf.squeeze(x[:, :1], 1),
        ],
    ),
    "fills": (
        M,
        lambda m: [
            tf.fill([rows(m), 2], m[0, 0]),
            tf.broadcast_to(m, [rows(m), 2, 4, 4]),
            tf.ones_like(m),
        ],
    ),
    "ranges": (
        M,
        lambda m: [tf.range(rows(m)), tf.range(9, rows(m), -2), tf.range(0.5, 3.0, 0.75) * m[0, 0]],
    ),
    "joins": (M, lambda m: [tf.concat([m, -m], -1), tf.stack([m, -m], 1), *tf.unstack(m, 4, 0)]),
    "splits": (M, lambda m: [*tf.split(m, 2, 0), *tf.split(m, [1, -1, 1], 1)]),
    "moves": (
        X,
        lambda x: [
            tf.transpose(x, [2, 0, 3, 1]),
            tf.reverse(x, [0, -1]),
            tf.roll(x, [1, -2], [0, 2]),
        ],
    ),
    "pads": (
        M,
        lambda m: [
            tf.pad(m, [[1, 2], [0, 3]], mode, 1.5) for mode in ("CONSTANT", "REFLECT", "SYMMETRIC")
        ],
    ),
    "tiles": (M, lambda m: [tf.tile(m, [2, 3]), tf.tile(m, [rows(m), 2])]),
    "slices": (
        X,
        lambda x: [x[1:3, ::-2], x[..., None, -1], x[None, -1, ..., 1:, :], x[:, 4:1:-1, 9:]],
    ),
    "slices_at_run_time": (X, lambda x: [x[rows(x) - 1], x[:, 1 : rows(x)], x[:, -rows(x) :, 2]]),
    "slices_by_size": (
        M,
        lambda m: [tf.slice(m, [1, 0], [-1, 2]), tf.slice(m, [0, rows(m) - 3], [rows(m) - 1, -1])],
    ),
    "gathers": (
        M,
        lambda m: [
            tf.gather(m, K[1:3], axis=1),
            tf.gather(m, K[[1, 2, 1, 1]], batch_dims=1),
            tf.gather_nd(m, ROWS),
        ],
    ),
    "scatters": (
        M,
        lambda m: [
            tf.tensor_scatter_nd_add(m, ROWS, m[:3]),
            tf.tensor_scatter_nd_update(m, ROWS[:2], m[:2]),
            tf.scatter_nd(ROWS, m[:3], [5, 4]),
        ],
    ),
    "one_hot": (K, lambda k: [tf.one_hot(k, 4), tf.one_hot(k, 3, 5, -1, axis=1)]),
    "bands": (M, lambda m: [tf.linalg.band_part(m, 1, -1), tf.linalg.band_part(m, 0, 1)]),
    "reductions": (
        X,
        lambda x: [
            f(x, [0, -1], True)
            for f in (tf.reduce_sum, tf.reduce_mean, tf.reduce_max, tf.reduce_prod)
        ],
    ),
    "integer_reductions": (
        K,
        lambda k: [
            tf.reduce_mean(k, 1),
            tf.reduce_any(k > 8, 0),
            tf.argmax(k, 1, tf.int32),
            tf.argmin(k),
        ],
    ),
    "running": (
        M,
        lambda m: [tf.cumsum(m, 1, True), tf.cumsum(m, 0, True, True), tf.math.cumprod(m, -1)],
    ),
    "order": (M, lambda m: [*tf.math.top_k(m, 2), tf.searchsorted(tf.sort(m[0]), m[1], "right")]),
    "products": (
        X,
        lambda x: [
            tf.matmul(x, x, adjoint_b=True),
            tf.matmul(x[0, 0], x[1, 1], True),
            tf.einsum("bijc,bkjc->bik", x, x),
            tf.tensordot(x, FILTER[0, 0], 1),
        ],
    ),
    "solves": (
        M,
        lambda m: [
            tf.linalg.cholesky(m + 9 * tf.eye(4)),
            tf.linalg.solve(m, M, True),
            tf.linalg.triangular_solve(m + 9 * tf.eye(4), M, adjoint=True),
            *tf.linalg.slogdet(m),
        ],
    ),
    "convolutions": (
        X,
        lambda x: [
            tf.nn.conv2d(x, FILTER, 2, "SAME"),
            tf.nn.conv2d(x, FILTER, 1, [[0, 0], [1, 2], [0, 1], [0, 0]], dilations=2),
            tf.nn.conv2d(tf.pad(x, [[0, 0], [1, 0], [2, 1], [0, 0]]), FILTER, 1, "VALID"),
        ],
    ),
    "depthwise": (X, lambda x: tf.nn.depthwise_conv2d(x, FILTER, [1, 2, 2, 1], "SAME")),
    "atrous": (X, lambda x: tf.nn.atrous_conv2d(x, FILTER, 2, "SAME")),
    "pools": (
        X,
        lambda x: [tf.nn.max_pool2d(x, 3, 2, "SAME"), tf.nn.avg_pool2d(x, [2, 3], 2, "SAME")],
    ),
    "channels_first": (
        X,
        lambda x: [
            tf.nn.bias_add(x, tf.range(5.0), "NCHW"),
            raw.FusedBatchNormV3(
                x=x[:, :3],
                **dict(zip(("scale", "offset", "mean", "variance"), STATISTICS, strict=True)),
                is_training=False,
                data_format="NCHW",
            )[0],
        ],
    ),
    "batch_norm": (
        X,
        lambda x: tf.compat.v1.nn.fused_batch_norm(x, *STATISTICS, is_training=False)[0],
    ),
    "losses": (
        M,
        lambda m: [
            *raw.SparseSoftmaxCrossEntropyWithLogits(features=m, labels=K[1]),
            *raw.SoftmaxCrossEntropyWithLogits(features=m, labels=tf.nn.softmax(M.T)),
        ],
    ),
    "resizes": (
        X,
        lambda x: [
            f(images=x, size=[7, 4], **options)
            for f in (raw.ResizeBilinear, raw.ResizeNearestNeighbor)
            for options in ({}, {"align_corners": True}, {"half_pixel_centers": True})
        ],
    ),
    "calls": (M, lambda m: tf.function(lambda y: tf.function(tf.sin)(y) * y)(m)),
    "assertion": (M, checked),
    "branch_in_a_loop": (K, collatz),
    "list_in_an_open_loop": (M, doubling_until_large),
    "scans": (
        M,
        lambda m: [
            tf.scan(lambda a, x: a * x + 1, m),
            tf.scan(tf.add, m, reverse=True),
            tf.map_fn(tf.reduce_max, m),
        ],
    ),
}


def graph_of(function, shape, dtype):
    concrete = tf.function(function, autograph=False).get_concrete_function(
        tf.TensorSpec(shape, dtype)
    )
    return concrete, concrete.graph.as_graph_def()


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize("known", [True, False], ids=["known", "unknown_batch"])
def test_ops_give_tensorflows_results(name, known):
    x, function = CASES[name]
    theirs, graph = graph_of(function, x.shape if known else (None, *x.shape[1:]), x.dtype)
    expected = tf.nest.flatten(theirs(tf.constant(x)))
    # Text is read for half of them.
    contents = text_format.MessageToBytes(graph) if known else graph.SerializeToString()
    ours = tl.load(contents)
    for function in (ours, tl.jit(ours).trace(tl.asarray(x))):
        for result, value in zip(tl.tree.leaves(function(x)), expected, strict=True):
            np.testing.assert_allclose(np.asarray(result), value.numpy(), 1e-5, 1e-5, strict=True)


def test_an_assertion_fails():
    ours = tl.load(graph_of(checked, [None], tf.float32)[1].SerializeToString())
    with pytest.raises(ValueError, match="assertion failed"):
        ours(np.float32([1, 200]))


def test_random_ops_draw_afresh_from_the_right_distribution():
    def draws(m):
        shape = [rows(m), 5000]
        return (
            tf.random.uniform(shape),
            tf.random.normal(shape),
            tf.random.uniform(shape, 2, 5, tf.int32),
        )

    ours = tl.load(graph_of(draws, [None, 4], tf.float32)[1].SerializeToString())
    first = [np.asarray(x) for x in ours(M)]
    np.testing.assert_allclose([x.mean() for x in first], [0.5, 0, 3], atol=0.05)
    np.testing.assert_allclose([x.var() for x in first], [1 / 12, 1, 2 / 3], atol=0.07)
    assert not any(np.array_equal(a, b) for a, b in zip(first, ours(M), strict=True))


@pytest.mark.parametrize("dtype", [tf.bfloat16, tf.float16, tf.float32])
def test_one_plus_a_uniform_draw_is_exact_as_old_dropout_needs(dtype):
    def error(m):
        draws = tf.random.uniform([rows(m), 500], dtype=dtype)
        return tf.reduce_max(
            tf.abs(tf.cast(1 + draws, tf.float64) - tf.cast(draws, tf.float64) - 1)
        )

    assert tl.load(graph_of(error, [None, 4], tf.float32)[1].SerializeToString())(M).item() == 0


def test_a_graph_of_tensorflow_1_can_be_cut_anywhere():
    with tf.Graph().as_default() as graph:
        x = tf.compat.v1.placeholder(tf.float32, [None], name="x")
        hidden = tf.strings.to_number(tf.strings.as_string(x), name="hidden")
        tf.multiply(hidden, tf.compat.v1.placeholder_with_default(2.0, [], name="rate"), name="y")
    contents = graph.as_graph_def().SerializeToString()
    with pytest.raises(NotImplementedError, match=r"(?s)AsString.*StringToNumber"):
        tl.load(contents)
    assert tl.load(contents, inputs="rate", outputs="rate:0")(np.float32(5)).item() == 5
    graph = graph.as_graph_def(add_shapes=True).SerializeToString()
    assert tl.load(graph, inputs="hidden:0", outputs="y")(np.float32([3])).tolist() == [6]
    assert peer.run(tl.load(graph, ["hidden", "rate"], "y").serialize("pb"), [[3], 4])[0] == [12]

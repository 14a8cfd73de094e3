"""What users trace runs in TensorFlow: names, variables, checks, random draws and gradients."""

import numpy as np
import peer
import pytest
import tapeline as tl
from peer import tf

RANDOM = np.random.default_rng(0)


def normal(*shape):
    return RANDOM.standard_normal(shape, "float32")


@pytest.mark.parametrize("suffix", ["pb", "pbtxt"])
def test_inputs_keep_their_names_and_variables_their_current_values(tmp_path, suffix):
    weight = tl.Variable(tl.ones(2))
    specs = [tl.TensorSpec([None, 2], name=name) for name in ("images", None, "output_0", "a b:é")]
    function = tl.jit(lambda a, b, c, d: (a * weight + b, a, a)).trace(*specs)
    weight.assign(tl.asarray([2.0, 3.0]))
    function.save(path := tmp_path / f"model.{suffix}")
    outputs = peer.run(
        path.read_bytes(), [[[1, 1]], [[5, 5]], [[0, 0]], [[0, 0]]], as_text=suffix == "pbtxt"
    )
    assert [y.tolist() for y in outputs] == [[[7, 8]], [[1, 1]], [[1, 1]]]
    assert [spec.name for spec in tl.load(path).inputs][:2] == ["images", "input_1"]


def test_a_check_fails_though_nothing_uses_it():
    def unused(x):
        tl.check_numerics(1 / x, "the reciprocal")
        return x

    def in_a_loop(x):
        return tl.fori_loop(0, 2, lambda _, y: tl.cond(y < 9, unused, lambda z: z, y), x)

    for function in (unused, in_a_loop):
        contents = tl.jit(function).trace(tl.TensorSpec([])).serialize("pb")
        assert peer.run(contents, [2.0]) == [2]
        with pytest.raises(tf.errors.InvalidArgumentError, match="the reciprocal"):
            peer.run(contents, [0.0])
        with pytest.raises(ValueError, match="the reciprocal"):
            tl.load(contents)(np.float32(0))


def test_two_graphs_in_one_process_keep_their_own_bodies():
    with tf.Graph().as_default():
        outputs = []
        for factor in (2.0, 3.0):
            function = tl.jit(lambda x, k=factor: tl.fori_loop(0, 2, lambda _, y: k * y, x))
            graph = tf.compat.v1.GraphDef.FromString(
                function.trace(tl.TensorSpec([])).serialize("pb")
            )
            outputs += tf.graph_util.import_graph_def(
                graph, {"input_0": tf.constant(1.0)}, ["output_0:0"]
            )
        with tf.compat.v1.Session() as session:
            assert session.run(outputs) == [4, 9]


def test_random_ops_become_tensorflows_own():
    def draws():
        shape = (20000,)
        kinds = (
            tl.random.uniform(shape),
            tl.random.normal(shape),
            tl.random.integers(-2, 1, shape, dtype=tl.int8),
        )
        return *kinds, tl.random.permutation(500)

    contents = tl.jit(draws).trace().serialize("pb")
    first = peer.run(contents, [])
    np.testing.assert_allclose([x.mean() for x in first[:3]], [0.5, 0, -1], atol=0.05)
    np.testing.assert_allclose([x.var() for x in first[:3]], [1 / 12, 1, 2 / 3], atol=0.07)
    assert sorted(first[3]) == list(range(500))
    assert not any(np.array_equal(a, b) for a, b in zip(first, peer.run(contents, []), strict=True))
    assert sorted(tl.load(contents)()[3].tolist()) == list(range(500))


def test_dropout_and_its_gradient_share_a_mask():
    def both(x):
        gradient, y = tl.grad(lambda x: (tl.sum(y := tl.nn.dropout(x, 0.25)), y), has_aux=True)(x)
        return gradient, y

    gradient, y = peer.run(
        tl.jit(both).trace(tl.TensorSpec([None])).serialize("pb"), [np.ones(20000)]
    )
    np.testing.assert_array_equal(gradient, y)
    np.testing.assert_allclose([(y == 0).mean(), y.max()], [0.25, 4 / 3], atol=0.02)


def test_a_networks_gradient_takes_any_batch_size():
    weights = [tl.asarray(normal(*shape)) for shape in [(3, 3, 2, 4), (4,), (32, 5), (5,)]]

    def loss(weights, x, labels):
        kernel, bias, dense, scale = weights
        y = tl.nn.relu(tl.nn.conv2d(x, kernel, padding="same") + bias)
        y = tl.concat([tl.nn.max_pool2d(y, 2), tl.nn.avg_pool2d(y, 2)], axis=-1)
        logits = tl.nn.layer_norm(tl.nn.gelu(tl.reshape(y, (-1, 32))) @ dense, scale, scale)
        return tl.mean(tl.nn.cross_entropy(logits, labels))

    step = tl.value_and_grad(loss, argnums=(0, 1))
    specs = tl.TensorSpec([None, 4, 4, 2]), tl.TensorSpec([None], tl.int64)
    contents = tl.jit(lambda x, labels: step(weights, x, labels)).trace(*specs).serialize("pb")
    for batch in (1, 3):
        inputs = [normal(batch, 4, 4, 2), RANDOM.integers(0, 5, batch)]
        expected = tl.tree.leaves(step(weights, *map(tl.asarray, inputs)))
        for result, value in zip(peer.run(contents, inputs), expected, strict=True):
            np.testing.assert_allclose(result, value, 1e-4, 1e-5)


W = tl.asarray(normal(4, 4)) / 2


def attending(x):
    heads = tl.expand_dims(tl.nn.elu(x @ W), axis=1)
    return tl.nn.attention(heads, heads, heads)


def recurrent(x):
    return tl.scan(lambda h, row: (tl.tanh(h @ W + row), h), x[:, 0], tl.moveaxis(x, 1, 0))[1]


MODELS = {
    "attention": attending,
    "batch_norm": lambda x: tl.ops.batch_norm_training(x, W[0], W[1])[0],
    "statistics": lambda x: tl.var(x, axis=(0, 1)) + tl.logsumexp(x @ W[0]),
    "einsum": lambda x: tl.einsum("bti,bsi->bts", x, x),
    "checkpoint": tl.checkpoint(lambda x: tl.sin(x @ W)),
    "cond": lambda x: tl.cond(tl.sum(x) > 0, lambda y: tl.sin(y @ W), tl.cos, x),
    "scan": recurrent,
    "while": lambda x: tl.while_loop(lambda y: tl.sum(y * y) < 99, lambda y: 2 * y + tl.sin(y), x),
}


@pytest.mark.parametrize("name", MODELS)
def test_gradients_take_any_batch_size_and_length(name):
    step = tl.value_and_grad(lambda x: tl.mean(tl.sin(MODELS[name](x))))
    contents = tl.jit(step).trace(tl.TensorSpec([None, None, 4])).serialize("pb")
    for shape in [(1, 2, 4), (5, 1, 4), (3, 7, 4)]:
        x = normal(*shape)
        for result, value in zip(peer.run(contents, [x]), step(tl.asarray(x)), strict=True):
            np.testing.assert_allclose(result, value, 1e-4, 1e-4)


def test_a_definition_that_depends_on_a_size_is_refused():
    step = tl.grad(lambda x: tl.sum(tl.sin(tl.diff(x, n=3))))
    with pytest.raises(NotImplementedError, match="trace it with known shapes"):
        tl.jit(step).trace(tl.TensorSpec([None])).serialize("pb")

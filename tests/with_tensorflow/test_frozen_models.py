"""Frozen Keras models give TensorFlow's results and gradients."""

from concurrent.futures import ThreadPoolExecutor

import keras
import keras_models
import numpy as np
import peer
import pytest
import tapeline as tl
from keras import layers
from peer import tf


def frozen(model, **options):
    spec = tf.TensorSpec(model.input_shape)
    function, graph = peer.freeze(lambda x: model(x, training=False), spec, **options)
    return lambda x: function(tf.constant(x))[0].numpy(), graph.SerializeToString()


@pytest.mark.parametrize("name", keras_models.MODELS)
def test_a_model_matches_at_two_batch_sizes(name):
    model = keras_models.build(name)
    theirs, contents = frozen(model)
    batches = [keras_models.random_inputs(model, size) for size in (1, 3)]
    expected = [theirs(x) for x in batches]
    assert np.abs(expected[1][0] - expected[1][1]).max() > 2e-3, "the input hardly matters"
    for backend in tl.tracing_backends():
        ours = tl.load(contents, backend=backend)
        for x, y in zip(batches, expected, strict=True):
            np.testing.assert_allclose(ours(x), y, rtol=0, atol=1e-4)
            known = tl.jit(ours, backend=backend).trace(tl.asarray(x))
            np.testing.assert_allclose(known(x), y, rtol=0, atol=1e-4)


SMALL_MODELS = {
    "gru_both_ways": ((7, 3), lambda: [layers.Bidirectional(layers.GRU(4, return_sequences=True))]),
    "lstm_of_any_length": (
        (None, 3),
        lambda: [layers.LSTM(4, return_sequences=True), layers.LSTM(2)],
    ),
    "simple_rnn": ((7, 3), lambda: [layers.SimpleRNN(4)]),
    "masked_lstm": ((7, 3), lambda: [layers.ReLU(threshold=0.7), layers.Masking(), layers.LSTM(4)]),
    "dilated": (
        (12, 3),
        lambda: [layers.Conv1D(4, 3, dilation_rate=2, padding="causal"), layers.MaxPool1D()],
    ),
    "up_and_down": (
        (6, 6, 4),
        lambda: [
            layers.SeparableConv2D(4, 3, padding="same", depth_multiplier=2, activation="selu"),
            layers.AveragePooling2D(2),
            layers.Conv2DTranspose(3, 3, strides=2, padding="same"),
            layers.UpSampling2D(interpolation="bilinear"),
            layers.UpSampling2D(),
            layers.Flatten(),
        ],
    ),
}


@pytest.mark.filterwarnings("ignore:.*input with a mask")
@pytest.mark.parametrize("name", SMALL_MODELS)
def test_layers_match_and_are_differentiable(name):
    shape, make_layers = SMALL_MODELS[name]
    keras.utils.set_random_seed(0)
    model = keras.Sequential([keras.Input(shape), *make_layers()])
    contents = frozen(model)[1]
    x = np.random.default_rng(0).standard_normal([2, *(dim or 5 for dim in shape)], "float32")
    with tf.GradientTape() as tape:
        tape.watch(given := tf.constant(x))
        y = model(given)
        loss = tf.reduce_sum(tf.sin(y))
    slope = tape.gradient(loss, given)
    for backend in tl.tracing_backends():
        ours = tl.load(contents, backend=backend)
        for _ in range(3):
            np.testing.assert_allclose(ours(x), y, atol=1e-5)
            gradient = tl.grad(lambda x, f=ours: tl.sum(tl.sin(f(x))))(tl.asarray(x))
            np.testing.assert_allclose(gradient, slope, atol=1e-4)


def test_eight_threads_share_a_graph_with_any_batch_size():
    model = keras.Sequential([keras.Input((6, 8)), layers.LSTM(16), layers.Dense(4)])
    theirs, contents = frozen(model)
    x = keras_models.random_inputs(model, 256)
    y = theirs(x)
    ours = tl.load(contents)

    def serve(seed):
        random = np.random.default_rng(seed)
        # Some sizes come often enough to be compiled.
        for size in [*random.integers(1, 257, 60), *random.integers(1, 4, 200)]:
            np.testing.assert_allclose(ours(x[:size]), y[:size], atol=1e-5)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(serve, range(8)))


def test_lowered_control_flow_is_refused_with_the_remedy():
    model = keras.Sequential([keras.Input((3, 2)), layers.LSTM(2)])
    with pytest.raises(NotImplementedError, match=r"(?s)Enter.*Merge.*lower_control_flow=False"):
        tl.load(frozen(model, lower_control_flow=True)[1])


def test_a_saved_model_is_refused_with_a_remedy_that_works(tmp_path, monkeypatch):
    module = tf.Module()
    module.scale = tf.Variable(3.0)
    serve = tf.function(lambda x: x * module.scale, input_signature=[tf.TensorSpec([None])])
    tf.saved_model.save(module, tmp_path / "model", serve)
    for path in (tmp_path / "model", tmp_path / "model/saved_model.pb"):
        with pytest.raises(ValueError, match="SavedModel") as caught:
            tl.load(path)
    monkeypatch.chdir(tmp_path)
    remedy = str(caught.value).partition("Python:\n")[2]
    exec(f"if True:\n{remedy}", {"tf": tf, "folder": "model"})
    assert tl.load("frozen.pb")(np.float32([1, 2])).tolist() == [3, 6]

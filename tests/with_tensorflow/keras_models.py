"""Keras models with random weights, for the tests and the benchmarks."""

import keras
import numpy as np
from keras import layers


def attention_block():
    x = keras.Input((64, 128))
    y = layers.LayerNormalization()(x + layers.MultiHeadAttention(4, 32)(x, x))
    z = layers.Dense(128)(layers.Dense(512, activation="gelu")(y))
    return keras.Model(x, layers.LayerNormalization()(y + z))


def lstm():
    x = keras.Input((50, 32))
    return keras.Model(x, layers.Dense(10)(layers.LSTM(128)(x)))


def _classifier(application):
    return lambda: application(weights=None, classifier_activation=None)


MODELS = {
    "MobileNetV2": _classifier(keras.applications.MobileNetV2),
    "ResNet50": _classifier(keras.applications.ResNet50),
    "EfficientNetB0": _classifier(keras.applications.EfficientNetB0),
    "attention": attention_block,
    "LSTM": lstm,
}


def random_inputs(model, batch, seed=0):
    shape = (batch, *model.input_shape[1:])
    return np.random.default_rng(seed).standard_normal(shape, dtype="float32")


def build(name):
    """With its initial weights, a deep network's output is nearly 0 whatever its input, and any
    result would match it. So the statistics of its normalisations are taken from a batch."""
    keras.utils.set_random_seed(0)
    model = MODELS[name]()
    random = np.random.default_rng(0)
    for weight in model.weights:
        if weight.name in ("bias", "beta"):
            weight.assign(0.1 * random.standard_normal(weight.shape))
    norms = [x for x in model.layers if isinstance(x, layers.BatchNormalization)]
    for norm in norms:
        norm.momentum = 0.0
    if norms:
        model(random_inputs(model, 2, seed=9), training=True)
    for norm in norms:
        # Exact normalisation would make the network chaotic, and magnify every rounding.
        norm.moving_variance.assign(1.15 * norm.moving_variance)
    return model

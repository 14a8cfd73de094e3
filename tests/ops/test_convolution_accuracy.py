"""A float32 3x3 convolution is as accurate as a direct sum, whichever method computes it.

Errors are measured for each element, against the sum of the magnitudes of its own terms.
"""

import numpy as np
import pytest
from cases.windows import convolve, filter_gradient, input_gradient
from harness.handles import Context, Tensor

IMAGES, FILTER = (4, 12, 12, 32), (3, 3, 32, 32)


def scales(rng, *shape):
    return 10.0 ** rng.uniform(-6, 6, shape)


def large_mean(rng, x, kernel, dy):
    return x + 1e4, kernel - kernel.mean((0, 1)), dy


def scaled_channels(rng, x, kernel, dy):
    inputs, outputs = scales(rng, 32), scales(rng, 32)
    return x * inputs, kernel / inputs[:, None] * outputs, dy / outputs


def scaled_pixels(rng, x, kernel, dy):
    return x * scales(rng, 4, 12, 12, 1), kernel, dy * 10.0 ** rng.uniform(-1, 1, (4, 12, 12, 1))


def causal_mask(rng, x, kernel, dy):
    mask = (np.arange(9) < 4).reshape(3, 3, 1, 1)
    return x * scales(rng, 4, 12, 12, 1), kernel * mask, dy


def shift_for_each_channel(rng, x, kernel, dy):
    taps = np.arange(9).reshape(3, 3, 1, 1) == np.arange(32) % 9
    return x, taps * np.eye(32), dy


def one_large_pixel(rng, x, kernel, dy):
    x[1, 4, 4] *= 1e8
    dy[1, 4, 4] *= 1e8
    return x, kernel, dy


@pytest.mark.parametrize("op", ["Conv2D", "Conv2DBackpropInput", "Conv2DBackpropFilter"])
@pytest.mark.parametrize(
    "shape_data",
    [
        large_mean,
        scaled_channels,
        scaled_pixels,
        causal_mask,
        shift_for_each_channel,
        one_large_pixel,
    ],
)
def test_error_is_that_of_a_direct_sum(op, shape_data):
    rng = np.random.default_rng(0)
    drawn = [rng.standard_normal(shape) for shape in (IMAGES, FILTER, IMAGES)]
    x, kernel, dy = (array.astype("float32") for array in shape_data(rng, *drawn))
    reference, inputs, attrs = {
        "Conv2D": (convolve, [x, kernel], {}),
        "Conv2DBackpropInput": (input_gradient, [dy, kernel], {"input_shape": list(IMAGES)}),
        "Conv2DBackpropFilter": (filter_gradient, [x, dy], {"filter_shape": list(FILTER)}),
    }[op]
    attrs["padding"] = "same"
    (result,) = Context.eager().run(op, [Tensor.copy_of(array) for array in inputs], attrs)

    wide = [array.astype("float64") for array in inputs]
    error = np.abs(result.numpy() - reference(*wide, **attrs))
    magnitude = reference(*map(np.abs, wide), **attrs)
    np.testing.assert_array_less(error, 16 * np.finfo("float32").eps * magnitude + 1e-300)

"""Each NAME.pb in TAPELINE_GRAPHS gives what TensorFlow gave, which NAME.npz holds by name."""

import os
from pathlib import Path

import numpy as np
import pytest
import tapeline as tl

GRAPHS = sorted(Path(os.environ["TAPELINE_GRAPHS"]).glob("*.pb"))
assert GRAPHS, "TAPELINE_GRAPHS has no graphs"


@pytest.mark.parametrize("path", GRAPHS, ids=lambda path: path.stem)
@pytest.mark.parametrize("through", [None, "mlir", "pb", "pbtxt"])
def test_outputs_and_gradients_are_as_recorded(path, backend, through):
    recorded = dict(np.load(path.with_suffix(".npz")))
    function = tl.load(path, backend=backend)
    if through:
        function = tl.load(function.serialize(through), backend=backend)
    inputs = [tl.asarray(recorded.pop(spec.name)) for spec in function.inputs]
    slope = recorded.pop("d_sum_output_d_X", None)
    (output,) = recorded.values()
    known = tl.jit(function, backend=backend).trace(*inputs)
    for call in (function, known):
        np.testing.assert_allclose(np.asarray(call(*inputs)), output, 1e-4, 1e-4, strict=True)
        if slope is not None:
            gradient = tl.grad(lambda *given, call=call: tl.sum(call(*given)))(*inputs)
            np.testing.assert_allclose(gradient, slope, 1e-4, 1e-4 * np.abs(slope).max())

"""Every op agrees with NumPy, eagerly and compiled by each backend."""

import numpy as np
import numpy_references_models  # noqa: F401
import pytest
import tapeline as tl
from hypothesis import given
from hypothesis import strategies as st
from numpy_references import CASES, Drawer

# NumPy draws other numbers, so test_random checks their distributions instead.
RANDOM = {"dropout", "next_random_key"} | {name for name in tl.ops.__all__ if "random_" in name}


def as_list(result):
    return list(result) if isinstance(result, tuple | list) else [result]


def assert_agrees(actual, expected):
    for ours, theirs in zip(as_list(actual), map(np.asarray, as_list(expected)), strict=True):
        assert (ours.shape, ours.dtype) == (theirs.shape, theirs.dtype)
        if theirs.dtype.kind == "f":
            tolerance = 256 * np.finfo(theirs.dtype).eps if theirs.itemsize > 2 else 0
            np.testing.assert_allclose(ours.numpy(), theirs, tolerance, tolerance)
        else:
            np.testing.assert_array_equal(ours.numpy(), theirs)


def test_every_op_has_a_case():
    assert set(CASES) == set(tl.ops.__all__) - RANDOM


@pytest.mark.parametrize("name", CASES)
@given(data=st.data())
def test_op_agrees_with_numpy(name, data):
    ours, reference, arrays = CASES[name](Drawer(data.draw))
    with np.errstate(all="ignore"):
        expected = reference(*arrays)
    tensors = [tl.asarray(array) for array in arrays]
    assert_agrees(ours(*tensors), expected)
    for backend in tl.tracing_backends():
        compiled = tl.jit(ours, backend=backend, fullgraph=True)
        compiled(*tensors)
        assert_agrees(compiled(*tensors), expected)
        assert compiled.trace_count == 1

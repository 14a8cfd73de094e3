"""Sharing and copying elements with NumPy."""

import sys

import ml_dtypes
import numpy as np
import pytest
import tapeline as tl
from checks import assert_close, vector
from numpy_references import ANY


class LegacyProducer:
    """A library from before DLPack 1.0."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, stream=None):
        return self.array.__dlpack__()

    def __dlpack_device__(self):
        return (1, 0)


def test_asarray_copies():
    array = np.ones(3)
    x = tl.asarray(array)
    array[0] = 5
    assert x.tolist() == [1, 1, 1]


def test_numpy_cannot_change_a_tensor():
    x = vector(1, 2)
    x.numpy()[0] = 5
    np.array(x)[0] = 5
    np.from_dlpack(x, copy=True)[0] = 5
    assert not np.asarray(x).flags.writeable
    assert not np.from_dlpack(x).flags.writeable
    assert x.tolist() == [1, 2]


def test_a_view_of_a_variable_keeps_its_value():
    variable = tl.Variable(np.ones(5000))
    views = [np.asarray(variable), np.from_dlpack(variable)]
    variable.assign_add(tl.ones(5000))
    assert all((view == 1).all() for view in views)


def test_a_variable_does_not_write_to_shared_memory():
    array = np.ones(5000)
    tl.Variable(tl.from_dlpack(array)).assign_add(tl.ones(5000))
    assert (array == 1).all()


def test_a_compiled_result_is_not_overwritten_by_the_next_call(backend):
    double = tl.jit(lambda x: x * 2)
    results = [np.asarray(double(tl.full(5000, float(i)))) for i in range(4)]
    assert [result.mean() for result in results] == [0, 2, 4, 6]


@pytest.mark.parametrize("dtype", [*ANY, "float16"])
def test_a_round_trip_shares_memory(dtype):
    array = np.arange(12).reshape(3, 4).astype(dtype).T
    x = tl.from_dlpack(array)
    for back in (np.from_dlpack(x), np.asarray(x)):
        assert np.shares_memory(back, array)
        np.testing.assert_array_equal(back, array, strict=True)
    assert not np.shares_memory(np.asarray(tl.from_dlpack(array, copy=True)), array)


def test_negative_strides_and_read_only_arrays_are_shared():
    array = np.arange(12.0).reshape(3, 4)[::-1, ::-2]
    array.flags.writeable = False
    x = tl.from_dlpack(array)
    assert np.shares_memory(np.asarray(x), array)
    assert_close(x + 1, array + 1)
    np.testing.assert_array_equal(np.from_dlpack(x), array)


@pytest.mark.parametrize("shape", [(), (0,), (2, 0, 3)])
def test_scalars_and_empty_arrays(shape):
    assert np.from_dlpack(tl.from_dlpack(np.ones(shape))).shape == shape


def test_misaligned_elements_are_copied():
    array = np.zeros(49, "uint8")[1:].view("float64")
    array[:] = np.arange(6)
    assert_close([tl.from_dlpack(array), tl.from_dlpack(array[::-2])], [array, [5, 3, 1]])


@pytest.mark.parametrize("wrap", [lambda array: array, LegacyProducer])
def test_the_deleter_is_called_once_when_the_last_view_goes(wrap):
    array = np.arange(100.0)
    references = sys.getrefcount(array)
    view = tl.from_dlpack(wrap(array))[2:]
    assert sys.getrefcount(array) == references + 1
    del view
    assert sys.getrefcount(array) == references


def test_the_deleter_is_called_when_the_dtype_is_refused():
    array = np.ones(3, "complex64")
    references = sys.getrefcount(array)
    with pytest.raises(TypeError):
        tl.from_dlpack(array)
    assert sys.getrefcount(array) == references


def test_a_legacy_receiver_gets_a_copy():
    x = vector(1, 2)
    array = np.from_dlpack(LegacyProducer(x))
    assert array.tolist() == [1, 2]
    assert not np.shares_memory(array, np.asarray(x))
    with pytest.raises(BufferError):
        x.__dlpack__(copy=False)


def test_a_capsule_is_used_once_and_frees_its_tensor():
    before = tl.live_bytes()
    used, unused = ((tl.ones(1000) * 2).__dlpack__(max_version=(1, 0)) for _ in range(2))
    tl.from_dlpack(used)
    with pytest.raises(TypeError, match="not been used"):
        tl.from_dlpack(used)
    del unused
    assert tl.live_bytes() == before


def test_bfloat16_reaches_numpy_as_float32():
    x = tl.asarray([1.5, 257], dtype=tl.bfloat16)
    np.testing.assert_array_equal(np.asarray(x), np.array([1.5, 256], "float32"), strict=True)
    assert tl.from_dlpack(x.__dlpack__()).dtype is tl.bfloat16
    assert repr(tl.asarray(np.array([1.5, 257], ml_dtypes.bfloat16))) == repr(x)

"""Indexing, and the functions that are built on it, against NumPy."""

import numpy as np
import pytest
import tapeline as tl
from checks import assert_close, vector
from hypothesis import given, settings
from hypothesis import strategies as st

X = np.arange(72, dtype="float32").reshape(3, 4, 2, 3)

ITEMS = st.one_of(
    st.integers(-4, 3),
    st.slices(4),
    st.sampled_from([None, ..., True, False]),
    st.sampled_from([[0, 1], [[1], [-1]], [], np.array(1), np.array([1, 0], "uint8")]),
    st.sampled_from([[True, False, True], X[:, :, 0, 0] % 4 == 0, X[0, 0] > 2]),
)
INDICES = st.lists(ITEMS, max_size=5).map(tuple) | ITEMS


@settings(max_examples=1000)
@given(index=INDICES)
def test_reading_and_writing_match_numpy(index):
    x = tl.asarray(X)
    try:
        selected = X[index]
    except IndexError:
        with pytest.raises(tl.Error):
            x[index]
        return
    assert_close(x[index], selected)

    values = -np.arange(selected.size, dtype="float32").reshape(selected.shape)
    written, added, variable = X.copy(), X.copy(), tl.Variable(X)
    written[index] = variable[index] = values
    np.add.at(added, index, values)
    assert_close(
        [x.at[index].set(values), variable, x.at[index].add(values)], [written, written, added]
    )


@pytest.mark.parametrize(
    "index", [3, -4, (0, 4), [3], (0,) * 5, 1.5, "a", [0.5], (..., ...), 1 << 70]
)
def test_a_bad_index_is_an_index_error(index):
    with pytest.raises(IndexError):
        tl.asarray(X)[index]


def test_a_tensor_refuses_assignment_and_says_what_to_use():
    with pytest.raises(TypeError, match="Variable"):
        vector(1, 2)[0] = 3


def test_an_index_tensor_is_an_input(compiled):
    pick = compiled(lambda x, i: x[i, 1:])
    for i in (0, 2, -2):
        assert_close(pick(tl.asarray(X), tl.asarray(i)), X[i, 1:])
    with pytest.raises(IndexError):
        pick(tl.asarray(X), tl.asarray(3))


def test_filling_by_a_mask_is_traced(compiled):
    clear = compiled(lambda x: x.at[x < 0].set(0))
    assert_close(clear(vector(-1, 2, 3)), [0, 2, 3])
    assert_close(clear(vector(1, -2, -3)), [1, 0, 0])


def test_repeated_indices_add_up_in_the_gradient():
    assert_close(tl.grad(lambda x: x[[0, 0, 2]].sum() + x[-1])(vector(1, 2, 3)), [2, 0, 2])


def test_iteration_and_membership():
    x = tl.asarray([[1, 2], [3, 4]])
    assert [row.tolist() for row in x] == [[1, 2], [3, 4]]
    assert [row.tolist() for row in reversed(x)] == [[3, 4], [1, 2]]
    assert (3 in x, 5 in x) == (True, False)
    with pytest.raises(TypeError):
        iter(tl.asarray(1))


@given(values=st.lists(st.integers(0, 4), max_size=12).filter(lambda v: len(v) % 2 == 0))
def test_functions_whose_shapes_depend_on_values(values):
    x = np.array(values, "int64").reshape(2, -1)
    assert_close(tl.nonzero(x), np.nonzero(x))
    assert_close(tuple(tl.unique_all(x)), tuple(np.unique_all(x)))
    assert_close(tl.isin(np.arange(-1, 6), x), np.isin(np.arange(-1, 6), x))

"""Tensors as Python objects: conversion, promotion, operators, text, pickles and errors."""

import copy
import inspect
import operator
import pickle
import pydoc

import numpy as np
import pytest
import tapeline as tl
from checks import assert_close, vector

DTYPES = [value for value in vars(tl).values() if isinstance(value, tl.DType)]


@pytest.mark.parametrize(
    ("value", "dtype"),
    [
        (True, tl.bool),
        (1, tl.int64),
        (1.5, tl.float32),
        ([], tl.float32),
        ([[1, True]], tl.int64),
        ([1, 2.5], tl.float32),
        (range(3), tl.int64),
        (np.float64(1), tl.float64),
        ([np.float64(1)], tl.float64),
        (np.arange(3, dtype=">i2"), tl.int16),
        (np.ones((2, 3), "float16").T, tl.float16),
    ],
)
def test_asarray_keeps_values_and_chooses_a_dtype(value, dtype):
    x = tl.asarray(value)
    assert x.dtype is dtype
    assert x.tolist() == np.asarray(value).tolist()


def test_asarray_is_exact_for_the_dtype_that_is_asked_for():
    assert tl.asarray([0.1], dtype=tl.float64).item() == 0.1
    assert tl.asarray([2**64 - 1, 1], dtype=tl.uint64).tolist() == [2**64 - 1, 1]
    assert tl.asarray(-(2**63) + 1).item() == -(2**63) + 1
    assert tl.arange(2**62, 2**62 + 2).tolist() == [2**62, 2**62 + 1]
    assert tl.full((1,), 2**62 + 1).tolist() == [2**62 + 1]


@pytest.mark.parametrize("value", [[[1], [1, 2]], "text", None, 1j, [2**63, 1], {1: 2}])
def test_asarray_refuses_what_is_no_array(value):
    with pytest.raises(tl.Error):
        tl.asarray(value)


def test_a_list_of_tensors_keeps_their_gradients():
    assert_close(tl.grad(lambda x: tl.asarray([[x, 1.0], [2 * x, x]]).sum())(3.0), 4)


def test_the_default_dtype_is_settable():
    add = tl.jit(lambda x: x + 0.5)
    assert add(tl.asarray(1)).dtype is tl.float32
    tl.set_default_dtype(tl.float64)
    try:
        assert tl.asarray(0.1).dtype is tl.zeros(1).dtype is add(tl.asarray(1)).dtype is tl.float64
    finally:
        tl.set_default_dtype(tl.float32)


@pytest.mark.parametrize(
    ("a", "b", "dtype"),
    [
        (tl.int8, tl.uint8, tl.int16),
        (tl.int64, tl.float16, tl.float16),
        (tl.float32, tl.float64, tl.float64),
        (tl.bool, tl.int32, tl.int32),
        (tl.uint8, 3, tl.uint8),
        (tl.bfloat16, 0.5, tl.bfloat16),
        (tl.int32, 0.5, tl.float32),
        (tl.bool, 2, tl.int64),
    ],
)
def test_promotion(a, b, dtype):
    x, y = tl.ones(2, dtype=a), tl.ones(2, dtype=b) if isinstance(b, tl.DType) else b
    assert (x * y).dtype is (y * x).dtype is tl.result_type(a, b) is dtype


def test_host_operands_lose_no_precision():
    x = tl.ones(1, dtype=tl.float64)
    assert (x * 0.1).item() == (x * [0.1]).item() == 0.1
    assert (tl.ones(1) * np.array([0.1])).dtype is tl.float64


def test_integers_become_floats_for_ops_that_need_them():
    assert_close(tl.asarray([64], dtype=tl.uint8) / 256, [0.25])
    assert_close([tl.sqrt(4), tl.mean(tl.arange(4)), tl.exp(tl.asarray([0]))], [2, 1.5, [1]])
    assert (tl.arange(3) // 2).dtype is tl.int64


BINARY = "add sub mul truediv floordiv mod pow matmul and_ or_ xor lshift rshift lt le eq ne gt ge"


@pytest.mark.parametrize("name", BINARY.split())
def test_operators_take_arrays_and_scalars_on_either_side(name):
    apply, a, b = getattr(operator, name), np.array([7, 2, 3]), np.array([2, 5, 3])
    pairs = [(tl.asarray(a), tl.asarray(b)), (a, tl.asarray(b)), (tl.asarray(a), list(b))]
    for x, y in pairs:
        assert tl.is_tensor(apply(x, y))
        assert_close(apply(x, y), apply(a, b))
    if name != "matmul":
        assert_close(
            [apply(3, tl.asarray(b)), apply(np.int64(3), tl.asarray(b))], [apply(3, b)] * 2
        )


def test_unary_operators_and_foreign_operands():
    x = tl.asarray([-1, 2])
    assert_close([-x, +x, abs(x), ~x], [[1, -2], [-1, 2], [1, 2], [0, -3]])
    assert operator.eq(x, None) is False
    with pytest.raises(TypeError):
        x + "text"


def test_scalars_convert_to_python():
    x = tl.asarray(2.5)
    assert (float(x), int(x), bool(x), f"{x:.2f}") == (2.5, 2, True, "2.50")
    assert "abc"[tl.asarray(1)] == "b"
    with pytest.raises(ValueError, match="any or all"):
        bool(vector(1, 2))


def test_augmented_assignment_changes_a_variable_and_rebinds_a_tensor():
    variable, tensor = tl.Variable([1.0, 2.0]), vector(1, 2)
    same_variable, same_tensor, before = variable, tensor, variable.read()
    variable += 1
    variable *= 3
    tensor += 1
    assert variable is same_variable
    assert_close([variable, before, same_tensor], [[6, 9], [1, 2], [1, 2]])


def test_a_variable_keeps_its_dtype_and_shape():
    variable = tl.Variable([1.0, 2.0])
    for value in (np.ones(2), vector(1, 2, 3)):
        with pytest.raises(ValueError, match="AssignVariable"):
            variable.assign(value)


def test_repr():
    assert repr(tl.asarray([[1, 2], [3, 4]])) == "Tensor([[1, 2],\n        [3, 4]], dtype=int64)"
    assert repr(tl.Variable(0.5, name="w")) == "Variable(0.5, dtype=float32, name='w')"
    assert repr(tl.zeros((0, 2))) == "Tensor([], shape=(0, 2), dtype=float32)"
    assert "shape=(2000,)" in repr(tl.zeros(2000))


@pytest.mark.parametrize("dtype", DTYPES, ids=str)
def test_pickling_keeps_dtype_shape_and_values(dtype):
    x = tl.asarray([[0, 1, 2], [3, 0, 5]], dtype=dtype).T
    y = pickle.loads(pickle.dumps(x))
    assert (y.dtype, y.tolist()) == (dtype, x.tolist())


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda v: pickle.loads(pickle.dumps(v))]
)
def test_a_copied_variable_is_independent(clone):
    original = tl.Variable([1.0], name="w")
    other = clone(original)
    original.assign_add(vector(1))
    assert (type(other), other.name, other.tolist()) == (tl.Variable, "w", [1])


@pytest.mark.parametrize("name", ["float16", "float32", "float64", "int8", "uint64"])
def test_limits_match_numpy(name):
    ours, theirs = (
        (tl.finfo(name), np.finfo(name)) if name[0] == "f" else (tl.iinfo(name), np.iinfo(name))
    )
    assert all(value == getattr(theirs, field) for field, value in ours._asdict().items())


@pytest.mark.parametrize(
    ("action", "builtin", "code", "words"),
    [
        (lambda: tl.ones(2) + tl.ones(3), ValueError, "INVALID_ARGUMENT", r"Add.*\[2\].*\[3\]"),
        (lambda: tl.ones(2) & tl.ones(2), TypeError, "INVALID_ARGUMENT", "BitwiseAnd.*float32"),
        (lambda: tl.sum(tl.ones(2), axis=1), IndexError, "INVALID_ARGUMENT", "axis 1"),
        (lambda: tl.take(tl.ones(2), [2]), IndexError, "OUT_OF_RANGE", "2"),
        (lambda: tl.arange(2) // 0, ZeroDivisionError, "INVALID_ARGUMENT", "FloorDiv"),
        (lambda: tl.ones(1, dtype=tl.int8) + 128, OverflowError, "INVALID_ARGUMENT", "int8"),
        (lambda: tl.random.normal((1 << 25, 1 << 25)), MemoryError, "RESOURCE_EXHAUSTED", "bytes"),
        (lambda: tl.check_numerics(tl.nan, "loss"), ValueError, "INVALID_ARGUMENT", "loss"),
        (lambda: tl.sin(), TypeError, "INVALID_ARGUMENT", "'x'"),
        (lambda: tl.sin(1, y=2), TypeError, "INVALID_ARGUMENT", "'y'"),
        (lambda: tl.zeros((1.5,)), TypeError, "INVALID_ARGUMENT", "integer"),
        (lambda: tl.set_tracing_backend("xla"), ValueError, "INVALID_ARGUMENT", "graphdef"),
    ],
)
def test_an_error_is_also_the_builtin(action, builtin, code, words):
    with pytest.raises(builtin, match=words) as caught:
        action()
    assert isinstance(caught.value, tl.Error)
    assert pickle.loads(pickle.dumps(caught.value)).code is tl.Code[code]


def test_generic_code_finds_the_namespace_and_what_it_supports():
    xp = vector(1).__array_namespace__(api_version="2023.12")
    info = xp.__array_namespace_info__()
    assert list(info.dtypes(kind=("bool", "signed integer"))) == [
        "bool",
        "int8",
        "int16",
        "int32",
        "int64",
    ]
    assert xp.zeros(1, device=info.default_device()).dtype is info.default_dtypes()["real floating"]
    assert xp.zeros((1,) * info.capabilities()["max dimensions"]).size == 1
    assert (xp.can_cast(xp.uint8, xp.int16), xp.can_cast(xp.int16, xp.uint8)) == (True, False)


def test_ops_have_signatures_and_docs():
    assert str(inspect.signature(tl.nn.softmax)) == "(x, axis=-1)"
    assert "sine" in pydoc.render_doc(tl.sin)
    assert all(getattr(tl.ops, name).__doc__.endswith(".") for name in tl.ops.__all__)


def test_linear_algebra_matches_numpy():
    a = np.random.default_rng(0).standard_normal((2, 3, 3))
    calls = [
        ("det", [a], {}),
        ("inv", [a], {}),
        ("cross", [a, a[::-1]], {}),
        ("outer", [a[0, 0], a[1, 0]], {}),
        *[("matrix_power", [a, n], {}) for n in (-2, 0, 5)],
        *[(name, [a], {"offset": k}) for name in ("diagonal", "trace") for k in (-1, 0, 4)],
        *[("vector_norm", [a], {"ord": p, "axis": 1}) for p in (0, 1, 2, 3, np.inf, -np.inf)],
        *[("matrix_norm", [a], {"ord": p}) for p in ("fro", 1, -1, np.inf)],
    ]
    for name, args, kwargs in calls:
        ours, theirs = getattr(tl.linalg, name), getattr(np.linalg, name)
        assert_close(ours(*args, **kwargs), theirs(*args, **kwargs), 1e-10)


def test_dropped_tensors_free_their_memory():
    before = tl.live_bytes()
    x = tl.ones(1000) * 2
    assert tl.live_bytes() >= before + 4000
    del x
    assert tl.live_bytes() == before

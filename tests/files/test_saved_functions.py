"""Functions as MLIR text, and the files of each released version."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tapeline as tl

VERSION_1 = Path(__file__).parent / "version_1"


def stateful():
    """Adds x to a total, and gives 2 x^3 + total, with no gradient through the total."""
    total = tl.Variable(tl.zeros(2))

    def step(x):
        with tl.profile_range('a "range"\n'), tl.no_grad():
            total.assign_add(x)
            offset = total + 0 * x
        cube = tl.fori_loop(0, 2, lambda _, y: y * x, x)
        return tl.cond(tl.sum(x) > 0, lambda y: 2 * y, lambda y: -y, cube) + offset

    return tl.jit(step).trace(tl.TensorSpec([2], name="x"))


def check_stateful(function, total):
    x = tl.asarray([1.0, 2.0])
    assert function(x).tolist() == [2 + 1 + total, 16 + 2 + total]
    assert function(-x).tolist() == [1 + total, 8 + total]
    assert tl.grad(lambda x: tl.sum(function(x)))(x).tolist() == [6, 24]


def test_state_control_flow_and_no_grad_survive(tmp_path, backend):
    function = stateful()
    function(tl.asarray([5.0, 5.0]))
    function.save(tmp_path / "step.mlir")
    loaded = tl.load(tmp_path / "step.mlir", backend=backend)
    assert (loaded.name, loaded.backend, loaded.inputs[0].name) == ("step", backend, "x")
    assert loaded.op_types() == function.op_types()
    check_stateful(loaded, 5)
    check_stateful(function, 5)  # Its variable is not the loaded one's.


def test_a_generator_goes_on_where_it_was_saved():
    generator = tl.random.Generator(7)
    function = tl.jit(lambda: generator.normal((3,))).trace()
    function()
    loaded = tl.load(function.serialize())
    assert [loaded().tolist() for _ in range(2)] == [function().tolist() for _ in range(2)]


def test_errors_still_name_the_users_line():
    function = tl.jit(lambda x: tl.check_numerics(x, "bad")).trace(tl.TensorSpec([]))
    with pytest.raises(ValueError, match=r"test_saved_functions\.py:\d+"):
        tl.load(function.serialize())(tl.nan)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "int8", "uint64", "bool"])
@pytest.mark.parametrize("size", [0, 64, 999])
@pytest.mark.parametrize("file_format", ["mlir", "pb", "pbtxt"])
def test_constants_keep_every_bit(dtype, size, file_format):
    raw = np.random.default_rng(0).integers(0, 2 if dtype == "bool" else 256, 8 * size, "uint8")
    raw[:16] = 0 if dtype == "bool" else 255
    constant = tl.asarray(raw.view(dtype)[:size])
    loaded = tl.load(tl.jit(lambda: constant).trace().serialize(file_format))
    assert loaded().numpy().tobytes() == constant.numpy().tobytes()


def test_a_custom_gradient_survives(backend):
    scale = tl.Variable(tl.asarray(3.0))

    @tl.custom_vjp
    def product(x, y):
        return x * y

    # Not the true slope, and none at all for y.
    product.defvjp(lambda x, y: (x * y, x), lambda x, g: (scale * x * x * g, None))
    spec = tl.TensorSpec([None])
    contents = tl.jit(lambda x, y: tl.sum(product(x, y))).trace(spec, spec).serialize()
    loaded = tl.load(contents, backend=backend)
    assert loaded.serialize() == contents
    x, y = tl.asarray([1.0, 2.0]), tl.asarray([5.0, 7.0])
    assert loaded(x, y).item() == 19
    for _ in range(3):
        assert [g.tolist() for g in tl.grad(loaded, argnums=(0, 1))(x, y)] == [[3, 12], [0, 0]]
    assert tl.grad(lambda x: tl.sum(tl.grad(loaded)(x, y)))(x).tolist() == [6, 12]
    assert tl.vmap(tl.grad(loaded))(tl.stack([x, y]), tl.stack([y, x]))[1].tolist() == [75, 147]


def test_a_rule_that_calls_its_own_function_is_refused():
    exp = tl.custom_vjp(tl.exp)
    exp.defvjp(lambda x: (tl.exp(x), x), lambda x, g: (exp(x) * g,))
    with pytest.raises(NotImplementedError, match="calls its own function"):
        tl.jit(lambda x: exp(x)).trace(tl.TensorSpec([])).serialize()


@pytest.mark.parametrize("file_format", ["mlir", "pb"])
def test_host_code_is_refused_by_name(tmp_path, file_format):
    function = tl.jit(lambda x: tl.host_call(np.sin, x, result=x)).trace(tl.TensorSpec([2]))
    with pytest.raises(NotImplementedError, match="HostCall.*host"):
        function.save(tmp_path / f"f.{file_format}")
    assert not list(tmp_path.iterdir())


if MLIR_OPT := shutil.which("mlir-opt-22"):

    def test_mlir_itself_reads_the_text_and_we_read_what_it_prints():
        flags = [
            "--allow-unregistered-dialect",
            "--mlir-print-debuginfo",
            "--mlir-print-local-scope",
        ]
        printed = subprocess.check_output([MLIR_OPT, *flags], input=stateful().serialize())
        check_stateful(tl.load(printed), 0)


def test_a_stateful_function_of_version_1_opens(backend):
    check_stateful(tl.load(VERSION_1 / "stateful.mlir", backend=backend), 0)


@pytest.mark.parametrize("name", ["network.mlir", "network.pb", "network.pbtxt"])
def test_a_network_of_version_1_opens(name, backend):
    weights = tl.load_weights(VERSION_1 / "checkpoint.safetensors")
    kernel, bias = (weights[f"model.{part}"].numpy() for part in ("kernel", "bias"))
    x = np.linspace(-1, 1, 36, dtype="float32").reshape(4, 9)
    y, sums = tl.load(VERSION_1 / name, backend=backend)(x)
    np.testing.assert_allclose(y, np.tanh(x @ kernel + bias), atol=1e-6)
    np.testing.assert_allclose(sums, np.cumsum(y, axis=0), atol=1e-6)


@pytest.mark.parametrize("name", ["network.mlir", "network.pbtxt"])
def test_text_may_come_from_windows(name):
    text = (VERSION_1 / name).read_bytes()
    edited = b"\xef\xbb\xbf\r\n" + text.replace(b"\n", b"\r\n")
    assert tl.load(edited).op_types() == tl.load(text).op_types()


def test_a_later_version_is_refused_as_such():
    text = (VERSION_1 / "network.mlir").read_bytes().replace(b"version = 1", b"version = 2")
    with pytest.raises(NotImplementedError, match="format version 2.*up to 1"):
        tl.load(text)


def test_rare_batch_sizes_are_seldom_compiled_and_a_frequent_one_soon(backend):
    def compiles(events):
        return sum((event.name == "compile") + compiles(event.children) for event in events)

    function = tl.load(VERSION_1 / "network.pb", outputs="Tanh", backend=backend)
    x = tl.ones((256, 9))
    with tl.profile() as profile:
        for size in np.random.default_rng(0).integers(1, 257, 9000):
            function(x[: int(size)])
    assert 0 < compiles(profile.events) < 9
    with tl.profile() as profile:
        for _ in range(500):
            function(x[:0])
    assert compiles(profile.events) == 1

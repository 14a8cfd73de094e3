"""Weights and checkpoints as safetensors, beside the safetensors package; and how saves fail."""

import resource
import stat
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import tapeline as tl
from safetensors import numpy as safetensors

DTYPES = ["bool", "int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
ARRAYS = {
    **{name: np.arange(6).reshape(2, 3).astype(name) for name in DTYPES},
    **{name: np.array([-0.0, np.nan, 1.5], name) for name in ("float16", "float32", "float64")},
    "bfloat16": np.array([0.5, -np.inf], ml_dtypes.bfloat16),
    'a "scalar"\n, é': np.array(7.0),
    "empty": np.zeros((0, 3), "float32"),
}


def bits(arrays):
    return {name: (x.dtype, x.shape, x.tobytes()) for name, x in arrays.items()}


def test_the_package_reads_what_we_write(tmp_path):
    tensors = {name: tl.asarray(x) for name, x in ARRAYS.items()}
    tl.save_weights(tmp_path / "w", tensors | {"view": tensors["int32"].T})
    assert bits(safetensors.load_file(tmp_path / "w")) == bits(ARRAYS | {"view": ARRAYS["int32"].T})


def test_we_read_what_the_package_writes(tmp_path):
    safetensors.save_file(ARRAYS, tmp_path / "w", metadata={"format": "np"})
    loaded = tl.load_weights(tmp_path / "w")
    assert loaded["bfloat16"].dtype == tl.bfloat16  # NumPy gets it as float32.
    widened = ARRAYS | {"bfloat16": ARRAYS["bfloat16"].astype("float32")}
    assert bits({name: x.numpy() for name, x in loaded.items()}) == bits(widened)


def training_run():
    model = {"kernel": tl.Variable(tl.ones((9, 8))), "bias": tl.Variable(tl.zeros(8))}
    state = {"model": model, "adam": tl.optim.Adam(model, 0.1), "noise": tl.random.Generator(1)}

    def step():
        x = state["noise"].normal((4, 9))
        state["adam"].step(tl.grad(lambda m: tl.sum((x @ m["kernel"] + m["bias"]) ** 2))(model))
        return model["kernel"].tolist()

    return state, step


def test_training_goes_on_exactly_from_a_checkpoint(tmp_path):
    state, step = training_run()
    step()
    tl.save_weights(tmp_path / "checkpoint", state)
    restored, step_again = training_run()
    tl.restore_weights(tmp_path / "checkpoint", restored)
    assert [step_again(), step_again()] == [step(), step()]


def test_a_checkpoint_of_version_1_opens():
    state, step = training_run()
    tl.restore_weights(Path(__file__).parent / "version_1/checkpoint.safetensors", state)
    fresh, step = training_run()
    step()
    assert state["adam"].step_count.item() == 1
    assert state["noise"].state.item() == fresh["noise"].state.item()
    for ours, theirs in zip(state["adam"].variables, fresh["adam"].variables, strict=True):
        np.testing.assert_allclose(ours.numpy(), theirs.numpy(), 1e-4)


def test_a_restore_that_fails_changes_nothing(tmp_path):
    tl.save_weights(tmp_path / "w", [tl.ones(2), tl.ones(3)])
    first = tl.Variable(tl.zeros(2))
    with pytest.raises(ValueError, match=r"'1' was saved as float32\[3\].* float32\[4\]"):
        tl.restore_weights(tmp_path / "w", [first, tl.Variable(tl.zeros(4))])
    with pytest.raises(LookupError, match="'other'"):
        tl.restore_weights(tmp_path / "w", {0: first, "other": first})
    assert first.tolist() == [0, 0]


def test_what_cannot_be_named_or_saved_is_refused(tmp_path):
    x = tl.ones(1)
    for weights, message in [
        ({"a.b": x, "a": {"b": x}}, "twice"),
        ({"__metadata__": x}, "reserved"),
        ({"a\0b": x}, "zero byte"),
        ({"model": object()}, "no tree"),
    ]:
        with pytest.raises(ValueError, match=message):
            tl.save_weights(tmp_path / "w", weights)


LARGE = tl.arange(50_000.0)
SAVES = {
    "w.safetensors": lambda path: tl.save_weights(path, [LARGE]),
    "f.mlir": tl.jit(lambda: LARGE).trace().save,
    "f.pb": tl.jit(lambda: LARGE).trace().save,
}


@pytest.mark.parametrize("name", SAVES)
def test_a_save_that_runs_out_of_room_leaves_the_old_file(tmp_path, name):
    (path := tmp_path / name).write_text("good")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, limits[1]))
    try:
        with pytest.raises(OSError, match="File too large"):
            SAVES[name](path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_text() == "good"


def test_a_save_keeps_links_and_permissions(tmp_path):
    (target := tmp_path / "target").touch(mode=0o600)
    (link := tmp_path / "link").symlink_to(target)
    tl.save_weights(link, {"x": tl.ones(1)})
    assert link.is_symlink() and stat.S_IMODE(target.stat().st_mode) == 0o600
    assert list(tl.load_weights(target)) == ["x"]


def test_a_missing_file_or_folder_is_pythons_usual_error(tmp_path):
    for action in (tl.load, tl.load_weights, SAVES["f.pb"]):
        with pytest.raises(FileNotFoundError, match="missing"):
            action(tmp_path / "missing/f.pb")

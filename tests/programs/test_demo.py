"""The demo learns Fashion-MNIST on every backend, and explains what is wrong with bad data."""

import gzip
import re
import struct
import subprocess

import numpy as np
import pytest

IMAGES, LABELS = "train-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"


def idx(array):
    header = struct.pack(f">{array.ndim + 1}I", 0x800 + array.ndim, *array.shape)
    return gzip.compress(header + array.astype("uint8").tobytes())


@pytest.fixture
def data(tmp_path):
    """A small set in which the row that is brightest gives the class."""
    random = np.random.default_rng(0)
    for part, count in [("train", 700), ("t10k", 50)]:
        labels = random.integers(0, 10, count)
        images = random.integers(0, 40, (count, 28, 28))
        images[np.arange(count), labels] = 255
        (tmp_path / f"{part}-images-idx3-ubyte.gz").write_bytes(idx(images))
        (tmp_path / f"{part}-labels-idx1-ubyte.gz").write_bytes(idx(labels))
    return tmp_path


@pytest.fixture
def demo(build):
    def run(*arguments):
        command = [build / "bin/demo", *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=False)

    return run


def accuracies(result):
    assert result.returncode == 0, result.stderr
    pattern = r"(\w+): test accuracy (\d\.\d{3}), \d+\.\d\d s/epoch"
    matches = [re.fullmatch(pattern, line) for line in result.stdout.splitlines()]
    return {match[1]: float(match[2]) for match in matches}


def test_every_backend_learns_fashion_mnist(demo, build):
    result = demo()
    modules = sorted(path.stem.split("_")[1] for path in build.glob("lib/libtapeline_*.so"))
    assert list(accuracies(result)) == ["eager", *modules]
    assert min(accuracies(result).values()) >= 0.85
    assert "epoch 5/5" in result.stderr


def test_one_backend_can_be_picked(demo, data):
    assert accuracies(demo("--backend", "graphdef", "--data", data)) == {"graphdef": 1}


def test_bad_arguments_are_explained(demo, data):
    unknown = demo("--backend", "xla", "--data", data)
    assert unknown.returncode == 1
    assert re.search("xla.*graphdef", unknown.stderr)
    for arguments in (["--backend"], ["--fast"]):
        result = demo(*arguments)
        assert (result.returncode, result.stderr[:6]) == (2, "usage:")


def flip_checksum(old):
    return old[:-8] + bytes([old[-8] ^ 1]) + old[-7:]


SPOILED = {
    "missing": (IMAGES, None, "No such file"),
    "empty": (IMAGES, lambda old: b"", "cut off"),
    "cut in the middle": (IMAGES, lambda old: old[: len(old) // 2], "cut off"),
    "cut in the checksum": (LABELS, lambda old: old[:-6], "cut off"),
    "cut before zipping": (LABELS, lambda old: gzip.compress(gzip.decompress(old)[:-1]), "cut off"),
    "wrong checksum": (IMAGES, flip_checksum, "damaged"),
    "another format": (IMAGES, lambda old: b"<html>Not found</html>", "not a Fashion-MNIST"),
    "larger images": (IMAGES, lambda old: idx(np.zeros((700, 32, 32))), "not a Fashion-MNIST"),
    "less than a batch": (IMAGES, lambda old: idx(np.zeros((5, 28, 28))), "number of examples"),
    "too few labels": (LABELS, lambda old: idx(np.zeros(49)), "number of examples"),
    "an eleventh class": (LABELS, lambda old: idx(np.full(50, 10)), "label is out of range"),
}


@pytest.mark.parametrize(("name", "spoil", "problem"), SPOILED.values(), ids=SPOILED.keys())
def test_bad_data_is_named_with_its_problem(demo, data, name, spoil, problem):
    path = data / name
    if spoil:
        path.write_bytes(spoil(path.read_bytes()))
    else:
        path.unlink()
    result = demo("--data", data)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"{path}: " in result.stderr
    assert problem in result.stderr

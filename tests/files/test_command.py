"""The `tapeline` command."""

import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tapeline as tl

NETWORK = Path(__file__).parent / "version_1/network.pb"


@pytest.fixture
def run(command, tmp_path):
    def run(*words, status=0):
        done = subprocess.run([command, *words], capture_output=True, text=True, cwd=tmp_path)
        assert done.returncode == status, done.stderr
        return done.stderr + done.stdout

    return run


def test_help_and_version(run):
    assert all(
        f"  {name} FILE" in run("--help") for name in ("inspect", "run", "convert", "draw", "bench")
    )
    assert run("--version") == f"tapeline {tl.__version__}\n"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "no command"),
        (["fly"], "no command 'fly'"),
        (["inspect"], "needs the name of a file"),
        (["inspect", NETWORK, "--colour"], "no option --colour"),
        (["inspect", NETWORK, "--input"], "--input needs a value"),
        (["bench", NETWORK, "--batch", "0"], "positive number"),
        (["run", NETWORK], "no .npy file is given for the input x"),
        (["run", NETWORK, "a.npy", "b.npy"], "no input for b.npy"),
    ],
)
def test_a_wrong_command_line_gives_2(run, words, message):
    assert message in run(*words, status=2)


def test_a_failure_gives_1(run, tmp_path):
    assert "No such file" in run("inspect", "missing.pb", status=1)
    assert "no format 'onnx'" in run("convert", NETWORK, "new.onnx", status=1)
    np.save(tmp_path / "x.npy", np.ones((1, 9)))
    assert re.search(r"'x'.*float32.*float64", run("run", NETWORK, "x.npy", status=1))
    np.save(tmp_path / "x.npy", np.array([print]), allow_pickle=True)
    assert "dtype '|O'" in run("run", NETWORK, "x.npy", status=1)


def test_inspect_lists_the_signature_and_the_ops(run):
    for path in (NETWORK, NETWORK.with_suffix(".mlir")):
        report = run("inspect", path)
        assert "inputs:\n  x: float32[?, 9]\noutputs:\n  output_0: float32[?, 8]\n" in report
        assert "  Tanh: 1\n" in report


def test_inspect_lists_what_is_not_supported(run, tmp_path):
    text = NETWORK.with_suffix(".pbtxt").read_text().replace('op: "Tanh"', 'op: "Zeta"')
    (tmp_path / "odd.pbtxt").write_text(text)
    report = run("inspect", "odd.pbtxt", status=1)
    assert "  MatMul: 1\n" in report and "unsupported:\n  Zeta: 1, such as 'Tanh'" in report
    assert "unsupported" not in run("inspect", "odd.pbtxt", "--output", "MatMul")


@pytest.mark.parametrize("dtype", ["?", "i1", "<u2", ">i8", "<f2", ">f4", "<f8"])
@pytest.mark.parametrize("shape", [(), (0, 2), (2, 3, 4)])
def test_run_reads_and_writes_numpys_arrays(run, tmp_path, dtype, shape):
    x = np.array(np.arange(np.prod(shape)).reshape(shape), dtype, order="F")
    np.save(tmp_path / "x.npy", x)
    tl.jit(lambda x: x).trace(tl.TensorSpec(None, x.dtype.name)).save(tmp_path / "f.mlir")
    run("run", "f.mlir", "x.npy", "--backend", "graphdef")
    np.testing.assert_array_equal(
        np.load(tmp_path / "output_0.npy"), x.astype(x.dtype.name), strict=True
    )


def test_run_takes_inputs_by_name_and_converted_files(run, tmp_path, backend):
    specs = [tl.TensorSpec([], name=name) for name in "ab"]
    tl.jit(lambda a, b: (a - b, a)).trace(*specs).save(tmp_path / "f.pb")
    np.save(tmp_path / "five.npy", np.float32(5))
    np.save(tmp_path / "n=2.npy", np.float32(2))
    for source, target in [("f.pb", "f.mlir"), ("f.mlir", "f.pbtxt")]:
        run("convert", source, target)
        run(
            "run",
            target,
            "n=2.npy",
            "a=five.npy",
            "-o",
            "d.npy",
            "-o",
            "a.npy",
            "--backend",
            backend,
        )
        assert [np.load(tmp_path / name) for name in ("d.npy", "a.npy")] == [3, 5]


def test_draw_shows_ops_bodies_and_names_as_text(run, tmp_path):
    assert all(part in run("draw", NETWORK) for part in ("digraph {", "Tanh", "subgraph cluster_1"))
    tl.jit(tl.sin).trace(tl.TensorSpec([2], name='"]; a\\N&lt;')).save(tmp_path / "f.mlir")
    run("draw", "f.mlir", "f.dot")
    assert r'label="\"]; a\\N&amp;lt;"' in (tmp_path / "f.dot").read_text()


def test_bench_reports_times(run):
    report = run("bench", NETWORK, "--batch", "5", "--seconds", "0.01")
    times = dict(re.findall(r"(.*): ([\d.]+) ms", report))
    assert 0 < float(times["fastest"]) <= float(times["median"]) <= float(times["99th percentile"])

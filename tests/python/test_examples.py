"""The examples, run as a user would."""

import re
import subprocess
import sys
from pathlib import Path

EXAMPLES = Path(__file__).parents[2] / "examples/python"


def run(name, *arguments):
    command = [sys.executable, "-W", "error", EXAMPLES / name, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


def test_the_convolutional_net_reaches_its_accuracy():
    done = run("fashion_cnn.py")
    assert done.returncode == 0, done.stderr
    assert float(re.findall(r"accuracy ([\d.]+)", done.stdout)[-1]) >= 0.89


def test_the_gpt_learns_a_text_in_one_trace(backend, tmp_path):
    text = tmp_path / "text.txt"
    text.write_text("the naïve fox jumps. ", encoding="utf-8")
    done = run("char_gpt.py", text, "--steps", "100", "--length", "42", "--backend", backend)
    assert done.returncode == 0, done.stderr
    assert "traces: 1\n" in done.stdout
    assert "the naïve fox jumps." in done.stdout


def test_missing_data_is_reported_plainly(tmp_path):
    for done in (run("fashion_cnn.py", "--data", tmp_path), run("char_gpt.py", tmp_path / "none")):
        assert done.returncode == 2
        assert "cannot read" in done.stderr and "Traceback" not in done.stderr

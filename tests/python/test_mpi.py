"""The collectives, and data-parallel training, on two ranks of this machine."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import tapeline as tl

CHECKS = Path(__file__).with_name("mpi_checks.py")
EXAMPLE = Path(__file__).parents[2] / "examples/python/fashion_mpi.py"
TIMEOUT = 120


def start(ranks, *command):
    loopback = {"btl": "self,tcp", "btl_tcp_if_include": "lo", "oob_tcp_if_include": "lo"}
    settings = {f"OMPI_MCA_{name}": value for name, value in {**loopback, "pml": "ob1"}.items()}
    settings |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    return subprocess.Popen(
        ["mpirun", "--oversubscribe", "-n", str(ranks), sys.executable, *command],
        env={**os.environ, **settings, "TAPELINE_NUM_THREADS": "1", "TQDM_MININTERVAL": "5"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def finish(job, *, fails=False):
    try:
        output = job.communicate(timeout=TIMEOUT)[0]
    finally:
        job.terminate()
    assert (job.returncode != 0) == fails, output
    return output


@pytest.mark.parametrize("check", ["values", "gradients", "mistakes"])
def test_collectives(check):
    finish(start(2, CHECKS, check))


def test_an_exception_on_one_rank_ends_the_job():
    assert "rank 1 gives up" in finish(start(2, CHECKS, "exception"), fails=True)


def test_two_ranks_survive_a_death_and_end_with_the_weights_of_one(tmp_path):
    alone, shared = tmp_path / "alone.safetensors", tmp_path / "shared.safetensors"
    # In float32, Adam and ReLU would let rounding grow until it hid a fault.
    options = ["--steps", "700", "--dtype", "float64"]
    finish(start(1, EXAMPLE, alone, *options))

    job = start(2, EXAMPLE, shared, *options)
    while not shared.exists() and job.poll() is None:
        time.sleep(0.005)
    ranks = Path(f"/proc/{job.pid}/task/{job.pid}/children").read_text().split()
    os.kill(int(ranks[-1]), signal.SIGKILL)
    finish(job, fails=True)

    output = finish(start(2, EXAMPLE, shared, *options))
    assert 100 <= int(re.search(r"starting at step (\d+) on 2 ranks", output)[1]) < 700
    assert float(re.search(r"accuracy ([\d.]+)", output)[1]) > 0.8
    expected = tl.load_weights(alone)
    for name, tensor in tl.load_weights(shared).items():
        np.testing.assert_allclose(tensor, expected.pop(name), rtol=0, atol=1e-9, err_msg=name)
    assert not expected

"""The example finds the parameters that its record was made with."""

import subprocess

import pytest


@pytest.mark.parametrize("backend", ["graphdef", "mlir"])
def test_the_parameters_are_recovered(build, backend):
    done = subprocess.run(
        [build / "bin/pendulum", backend], capture_output=True, text=True, check=True
    )
    assert done.stdout.splitlines()[-1] == "stiffness 2.0000, damping 0.3000"

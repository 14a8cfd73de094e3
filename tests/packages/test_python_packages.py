"""A model trains on mlir from the wheel, and from what pip builds out of a git URL."""

import sys

import pytest
from outside import assert_self_contained, cached_build, run, trains_on_mlir

FIT = """
import tapeline as tl

x = tl.linspace(-1.0, 1.0, 32)
line = [tl.Variable(0.0), tl.Variable(0.0)]

def error(line):
    return tl.mean((line[0] * x + line[1] - (2 * x - 1)) ** 2)

def step():
    for variable, gradient in zip(line, tl.grad(error)(line)):
        variable.assign_sub(0.3 * gradient)

step = tl.jit(step, backend="mlir", fullgraph=True)
for _ in range(100):
    step()
print(f"slope {line[0].item():.2f}, intercept {line[1].item():.2f}")
"""
PIP = (sys.executable, "-m", "pip", "--disable-pip-version-check")


@pytest.fixture
def environment(tmp_path):
    run(sys.executable, "-m", "venv", "--without-pip", "clean", cwd=tmp_path)
    return tmp_path / "clean"


def install(environment, *requirements):
    python = environment / "bin/python"
    run(*PIP, "--python", python, "install", "--no-compile", *requirements, cwd=environment)


def assert_trains(environment):
    python = environment / "bin/python"
    trains_on_mlir(python, "-c", FIT, home=environment, cwd=environment.parent)
    (folder,) = environment.glob("lib/*/site-packages/tapeline/lib")
    assert_self_contained(folder)


def test_a_model_trains_from_the_wheel_in_a_clean_environment(dist, environment):
    install(environment, *dist.glob("*.whl"))
    assert_trains(environment)


def test_a_model_trains_after_pip_install_from_a_git_url(repository, environment):
    install(environment, "numpy")
    # With the pinned tools and the flags of build/release, ccache has the objects.
    settings = ["build-dir=build/release", "cmake.define.TAPELINE_WERROR=ON"]
    (site,) = environment.glob("lib/*/site-packages")
    run(
        *(*PIP, "install", "--no-build-isolation", "--no-deps", "--target", site),
        *(f"--config-settings={setting}" for setting in settings),
        f"git+file://{repository}",
        cwd=environment,
        **cached_build() | {"CC": "cc", "CXX": "c++"},
    )
    assert_trains(environment)

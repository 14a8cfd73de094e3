"""Plugins and other languages, built only against what is installed."""

import re
import shutil

import pytest
from outside import CHECKOUT, attempt, cmake_build, example, run, trains_on_mlir


@pytest.fixture
def search(tarball):
    return {"PKG_CONFIG_PATH": tarball / "lib/pkgconfig", "LD_LIBRARY_PATH": tarball / "lib"}


def test_the_example_backend_passes_the_installed_conformance_program(tarball, tmp_path):
    build = cmake_build(example("backend", tmp_path), f"-DCMAKE_PREFIX_PATH={tarball}")
    output = run(tarball / "bin/tapeline-conformance", "./liblisting.so", cwd=build)
    passed = re.findall(r"\[       OK \] On/\S+/(\w+)", output)
    assert set(passed) == {"listing", "listing_function"}
    assert len(passed) > 100


def test_the_conformance_program_fails_a_backend_that_is_wrong(tarball, tmp_path):
    project = example("backend", tmp_path)
    source = project / "backend.c"
    source.write_text(source.read_text().replace('"Neg") == 0', '"Relu") == 0'))
    build = cmake_build(project, f"-DCMAKE_PREFIX_PATH={tarball}")
    program = tarball / "bin/tapeline-conformance"
    done = attempt(program, "./liblisting.so", "--gtest_filter=*DenseLayer*", cwd=build)
    assert done.returncode == 1
    assert "[  FAILED  ]" in done.stdout


def test_the_conformance_program_takes_a_name_and_refuses_an_unknown_one(prefix):
    program = prefix / "bin/tapeline-conformance"
    output = run(program, "graphdef", "--gtest_filter=*DenseLayer*", cwd=prefix)
    assert "/graphdef_function" in output and "/mlir" not in output
    done = attempt(program, "absent", cwd=prefix)
    assert done.returncode == 2
    assert "'absent'" in done.stderr and "graphdef, mlir" in done.stderr


def test_nlopt_minimises_with_our_gradient(tarball, tmp_path, search):
    flags = run("pkg-config", "--cflags", "--libs", "tapeline", "nlopt", cwd=tmp_path, **search)
    run("cc", example("nlopt.c", tmp_path), *flags.split(), cwd=tmp_path, **search)
    expected = "at 1.0000 1.0000 1.0000 1.0000"
    trains_on_mlir("./a.out", home=tarball, cwd=tmp_path, expected=expected, **search)


def test_a_model_trains_from_a_new_cargo_project(tarball, tmp_path, search):
    run("cargo", "new", "--vcs=none", "user", cwd=tmp_path)
    project = tmp_path / "user"
    run("cargo", "add", "--offline", "--path", tarball / "share/tapeline/rust", cwd=project)
    shutil.copy(CHECKOUT / "bindings/rust/examples/fit_line.rs", project / "src/main.rs")
    run("cargo", "build", "--offline", cwd=project, CARGO_TARGET_DIR="target", **search)
    trains_on_mlir(project / "target/debug/user", home=tarball, cwd=tmp_path, **search)


def test_a_model_trains_from_go(tarball, tmp_path, search):
    project = example("go", tmp_path)
    run("go", "build", "-o", "fit_line", cwd=project, **search)
    trains_on_mlir(project / "fit_line", home=tarball, cwd=tmp_path, **search)


def test_a_model_trains_from_luajit(tarball, tmp_path, search):
    script = example("luajit/fit_line.lua", tmp_path)
    trains_on_mlir("luajit", script, home=tarball, cwd=tmp_path, **search)

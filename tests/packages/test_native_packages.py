"""A model trains on mlir from the .deb files, the tarball, find_package and FetchContent."""

import re
import shutil

import pytest
from outside import (
    CHECKOUT,
    assert_self_contained,
    cached_build,
    cmake_build,
    example,
    needed_by,
    run,
    trains_on_mlir,
)

PENDULUM = "stiffness 2.0000, damping 0.3000"


def pendulum_trains_from(prefix, folder):
    search = {"PKG_CONFIG_PATH": prefix / "lib/pkgconfig"}
    flags = run("pkg-config", "--cflags", "--libs", "tapeline", cwd=folder, **search).split()
    run("cc", example("pendulum.c", folder), *flags, f"-Wl,-rpath,{prefix}/lib", "-lm", cwd=folder)
    return trains_on_mlir("./a.out", "mlir", home=prefix, cwd=folder, expected=PENDULUM)


def test_a_model_trains_from_the_debs(dist, tmp_path):
    for deb in dist.glob("*.deb"):
        run("dpkg-deb", "--extract", deb, "root", cwd=tmp_path)
    pendulum_trains_from(tmp_path / "root/usr", tmp_path)


def test_apt_can_install_the_debs(dist):
    plan = run("apt-get", "install", "--simulate", "--reinstall", *dist.glob("*.deb"), cwd=dist)
    ours = {"libtapeline0", "libtapeline-dev", "libtapeline-graphdef", "libtapeline-mlir"}
    assert ours | {"tapeline-conformance"} <= set(re.findall(r"^Inst (\S+)", plan, re.MULTILINE))


@pytest.mark.parametrize(
    "package", ["libtapeline0", "libtapeline-graphdef", "libtapeline-mlir", "tapeline-conformance"]
)
def test_a_deb_depends_on_exactly_the_packages_that_its_binary_needs(dist, tmp_path, package):
    (deb,) = dist.glob(f"{package}_*.deb")
    run("dpkg-deb", "--extract", deb, ".", cwd=tmp_path)
    (binary,) = (path for path in tmp_path.rglob("*") if path.is_file())
    names = set(needed_by(binary))
    others = [f"*-linux-gnu/{name}" for name in names - {"libtapeline.so.0"}]
    owners = set(re.findall(r"^[^:]+", run("dpkg-query", "-S", *others, cwd="/"), re.MULTILINE))
    owners |= {"libtapeline0"} if "libtapeline.so.0" in names else set()
    field = run("dpkg-deb", "--field", deb, "Depends", cwd="/")
    assert {item.split()[0] for item in field.split(",")} == owners


def test_a_model_trains_from_the_tarball_on_its_own_libraries(tarball, tmp_path):
    loaded = pendulum_trains_from(tarball, tmp_path)
    assert all(path.is_relative_to(tarball) for path in loaded if "libabsl" in path.name)
    assert_self_contained(tarball / "lib")


def test_a_model_trains_through_find_package(prefix, tmp_path):
    build = cmake_build(example("cpp", tmp_path), f"-DCMAKE_PREFIX_PATH={prefix}")
    trains_on_mlir(build / "fit_line", home=prefix, cwd=tmp_path)


def test_no_installed_file_names_the_folders_that_it_was_built_in(made, prefix):
    for path in prefix.rglob("*"):
        if path.is_file():
            content = path.read_bytes()
            assert bytes(made) not in content and bytes(CHECKOUT) + b"/" not in content, path


def test_a_model_trains_through_fetch_content(repository, tmp_path):
    project, copy, installed = tmp_path / "project", tmp_path / "copy", tmp_path / "installed"
    project.mkdir()
    example("pendulum.c", project)
    (project / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.25)
        project(user LANGUAGES C)
        include(FetchContent)
        FetchContent_Declare(tapeline GIT_REPOSITORY file://{repository} GIT_TAG main
                             SOURCE_DIR {copy} BINARY_DIR {copy}/build/release
                             PATCH_COMMAND mkdir -p build/release)
        FetchContent_MakeAvailable(tapeline)
        add_executable(pendulum pendulum.c)
        target_link_libraries(pendulum PRIVATE tapeline::tapeline m)
        set_target_properties(pendulum PROPERTIES INSTALL_RPATH $ORIGIN/../lib)
        install(TARGETS pendulum)
    """)
    options = ["-DCMAKE_BUILD_TYPE=Release", "-DTAPELINE_WERROR=ON"]
    build = cmake_build(project, *options, TAPELINE_COPY=copy, **cached_build())
    run("cmake", "--install", build, "--prefix", installed, cwd=tmp_path)
    shutil.rmtree(project)
    shutil.rmtree(copy)
    program = installed / "bin/pendulum"
    trains_on_mlir(program, "mlir", home=installed, cwd=tmp_path, expected=PENDULUM)

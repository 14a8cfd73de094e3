"""Running programs as a user would who has no checkout."""

import os
import re
import shutil
import subprocess
from pathlib import Path

CHECKOUT = Path(__file__).parents[2]
LEADS_TO_CHECKOUT = ("LD_LIBRARY_PATH", "PKG_CONFIG_PATH", "PYTHONPATH", "TAPELINE_LIBRARY")


def attempt(*command, cwd, **variables):
    inherited = {name: text for name, text in os.environ.items() if name not in LEADS_TO_CHECKOUT}
    environment = inherited | {name: str(value) for name, value in variables.items()}
    return subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)


def run(*command, cwd, **variables):
    done = attempt(*command, cwd=cwd, **variables)
    assert done.returncode == 0, done.stdout[-5000:] + done.stderr[-5000:]
    return done.stdout


def cached_build():
    """The environment in which a copy of the sources finds its objects in ccache."""
    return {
        "PATH": f"{Path(__file__).with_name('bin')}:{os.environ['PATH']}",
        "TAPELINE_CHECKOUT": CHECKOUT,
        "TAPELINE_CCACHE": shutil.which("ccache"),
    }


def example(name, folder):
    """Copies one of the examples into the folder."""
    source = CHECKOUT / "examples" / name
    return Path((shutil.copytree if source.is_dir() else shutil.copy)(source, folder / source.name))


def cmake_build(project, *options, **variables):
    build = project / "build"
    run("cmake", "-G", "Ninja", "-B", build, *options, cwd=project, **variables)
    run("cmake", "--build", build, cwd=project, **variables)
    return build


def trains_on_mlir(*command, home, cwd, expected="slope 2.00, intercept -1.00", **variables):
    """Checks the result, and that our code came from `home`. Gives each library that it loaded."""
    log = cwd / "loader"
    output = run(*command, cwd=cwd, LD_DEBUG="files", LD_DEBUG_OUTPUT=log, **variables)
    assert expected in output
    text = "".join(path.read_text() for path in cwd.glob("loader.*"))
    loaded = {Path(path).resolve() for path in re.findall(r"calling init: (/.+)", text)}
    ours = {path for path in loaded if path.name.startswith("libtapeline")}
    assert {"libtapeline.so.0", "libtapeline_mlir.so"} <= {path.name for path in ours}
    assert all(path.is_relative_to(home) for path in ours)
    return loaded


def needed_by(binary):
    """The names of the shared libraries that it asks for."""
    return re.findall(r"NEEDED\s+(\S+)", run("objdump", "-p", binary, cwd="/"))


def assert_self_contained(folder):
    """Our libraries in the folder find all but the C and C++ runtimes there."""
    for binary in folder.glob("libtapeline[._]*"):
        for name, path in re.findall(r"(\S+) => (\S+)", run("ldd", binary, cwd="/")):
            if not re.match(r"lib(c|m|stdc\+\+|gcc_s)\.so", name):
                assert Path(path).resolve().is_relative_to(folder), f"{binary} needs {path}"
    licences = " ".join(path.name for path in (folder / "tapeline/licenses").iterdir())
    assert all(name in licences for name in ("absl", "protobuf", "ffi", "llvm"))

"""What the library and its modules export, need and weigh."""

import re
import subprocess
from pathlib import Path

HEADERS = Path(__file__).parents[2] / "c_api/include/tapeline"
MEGABYTE = 1_000_000


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def exports(path):
    lines = output_of("nm", "--dynamic", "--defined-only", path).splitlines()
    # The version's own name is listed as an absolute symbol.
    return {line.split()[2].split("@")[0] for line in lines if line.split()[1] != "A"}


def modules(build):
    found = sorted(build.glob("lib/libtapeline_*.so"))
    assert found
    return found


def test_the_library_exports_exactly_what_its_headers_declare(build):
    headers = [*HEADERS.glob("*.h"), build / "generated/include/tapeline/ops.h"]
    text = "".join(header.read_text() for header in headers)
    declared = set(re.findall(r"^(?!typedef)\w[\w *]*\s(tl_\w+)\(", text, re.MULTILINE))
    assert exports(build / "lib/libtapeline.so") == declared - {"tl_backend_init", "tl_plugin_init"}


def test_a_module_exports_only_its_entry_point(build):
    for module in modules(build):
        assert exports(module) == {"tl_backend_init"}


def test_only_the_graphdef_module_needs_protobuf_and_nothing_needs_a_shared_llvm(build):
    for path in [build / "lib/libtapeline.so", *modules(build)]:
        needed = output_of("ldd", path)
        assert ("libprotobuf" in needed) == ("graphdef" in path.name)
        assert not re.search("libLLVM|libMLIR", needed)


def test_an_eager_gradient_loads_no_backend(build):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(build / "bin/first_gradient", **pipes) as process:
        assert process.stdout.readline() == b"6\n"
        loaded = Path(f"/proc/{process.pid}/maps").read_text()
    assert "libtapeline.so" in loaded
    assert not re.search("libtapeline_|libprotobuf|libLLVM|libMLIR", loaded)


def test_stripped_binaries_are_within_their_sizes(build, tmp_path):
    for path in [build / "lib/libtapeline.so", *modules(build)]:
        output_of("strip", "-o", tmp_path / "stripped", path)
        limit = 60 if "mlir" in path.name else 10
        assert (tmp_path / "stripped").stat().st_size <= limit * MEGABYTE, path.name

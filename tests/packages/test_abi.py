"""The ABI is that of its baseline, and the installed headers are strict C and C++."""

import shutil
import sys

import pytest
from outside import CHECKOUT, attempt, run

ABI = (sys.executable, CHECKOUT / "tools/abi.py", "--prefix")
STRICT = ("-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror", "-fsyntax-only")


def test_the_abi_has_only_grown_since_its_baseline(prefix):
    run(*ABI, prefix, cwd=prefix)


@pytest.mark.parametrize(
    ("header", "old", "new", "named"),
    [
        ("tensor.h", "TL_FLOAT32 = 12", "TL_FLOAT32 = 14", "TL_FLOAT32"),
        ("tensor.h", "int64_t tl_tensor_size(", "int32_t tl_tensor_size(", "tl_tensor_size"),
        ("tensor.h", "tl_tensor_id(", "tl_tensor_number(", "tl_tensor_id"),
        ("context.h", "  int32_t threads;", "  int64_t more; int32_t threads;", "tl_eager_options"),
        ("context.h", "  int64_t memory_limit;", "  double memory_limit;", "tl_eager_options"),
        ("backend.h", "(*trace_release)(void* trace)", "(*trace_release)(int trace)", "tl_backend"),
        ("context.h", "} tl_eager_options;", "  int64_t more;\n} tl_eager_options;", None),
    ],
)
def test_the_comparison_lets_only_growth_pass(prefix, tmp_path, header, old, new, named):
    shutil.copytree(prefix / "include", tmp_path / "include")
    (tmp_path / "lib").symlink_to(prefix / "lib")
    path = tmp_path / "include/tapeline" / header
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    done = attempt(*ABI, tmp_path, cwd=tmp_path)
    assert (done.returncode != 0 and named in done.stdout) if named else done.returncode == 0


@pytest.mark.parametrize(
    "language",
    [("-xc", "-std=c99", "-Wstrict-prototypes"), ("-xc++", "-std=c++11"), ("-xc++", "-std=c++20")],
    ids=lambda language: language[1],
)
def test_each_c_header_compiles_strictly_by_itself(prefix, language):
    run("cc", *language, *STRICT, "-Iinclude", *prefix.glob("include/tapeline/*.h"), cwd=prefix)


def test_the_cpp_binding_compiles_strictly(prefix):
    command = ("c++", "-std=c++20", *STRICT, "-Iinclude")
    run(*command, CHECKOUT / "examples/cpp/fit_line.cc", cwd=prefix)

"""The library's calls, as its headers declare them."""

import functools
import os
import re
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[3]
LIBRARY = Path(os.environ.get("TAPELINE_LIBRARY", ROOT / "build/release/lib/libtapeline.so"))

# Modules export these, and the library does not.
_ENTRY_POINTS = {"backend_init", "plugin_init"}


class Parameter(NamedTuple):
    type: str
    name: str


class Declaration(NamedTuple):
    result: str
    parameters: list[Parameter]
    header: str


@functools.cache
def declarations():
    """By name, without the "tl_"."""
    generated = LIBRARY.parents[1].glob("generated/include/tapeline/*.h")
    found = {}
    for path in [*sorted(ROOT.glob("c_api/include/tapeline/*.h")), *generated]:
        # A function pointer that is written out counts as a pointer of any type.
        text = re.sub(r"void \(\*(\w+)\)\([^)]*\)", r"tl_c_function \1", path.read_text())
        for result, name, listed in re.findall(r"^(\w[\w *]*) tl_(\w+)\(([^)]*)\);", text, re.M):
            words = [item.split() for item in listed.split(",") if item != "void"]
            parameters = [Parameter(" ".join(item[:-1]), item[-1]) for item in words]
            if name not in _ENTRY_POINTS:
                found[name] = Declaration(result, parameters, path.name)
    return found

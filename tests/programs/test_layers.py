"""Each folder includes only what the table in docs/architecture.md allows it."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def allowed_includes():
    page = (ROOT / "docs/architecture.md").read_text()
    rows = re.findall(r"^\| `(\w+)/` \|[^|]*\|([^|]*)\|$", page, re.MULTILINE)
    return {folder: {folder, *re.findall(r"`(\w+)`", others)} for folder, others in rows}


def test_dependencies_point_one_way():
    allowed = allowed_includes()
    assert {"core", "ops", "eager", "backends", "bindings"} <= allowed.keys()
    faults = [
        f"{path.relative_to(ROOT)} includes {included}/"
        for folder, others in allowed.items()
        for path in (ROOT / folder).rglob("*")
        if path.suffix in {".c", ".cc", ".h", ".inc"}
        for included in re.findall(
            r'^#include "(?!core/status)(\w+)/', path.read_text(), re.MULTILINE
        )
        if included in allowed.keys() - others
    ]
    assert faults == []


def test_only_the_backends_use_protobuf_and_llvm():
    owners = {"google/protobuf": "graphdef", "llvm": "mlir", "mlir": "mlir"}
    faults = [
        f"{path.relative_to(ROOT)} includes {library}/"
        for folder in allowed_includes()
        for path in (ROOT / folder).rglob("*")
        if path.suffix in {".cc", ".h"}
        for library, owner in owners.items()
        if re.search(rf'^#include ["<]{library}/', path.read_text(), re.MULTILINE)
        and not path.is_relative_to(ROOT / "backends" / owner)
    ]
    assert faults == []

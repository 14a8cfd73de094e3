"""Compares the C ABI with its committed baseline, or with --refresh makes it the new baseline.

Anything may be added, and a struct may grow at its end. Any other change fails.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).parents[1]
BASELINE = ROOT / "c_api/abi_baseline.xml"
# Plugins export these, and the library calls them.
ENTRY_POINTS = {"tl_backend_init", "tl_plugin_init"}


def output_of(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.run(command, cwd=cwd, stdout=subprocess.PIPE, text=True, check=True).stdout


def build_stub(library: Path, includes: list[Path], folder: Path) -> Path:
    """A library that has the real one's symbols, with debug information for their types.

    This spares a debug build, and keeps the types behind opaque handles out of the comparison.
    """
    headers = sorted(path for include in includes for path in include.glob("tapeline/*.h"))
    code = re.sub(r"/\*.*?\*/", "", "".join(map(Path.read_text, headers)), flags=re.DOTALL)
    exported = set(re.findall(r" T (tl_\w+)", output_of("nm", "--dynamic", library)))
    lines = [f'#include "tapeline/{header.name}"' for header in headers]
    for prototype, name in re.findall(r"^((?!typedef)\w[\w *]*\s(tl_\w+)\([^;]*);", code, re.M):
        if name in exported | ENTRY_POINTS:
            lines.append(f"{prototype} {{ __builtin_trap(); }}")
    # No function's type mentions the constants, so each becomes the size of an array.
    for constant in re.findall(r"\b(TL_\w+) =", code):
        lines.append(f"char tl_constant_{constant}[{constant} + 2];")
    (folder / "stub.c").write_text("\n".join(lines))
    soname = re.findall(r"SONAME\s+(\S+)", output_of("objdump", "-p", library))[0]
    linking = [f"-Wl,--version-script={ROOT}/c_api/exports.map", f"-Wl,-soname,{soname}"]
    search = [f"-I{include}" for include in includes]
    output_of("cc", "-g", "-shared", "-fPIC", *search, *linking, "stub.c", "-o", soname, cwd=folder)
    return folder / str(soname)


def without_growth(dump: str) -> bytes:
    """Cuts each struct back to as many fields as the baseline's has.

    abidiff can be told to allow new fields, but then misses other changes to the same struct.
    """
    former = {item.get("name"): item for item in ElementTree.parse(BASELINE).iter("class-decl")}
    corpus = ElementTree.fromstring(dump)
    for struct in corpus.iter("class-decl"):
        old = former.get(struct.get("name"))
        if old is not None and len(struct) > len(old) > 0:
            del struct[len(old) :]
            struct.set("size-in-bits", old.attrib["size-in-bits"])
    return bytes(ElementTree.tostring(corpus))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--refresh", action="store_true")
    parser.add_argument("--prefix", type=Path, help="an installation, in place of build/release")
    arguments = parser.parse_args()
    if prefix := arguments.prefix:
        library, includes = prefix / "lib/libtapeline.so", [prefix.resolve() / "include"]
    else:
        library = ROOT / "build/release/lib/libtapeline.so"
        includes = [ROOT / "c_api/include", ROOT / "build/release/generated/include"]

    with tempfile.TemporaryDirectory() as folder:
        stub = build_stub(library, includes, Path(folder))
        omitted = "architecture comp-dir-path corpus-path elf-needed parameter-names show-locs"
        options = [f"--no-{name}" for name in omitted.split()]
        dump = output_of("abidw", *options, "--type-id-style", "hash", stub)
        if arguments.refresh:
            BASELINE.write_text(dump)
            return 0
        current = Path(folder, "current.xml")
        current.write_bytes(without_growth(dump))
        return subprocess.run(["abidiff", "--no-added-syms", BASELINE, current]).returncode


if __name__ == "__main__":
    sys.exit(main())

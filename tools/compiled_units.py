"""Lists the files to give a linter so that it sees each C and C++ source once, the largest first.

usage: compiled_units.py BUILD_FOLDER
A source that the build compiles together with others is represented by the file that joins them.
"""

import json
import re
import subprocess
import sys
from pathlib import Path


def main(build: Path) -> None:
    listing = ["git", "ls-files", "*.c", "*.cc", ":!benchmarks/torch"]
    names = subprocess.check_output(listing, text=True).splitlines()
    sources = {Path(name).resolve() for name in names}
    units = {source: [source] for source in sources}
    commands = json.loads((build / "compile_commands.json").read_text())
    for unit in (Path(command["file"]) for command in commands):
        if unit.parent.name != "Unity":
            continue
        parts = {Path(x).resolve() for x in re.findall(r'#include "(.*)"', unit.read_text())}
        if unseen := [part for part in parts if units.pop(part, None)]:
            units[unit] = unseen
    for unit in sorted(units, key=lambda unit: -sum(part.stat().st_size for part in units[unit])):
        print(unit)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

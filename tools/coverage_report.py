"""Prints each folder's share of lines that ran, given `llvm-cov export -summary-only` as input.

It exits with 1 if the whole is under the floor.
"""

import json
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
FLOOR = 0.9
NOT_THE_PRODUCT = {"benchmarks", "build", "examples", "tests", "tools"}


def main() -> None:
    lines: Counter[str] = Counter()
    reached: Counter[str] = Counter()
    for file in json.load(sys.stdin)["data"][0]["files"]:
        path = Path(file["filename"]).resolve()
        if not path.is_relative_to(ROOT) or NOT_THE_PRODUCT & set(path.relative_to(ROOT).parts):
            continue
        folder = path.relative_to(ROOT).parts[0]
        lines[folder] += file["summary"]["lines"]["count"]
        reached[folder] += file["summary"]["lines"]["covered"]
    rows = [(folder, reached[folder], lines[folder]) for folder in sorted(lines)]
    for name, part, whole in [*rows, ("all", reached.total(), lines.total())]:
        print(f"{name:10} {part:6} of {whole:6}  {part / whole:.1%}")
    sys.exit(reached.total() < FLOOR * lines.total())


if __name__ == "__main__":
    main()

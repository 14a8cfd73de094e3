"""Runs the programs of programs.py on Tapeline and its peers, and prints the speed-ups.

usage: compare_programs.py [WORKLOAD ...]
Run it as compare.py is run. It exits with 1 on a miss.
"""

import sys
from pathlib import Path
from statistics import geometric_mean

from compare import OURS, PEERS, RIVALS, agrees, fastest, reference, run

# What mlir must reach: in the geometric mean of the wide programs, and in each transform.
TARGET = 2


def main() -> None:
    script = str(Path(__file__).with_name("programs.py"))
    results = {setup: run(setup, script, sys.argv[1:]) for setup in OURS + PEERS}
    misses = []
    for setup in PEERS:
        for name, row in results[setup].items():
            if "error" in row and row["group"] == "wide":
                print(f"{setup} cannot run {name}: {row['error'].splitlines()[0]}")
    for setup in OURS:
        print(f"\n{setup}")
        wide = []
        for name, row in results[setup].items():
            if "error" in row or not agrees(row, reference(results, name)):
                misses.append(f"{setup}: {name}: {row.get('error', 'WRONG RESULT')}")
                continue
            is_wide = row["group"] == "wide"
            rivals = RIVALS[setup] if is_wide else ["jax jit"]
            if not any("steady" in results[rival][name] for rival in rivals):
                continue
            best, rival = fastest(results, rivals, name)
            ratio = best / row["steady"]
            print(f"  {name:22} {row['steady'] * 1e6:12,.2f} us  {ratio:7.2f}x {rival}")
            if is_wide:
                wide.append(ratio)
            elif setup == OURS[-1] and ratio < TARGET:
                misses.append(f"{name} {ratio:.2f}x")
        if wide:
            print(f"  wide: mean {geometric_mean(wide):.2f}x, worst {min(wide):.2f}x")
            if setup == OURS[-1] and geometric_mean(wide) < TARGET:
                misses.append(f"wide {geometric_mean(wide):.2f}x")
    print("\n" + ("; ".join(misses) or "all targets met"))
    sys.exit(bool(misses))


if __name__ == "__main__":
    main()

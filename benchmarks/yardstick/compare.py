"""Runs Tapeline and its peers on the same workloads; prints speed-ups and checks the results.

usage: compare.py [--peers-only] [--measure SCRIPT] [WORKLOAD ...]
Run it with a Python that has `tapeline` installed, after peers.sh. Exits 1 on a miss.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import geometric_mean
from typing import Any

Row = dict[str, Any]
Results = dict[str, dict[str, Row]]  # by setup, and then by workload

PEERS_ROOT = Path(os.environ.get("TAPELINE_PEERS", Path.home() / ".cache/tapeline-peers"))
PEERS = ["torch eager", "torch jit", "jax eager", "jax jit", "tf jit", "tf-xla jit", "mlx eager"]
OURS = ["tapeline eager", "tapeline-graphdef jit", "tapeline jit"]

# Whom each of our modes is held against.
RIVALS = {
    "tapeline eager": [p for p in PEERS if p.endswith("eager")],
    "tapeline-graphdef jit": ["tf jit"],
    "tapeline jit": PEERS,
}
# Speed-up wanted, by group: (geometric mean, worst workload).
TARGETS = {
    "tapeline eager": {
        "overhead": (7, 5),
        "fusion": (1.5, 1),
        "model": (1.6, 1),
        "limit": (1.4, 0.95),
    },
    "tapeline-graphdef jit": {
        "overhead": (50, 15),
        "fusion": (3, 1.3),
        "model": (2.5, 1.5),
        "limit": (2, 0.95),
    },
    "tapeline jit": {
        "overhead": (7, 4),
        "fusion": (3, 1.5),
        "model": (1.6, 1.2),
        "limit": (1.4, 0.95),
    },
}
FIRST_CALL_TARGET = 3  # trace + compile + run, against jax.jit, geometric mean
TOLERANCE = 5e-4  # of an output's norm


def command_of(setup: str) -> list[str]:
    """The Python that has the engine."""
    if setup not in PEERS:
        return [sys.executable]
    return ["micromamba", "run", "-p", str(PEERS_ROOT / setup.split()[0].split("-")[0]), "python"]


def environment() -> dict[str, str]:
    kept = {k: v for k, v in os.environ.items() if not k.startswith("OPENBLAS_")}
    return kept | {"TF_CPP_MIN_LOG_LEVEL": "3", "PYTHONDONTWRITEBYTECODE": "1"}


def run(setup: str, script: str, names: list[str]) -> dict[str, Row]:
    print(f"running {setup}", file=sys.stderr)
    done = subprocess.run(
        [*command_of(setup), script, *setup.split(), *names],
        env=environment(),
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(f"{setup} exited with {done.returncode}:\n{done.stderr[-2000:]}")
    rows = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
    return {row["workload"]: row for row in rows}


def agrees(row: Row, reference: Row) -> bool:
    ours, theirs = row["fingerprint"], reference["fingerprint"]
    return len(ours) == len(theirs) and all(
        abs(a - b) <= TOLERANCE * want[0]
        for got, want in zip(ours, theirs)
        for a, b in zip(got, want)
    )


def fastest(results: Results, setups: list[str], name: str) -> tuple[float, str]:
    return min(
        (results[s][name]["steady"], s) for s in setups if "steady" in results[s].get(name, {})
    )


def reference(results: Results, name: str) -> Row:
    return results["jax jit"].get(name) or results["jax eager"][name]


def report_peers(results: Results) -> None:
    for name in {name: None for rows in results.values() for name in rows}:
        cells = []
        for setup in PEERS:
            row = results[setup].get(name, {})
            mark = (
                "" if "steady" not in row or agrees(row, reference(results, name)) else " differs"
            )
            cells.append(f"{row['steady'] * 1e6:,.1f}{mark}" if "steady" in row else "-")
        first = results["jax jit"].get(name, {}).get("first")
        print(f"| {name} | {' | '.join(cells)} | {f'{first * 1e3:.0f}' if first else '-'} |")


def report(results: Results, setup: str) -> list[str]:
    """Prints one of our modes against its rivals and returns what falls short."""
    misses = []
    groups: dict[str, list[float]] = {}
    print(f"\n{setup}")
    for name, row in results[setup].items():
        if "error" in row or not agrees(row, reference(results, name)):
            print(f"  {name:18} {row.get('error', 'WRONG RESULT')}")
            misses.append(f"{setup}: {name} fails")
            continue
        best, rival = fastest(results, RIVALS[setup], name)
        ratio = best / row["steady"]
        groups.setdefault(row["group"], []).append(ratio)
        print(f"  {name:18} {row['steady'] * 1e6:12,.2f} us  {ratio:7.2f}x {rival}")
    for group, ratios in groups.items():
        (mean_wanted, worst_wanted), mean = TARGETS[setup][group], geometric_mean(ratios)
        print(
            f"  {group}: mean {mean:.2f}x (want {mean_wanted}), "
            f"worst {min(ratios):.2f}x (want {worst_wanted})"
        )
        if mean < mean_wanted or min(ratios) < worst_wanted:
            misses.append(f"{setup}: {group} {mean:.2f}x")
    return misses


def report_first_call(results: Results) -> list[str]:
    rows = [
        (row, results["jax jit"][name])
        for name, row in results["tapeline jit"].items()
        if "first" in row
    ]
    ratio = geometric_mean([jax["first"] / ours["first"] for ours, jax in rows]) if rows else 0
    print(f"\nfirst call: {ratio:.2f}x jax.jit (want {FIRST_CALL_TARGET})")
    return [f"first call {ratio:.2f}x"] if ratio < FIRST_CALL_TARGET else []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers-only", action="store_true")
    parser.add_argument("--measure", default=str(Path(__file__).with_name("measure.py")))
    parser.add_argument("workloads", nargs="*")
    args = parser.parse_args()
    setups = PEERS if args.peers_only else OURS + PEERS
    results = {setup: run(setup, args.measure, args.workloads) for setup in setups}
    if args.peers_only:
        return report_peers(results)
    misses = [miss for setup in OURS for miss in report(results, setup)] + report_first_call(
        results
    )
    print("\n" + ("; ".join(misses) or "all targets met"))
    sys.exit(bool(misses))


if __name__ == "__main__":
    main()

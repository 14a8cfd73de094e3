"""Runs the C benchmarks and the demo beside their PyTorch counterparts, and prints the ratios.

PyTorch is looked for where yardstick/peers.sh installs it. Without it, only our times are shown.
"""

import json
import os
import re
import statistics
import subprocess
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = ROOT / "build/release/bin"
TORCH_BUILD = ROOT / "build/torch"
TORCH = Path(os.environ.get("TAPELINE_PEERS", Path.home() / ".cache/tapeline-peers")) / "torch"
# The two sides take turns, so that a busy spell does not fall on only one. The demo's margin is the
# thinnest, so it gets more rounds.
ROUNDS, DEMO_ROUNDS = 3, 11

Samples = defaultdict[str, list[float]]


def output_of(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise SystemExit(f"{command[0]} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def run_benchmarks(program: Path, samples: Samples) -> None:
    report = output_of(program, "--benchmark_format=json", "--benchmark_min_time=0.2")
    for run in json.loads(report)["benchmarks"]:
        name = run["name"].removesuffix("/manual_time")
        if run.get("error_occurred"):
            raise SystemExit(f"{name}: {run['error_message']}")
        samples[f"{name} (µs)"].append(run["real_time"] / 1000)
        if "peak_MiB" in run:
            samples[f"{name} (MiB)"].append(run["peak_MiB"])


def run_demo(samples: Samples, *command: str | Path) -> None:
    for backend, seconds in re.findall(r"(\w+): .*, ([\d.]+) s/epoch", output_of(*command)):
        samples["epoch (s)" if backend == "torch" else f"epoch/{backend} (s)"].append(
            float(seconds)
        )


def main() -> None:
    has_torch = (TORCH / "lib/libtorch_cpu.so").exists()
    if has_torch:
        print("Building the libtorch counterparts.", flush=True)
        options = ["-GNinja", "-DCMAKE_BUILD_TYPE=Release", f"-DTORCH_ROOT={TORCH}"]
        output_of("cmake", "-S", ROOT / "benchmarks/torch", "-B", TORCH_BUILD, *options)
        output_of("cmake", "--build", TORCH_BUILD)
    else:
        print(f"There is no PyTorch in {TORCH}; benchmarks/yardstick/peers.sh installs it.")

    ours: Samples = defaultdict(list)
    theirs: Samples = defaultdict(list)
    for number in range(DEMO_ROUNDS):
        print(f"Round {number + 1} of {DEMO_ROUNDS}.", flush=True)
        if number < ROUNDS:
            run_benchmarks(PROGRAMS / "c_benchmarks", ours)
            if has_torch:
                run_benchmarks(TORCH_BUILD / "torch_benchmarks", theirs)
        run_demo(ours, PROGRAMS / "demo")
        if has_torch:
            run_demo(theirs, TORCH / "bin/python", ROOT / "benchmarks/torch/demo.py")

    print(f"\n{'median':34}{'Tapeline':>12}{'PyTorch':>12}{'ratio':>9}")
    for name, values in sorted(ours.items()):
        value = statistics.median(values)
        line = f"{name:34}{value:12,.3f}"
        if peer_values := theirs.get(re.sub(r"/\S*", "", name)):
            peer = statistics.median(peer_values)
            line += f"{peer:12,.3f}{peer / value:8.1f}x"
        print(line)


if __name__ == "__main__":
    main()

"""Times eager ops from Python and from C against NumPy and PyTorch, the worst ratios first.

Each op of op_table.py is run small and large, with its first input contiguous and with gaps, and
forward and forward-and-backward. A ratio is the faster peer's time over ours. Each library runs in
a process of its own; PyTorch is looked for where yardstick/peers.sh installs it.
"""

import argparse
import itertools
import json
import math
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from op_table import ROWS, Row, Spelling

BUILD = Path(__file__).resolve().parents[1] / "build"
RESULTS = BUILD / "op_times"
PEERS = Path(os.environ.get("TAPELINE_PEERS", Path.home() / ".cache/tapeline-peers"))
PYTHONS = {
    "tapeline": Path(sys.executable),
    "c": Path(sys.executable),
    "numpy": Path(sys.executable),
    "torch": PEERS / "torch/bin/python",
}
DTYPES = ["float32", "float64"]
SIZES = {"small": 8, "large": 1024}
SECONDS_PER_TRY = 0.004
GOAL = 0.9

Times = dict[str, float]
Timer = Callable[[], float]


class Library:
    """What differs between the libraries, beyond the spelling of an op."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.package: Any = __import__(name)
        self.module = self.package.ops if name == "tapeline" else self.package

    def tensor(self, array: Any, *, with_gaps: bool = False) -> Any:
        if with_gaps:
            return self.tensor(np.repeat(array, 2, -1))[..., ::2]
        make = {"tapeline": "asarray", "numpy": "array", "torch": "tensor"}[self.name]
        return getattr(self.package, make)(array)

    def with_gradient(self, spelling: Spelling, inputs: list[Any]) -> Callable[[], object] | None:
        """Forward and backward, to every float input. None if there is no gradient to take."""
        sources = [x for x in inputs if is_float(x)]
        result = first(spelling(self.module, *inputs))
        if self.name == "numpy" or not is_float(result):
            return None
        weights = self.package.ones_like(result) + result

        def in_tapeline() -> object:
            with self.package.Tape() as tape:
                tape.watch(sources)
                result = first(spelling(self.module, *inputs))
            return tape.gradient(result, sources, weights)

        def in_torch() -> object:
            result = first(spelling(self.module, *inputs))
            return self.package.autograd.grad(result, sources, weights)

        if self.name == "tapeline":
            return in_tapeline
        for source in sources:
            source.requires_grad_()
        return in_torch

    def timers(self, spelling: Spelling, arrays: list[Any], *, strided: bool) -> Iterator[Timer]:
        """For the forward pass, and then for both passes if there is a gradient."""
        inputs = [self.tensor(x, with_gaps=strided and i == 0) for i, x in enumerate(arrays)]
        yield partial(microseconds, partial(spelling, self.module, *inputs))
        if both := self.with_gradient(spelling, inputs):
            yield partial(microseconds, both)


class FromC(Library):
    """Saves the ops that Python would run, and has op_timer.cc run them."""

    def __init__(self) -> None:
        super().__init__("tapeline")
        self.program = subprocess.Popen(
            BUILD / "release/bin/op_timer", stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        )

    def ask(self, *words: object) -> float:
        assert self.program.stdout
        print(*words, file=self.program.stdin, flush=True)
        return float(self.program.stdout.readline())

    def timers(self, spelling: Spelling, arrays: list[Any], *, strided: bool) -> Iterator[Timer]:
        function = self.package.jit(lambda *xs: first(spelling(self.module, *xs))).trace(
            *map(self.tensor, arrays)
        )
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "function.mlir").write_bytes(function.serialize("mlir"))
            for i, array in enumerate(arrays):
                np.save(f"{folder}/{i}.npy", array)
            for backward in range(1 + is_float(function.outputs[0])):
                yield partial(self.ask, int(strided), backward, len(arrays), folder)


def is_float(tensor: Any) -> bool:
    return "float" in str(tensor.dtype)


def first(result: Any) -> Any:
    return result[0] if isinstance(result, tuple) else result


def microseconds(call: Callable[[], object]) -> float:
    """The least time of batches that double until each takes 100 µs."""
    least, count, batches = math.inf, 1, 0
    deadline = time.perf_counter() + SECONDS_PER_TRY
    while batches < 2 or time.perf_counter() < deadline:
        start = time.perf_counter()
        for _ in range(count):
            call()
        elapsed = time.perf_counter() - start
        least, batches = min(least, elapsed / count), batches + 1
        count *= 2 if elapsed < 1e-4 else 1
    return least * 1e6


def timers_of(library: Library, row: Row, dtype: str) -> Iterator[tuple[str, Timer]]:
    if (spelling := getattr(row, library.name)) is None:
        return
    passes = ["forward", "backward"] if row.has_gradient else ["forward"]
    for (size, n), layout in itertools.product(SIZES.items(), ("contiguous", "strided")):
        arrays = [x.astype(dtype, copy=False) if is_float(x) else x for x in row.inputs(n)]
        timers = library.timers(spelling, arrays, strided=layout == "strided")
        for which, timer in zip(passes, timers, strict=False):
            yield f"{row.name}, {dtype}, {size}, {layout}, {which}", timer


def saved_times(name: str) -> Times:
    path = RESULTS / f"{name}.json"
    return dict(json.loads(path.read_text())) if path.exists() else {}


def measure(name: str, rows: list[Row], dtypes: list[str], rounds: int) -> None:
    """Each round goes through all the rows, so that a busy spell spoils only one try at each."""
    library = FromC() if name == "c" else Library(name)
    times: Times = {}
    for _, dtype, row in itertools.product(range(rounds), dtypes, rows):
        for label, timer in timers_of(library, row, dtype):
            times[label] = min(timer(), times.get(label, math.inf))
    RESULTS.mkdir(parents=True, exist_ok=True)
    (RESULTS / f"{name}.json").write_text(json.dumps(saved_times(name) | times))


def report(rows: list[Row], dtypes: list[str]) -> None:
    python, c, *peers = [saved_times(name) for name in PYTHONS]
    wanted = tuple(f"{row.name}, {dtype}," for row in rows for dtype in dtypes)
    fastest = {
        label: min(known)
        for label in python.keys() & c.keys()
        if label.startswith(wanted) and (known := [p[label] for p in peers if label in p])
    }
    print(f"{'Python':>7}{'C':>7}{'Python':>11}{'C':>11}{'NumPy':>11}{'PyTorch':>11}  (µs)")
    for label in sorted(fastest, key=lambda label: fastest[label] / max(python[label], c[label])):
        cells = [f"{fastest[label] / ours[label]:6.2f}x" for ours in (python, c)]
        cells += [f"{t[label]:11,.2f}" if label in t else " " * 11 for t in (python, c, *peers)]
        print(f"{''.join(cells)}  {label}")
    for language, ours in {"Python": python, "C": c}.items():
        if ratios := [peer / ours[label] for label, peer in fastest.items()]:
            print(
                f"From {language}, {sum(ratio < GOAL for ratio in ratios)} of {len(ratios)} are "
                f"under {GOAL}x. The median is {statistics.median(ratios):.2f}x."
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression for op names")
    parser.add_argument("--dtypes", nargs="+", default=DTYPES, choices=DTYPES)
    parser.add_argument("--rounds", type=int, default=4, help="the best of them counts")
    parser.add_argument(
        "--only",
        nargs="*",
        default=list(PYTHONS),
        choices=list(PYTHONS),
        help="the libraries to time; the others keep their last times",
    )
    parser.add_argument("--measure", help=argparse.SUPPRESS)
    options = parser.parse_args()
    rows = [row for row in ROWS if re.search(options.pattern, row.name)]
    if options.measure:
        measure(options.measure, rows, options.dtypes, options.rounds)
        return
    for name in options.only:
        if not PYTHONS[name].exists():
            print(f"There is no {PYTHONS[name]}; benchmarks/yardstick/peers.sh installs it.")
            continue
        print(f"Timing {name}.", file=sys.stderr)
        subprocess.run([PYTHONS[name], __file__, *sys.argv[1:], "--measure", name], check=True)
    report(rows, options.dtypes)


if __name__ == "__main__":
    main()

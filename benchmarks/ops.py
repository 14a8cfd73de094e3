"""Times eager ops from Python and from C against NumPy and PyTorch, the worst ratios first.

Each op of op_table.py is run small and large, with its first input contiguous and with gaps, and
forward and forward-and-backward. A ratio is the faster peer's time over ours. Each library runs in
a process of its own; PyTorch is looked for where yardstick/peers.sh installs it.

A shared machine changes its pace within seconds, so the libraries take turns at each race, and the
median of a race's ratios counts. Close races get more rounds. The order of the turns is shuffled:
after a library that has flooded the last-level cache, the next one is slower for some 30 ms.
"""

import argparse
import itertools
import json
import math
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from op_table import ROWS, Spelling
from yardstick.turns import Runner

BUILD = Path(__file__).resolve().parents[1] / "build"
PEERS = Path(os.environ.get("TAPELINE_PEERS", Path.home() / ".cache/tapeline-peers"))
PYTHONS = {
    "tapeline": Path(sys.executable),
    "c": Path(sys.executable),
    "numpy": Path(sys.executable),
    "torch": PEERS / "torch/bin/python",
}
OURS = ("tapeline", "c")
DTYPES = ["float32", "float64"]
SIZES = {"small": 8, "large": 1024}
SECONDS_PER_TRY = 0.012  # as in op_timer.cc
GOAL = 0.9
CLOSE = 1.25

Times = dict[str, float]
Rounds = dict[str, list[Times]]  # for each label and each round, the times by library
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


def timers_of(library: Library, race: str) -> Iterator[tuple[str, Timer]]:
    name, dtype, size, layout = race.split(", ")
    row = next(row for row in ROWS if row.name == name)
    if (spelling := getattr(row, library.name)) is None:
        return
    passes = ["forward", "backward"] if row.has_gradient else ["forward"]
    arrays = [x.astype(dtype, copy=False) if is_float(x) else x for x in row.inputs(SIZES[size])]
    timers = library.timers(spelling, arrays, strided=layout == "strided")
    for which, timer in zip(passes, timers, strict=False):
        yield f"{race}, {which}", timer


def serve(name: str) -> None:
    """Answers each race on the standard input with its times."""
    library = FromC() if name == "c" else Library(name)
    while race := sys.stdin.readline().strip():
        print(json.dumps({label: timer() for label, timer in timers_of(library, race)}), flush=True)


def start(name: str) -> Runner:
    return Runner([str(PYTHONS[name]), "-W", "ignore", __file__, "--serve", name])


def run_round(names: list[str], races: list[str], rounds: Rounds, order: random.Random) -> None:
    with ExitStack() as stack:
        runners = {name: stack.enter_context(closing(start(name))) for name in names}
        # A process that has just started is slower, since NumPy's threads spin for a while.
        for race in races[:1]:
            for runner in runners.values():
                runner.ask(race)
        for race in races:
            times = {name: runners[name].ask(race) for name in order.sample(names, len(names))}
            for label in times["tapeline"]:
                known = {name: own[label] for name, own in times.items() if label in own}
                if known.keys() - OURS:
                    rounds.setdefault(label, []).append(known)


def ratio_of(times: Times, ours: str) -> float:
    return min(times[peer] for peer in times.keys() - OURS) / times[ours]


def ratios_of(rounds: Rounds) -> dict[str, list[float]]:
    """From Python and from C, the worst first."""
    ratios = {
        label: [statistics.median_low(ratio_of(times, ours) for times in tries) for ours in OURS]
        for label, tries in rounds.items()
    }
    return dict(sorted(ratios.items(), key=lambda item: min(item[1])))


def report(rounds: Rounds) -> None:
    ratios = ratios_of(rounds)
    print(f"{'Python':>7}{'C':>7}{'Python':>11}{'C':>11}{'NumPy':>11}{'PyTorch':>11}  (µs)")
    for label, pair in ratios.items():
        cells = [f"{ratio:6.2f}x" for ratio in pair]
        for name in PYTHONS:
            taken = [times[name] for times in rounds[label] if name in times]
            cells.append(f"{statistics.median(taken):11,.2f}" if taken else " " * 11)
        print(f"{''.join(cells)}  {label}")
    for language, own in zip(("Python", "C"), zip(*ratios.values(), strict=True), strict=True):
        print(
            f"From {language}, {sum(ratio < GOAL for ratio in own)} of {len(own)} are under "
            f"{GOAL}x. The median is {statistics.median(own):.2f}x."
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default="", help="such as 'sum.*float32, large'")
    parser.add_argument("--rounds", type=int, default=15, help="the tries that a close race gets")
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.serve:
        return serve(options.serve)
    names = [name for name in PYTHONS if PYTHONS[name].exists()]
    if "torch" not in names:
        print("There is no PyTorch; benchmarks/yardstick/peers.sh installs it.")
    every = itertools.product([row.name for row in ROWS], DTYPES, SIZES, ("contiguous", "strided"))
    races = [race for race in map(", ".join, every) if re.search(options.pattern, race)]
    rounds: Rounds = {}
    order = random.Random(1)
    for done in range(options.rounds):
        print(f"Timing {len(races)} cases.", file=sys.stderr)
        run_round(names, races, rounds, order)
        close = {
            x.rpartition(", ")[0] for x, pair in ratios_of(rounds).items() if min(pair) < CLOSE
        }
        races = [race for race in races if done == 0 or race in close]
    report(rounds)


if __name__ == "__main__":
    main()

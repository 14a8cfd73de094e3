"""As compare.py, but on each workload the engines take turns, one batch at a time.

usage: compare_in_turns.py [WORKLOAD ...]
compare.py times one engine after another, minutes apart, so a machine that changes its pace moves
its ratios. Here a time is the median of batches that all lie in the same few seconds.
"""

import json
import statistics
import sys
from collections.abc import Iterator
from contextlib import ExitStack, closing
from typing import Any

from compare import OURS, PEERS, Results, Row, command_of, environment, report
from engines import ENGINES
from measure import convert, fingerprint, seconds_per_call
from turns import Runner
from workloads import WORKLOADS

TURNS = 15
SECONDS_PER_BATCH = 0.05


def batches(engine: Any, mode: str, name: str) -> Iterator[Row]:
    group, _, build = WORKLOADS[name]
    fn, args = build(engine)
    args = convert(engine, args)
    fn = engine.finishing(engine.jit(fn) if mode == "jit" else fn)
    seconds_per_call(fn, args, 3)
    calls = 3
    for _ in range(2):
        calls = max(1, int(SECONDS_PER_BATCH / seconds_per_call(fn, args, calls)))
    row = {"group": group, "fingerprint": fingerprint(engine, fn(*args))}
    while True:
        seconds_per_call(fn, args, calls // 2 + 1)  # the others have emptied the caches
        yield row | {"steady": seconds_per_call(fn, args, calls)}


def serve(engine_name: str, mode: str) -> None:
    """Answers each workload's name on the standard input with the time of one more batch."""
    engine, current = ENGINES[engine_name](), None
    while name := sys.stdin.readline().strip():
        if name != current:
            current, rows = name, batches(engine, mode, name)
        try:
            row = next(rows)
        except Exception as error:  # an engine that cannot run a workload is a result too
            row = {"error": f"{type(error).__name__}: {error}"[:200]}
        print(json.dumps(row), flush=True)


def race(runners: dict[str, Runner], name: str, results: Results) -> None:
    print(f"running {name}", file=sys.stderr)
    times: dict[str, list[float]] = {}
    for setup, runner in runners.items():
        if setup.split()[1] in WORKLOADS[name][1]:
            results[setup][name] = runner.ask(name)
            if "error" not in results[setup][name]:
                times[setup] = []
    for _ in range(TURNS):
        for setup, taken in times.items():
            taken.append(runners[setup].ask(name)["steady"])
    for setup, taken in times.items():
        results[setup][name]["steady"] = statistics.median(taken)


def main(names: list[str]) -> None:
    results: Results = {setup: {} for setup in OURS + PEERS}
    with ExitStack() as stack:
        runners = {}
        for setup in results:
            command = [*command_of(setup), __file__, "--serve", *setup.split()]
            runners[setup] = stack.enter_context(closing(Runner(command, environment())))
        for name in names or WORKLOADS:
            race(runners, name, results)
    misses = [miss for setup in OURS for miss in report(results, setup)]
    print("\n" + ("; ".join(misses) or "all targets met"))
    sys.exit(bool(misses))


if __name__ == "__main__":
    serve(*sys.argv[2:]) if sys.argv[1:2] == ["--serve"] else main(sys.argv[1:])

"""Times workloads on one engine and prints a JSON line for each.

usage: measure.py ENGINE eager|jit [WORKLOAD ...]
"""

import json
import statistics
import sys
from time import perf_counter
from typing import Any

import numpy as np
from engines import ENGINES, Function
from workloads import WORKLOADS, Build


def convert(engine: Any, value: Any) -> Any:
    return [convert(engine, v) for v in value] if isinstance(value, list) else engine.array(value)


def seconds_per_call(fn: Function, args: list[Any], calls: int) -> float:
    start = perf_counter()
    for _ in range(calls):
        fn(*args)
    return (perf_counter() - start) / calls


def fingerprint(engine: Any, out: Any) -> list[list[float]]:
    """Each output's norm and a fixed random projection of it, so that engines can be compared."""
    prints = []
    for x in out if isinstance(out, (list, tuple)) else [out]:
        x = engine.numpy(x).astype(np.float64).ravel()
        direction = np.random.default_rng(0).standard_normal(x.size)
        prints.append([float(np.sqrt(np.sum(x * x))), float(np.sum(x * direction))])
    return prints


def measure(engine: Any, mode: str, build: Build) -> dict[str, Any]:
    fn, args = build(engine)
    args = convert(engine, args)
    start = perf_counter()
    fn = engine.finishing(engine.jit(fn) if mode == "jit" else fn)
    seconds_per_call(fn, args, 3)  # an engine may put off compiling until a later call
    warm_up = perf_counter() - start
    calls = max(1, int(0.05 / seconds_per_call(fn, args, 3)))
    calls = max(1, int(0.05 / seconds_per_call(fn, args, calls)))
    steady = statistics.median(seconds_per_call(fn, args, calls) for _ in range(9))
    first = max(steady, warm_up - 2 * steady)
    return {"first": first, "steady": steady, "fingerprint": fingerprint(engine, fn(*args))}


def main(engine_name: str, mode: str, *names: str) -> None:
    engine = ENGINES[engine_name]()
    # The compiler's own start-up is not charged to the first workload.
    measure(engine, mode, lambda e: (e.cos, [np.ones(3, np.float32)]))
    for name in names or WORKLOADS:
        group, modes, build = WORKLOADS[name]
        if mode not in modes:
            continue
        row = {"engine": engine_name, "mode": mode, "workload": name, "group": group}
        try:
            row |= measure(engine, mode, build)
        except Exception as error:  # an engine that cannot run a workload is a result too
            row["error"] = f"{type(error).__name__}: {error}"[:200]
        print(json.dumps(row), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

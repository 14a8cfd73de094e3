"""Times each op's timed cases, eagerly and on each backend, against their NumPy references.

A reference is written to be plainly right, so it is not always the fastest NumPy for the job.
Times include about 2 µs of ctypes.
"""

import argparse
import sys
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests/ops"))

from harness import catalogue, ways
from harness.abi import backends
from harness.case import Case
from harness.handles import Context


def microseconds(call: Callable[[], object]) -> float:
    first = timeit.timeit(call, number=1)  # It warms up, and compiles.
    number = max(1, int(0.004 / min(first, timeit.timeit(call, number=1))))
    return min(timeit.repeat(call, number=number, repeat=3)) / number * 1e6


def time_run(run: catalogue.Run) -> str:
    ctx = Context.eager()
    inputs = ways.make_tensors(ctx, run.program)
    times = [microseconds(partial(ctx.execute, ctx.op(run.case.op, inputs, run.attrs)))]
    for backend in backends():
        function, arguments, _ = ways.trace(ctx, [run.program], [inputs], backend)
        times.append(microseconds(partial(ctx.call, function, arguments)))
    line = "".join(f"{time:10,.0f}" for time in times)
    if isinstance(run.case, Case) and callable(run.case.reference):
        reference = microseconds(partial(run.case.reference, *run.arrays, **run.attrs))
        line += f"{reference:10,.0f}{reference / times[0]:8.1f}x"
    return f"{line:{10 * len(times) + 19}}  {run.description}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ops", nargs="*", help="op types; by default all")
    parser.add_argument("--dtype", default="float32", help="for cases that have several")
    options = parser.parse_args()

    def is_wanted(case: object) -> bool:
        return isinstance(case, Case) and case.timed and case.op in (options.ops or [case.op])

    print("".join(f"{name:>10}" for name in ["eager µs", *backends(), "NumPy"]) + "    ratio")
    for listed in catalogue.by_op(catalogue.family_names(), is_wanted).values():
        for case in listed:
            runs = catalogue.runs_of([case])
            print(
                time_run(next((r for r in runs if r.dtype == options.dtype), runs[0])), flush=True
            )


if __name__ == "__main__":
    main()

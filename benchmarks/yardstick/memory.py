"""Compares the peak memory of compiled training steps with PyTorch's, each in its own process.

usage: memory.py
Run it as compare.py is run. "Step" is how far the resident set rises above what the process held
with its inputs ready, so it includes compiling. "Process" is the whole peak. It exits with 1 if
mlir needs more than PyTorch; torch.compile is shown beside them.
"""

import json
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np
from compare import run
from engines import ENGINES, Array
from measure import convert
from workloads import (
    WORKLOADS,
    Program,
    cross_entropy,
    dense,
    dense_params,
    onehots,
    randoms,
    sgd_step,
    workload,
)

SETUPS = ["tapeline jit", "torch eager", "torch jit"]


@workload("model", "eager jit")
def deep_mlp_step(e: Any) -> Program:
    """Large enough for its tensors to outweigh everything else."""

    def loss(params: Array, x: Array, y: Array) -> Array:
        return cross_entropy(e, dense(params, x, e.gelu), y)

    inputs = [*randoms((8192, 512)), onehots(8192, 10)]
    return sgd_step(e, loss), [dense_params(*[512] * 7, 10), *inputs]


def mebibytes(field: str) -> float:
    return int(re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def measure(engine_name: str, mode: str, name: str) -> None:
    engine: Any = ENGINES[engine_name]()

    def repeat(fn: Any, args: list[Any]) -> None:
        call = engine.finishing(engine.jit(fn) if mode == "jit" else fn)
        for _ in range(5):
            call(*args)

    # Loading the compiler, and the code for gradients, is not charged to the step.
    warm_up = sgd_step(engine, lambda p: engine.sum(engine.tanh(p[0] @ p[0])))
    repeat(warm_up, convert(engine, [[np.ones((3, 3), np.float32)]]))
    step, arrays = WORKLOADS[name][2](engine)
    inputs = convert(engine, arrays)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = mebibytes("VmRSS")
    repeat(step, inputs)
    peak = mebibytes("VmHWM")
    print(json.dumps({"workload": name, "step": peak - before, "process": peak}))


def main() -> None:
    print(f"{'MiB: step, process':20}" + "".join(f"{setup:>18}" for setup in SETUPS))
    holds = True
    for name in [name for name, (group, _, _) in WORKLOADS.items() if group == "model"]:
        ours, theirs, _ = rows = [run(setup, __file__, [name])[name] for setup in SETUPS]
        print(f"{name:20}" + "".join(f"{row['step']:10.1f}{row['process']:8.0f}" for row in rows))
        holds &= all(ours[key] <= theirs[key] for key in ("step", "process"))
    sys.exit(not holds)


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()

"""Times frozen Keras models beside TensorFlow: one caller, and then eight with random batch sizes.

usage: frozen_models.py [--seconds S] [MODEL... | serving | GRAPH.pb...]
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import tapeline as tl

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests/with_tensorflow"))

import keras_models  # noqa: E402
import peer  # noqa: E402
from peer import tf  # noqa: E402

BATCHES = (1, 16)
CALLERS = 8
LARGEST_BATCH = 256
SERVED = ("LSTM", "attention")
OUTPUT_NAMES = ("Identity", "output")
ROUNDS = 2  # The two sides take turns, so that a busy spell does not fall on only one.

Call = Callable[..., Any]


def frozen(name: str) -> Path:
    path = ROOT / "build/frozen" / f"{name}.pb"
    if not path.exists():
        model = keras_models.build(name)
        graph = peer.freeze(lambda x: model(x, training=False), tf.TensorSpec(model.input_shape))[1]
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(graph.SerializeToString())
    return path


class Pair:
    """One graph in each runtime. Both take and give NumPy's arrays."""

    def __init__(self, path: Path) -> None:
        function = tl.load(path)
        self.specs = function.inputs
        self.ours: Call = lambda *inputs: np.asarray(function(*inputs))
        with tf.Graph().as_default() as graph:
            tf.graph_util.import_graph_def(
                tf.compat.v1.GraphDef.FromString(path.read_bytes()), name=""
            )
        (output,) = [op for op in graph.get_operations() if op.name in OUTPUT_NAMES]
        # A session's callable has less overhead than a concrete function.
        self.theirs: Call = tf.compat.v1.Session(graph=graph).make_callable(
            output.outputs[0], [f"{spec.name}:0" for spec in self.specs]
        )

    def inputs(self, batch: int) -> list[Any]:
        """Any input after the first, such as the rate that dropout keeps, is 1."""
        shape = [dim or batch for dim in self.specs[0].shape or ()]
        first = np.random.default_rng(0).standard_normal(shape, dtype="float32")
        return [first, *[np.float32(1)] * (len(self.specs) - 1)]


def times_of(call: Callable[[], object], seconds: float) -> list[float]:
    times: list[float] = []
    end = time.perf_counter() + seconds
    while len(times) < 2 or time.perf_counter() < end:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return times


def speed_up(name: str, pair: Pair, batch: int, seconds: float) -> float:
    inputs = pair.inputs(batch)
    for _ in range(2):
        np.testing.assert_allclose(pair.ours(*inputs), pair.theirs(*inputs), 0, 1e-4)
    ours, theirs = [], []
    for _ in range(ROUNDS):
        ours += times_of(lambda: pair.ours(*inputs), seconds / ROUNDS)
        theirs += times_of(lambda: pair.theirs(*inputs), seconds / ROUNDS)
    a, b = statistics.median(ours), statistics.median(theirs)
    print(
        f"{name:16} batch {batch:2} {1e3 * a:9.3f} ms, TensorFlow {1e3 * b:9.3f} ms: {b / a:.2f}x"
    )
    return b / a


def serve(name: str, pair: Pair, seconds: float) -> None:
    """Each side starts cold, so its times include whatever it compiles."""
    x, *rest = pair.inputs(LARGEST_BATCH)
    expected = pair.theirs(x, *rest)
    pair.ours(x, *rest)
    for side, call in (("Tapeline", pair.ours), ("TensorFlow", pair.theirs)):
        answers: list[Any] = []

        def caller(seed: int, call: Call = call, answers: list[Any] = answers) -> list[float]:
            random = np.random.default_rng(seed)

            def request() -> None:
                answer = call(x[: random.integers(1, LARGEST_BATCH + 1)], *rest)
                if len(answers) < 500:
                    answers.append(answer)

            return times_of(request, seconds)

        # A virtual machine's first touch of its memory is slow, and would fall on the first side.
        np.ones(2 << 30, "uint8")
        start = time.perf_counter()
        with ThreadPoolExecutor(CALLERS) as pool:
            times = np.concatenate(list(pool.map(caller, range(CALLERS))))
        rate = len(times) / (time.perf_counter() - start)
        for answer in answers:
            np.testing.assert_allclose(answer, expected[: len(answer)], 1e-4, 1e-4)
        tail = 1e3 * np.percentile(times, 99)
        print(f"{name:16} {side:10} {rate:8.1f} calls/s, 99th percentile {tail:7.1f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", nargs="*", default=[*keras_models.MODELS, "serving"])
    parser.add_argument("--seconds", type=float, default=1)
    arguments = parser.parse_args()
    ratios = []
    for name in arguments.subjects:
        if name in keras_models.MODELS:
            pair = Pair(frozen(name))
            ratios += [speed_up(name, pair, batch, arguments.seconds) for batch in BATCHES]
        else:
            for path in map(frozen, SERVED) if name == "serving" else [Path(name)]:
                serve(path.stem, Pair(path), 8 * arguments.seconds)
    if ratios:
        print(f"geometric mean: {statistics.geometric_mean(ratios):.2f}x")


if __name__ == "__main__":
    main()

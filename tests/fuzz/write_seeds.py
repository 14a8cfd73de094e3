"""Writes small files of every kind that the readers take, for the fuzzers to start from.

usage: write_seeds.py FOLDER

FOLDER gets a subfolder for each fuzzer. The functions are our own op cases and random programs, and
TensorFlow's graphs of each op that we read.
"""

import sys
from itertools import chain
from pathlib import Path

TESTS = Path(__file__).parents[1]
sys.path[:0] = [str(TESTS / "ops"), str(TESTS / "with_tensorflow")]

import ml_dtypes
import numpy as np
import tapeline as tl
import test_read_ops
from google.protobuf import text_format
from harness import catalogue, files, frozen, ways
from harness.abi import Error
from harness.case import Case
from harness.random_program import Draft
from safetensors.numpy import save

FUZZERS = {"pb": "graphdef", "pbtxt": "graphdef_text", "mlir": "mlir"}
LARGEST = 12_000  # bytes; a fuzzer wastes its time on more


def programs():
    small = catalogue.by_op(
        catalogue.family_names(), lambda case: isinstance(case, Case) and not case.large
    )
    for op, cases in small.items():
        yield op, catalogue.runs_of(cases[:1])[0].program
    for seed in range(10):
        draft = Draft(seed)
        weights = ways.weights_for(frozen.outputs_of(draft.program()))
        yield f"gradient_{seed}", ways.gradient_of(draft.program(), weights)


def our_functions():
    for name, program in programs():
        for file_format, fuzzer in FUZZERS.items():
            try:
                yield fuzzer, name, files.saved([program], file_format)[0]
            except Error as error:
                assert error.code == "UNIMPLEMENTED", error


def custom_gradient():
    sine = tl.custom_vjp(tl.sin)
    sine.defvjp(lambda x: (tl.sin(x), x), lambda x, g: (g * tl.cos(x),))
    yield "mlir", "rule", tl.jit(lambda x: sine(x)).trace(tl.TensorSpec([None])).serialize()


def tensorflows_graphs():
    for name, (x, function) in test_read_ops.CASES.items():
        graph = test_read_ops.graph_of(function, (None, *x.shape[1:]), x.dtype)[1]
        yield "graphdef", f"tf_{name}", graph.SerializeToString()
        yield "graphdef_text", f"tf_{name}", text_format.MessageToBytes(graph, as_one_line=True)


def tensors(folder):
    values = np.arange(6).reshape(2, 3)
    for dtype in ["?", "i1", "<u2", ">i4", "<i8", "<f2", ">f4", "<f8"]:
        for name, array in [("rows", values), ("columns", values.T), ("scalar", values[0, 0])]:
            np.save(folder / "array" / f"{name}_{np.dtype(dtype).name}", array.astype(dtype))
    for dtype in [np.bool_, np.uint8, np.int64, ml_dtypes.bfloat16, np.float32]:
        weights = {"a.0": values.astype(dtype), "é": np.zeros((0, 2), dtype)}
        yield "weights", np.dtype(dtype).name, save(weights, {"note": "text"})


def main(folder):
    for fuzzer in [*FUZZERS.values(), "weights", "array"]:
        (folder / fuzzer).mkdir(parents=True, exist_ok=True)
    for fuzzer, name, contents in chain(
        our_functions(), custom_gradient(), tensorflows_graphs(), tensors(folder)
    ):
        if len(contents) <= LARGEST:
            (folder / fuzzer / name).write_bytes(contents)


if __name__ == "__main__":
    main(Path(sys.argv[1]))

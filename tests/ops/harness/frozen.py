"""What a GraphDef keeps of a program's meaning."""

from dataclasses import replace

import numpy as np

from harness import ways
from harness.abi import op_table
from harness.case import Constant, Variable
from harness.dtypes import finfo, is_float, widen

# Their values are TensorFlow's own.
RANDOM_OPS = {name for name in op_table() if "Random" in name or name.startswith("Dropout")}
WRITING_OPS = {name for name in op_table() if name.startswith(("Assign", "Apply"))}


def outputs_of(program):
    """The eager outputs, without the variables' final values."""
    results = ways.eager([program])[0]
    return results[: len(results) - sum(isinstance(x, Variable) for x in program.inputs)]


def without_subnormals(program):
    """TensorFlow takes them as zeros."""

    def flushed(operand):
        if isinstance(operand, Constant | Variable):
            return replace(operand, value=flushed(operand.value))
        if not is_float(operand) or operand.dtype == "float16":
            return operand
        with np.errstate(invalid="ignore"):
            is_tiny = np.abs(widen(operand)) < float(finfo(operand.dtype).smallest_normal)
            return np.where(is_tiny, operand * operand.dtype.type(0), operand)

    return replace(program, inputs=[flushed(operand) for operand in program.inputs])

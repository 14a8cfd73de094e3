"""Writes the parts of the Python package that come from the op table.

usage: generate.py API_JSON PACKAGE_FOLDER TYPED_CALLS_SOURCE
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

NOTICE = "Generated from the op table."

# Where the array API standard's name for an op is not its name in C.
STANDARD_NAMES = {
    "CopySign": "copysign",
    "Div": "divide",
    "FloorDiv": "floor_divide",
    "FloorMod": "remainder",
    "Invert": "bitwise_invert",
    "IsFinite": "isfinite",
    "IsInf": "isinf",
    "IsNan": "isnan",
    "LeftShift": "bitwise_left_shift",
    "LogAddExp": "logaddexp",
    "Mul": "multiply",
    "Neg": "negative",
    "NextAfter": "nextafter",
    "RightShift": "bitwise_right_shift",
    "Select": "where",
    "Sub": "subtract",
}
# Elementwise ops that the top level offers through a function of its own, or not at all.
NOT_EXPORTED = {"Cast", "Clip", "Copy"}
# An op's inputs are cast to one dtype, except those with these names, and those of these ops.
OWN_DTYPE = {"condition", "indices", "key", "mask", "start", "targets"}
MIXES_DTYPES = {"IdentityN", "Meshgrid", "ApplyAdam", "ApplyMomentum"}


class Kind(NamedTuple):
    number: int  # its tl_attr_kind
    annotation: str
    field: str  # of AttrValue


KINDS = {
    "string": Kind(1, "str", "text"),
    "int": Kind(2, "int", "integer"),
    "float": Kind(3, "float", "number"),
    "bool": Kind(4, "bool", "flag"),
    "dtype": Kind(5, "DTypeLike", "integer"),
    "shape": Kind(6, "Ints", "integers"),
    "tensor": Kind(7, "Tensor", "tensor"),
}


@dataclass
class Op:
    record: dict[str, Any]

    def __post_init__(self) -> None:
        self.type: str = self.record["name"]
        self.name = STANDARD_NAMES.get(self.type, self.record["c_name"].removeprefix("tl_"))
        self.is_elementwise = "elementwise" in self.record["traits"]
        self.inputs: list[dict[str, Any]] = self.record["inputs"]
        if "shape_operand" in self.record["traits"]:
            self.inputs = self.inputs[:-1]
        self.attrs: list[dict[str, Any]] = self.record["attrs"]
        self.num_outputs = -1 if self.record["list_output"] else len(self.record["outputs"])

    def takes_plain_values(self) -> bool:
        """False for an op that holds a function or a callback, and so has a wrapper of its own."""
        return all(a["kind"] in KINDS and (a["kind"] == "int" or not a["list"]) for a in self.attrs)


def flags(spec: dict[str, Any]) -> list[str]:
    return [flag for flag in ("list", "optional", "variable") if spec.get(flag)]


def default(spec: dict[str, Any]) -> tuple[object, ...]:
    """The parameter's default, as a tuple of one value or none."""
    if "default" in spec:
        return (tuple(spec["default"]) if spec["list"] else spec["default"],)
    return (None,) if spec["optional"] else ()


def annotation(spec: dict[str, Any]) -> str:
    if "kind" in spec:
        text = "Ints" if spec["list"] else KINDS[spec["kind"]].annotation
    else:
        text = "Variable" if spec["variable"] else "TensorLike"
        text = f"Sequence[{text}]" if spec["list"] else text
    return f"{text} | None" if spec["optional"] else text


def signature(op: Op, annotated: bool) -> str:
    parameters: list[str] = []
    can_default = True  # Python has no way to write a default before a required parameter
    for spec in reversed(op.inputs + op.attrs):
        can_default &= bool(default(spec))
        text = f"{spec['name']}: {annotation(spec)}" if annotated else spec["name"]
        parameters.insert(0, f"{text}={default(spec)[0]!r}" if can_default else text)
    return f"({', '.join(parameters)})"


def definition(op: Op) -> str:
    def promotion(spec: dict[str, Any]) -> list[str]:
        return [] if spec["name"] in OWN_DTYPE or op.type in MIXES_DTYPES else ["promoted"]

    inputs = tuple(
        (s["name"], 0, " ".join(flags(s) + promotion(s)), *default(s)) for s in op.inputs
    )
    attrs = tuple(
        (s["name"], KINDS[s["kind"]].number, " ".join(flags(s)), *default(s)) for s in op.attrs
    )
    made = f"Op{(op.type, inputs, attrs, op.num_outputs, op.is_elementwise)!r}"
    return f"{op.name} = {made}.named{(op.name, signature(op, False), op.record['doc'])!r}"


def stub(op: Op) -> str:
    result = {-1: "tuple[Tensor, ...]", 0: "None", 1: "Tensor"}.get(
        op.num_outputs, f"tuple[{', '.join(['Tensor'] * op.num_outputs)}]"
    )
    return f"def {op.name}{signature(op, True)} -> {result}:\n    {op.record['doc']!r}"


def typed_call(op: Op) -> str:
    arguments = ["ctx"]
    for i, spec in enumerate(op.inputs):
        if spec["list"]:
            arguments.append(f"in + {i}, num_in - {i}")
        elif spec["variable"]:
            arguments.append(f"tl_tensor_variable(in[{i}])")
        else:
            arguments.append(
                f"num_in > {i} ? in[{i}] : nullptr" if spec["optional"] else f"in[{i}]"
            )
    for i, spec in enumerate(op.attrs):
        value = f"attr[{i}].{KINDS[spec['kind']].field}"
        if spec["list"] or spec["kind"] == "shape":
            arguments.append(f"attr[{i}].integers, attr[{i}].count")
        elif spec["optional"] and spec["kind"] not in ("string", "tensor"):
            arguments.append(f"attr[{i}].is_none ? nullptr : &{value}")
        else:
            arguments.append(value)
    arguments += [f"out + {i}" for i in range(op.num_outputs)]
    call = f"{op.record['c_name']}({', '.join(arguments)})"
    return f'      {{"{op.type}", [](TL_PARAMETERS) {{ return {call}; }}}},'


TYPED_CALLS = """// {notice}
#include <string_view>

#include "bindings/python/src/op.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define TL_PARAMETERS \\
  tl_context* ctx, tl_tensor* const* in, size_t num_in, const AttrValue* attr, tl_tensor** out

namespace tapeline::python {{

TypedCall FindTypedCall(const std::string& op_type) {{
  static constexpr std::pair<std::string_view, TypedCall> kCalls[] = {{
{calls}
  }};
  for (const auto& [type, call] : kCalls) {{
    if (type == op_type) return call;
  }}
  return nullptr;
}}

}}  // namespace tapeline::python
"""


def python_module(doc: str, imports: list[str], ops: list[Op], body: list[str]) -> str:
    names = f"__all__ = {[op.name for op in ops]!r}"
    return "\n".join([f'"""{doc} {NOTICE}"""', *imports, names, *body, ""])


def main(api_json: str, package: str, typed_calls: str) -> None:
    records = json.loads(Path(api_json).read_text(encoding="utf-8"))
    ops = [Op(record) for record in records if not record["internal"]]
    ops = [op for op in ops if op.takes_plain_values()]
    exported = [op for op in ops if op.is_elementwise and op.type not in NOT_EXPORTED]
    doc = "One function for each op, with the op's own inputs and attributes."
    stub_imports = [
        "from collections.abc import Sequence",
        "from tapeline._native import Tensor, Variable",
        "from tapeline._types import DTypeLike, Ints, TensorLike",
    ]
    files = {
        Path(package, "ops.py"): python_module(
            doc, ["from tapeline._op import Op"], ops, [definition(op) for op in ops]
        ),
        Path(package, "ops.pyi"): python_module(doc, stub_imports, ops, [stub(op) for op in ops]),
        Path(package, "_elementwise.py"): python_module(
            "The elementwise functions.",
            [f"from tapeline.ops import {', '.join(op.name for op in exported)}"],
            exported,
            [],
        ),
        Path(typed_calls): TYPED_CALLS.format(
            notice=NOTICE, calls="\n".join(typed_call(op) for op in ops if op.num_outputs >= 0)
        ),
    }
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""A file that is damaged, of the wrong kind or hostile gets an error that names the cause."""

import json
import resource
import subprocess
from pathlib import Path

import pytest
import tapeline as tl

VERSION_1 = Path(__file__).parent / "version_1"
FLOAT = 'attr { key: "dtype" value { type: DT_FLOAT } }'
X = f'node {{ name: "x" op: "Placeholder" {FLOAT} }}'
HEAD = "module attributes {tl.format_version = 1} {\n"


def node(name, op, *inputs, field="node", **attrs):
    parts = [f'input: "{x}"' for x in inputs]
    parts += [f'attr {{ key: "{key}" value {{ {value} }} }}' for key, value in attrs.items()]
    return f'{field} {{ name: "{name}" op: "{op}" {" ".join(parts)} }}\n'


def constant(name, *dims, values="float_val: 1"):
    shape = " ".join(f"dim {{ size: {dim} }}" for dim in dims)
    return node(
        name, "Const", value=f"tensor {{ dtype: DT_FLOAT tensor_shape {{ {shape} }} {values} }}"
    )


def calling(callees):
    """A graph that calls f0, where each function calls its callee twice."""
    library = "".join(
        f'function {{ signature {{ name: "{name}" '
        f'input_arg {{ name: "a" }} output_arg {{ name: "r" }} }}'
        + node("b", callee, "a", field="node_def")
        + node("c", callee, "b:r:0", field="node_def")
        + 'ret { key: "r" value: "c:r:0" } }'
        for name, callee in callees.items()
    )
    return X + node("y", "f0", "x") + f"library {{ {library} }}"


def chain(length):
    return calling({f"f{i}": f"f{i + 1}" if i + 1 < length else "Identity" for i in range(length)})


def main(*lines):
    return HEAD + "func.func @main(%x: tensor<f32>) {\n" + "\n".join(lines) + "\nreturn\n}\n}"


def splat(i, dims):
    kind = f"tensor<{dims}xf32>"
    return f'%c{i} = "tl.Const"() {{value = dense<1.0> : {kind}}} : () -> {kind}'


def nested_functions(depth):
    held = '"tl.Checkpoint"() {{function = @f{}}} : () -> ()\n'
    bodies = [
        f"func.func @f{i}() {{\n{held.format(i - 1) if i else ''}return\n}}\n" for i in range(depth)
    ]
    return HEAD + "".join(bodies) + "}"


def nested_message(depth):
    """Attributes that hold functions that hold attributes, in the wire format."""

    def field(number, body):
        return bytes([number << 3 | 2, len(body) & 127 | 128, len(body) >> 7]) + body

    value = b""
    for _ in range(depth):
        value = field(10, field(2, field(2, value)))
    return field(1, field(5, field(2, value)))


def safetensors(header, data=b""):
    text = header.encode() if isinstance(header, str) else json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + data


def entry(shape, offsets, dtype="U8"):
    return {"dtype": dtype, "shape": shape, "data_offsets": offsets}


WINDOW = {
    "ksize": "list { i: [1, 2, 2, 1] }",
    "strides": "list { i: [1, 1, 1, 1] }",
    "padding": 's: "VALID"',
}
BAD_FUNCTIONS = {
    "empty": ("", "empty"),
    "only_comments": ("# nothing\n\n", "empty"),
    "prose": ("Dear reader,\n", "line 1, column"),
    "saved_model": (
        b"\x08\x01\x12\x02\x0a\x00",
        "SavedModel(?s:.*)convert_variables_to_constants_v2",
    ),
    "saved_model_text": ("saved_model_schema_version: 1", "SavedModel"),
    "onnx": (b"\x08\x09\x12\x07pytorch\x3a\x00", "ONNX"),
    "keras": (b"PK\x03\x04\x14\x00", "zip archive"),
    "hdf5": (b"\x89HDF\r\n\x1a\n", "HDF5"),
    "pickle": (b"\x80\x04cos\nsystem\n(S'touch ran'\ntR.", "not a GraphDef"),
    "weights": (safetensors({}), "not a function; it is a safetensors file"),
    "utf16": (X.encode("utf-16"), "UTF-16"),
    "cycle": (
        node("a", "Neg", "b") + node("b", "Neg", "a") + node("y", "Neg", "a"),
        "cycle, through 'a'",
    ),
    "only_a_cycle": (node("a", "Neg", "a"), "cycle"),
    "recursion": (calling({"f0": "f1", "f1": "f0"}), "'f0' calls itself"),
    "missing_input": (node("y", "Neg", "x"), "no node 'x'"),
    "missing_output": (X + node("a", "Neg", "x") + node("y", "Neg", "a:3"), "output 3 of 'a'"),
    "same_name": (X + X, "two nodes are named 'x'"),
    "misspelt_field": ('node { name: "y" op: "Neg" inptu: "x" }', "inptu"),
    "python_code": (
        X + node("y", "PyFunc", "x") + node("z", "WriteFile", "y"),
        "PyFunc(?s:.*)WriteFile",
    ),
    "variables": (node("v", "VariableV2") + node("y", "Neg", "v"), "VariableV2(?s:.*)Freeze it"),
    "unknown_attribute": (X + node("y", "Relu", "x", leak="f: 0.1"), "'leak' is not supported"),
    "unknown_layout": (
        X + node("y", "MaxPool", "x", **WINDOW, data_format='s: "NCHW_VECT_C"'),
        "data_format = NCHW_VECT_C",
    ),
    "pooled_channels": (
        X + node("y", "MaxPool", "x", **WINDOW | {"ksize": "list { i: [1, 1, 1, 2] }"}),
        r"ksize = \[1, 1, 1, 2\]",
    ),
    "training": (X + node("y", "FusedBatchNorm", *"xxxxx"), "is_training = true"),
    "later_consumer": (X + "versions { min_consumer: 99999 }", "version 99999"),
    "huge_constant": (constant("c", 10**6, 10**6) + node("y", "Neg", "c"), "too large"),
    "overflowing_constant": (constant("c", 2**62, 2**62) + node("y", "Neg", "c"), "too large"),
    "many_large_constants": (
        "".join(constant(f"c{i}", 2**23) + node(f"y{i}", "Shape", f"c{i}") for i in range(99)),
        "too large",
    ),
    "short_constant": (
        constant("c", 10**12, values='tensor_content: "abcd"') + node("y", "Neg", "c"),
        "bytes",
    ),
    "endless_unpack": (X + node("y", "Unpack", "x", num=f"i: {10**12}"), "more than .* ops"),
    "deep_functions": (chain(500), "more than 32 deep"),
    "doubling_functions": (chain(30), "more than .* ops"),
    "deep_text": ("node { attr { value { " + "func { attr { value { " * 50000, "deep|recursion"),
    "deep_skipped_text": ("debug_info { " + "a { " * 200000, "deep|recursion"),
    "deep_message": (nested_message(500), "more than 100 deep"),
    "mlir_of_others": ("module {\n}", "not a saved function"),
    "mlir_without_main": (HEAD + "}", "no function @main"),
    "mlir_unknown_op": (main('"llvm.call"() : () -> ()'), "no op 'llvm.call'"),
    "mlir_host_call": (
        main('"tl.HostCall"() {callback = "system"} : () -> ()'),
        "'callback' must be opaque",
    ),
    "mlir_cycle": (main('%a = "tl.Neg"(%a) : (tensor<f32>) -> tensor<f32>'), "line 3.*cycle"),
    "mlir_recursion": (main('"tl.Checkpoint"() {function = @main} : () -> ()'), "@main .*cycle"),
    "mlir_wrong_type": (main('%a = "tl.Neg"(%x) : (tensor<f32>) -> tensor<f64>'), "types"),
    "mlir_huge_constant": (main(splat(0, "1000000x1000000")), "too large"),
    "mlir_many_large_constants": (main(*(splat(i, 2**23) for i in range(99))), "too large"),
    "mlir_deep_lists": (main('"tl.Neg"(%x) {_a = ' + "[" * 200000), "nested"),
    "mlir_deep_constant": (main(splat(0, 1).replace("1.0", "[" * 200000)), "elements"),
    "mlir_deep_functions": (nested_functions(5000), "128 deep"),
}
BAD_WEIGHTS = {
    "empty": (b"", "empty"),
    "function": (HEAD.encode(), "not a safetensors file"),
    "huge_header": (b"\xff\xff\xff\xff\0\0\0\0{", "too large"),
    "not_json": (safetensors("{,}"), "not JSON"),
    "deep": (safetensors('{"a":' + "[" * 200000), "nested"),
    "huge_tensor": (
        safetensors({"a": entry([10**6, 10**6], [0, 1])}, b"x"),
        "takes 1000000000000 bytes",
    ),
    "overflow": (safetensors({"a": entry([2**63, 2], [0, 0])}), "'a'"),
    "overlap": (safetensors({"a": entry([1], [0, 1]), "b": entry([1], [0, 1])}, b"x"), "overlaps"),
    "trailing": (safetensors({}, b"x"), "after the last tensor"),
    "dtype": (safetensors({"a": entry([1], [0, 1], "F8_E4M3")}, b"x"), "F8_E4M3"),
}


def cap():
    resource.setrlimit(resource.RLIMIT_DATA, (600 << 20, 600 << 20))
    resource.setrlimit(resource.RLIMIT_STACK, (1 << 20, 1 << 20))
    resource.setrlimit(resource.RLIMIT_CPU, (5, 5))


@pytest.mark.parametrize("name", BAD_FUNCTIONS)
def test_a_bad_function_is_refused_quickly_and_in_little_memory(command, tmp_path, name):
    contents, cause = BAD_FUNCTIONS[name]
    (tmp_path / "bad").write_bytes(contents.encode() if isinstance(contents, str) else contents)
    done = subprocess.run(
        [command, "draw", "bad"], capture_output=True, cwd=tmp_path, preexec_fn=cap
    )
    assert (done.returncode, done.stdout) == (1, b""), done.stderr
    with pytest.raises(tl.Error, match=cause) as caught:
        tl.load(tmp_path / "bad")
    # Nothing else is printed, and the cap did not cause the error.
    assert done.stderr.decode() == f"tapeline: {caught.value}\n".replace(f"{tmp_path}/", "")
    assert [path.name for path in tmp_path.iterdir()] == ["bad"]


@pytest.mark.parametrize("name", BAD_WEIGHTS)
def test_bad_weights_are_refused(tmp_path, name):
    contents, cause = BAD_WEIGHTS[name]
    (tmp_path / "bad").write_bytes(contents)
    with pytest.raises(tl.Error, match=cause):
        tl.load_weights(tmp_path / "bad")


@pytest.mark.parametrize(
    "name", ["network.mlir", "network.pb", "network.pbtxt", "checkpoint.safetensors"]
)
def test_a_file_that_is_cut_off_is_said_to_be(tmp_path, name):
    contents = (VERSION_1 / name).read_bytes()
    load = tl.load_weights if name.endswith("safetensors") else tl.load
    for size in range(20, len(contents) - 30, len(contents) // 97):
        (tmp_path / "cut").write_bytes(contents[:size])
        with pytest.raises(tl.Error, match="cut off"):
            load(tmp_path / "cut")


def test_names_that_the_graph_lacks_are_refused():
    with pytest.raises(LookupError, match="no node 'z'"):
        tl.load(VERSION_1 / "network.pb", outputs="z")
    with pytest.raises(ValueError, match="'x'.*name it as an input"):
        tl.load(VERSION_1 / "network.pb", inputs=[])


def test_the_limit_on_constants_can_be_moved():
    contents = (constant("c", 1000) + node("y", "Neg", "c")).encode()
    with pytest.raises(MemoryError, match="3000 bytes"):
        tl.load(contents, max_expansion=3000)
    assert tl.load(contents, max_expansion=4000)().tolist() == [-1] * 1000

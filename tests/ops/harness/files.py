"""Programs as saved functions."""

import ctypes

from harness import ways
from harness.abi import lib, made_by
from harness.handles import Context, Handle


def serialize(function, file_format):
    text = made_by(lib.function_serialize, function, file_format.encode())
    # The declared result type would end the bytes at the first zero.
    address = ctypes.CFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)(("tl_text_data", lib.loaded))(text)
    contents = ctypes.string_at(address, lib.text_size(text))
    lib.text_release(text)
    return contents


def parse(contents):
    return Handle(made_by(lib.function_parse, contents, len(contents), None), lib.function_release)


def saved(programs, file_format, hide=None):
    """One file for all the programs, its arguments, and a function that sorts its outputs."""
    ctx = Context.eager()
    inputs = [ways.make_tensors(ctx, program) for program in programs]
    function, arguments, symbols = ways.trace(ctx, programs, inputs, None, hide)

    def by_program(outputs):
        rest = iter(outputs)
        return [[symbol and next(rest) for symbol in group] for group in symbols]

    return serialize(function, file_format), arguments, by_program


def reloaded(programs, file_format, hide=None):
    """The outputs of each program after it was saved and loaded, run op by op."""
    contents, arguments, by_program = saved(programs, file_format, hide)
    function = parse(contents)
    if file_format == "mlir":
        assert serialize(function, "mlir") == contents, "it is saved otherwise the second time"
    outputs = Context.eager().call(function, arguments, send=lib.function_replay)
    return by_program(output.numpy() for output in outputs)

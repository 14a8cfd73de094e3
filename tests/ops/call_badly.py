"""Makes every call of the ABI with each bad argument in turn, in each kind of context.

It prints "call ..." before a call, so that a crash names it, and "fault ..." for a wrong answer.
An argument names the last function that has been dealt with.
"""

import gc
import signal
import sys

from harness import arguments
from harness.abi import Error, lib
from harness.arguments import CONTEXTS, FOREIGN_TENSORS, World, is_output, kind_of
from harness.declarations import declarations

# What the headers say may be NULL, by the parameter's name or as "call parameter".
MAY_BE_NULL = {
    *("user_data", "destructor", "options", "outer", "backend", "stage", "format", "miss"),
    *("gradient_function", "target_grads", "norm", "mask", "scale", "bias"),
    *("tensor_new ctx", "tensor_wrap ctx", "tensor_wrap strides", "tracer_new name"),
    *("tracer_add_parameter name", "tracer_add_variable name", "body_tracer_new name"),
    *(
        "trace_call_capture name",
        "argmax axis",
        "argmin axis",
        "repeat axis",
        "closure_take_error closure",
    ),
}
ENTRIES_MAY_BE_NULL = {"target_grads", "optimizer_step gradients", "clip_by_global_norm tensors"}
LENDS_OUTPUT = {"attr_tensor", "attr_function", "trace_call_record"}


def must_fail(function, parameter, wrong, context):
    names = {parameter.name, f"{function} {parameter.name}"}
    if wrong in ("NULL", "[NULL]"):
        return not names & (MAY_BE_NULL if wrong == "NULL" else ENTRIES_MAY_BE_NULL)
    if kind_of(parameter.type) == "dtype":
        return (function, parameter.name, wrong) != ("dtype_for_scalar", "other", "0")
    is_op = declarations()[function].header == "ops.h"
    return wrong.startswith("struct_size") or (
        is_op and wrong in FOREIGN_TENSORS and context in ("eager", "tape", "jvp", "profile")
    )


def release_results(function, values, result):
    declaration = declarations()[function]
    owned = [(declaration.result, [result])] if function.endswith("_retain") else []
    if function not in LENDS_OUTPUT:
        pairs = zip(declaration.parameters, values, strict=True)
        owned += [(p.type, value) for p, value in pairs if is_output(p.type) and value]
    for c_type, handles in owned:
        kind = {"struct DLManagedTensor": "dlpack_legacy"}.get(kind_of(c_type), kind_of(c_type))
        release = f"{'dlpack' if kind.startswith('struct') else kind}_release"
        for handle in handles if release in declarations() else []:
            getattr(lib, release)(handle)


def attempt(function, context, position, make):
    """Gives the error, if any."""
    world = World()
    parameters = declarations()[function].parameters
    values = [arguments.good(world, *parameter) for parameter in parameters]
    if context:
        values[0] = world.get(context)
    if make:
        values[position] = make(world)
    if function == "pool_adopt":
        lib.tensor_retain(values[1])
    try:
        result = getattr(lib, function)(*values)
        release_results(function, values, result)
        return None
    except Error as error:
        return error.with_traceback(None)
    finally:
        world.close()


def cases(function):
    """Yields (context or None, position, what is wrong, how to make it)."""
    parameters = declarations()[function].parameters
    if function.endswith("_release"):
        yield None, 0, "NULL", lambda _: None
        return
    contexts = CONTEXTS if parameters and kind_of(parameters[0].type) == "context" else []
    for context in [None, *contexts]:
        yield context, 0, "nothing", None
    for position, parameter in enumerate(parameters):
        for wrong, make in arguments.bad(*parameter):
            for context in contexts if contexts and wrong.startswith("foreign") else [None]:
                yield context, position, wrong, make


def main(after=""):
    lib.set_default_backend(b"graphdef")
    for function in sorted(name for name in declarations() if name > after):
        declaration = declarations()[function]
        live_bytes = lib.live_bytes()
        for context, position, wrong, make in cases(function):
            parameter = declaration.parameters[position] if make else None
            what = f"{function} with {parameter and parameter.name} = {wrong} in {context}"
            print("call", what, flush=True)
            signal.alarm(60)
            error = attempt(function, context, position, make)
            if error and error.code in ("INTERNAL", "UNKNOWN"):
                print("fault", what, "gave", error)
            can_refuse = declaration.result == "tl_status*" and function != "status_new"
            if make and can_refuse and not error and must_fail(function, parameter, wrong, context):
                print("fault", what, "was not refused")
        if lib.live_bytes() != live_bytes and (gc.collect(), lib.live_bytes())[1] != live_bytes:
            print("fault", function, "leaked")


if __name__ == "__main__":
    main(*sys.argv[1:])

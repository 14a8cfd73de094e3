// Fuzzes the calls that parse a signature: of an op, of a C function, and of a closure.
#include <cstdlib>

#include "tests/conformance/bodies.h"
#include "tests/conformance/releases.h"

namespace {

using namespace tapeline::conformance;

// Each op is refused at last for its name, which is taken, so that the table of ops never fills.
void ExpectRefusal(tl_status* status) {
  const tl_code code = tl_status_code(status);
  tl_status_release(status);
  if (code != TL_INVALID_ARGUMENT && code != TL_ALREADY_EXISTS) std::abort();
}

void ParseAsOp(const std::string& text) {
  const std::string signature = "Add(" + text;
  tl_op_definition op = {sizeof(op), TL_OP_INTERFACE_VERSION, 0, signature.c_str()};
  op.shape_function = [](auto...) -> tl_status* { return nullptr; };
  op.kernel_function = [](auto...) -> tl_status* { return nullptr; };
  ExpectRefusal(tl_op_register(&op));
}

void ParseAsCFunction(const std::string& text) {
  const tl_c_function_op op = {sizeof(op), "Add", std::abort, text.c_str()};
  ExpectRefusal(tl_op_register_c_function(&op));
}

void ParseAsClosure(const std::string& text) {
  static const auto prepared = [] {
    const Model model = [](tl_context* ctx, const Tensors& in) {
      return Tensors{Math{ctx}.Sum(in[0]), Math{ctx}.Mul(in[0], in[1])};
    };
    const Function function = Trace("graphdef", model, {F64({1, 2}), Scalar(1)});
    return New<tl_prepared>(tl_prepared_new, Eager(1), function, nullptr, 0);
  }();
  tl_closure* closure = nullptr;
  if (tl_status* status = tl_closure_new(prepared, text.c_str(), &closure)) ExpectRefusal(status);
  tl_closure_release(closure);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string text(data, data + size);
  ParseAsOp(text);
  ParseAsCFunction(text);
  ParseAsClosure(text);
  return 0;
}

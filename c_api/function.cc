// Describing, calling and printing functions.
#include "tapeline/function.h"

#include <algorithm>

#include "c_api/handles.h"
#include "c_api/prepared_handle.h"
#include "core/function_scope.h"
#include "ops/expansion.h"
#include "ops/replay.h"

namespace tapeline {

namespace {

using Sender = absl::Status (*)(Context&, const Function&, TensorSpan arguments, TensorRef* out);

tl_status* SendTo(Sender send, tl_context* ctx, tl_function* function, tl_tensor* const* inputs,
                  size_t num_inputs, tl_tensor** outputs, size_t room) {
  const size_t count = function ? Unwrap(function)->outputs().size() : room;
  return Guard(outputs, std::min(count, room), [&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(function);
    TL_ASSIGN_OR_RETURN(const TensorSpan arguments, UnwrapAll(inputs, num_inputs, "inputs"));
    return RunInto(*Unwrap(ctx), count, outputs, room, [&](TensorRef* results) {
      return send(*Unwrap(ctx), *Unwrap(function), arguments, results);
    });
  });
}

absl::Status SendCall(Context& context, const Function& function, TensorSpan arguments,
                      TensorRef* out) {
  return CallFunction(context, function, arguments, out);
}

absl::Status SendOps(Context& context, const Function& function, TensorSpan arguments,
                     TensorRef* out) {
  TL_ASSIGN_OR_RETURN(const TensorRefs bound, BindArguments(context, function, arguments));
  const TensorPointers operands = Borrow(bound);
  TL_RETURN_IF_ERROR(function.CheckInputs(operands));
  const Attr attrs[] = {Share(&function), false};
  return Expand(context, {kOp<"Call">, operands, attrs}, out);
}

// Without examples, the parameters stand for themselves.
absl::StatusOr<TensorSpan> ExamplesFor(const Function& function, tl_tensor* const* examples,
                                       size_t count) {
  if (!examples && count == 0) return function.inputs().first(function.num_parameters());
  return UnwrapAll(examples, count, "examples");
}

absl::StatusOr<std::string> Print(const Function& function, const std::string& stage,
                                  TensorSpan examples) {
  if (!function.backend())
    return FailedPrecondition("function '", function.name(), "' has no backend");
  if (stage == "traced") return function.trace()->Print(stage);
  TL_ASSIGN_OR_RETURN(const TensorRefs bound,
                      BindArguments(EagerContext::Default(), function, examples));
  const TensorPointers operands = Borrow(bound);
  TL_RETURN_IF_ERROR(function.CheckInputs(operands));
  if (!std::ranges::all_of(operands, &Tensor::is_static)) {
    return InvalidArgument("stage '", stage, "' needs inputs whose shapes are known");
  }
  TL_ASSIGN_OR_RETURN(
      const Specialized specialized,
      SpecializeFor(*function.backend(), function, FactsOf(function, operands, false)));
  return specialized.function->trace()->Print(stage);
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_function* tl_function_retain(tl_function* function) { return RetainHandle(function); }
void tl_function_release(tl_function* function) { ReleaseHandle(function); }

const char* tl_function_name(const tl_function* function) {
  return function ? Unwrap(function)->name().c_str() : nullptr;
}

const char* tl_function_backend(const tl_function* function) {
  return function && Unwrap(function)->backend() ? Unwrap(function)->backend()->name() : nullptr;
}

size_t tl_function_num_parameters(const tl_function* function) {
  return function ? Unwrap(function)->num_parameters() : 0;
}

const char* tl_function_parameter_name(const tl_function* function, size_t index) {
  return index < tl_function_num_parameters(function) ? Unwrap(function)->input_name(index).c_str()
                                                      : nullptr;
}

tl_tensor* tl_function_parameter(const tl_function* function, size_t index) {
  return index < tl_function_num_parameters(function) ? Wrap(Unwrap(function)->inputs()[index])
                                                      : nullptr;
}

size_t tl_function_num_outputs(const tl_function* function) {
  return function ? Unwrap(function)->outputs().size() : 0;
}

tl_tensor* tl_function_output(const tl_function* function, size_t index) {
  return index < tl_function_num_outputs(function) ? Wrap(Unwrap(function)->outputs()[index])
                                                   : nullptr;
}

size_t tl_function_num_ops(const tl_function* function) {
  return function ? Unwrap(function)->nodes().size() : 0;
}

const char* tl_function_op_type(const tl_function* function, size_t index) {
  return index < tl_function_num_ops(function) ? Unwrap(function)->nodes()[index].def->type.c_str()
                                               : nullptr;
}

tl_status* tl_function_call(tl_context* ctx, tl_function* function, tl_tensor* const* inputs,
                            size_t num_inputs, tl_tensor** outputs, size_t num_outputs) {
  return SendTo(SendCall, ctx, function, inputs, num_inputs, outputs, num_outputs);
}

tl_status* tl_function_replay(tl_context* ctx, tl_function* function, tl_tensor* const* inputs,
                              size_t num_inputs, tl_tensor** outputs, size_t num_outputs) {
  return SendTo(SendOps, ctx, function, inputs, num_inputs, outputs, num_outputs);
}

tl_status* tl_function_print(tl_function* function, const char* stage, tl_tensor* const* inputs,
                             size_t num_inputs, tl_text** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(function);
    TL_ASSIGN_OR_RETURN(const TensorSpan examples, ExamplesFor(*Unwrap(function), inputs, num_inputs));
    TL_ASSIGN_OR_RETURN(std::string text, Print(*Unwrap(function), stage ? stage : "traced", examples));
    *out = NewText(std::move(text));
    return absl::OkStatus();
  });
}

tl_status* tl_context_add_function(tl_context* ctx, tl_function* function) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(function);
    return Unwrap(ctx)->functions().Add(Share(Unwrap(function)));
  });
}

tl_status* tl_context_remove_function(tl_context* ctx, const char* name) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(name);
    return Unwrap(ctx)->functions().Remove(name);
  });
}

tl_status* tl_prepared_new(tl_context* ctx, tl_function* function, tl_tensor* const* examples,
                           size_t num_examples, tl_prepared** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(function);
    Context* context = Unwrap(ctx);
    while (context->kind() == Context::kPool) context = context->parent();
    if (context->kind() != Context::kEager)
      return InvalidArgument("a prepared call needs an eager context");
    TL_ASSIGN_OR_RETURN(const TensorSpan given, ExamplesFor(*Unwrap(function), examples, num_examples));
    TL_ASSIGN_OR_RETURN(std::unique_ptr<Prepared> prepared,
                        Prepared::Make(*EagerContext::Under(*context), *Unwrap(function), given));
    *out = WrapAs<tl_prepared>(prepared.release());
    return absl::OkStatus();
  });
}

tl_tensor* tl_prepared_output(const tl_prepared* prepared, size_t index) {
  if (!prepared || index >= Unwrap(prepared)->outputs().size()) return nullptr;
  return Wrap(Unwrap(prepared)->outputs()[index].get());
}

tl_status* tl_prepared_run(tl_prepared* prepared, const void* const* inputs, size_t num_inputs,
                           void* const* outputs, size_t num_outputs) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(prepared);
    TL_REQUIRE_ARRAY(inputs, num_inputs);
    TL_REQUIRE_ARRAY(outputs, num_outputs);
    return Unwrap(prepared)->Run({inputs, num_inputs}, {outputs, num_outputs});
  });
}

void tl_prepared_release(tl_prepared* prepared) { delete Unwrap(prepared); }

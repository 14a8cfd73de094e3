#include "gradients/tape.h"

#include <algorithm>

#include "c_api/find_context.h"
#include "c_api/host_rule.h"
#include "c_api/op_handle.h"
#include "gradients/check.h"
#include "tapeline/tape.h"

namespace tapeline {

template <>
struct ObjectOf<tl_gradient_registry> : std::type_identity<GradientRegistry> {};

namespace {

absl::StatusOr<Tape*> TapeOf(tl_context* tape) {
  return FindContext<Tape>(tape, Context::kTape, "tape");
}

absl::Status AddRule(tl_gradient_registry* registry, const char* op_type,
                     const GradientRule& rule) {
  TL_REQUIRE(registry);
  TL_ASSIGN_OR_RETURN(const OpDef* def, ToOpDef(op_type));
  return Unwrap(registry)->Add(*def, rule);
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_gradient_registry_new(bool overlay, tl_gradient_registry** out) {
  return Guard(out, [&] {
    *out = WrapAs<tl_gradient_registry>(MakeRef<GradientRegistry>(overlay).Leak());
    return absl::OkStatus();
  });
}

tl_status* tl_gradient_registry_add(tl_gradient_registry* registry, const char* op_type,
                                    tl_gradient_function gradient_function, void* user_data,
                                    tl_destructor destructor) {
  UserData owned(user_data, destructor);
  return Guard([&] {
    return AddRule(registry, op_type, {.custom = HostRule(gradient_function, std::move(owned))});
  });
}

tl_status* tl_gradient_registry_add_not_differentiable(tl_gradient_registry* registry,
                                                       const char* op_type) {
  return Guard([&] { return AddRule(registry, op_type, {}); });
}

void tl_gradient_registry_release(tl_gradient_registry* registry) { ReleaseHandle(registry); }

tl_status* tl_tape_new(tl_context* parent, const tl_tape_options* options, tl_context** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(parent);
    TL_RETURN_IF_ERROR(CheckNesting(*Unwrap(parent)));
    TL_ASSIGN_OR_RETURN(const tl_tape_options given, ReadOptions(options));
    auto tape = MakeRef<Tape>(*Unwrap(parent), given.persistent,
                              given.registry ? Unwrap(given.registry)->Copy() : nullptr);
    if (given.watch_variables) tape->WatchVariables();
    *out = Wrap(tape.Leak());
    return absl::OkStatus();
  });
}

tl_status* tl_tape_watch(tl_context* tape, tl_tensor* tensor) {
  return Guard([&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(Tape* recorder, TapeOf(tape));
    TL_REQUIRE(tensor);
    return recorder->Watch(*Unwrap(tensor));
  });
}

tl_status* tl_tape_record(tl_context* tape, tl_op* op, tl_tensor* const* outputs,
                          size_t num_outputs, tl_gradient_function gradient_function,
                          void* user_data, tl_destructor destructor) {
  UserData owned(user_data, destructor);
  return Guard([&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(Tape* recorder, TapeOf(tape));
    TL_REQUIRE(op);
    TL_ASSIGN_OR_RETURN(const TensorSpan results, UnwrapAll(outputs, num_outputs, "outputs"));
    return recorder->Record(op->op, results,
                            {.custom = HostRule(gradient_function, std::move(owned))});
  });
}

tl_status* tl_tape_gradient(tl_context* tape, tl_tensor* const* targets,
                            tl_tensor* const* target_grads, size_t num_targets,
                            tl_tensor* const* sources, size_t num_sources, tl_tensor** grads) {
  return Guard(grads, num_sources, [&]() -> absl::Status {
    TL_ASSIGN_OR_RETURN(Tape* recorder, TapeOf(tape));
    TL_ASSIGN_OR_RETURN(const TensorSpan from, UnwrapAll(targets, num_targets, "targets"));
    TL_ASSIGN_OR_RETURN(const TensorSpan to, UnwrapAll(sources, num_sources, "sources"));
    const TensorSpan seeds(reinterpret_cast<Tensor* const*>(target_grads),
                           target_grads ? num_targets : 0);
    return RunInto(*Unwrap(tape), num_sources, grads, num_sources, [&](TensorRef* results) {
      return recorder->Gradient(from, seeds, to, results);
    });
  });
}

tl_status* tl_custom_gradient(tl_context* ctx, tl_tensor* const* inputs, size_t num_inputs,
                              tl_tensor* const* values, size_t num_values,
                              tl_gradient_function gradient_function, void* user_data,
                              tl_destructor destructor, tl_tensor** outputs) {
  UserData owned(user_data, destructor);
  return Guard(outputs, num_values, [&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_ASSIGN_OR_RETURN(const TensorSpan from, UnwrapAll(inputs, num_inputs, "inputs"));
    TL_ASSIGN_OR_RETURN(const TensorSpan given, UnwrapAll(values, num_values, "values"));
    TensorPointers operands(from.begin(), from.end());
    operands.insert(operands.end(), given.begin(), given.end());
    const Attr attrs[] = {Attr::Opaque(HostRule(gradient_function, std::move(owned))), num_values};
    return RunInto(*Unwrap(ctx), num_values, outputs, num_values, [&](TensorRef* results) {
      return Dispatch(*Unwrap(ctx), {kOp<"CustomGradient">, operands, attrs}, results);
    });
  });
}

tl_status* tl_check_gradient(tl_context* ctx, tl_checked_function function, void* user_data,
                             tl_tensor* const* inputs, size_t num_inputs, int32_t order,
                             double tolerance) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(function);
    TL_ASSIGN_OR_RETURN(const TensorSpan point, UnwrapAll(inputs, num_inputs, "inputs"));
    constexpr int kMaxOrder = 8;
    if (order < 1 || order > kMaxOrder)
      return InvalidArgument("'order' must be from 1 to ", kMaxOrder);
    if (!(tolerance >= 0)) return InvalidArgument("'tolerance' must not be negative");
    if (Unwrap(ctx)->root().kind() != Context::kEager ||
        !std::ranges::all_of(point, &Tensor::is_dense)) {
      return InvalidArgument("checking a gradient needs concrete tensors, outside any trace");
    }
    return CheckGradient(*Unwrap(ctx), HostFunction(function, user_data), point, order, tolerance);
  });
}

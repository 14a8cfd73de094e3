#include "tapeline/optimizer.h"

#include <algorithm>
#include <vector>

#include "c_api/handles.h"
#include "ops/optimizer.h"

namespace tapeline {

template <>
struct ObjectOf<tl_optimizer> : std::type_identity<const Optimizer> {};

namespace {

tl_status* NewOptimizer(tl_context* ctx, tl_variable* const* parameters, size_t count,
                        double learning_rate, const Optimizer::Settings& settings,
                        tl_optimizer** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_ASSIGN_OR_RETURN(const TensorSpan variables,
                        UnwrapAll(reinterpret_cast<tl_tensor* const*>(parameters), count, "parameters"));
    TL_ASSIGN_OR_RETURN(Ref<Optimizer> optimizer,
                        Optimizer::Make(*Unwrap(ctx), variables, learning_rate, settings));
    *out = WrapAs<tl_optimizer>(optimizer.Leak());
    return absl::OkStatus();
  });
}

// Unlike UnwrapAll, this lets entries be NULL.
TensorPointers UnwrapGradients(tl_tensor* const* gradients, size_t count) {
  TensorPointers tensors(gradients ? count : 0);
  std::transform(gradients, gradients + tensors.size(), tensors.begin(), Unwrap<tl_tensor>);
  return tensors;
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_sgd_new(tl_context* ctx, tl_variable* const* parameters, size_t num_parameters,
                      double learning_rate, double momentum, bool nesterov, double weight_decay,
                      tl_optimizer** out) {
  return NewOptimizer(ctx, parameters, num_parameters, learning_rate,
                      SgdSettings{momentum, nesterov, weight_decay}, out);
}

tl_status* tl_adam_new(tl_context* ctx, tl_variable* const* parameters, size_t num_parameters,
                       double learning_rate, double beta1, double beta2, double epsilon,
                       tl_optimizer** out) {
  return tl_adamw_new(ctx, parameters, num_parameters, learning_rate, beta1, beta2, epsilon, 0,
                      out);
}

tl_status* tl_adamw_new(tl_context* ctx, tl_variable* const* parameters, size_t num_parameters,
                        double learning_rate, double beta1, double beta2, double epsilon,
                        double weight_decay, tl_optimizer** out) {
  return NewOptimizer(ctx, parameters, num_parameters, learning_rate,
                      AdamSettings{beta1, beta2, epsilon, weight_decay}, out);
}

tl_status* tl_optimizer_step(tl_context* ctx, tl_optimizer* optimizer, tl_tensor* const* gradients,
                             size_t num_gradients) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(ctx);
    TL_REQUIRE(optimizer);
    if (num_gradients > 0) TL_REQUIRE(gradients);
    return Unwrap(optimizer)->Step(*Unwrap(ctx), UnwrapGradients(gradients, num_gradients));
  });
}

tl_variable* tl_optimizer_learning_rate(const tl_optimizer* optimizer) {
  return optimizer ? WrapAs<tl_variable>(Unwrap(optimizer)->learning_rate()) : nullptr;
}

tl_variable* tl_optimizer_step_count(const tl_optimizer* optimizer) {
  return optimizer ? WrapAs<tl_variable>(Unwrap(optimizer)->step_count()) : nullptr;
}

size_t tl_optimizer_num_variables(const tl_optimizer* optimizer) {
  return optimizer ? Unwrap(optimizer)->state().size() : 0;
}

tl_variable* tl_optimizer_variable(const tl_optimizer* optimizer, size_t index) {
  if (index >= tl_optimizer_num_variables(optimizer)) return nullptr;
  return WrapAs<tl_variable>(Unwrap(optimizer)->state()[index].get());
}

tl_optimizer* tl_optimizer_retain(tl_optimizer* optimizer) { return RetainHandle(optimizer); }
void tl_optimizer_release(tl_optimizer* optimizer) { ReleaseHandle(optimizer); }

tl_status* tl_clip_by_global_norm(tl_context* ctx, tl_tensor* const* tensors, size_t count,
                                  double max_norm, tl_tensor** clipped, tl_tensor** norm) {
  return Guard([&]() -> absl::Status {
    const TensorPointers inputs = UnwrapGradients(tensors, count);
    if (norm) *norm = nullptr;
    if (count > 0) TL_REQUIRE(clipped);
    std::fill_n(clipped, count, nullptr);
    if (count > 0) TL_REQUIRE(tensors);
    TL_REQUIRE(ctx);
    TensorRefs results(count + 1);
    TL_RETURN_IF_ERROR(ClipByGlobalNorm(*Unwrap(ctx), inputs, max_norm, results.data()));
    if (!norm) results.pop_back();
    std::vector<tl_tensor*> handles(results.size());
    DeliverAll(*Unwrap(ctx), absl::MakeSpan(results), handles.data());
    std::copy_n(handles.begin(), count, clipped);
    if (norm) *norm = handles.back();
    return absl::OkStatus();
  });
}

// Optimiser updates. Each is a pure op, which has a fused kernel and which backends can fuse,
// inside a stateful one that makes reading and writing its variables atomic.
#include <array>

#include "ops/math.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

#include "formulas/updates.inc"

template <typename Rule>
constexpr size_t kInputs = Rule::kUpdated + 1 + Rule::kScalars;

// The parameter and its gradient may be 16-bit floats, but everything else is of the dtype that
// those are computed in.
template <typename Rule>
absl::Status CheckOperands(const Op& op) {
  const Tensor& parameter = op.input(0);
  TL_RETURN_IF_ERROR(CheckDType(parameter, kFloats));
  for (size_t i = 1; i < op.inputs.size(); ++i) {
    const TensorType expected = {
        i == Rule::kUpdated ? parameter.dtype() : ComputeDType(parameter.dtype()),
        i <= Rule::kUpdated ? parameter.shape() : Shape()};
    if (op.input(i).dtype() != expected.dtype || !Compatible(op.input(i).shape(), expected.shape)) {
      return InvalidArgument("'", op.def->inputs[i].name, "' must be ", ToString(expected),
                             ", but it is ", ToString(op.input(i)));
    }
  }
  return absl::OkStatus();
}

template <typename Rule>
absl::Status InferUpdate(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckOperands<Rule>(op));
  for (size_t i = 0; i < Rule::kUpdated; ++i) out.push_back(op.input(i).type());
  return absl::OkStatus();
}

template <typename Rule>
absl::Status InferApply(const Op& op, Types& /*out*/) {
  return CheckOperands<Rule>(op);
}

template <typename Rule>
void DecomposeUpdate(Expansion& e) {
  const auto updated = [&]<size_t... kInput>(std::index_sequence<kInput...>) {
    return Rule::From(e.op().attrs)(Widen(e.input(kInput))...);
  }(std::make_index_sequence<kInputs<Rule>>());
  for (size_t i = 0; i < updated.size(); ++i) e.Return(Cast(updated[i], e.output_type(i).dtype));
}

template <typename Rule, OpName kUpdate>
void DecomposeApply(Expansion& e) {
  Exprs operands = e.inputs();
  for (size_t i = 0; i < Rule::kUpdated; ++i) operands[i] = Call<"ReadVariable">(e.input(i));
  const Exprs updated = CallAll<kUpdate>(operands, e.op().attrs);
  for (size_t i = 0; i < Rule::kUpdated; ++i) Call<"AssignVariable">(e.input(i), updated[i]);
}

const DefineOps kUpdatesOps{
    {.signature = "AdamUpdate(parameter, mean, mean_square, gradient, step_size, scale, decay, "
                  "beta1: float, beta2: float, epsilon: float) "
                  "-> new_parameter, new_mean, new_mean_square",
     .doc = "One step of Adam, given the scalars that all parameters share.",
     .traits = kInternal,
     .infer = InferUpdate<AdamRule>,
     .decompose = DecomposeUpdate<AdamRule>},
    {.signature = "ApplyAdam(parameter: var, mean: var, mean_square: var, gradient, step_size, "
                  "scale, decay, beta1: float, beta2: float, epsilon: float) -> ()",
     .doc = "AdamUpdate on variables.",
     .traits = kStateful | kInternal,
     .infer = InferApply<AdamRule>,
     .decompose = DecomposeApply<AdamRule, "AdamUpdate">},
    {.signature = "MomentumUpdate(parameter, velocity, gradient, learning_rate, momentum: float, "
                  "nesterov: bool, weight_decay: float) -> new_parameter, new_velocity",
     .doc = "One step of gradient descent with momentum.",
     .traits = kInternal,
     .infer = InferUpdate<MomentumRule>,
     .decompose = DecomposeUpdate<MomentumRule>},
    {.signature = "ApplyMomentum(parameter: var, velocity: var, gradient, learning_rate, "
                  "momentum: float, nesterov: bool, weight_decay: float) -> ()",
     .doc = "MomentumUpdate on variables.",
     .traits = kStateful | kInternal,
     .infer = InferApply<MomentumRule>,
     .decompose = DecomposeApply<MomentumRule, "MomentumUpdate">},
};

}  // namespace
}  // namespace tapeline

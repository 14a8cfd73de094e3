// The partial derivatives of a plugin's elementwise op, as a rule like any other.
#include <utility>

#include "c_api/op_handle.h"
#include "c_api/plugins/plugin_op.h"

namespace tapeline {
namespace {

// Null if it is zero.
absl::StatusOr<TensorRef> AskDerivative(const Forward& f, size_t index) {
  const tl_op_definition& callbacks = PluginOp::Of(*f.op().def).callbacks;
  Context& context = f.builder().context();
  const auto pool = MakeRef<Pool>(context);
  TensorPointers inputs;
  for (size_t i = 0; i < f.num_inputs(); ++i) inputs.push_back(f.input(i).get());
  const Tensor* output = f.output().get();
  TL_RETURN_IF_ERROR(f.builder().status());

  const tl_op op{{f.op().def, inputs, f.attrs(), f.op().info}};
  tl_tensor* given = nullptr;
  TL_RETURN_IF_ERROR(Import(callbacks.partial_function(callbacks.user_data, Wrap(pool.get()), &op,
                                                       Wrap(output), index, &given)));
  if (!given) return TensorRef();
  const Tensor& derivative = *Unwrap(given);
  const bool fits =
      !derivative.is_static() || !output->is_static() ||
      Broadcast(derivative.shape(), output->shape()).value_or(Shape::Unknown()) == output->shape();
  if (fits && derivative.dtype() == output->dtype()) return ValueOf(context, *Unwrap(given));
  return Blame(f.op(), InvalidArgument("the partial function gave ", ToString(derivative),
                                       " for an output that is ", ToString(*output)));
}

Expr Apply(const Forward& f, size_t index, const Expr& g) {
  absl::StatusOr<TensorRef> derivative = AskDerivative(f, index);
  if (!derivative.ok()) return f.builder().Fail(derivative.status());
  if (!*derivative) return {};
  // `g` is the output's gradient in reverse mode, and the input's tangent in forward mode.
  const DType dtype = f.output_dtype();
  const Expr product = Chain(Expr(f.builder(), *std::move(derivative)), Cast(g, dtype));
  return Cast(product, g.dtype() == dtype ? f.input_dtype(index) : dtype);
}

template <size_t... kIndex>
std::vector<Partial> PartialsOf(std::index_sequence<kIndex...>) {
  return {{kReadsInputs | kReadsOutputs,
           [](const Forward& f, const Expr& g) { return Apply(f, kIndex, g); }}...};
}

}  // namespace

std::vector<Partial> PluginPartials() {
  return PartialsOf(std::make_index_sequence<kMaxElementwiseInputs>());
}

}  // namespace tapeline

#include "c_api/host_rule.h"

#include "c_api/op_handle.h"

namespace tapeline {
namespace {

class Rule final : public CustomRule {
 public:
  Rule(tl_gradient_function function, Ref<const SharedUserData> user_data)
      : function_(function), user_data_(std::move(user_data)) {}

  absl::Status Apply(const Forward& f, const Exprs& output_grads,
                     Exprs& input_grads) const override {
    if (!function_) {
      return Locate(f.op().info,
                    InvalidArgument("null gradient_function for '", f.op().def->type,
                                    "'; to stop gradients there, register the op as not "
                                    "differentiable"));
    }
    Builder& builder = f.builder();
    const auto pool = MakeRef<Pool>(builder.context());
    TensorPointers inputs;
    TensorPointers outputs;
    TensorPointers grads;
    for (size_t i = 0; i < f.num_inputs(); ++i) inputs.push_back(f.input(i).get());
    for (size_t i = 0; i < f.num_outputs(); ++i) {
      outputs.push_back(f.output(i).get());
      grads.push_back(output_grads[i] ? output_grads[i].get()
                                      : pool->Keep(f.ZerosLikeOutput(i).Take()));
    }
    TL_RETURN_IF_ERROR(builder.status());

    const tl_op forward{{f.op().def, inputs, f.attrs(), f.op().info}};
    absl::InlinedVector<tl_tensor*, 8> results(inputs.size());
    TL_RETURN_IF_ERROR(
        Import(function_(user_data_->data.get(), Wrap(pool.get()), &forward, Wrap(outputs),
                         Wrap(grads), outputs.size(), results.data())));
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!results[i] || !f.needs(i)) continue;
      TL_ASSIGN_OR_RETURN(TensorRef grad, ValueOf(builder.context(), *Unwrap(results[i])));
      if (grad->dtype() != inputs[i]->dtype() || !Compatible(grad->shape(), inputs[i]->shape())) {
        return Blame(f.op(),
                     InvalidArgument("the gradient function gave ", ToString(*grad), " for input ",
                                     i, ", which is ", ToString(*inputs[i])));
      }
      input_grads[i] = Expr(builder, std::move(grad));
    }
    return absl::OkStatus();
  }

 private:
  tl_gradient_function function_;
  Ref<const SharedUserData> user_data_;
};

}  // namespace

Ref<const CustomRule> HostRule(tl_gradient_function function, Ref<const SharedUserData> user_data) {
  return MakeRef<Rule>(function, std::move(user_data));
}

CheckedFunction HostFunction(tl_checked_function function, void* user_data) {
  return [=](Context& context, TensorSpan inputs) -> absl::StatusOr<TensorRef> {
    const auto pool = MakeRef<Pool>(context);
    tl_tensor* output = nullptr;
    TL_RETURN_IF_ERROR(
        Import(function(user_data, Wrap(pool.get()), Wrap(inputs), inputs.size(), &output)));
    TL_ASSIGN_OR_RETURN(const TensorRefs outputs, TakeOutputs(context, {&output, 1}));
    return outputs[0];
  };
}

HookPoint ToPoint(tl_hook_function hook, const Ref<const SharedUserData>& user_data) {
  if (!hook) return nullptr;
  return [hook, user_data](const Function& function) -> absl::StatusOr<FunctionRef> {
    tl_function* result = nullptr;
    TL_RETURN_IF_ERROR(Import(hook(user_data->data.get(), Wrap(&function), &result)));
    if (!result) return InvalidArgument("the hook gave no function");
    return FunctionRef::Adopt(Unwrap(result));
  };
}

}  // namespace tapeline

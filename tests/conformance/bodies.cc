#include "tests/conformance/bodies.h"

namespace tapeline::conformance {
namespace {

// Two models behind one user data pointer.
using Models = std::pair<Model, Model>;

template <Model Models::* kWhich>
tl_status* CallOne(void* models, tl_context* pool, tl_tensor* const* inputs, size_t num_inputs,
                   tl_tensor** outputs, size_t num_outputs) {
  return CallModel(&(static_cast<Models*>(models)->*kWhich), pool, inputs, num_inputs, outputs,
                   num_outputs);
}

Tensors Collect(size_t count, const std::function<tl_status*(tl_tensor**)>& call) {
  std::vector<tl_tensor*> outputs(count);
  Check(call(outputs.data()));
  Tensors owned;
  for (tl_tensor* output : outputs) owned.emplace_back(output);
  return owned;
}

void* Data(const Model& model) { return const_cast<Model*>(&model); }

struct Host {
  Model callback;
  Rule rule;
};

struct Raise {
  tl_variable* variable;
  Tensor amount;
  std::function<void(tl_context*, tl_code)> on_exit;
};

}  // namespace

tl_status* CallModel(void* model, tl_context* pool, tl_tensor* const* inputs, size_t num_inputs,
                     tl_tensor** outputs, size_t num_outputs) {
  return Catch([&] {
    Tensors arguments;
    for (size_t i = 0; i < num_inputs; ++i) arguments.push_back(Retain(inputs[i]));
    const Tensors results = (*static_cast<Model*>(model))(tl_context_parent(pool), arguments);
    for (size_t i = 0; i < std::min(num_outputs, results.size()); ++i) {
      Check(tl_pool_adopt(pool, tl_tensor_retain(results[i])));
      outputs[i] = results[i];
    }
  });
}

Tensors Cond(tl_context* ctx, const Tensor& predicate, const Model& if_true, const Model& if_false,
             const Tensors& inputs, size_t num_outputs) {
  Models models(if_true, if_false);
  return Collect(num_outputs, [&](tl_tensor** out) {
    return tl_cond(ctx, predicate, CallOne<&Models::first>, CallOne<&Models::second>, &models,
                   Pointers(inputs).data(), inputs.size(), out, num_outputs);
  });
}

Tensors While(tl_context* ctx, const Model& condition, const Model& body, const Tensors& carries) {
  Models models(condition, body);
  return Collect(carries.size(), [&](tl_tensor** out) {
    return tl_while_loop(ctx, CallOne<&Models::first>, CallOne<&Models::second>, &models,
                         Pointers(carries).data(), carries.size(), out);
  });
}

Tensors Fori(tl_context* ctx, int64_t lower, int64_t upper, const Model& body,
             const Tensors& carries) {
  return Collect(carries.size(), [&](tl_tensor** out) {
    return tl_fori_loop(ctx, lower, upper, CallModel, Data(body), Pointers(carries).data(),
                        carries.size(), out);
  });
}

Tensors Scan(tl_context* ctx, const Model& body, const Tensors& carries, const Tensors& xs,
             size_t num_ys, bool reverse) {
  return Collect(carries.size() + num_ys, [&](tl_tensor** out) {
    return tl_scan(ctx, CallModel, Data(body), Pointers(carries).data(), carries.size(),
                   Pointers(xs).data(), xs.size(), -1, reverse, out, num_ys);
  });
}

Tensors Checkpoint(tl_context* ctx, const Model& body, const Tensors& inputs, size_t num_outputs) {
  return Collect(num_outputs, [&](tl_tensor** out) {
    return tl_checkpoint(ctx, CallModel, Data(body), Pointers(inputs).data(), inputs.size(), out,
                         num_outputs);
  });
}

Tensors HostCall(tl_context* ctx, const Model& callback, const Tensors& inputs, const Tensors& like,
                 const Rule& rule) {
  tl_host_callback host{sizeof(host), nullptr, nullptr, new Host{callback, rule},
                        [](void* data) { delete static_cast<Host*>(data); }};
  host.function = [](void* data, auto... rest) {
    return CallModel(&static_cast<Host*>(data)->callback, rest...);
  };
  if (rule) {
    host.gradient_function = [](void* data, auto... rest) {
      return CallRule(&static_cast<Host*>(data)->rule, rest...);
    };
  }
  std::vector<tl_dtype> dtypes;
  std::vector<int32_t> ranks;
  Dims dims;
  for (const Tensor& example : like) {
    dtypes.push_back(tl_tensor_dtype(example));
    ranks.push_back(tl_tensor_rank(example));
    for (const int64_t dim : DimsOf(example)) dims.push_back(dim);
  }
  return Collect(like.size(), [&](tl_tensor** out) {
    return tl_host_call(ctx, &host, Pointers(inputs).data(), inputs.size(), dtypes.data(),
                        ranks.data(), dims.data(), out, like.size());
  });
}

Tensors Raised(tl_context* ctx, tl_variable* variable, double amount, const Model& body,
               size_t num_outputs, const std::function<void(tl_context*, tl_code)>& on_exit) {
  Raise raise{variable, Scalar(amount), on_exit};
  const auto enter = [](void* data, tl_context* pool, tl_tensor** value) {
    const Raise& self = *static_cast<Raise*>(data);
    *value = self.amount;
    return tl_assign_add_variable(pool, self.variable, *value);
  };
  const auto exit = [](void* data, tl_context* pool, tl_tensor* value, const tl_status* status) {
    return Catch([&] {
      const Raise& self = *static_cast<Raise*>(data);
      Check(tl_assign_sub_variable(pool, self.variable, value));
      if (self.on_exit) self.on_exit(tl_context_parent(pool), tl_status_code(status));
    });
  };
  const auto run = [](void* model, tl_context* pool, tl_tensor* value, tl_tensor** outputs,
                      size_t count) { return CallModel(model, pool, &value, 1, outputs, count); };
  tl_scope* scope = nullptr;
  Check(tl_scope_new(enter, exit, &raise, nullptr, &scope));
  const std::unique_ptr<tl_scope, decltype(&tl_scope_release)> owner(scope, tl_scope_release);
  return Collect(num_outputs, [&](tl_tensor** out) {
    return tl_scope_run(ctx, scope, run, Data(body), out, num_outputs);
  });
}

void CheckGradient(tl_context* ctx, const Model& model, const Tensors& inputs) {
  const auto call = [](void* data, tl_context* pool, tl_tensor* const* in, size_t count,
                       tl_tensor** out) { return CallModel(data, pool, in, count, out, 1); };
  Check(tl_check_gradient(ctx, call, Data(model), Pointers(inputs).data(), inputs.size(), 2, 1e-6));
}

}  // namespace tapeline::conformance

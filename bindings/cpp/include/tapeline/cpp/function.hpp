// Explicit tracing, the functions that it gives, and those as plain C functions.
#pragma once

#include "tapeline/cpp/tensor.hpp"

namespace tl {

// A parameter of a trace. A dimension may be TL_UNKNOWN_DIM.
struct Parameter {
  tl_dtype dtype;
  std::vector<int64_t> dims;
  bool has_rank = true;

  static Parameter Like(const Tensor& x) { return {x.dtype(), x.dims(), x.rank() >= 0}; }
};

class Function : public Handle<tl_function, tl_function_retain, tl_function_release> {
 public:
  using Handle::Handle;

  // Calls `body` once, with a Tensors of symbols. A null `backend` means the default.
  static Function Trace(const std::vector<Parameter>& parameters, auto&& body,
                        const char* backend = nullptr, const char* name = nullptr) {
    return TraceIn(Context(detail::New<tl_context>(tl_tracer_new, Current(), backend, name)),
                   parameters, body);
  }

  static Function TraceIn(const Context& tracer, const std::vector<Parameter>& parameters,
                          auto&& body) {
    Tensors inputs;
    for (const auto& [dtype, dims, has_rank] : parameters) {
      const int32_t rank = has_rank ? static_cast<int32_t>(dims.size()) : TL_UNKNOWN_RANK;
      inputs.emplace_back(detail::New<tl_tensor>(tl_tracer_add_parameter, tracer.get(), nullptr,
                                                 dtype, dims.data(), rank));
    }
    const Tensors outputs =
        detail::Flatten([&] { return tracer.Run([&] { return body(inputs); }); });
    return Function(detail::New<tl_function>(tl_tracer_finalize, tracer.get(),
                                             detail::Pointers(outputs), outputs.size()));
  }

  Tensors operator()(List<Tensor> inputs) const {
    Tensors outputs(num_outputs());
    Check(tl_function_call(Current(), get(), detail::Pointers(inputs), inputs.size(),
                           detail::Slots(outputs), outputs.size()));
    return outputs;
  }

  size_t num_outputs() const { return tl_function_num_outputs(get()); }
  const char* backend() const { return tl_function_backend(get()); }
  std::vector<std::string> OpTypes() const {
    std::vector<std::string> types;
    while (const char* type = tl_function_op_type(get(), types.size())) types.emplace_back(type);
    return types;
  }
  std::string Print(const char* stage = "traced", List<Tensor> examples = {}) const {
    return detail::TextOf(tl_function_print, get(), stage, detail::Pointers(examples),
                          examples.size());
  }
};

// A function as a pointer to a C function of `Type`, which `signature` describes as in ffi.h.
template <typename Type>
class Closure {
 public:
  Closure(const Function& function, const char* signature, List<Tensor> examples = {}) {
    const detail::Unique<tl_prepared, tl_prepared_release> prepared(detail::New<tl_prepared>(
        tl_prepared_new, Current(), function.get(), detail::Pointers(examples), examples.size()));
    closure_.reset(detail::New<tl_closure>(tl_closure_new, prepared.get(), signature));
  }

  Type* get() const { return reinterpret_cast<Type*>(tl_closure_function(closure_.get())); }
  // Throws the first error since the last call of this, if there was one.
  void CheckCalls() const { Check(tl_closure_take_error(closure_.get())); }

 private:
  detail::Unique<tl_closure, tl_closure_release> closure_;
};

}  // namespace tl

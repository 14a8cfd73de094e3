// The C ABI with counted references, and with statuses thrown as exceptions, so that a test reads
// as the program that it stands for.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "tapeline/tapeline.h"

namespace tapeline::conformance {

class Failure : public std::runtime_error {
 public:
  Failure(tl_code code, const std::string& message) : std::runtime_error(message), code_(code) {}
  tl_code code() const { return code_; }

 private:
  tl_code code_;
};

// Releases the status, and throws it as a Failure unless it is null.
void Check(tl_status* status);
// The reverse, for callbacks.
tl_status* Catch(const std::function<void()>& body);

inline void Release(tl_context* ctx) { tl_context_release(ctx); }
inline void Release(tl_function* function) { tl_function_release(function); }
inline void Release(tl_gradient_registry* registry) { tl_gradient_registry_release(registry); }
inline void Release(tl_op* op) { tl_op_release(op); }
inline void Release(tl_prepared* prepared) { tl_prepared_release(prepared); }
inline void Release(tl_tensor* tensor) { tl_tensor_release(tensor); }
inline void Release(tl_text* text) { tl_text_release(text); }
inline void Release(tl_variable* variable) { tl_variable_release(variable); }

template <typename T>
class Handle {
 public:
  Handle() = default;
  explicit Handle(T* owned) : pointer_(owned, [](T* pointer) { Release(pointer); }) {}
  operator T*() const { return pointer_.get(); }

 private:
  std::shared_ptr<T> pointer_;
};

using Context = Handle<tl_context>;
using Function = Handle<tl_function>;
using Op = Handle<tl_op>;
using Tensor = Handle<tl_tensor>;
using Variable = Handle<tl_variable>;
using Tensors = std::vector<Tensor>;
using Dims = std::vector<int64_t>;
using Doubles = std::vector<double>;

// Makes a call whose last argument receives an owned handle.
template <typename T, typename Call, typename... Arguments>
Handle<T> New(Call call, const Arguments&... arguments) {
  T* out = nullptr;
  Check(call(arguments..., &out));
  return Handle<T>(out);
}

// Runs an op by its typed call, in a context that is not on top of a pool: Do(tl_add, ctx, a, b).
template <typename Call, typename... Arguments>
Tensor Do(Call call, const Arguments&... arguments) {
  return New<tl_tensor>(call, arguments...);
}

Tensor Retain(tl_tensor* tensor);
std::vector<tl_tensor*> Pointers(const Tensors& tensors);

// Tensors. Values are converted here, so that no test relies on the library's own casts.
Tensor Make(tl_dtype dtype, const Dims& dims, const Doubles& values);
Tensor Filled(tl_dtype dtype, const Dims& dims, double value);
Tensor F32(const Doubles& values);
Tensor F64(const Doubles& values);
Tensor Scalar(double value, tl_dtype dtype = TL_FLOAT64);
template <typename T>
Tensor FromBits(tl_dtype dtype, const std::vector<T>& items) {
  const int64_t size = items.size();
  return Do(tl_tensor_new, nullptr, dtype, &size, 1, items.data(), items.size() * sizeof(T));
}
template <typename T>
std::vector<T> Bits(tl_tensor* tensor) {
  std::vector<T> items(tl_tensor_size(tensor));
  Check(tl_tensor_read(tensor, items.data(), items.size() * sizeof(T)));
  return items;
}
Doubles Values(tl_tensor* tensor);
double Item(tl_tensor* tensor);
Dims DimsOf(tl_tensor* tensor);

// Contexts and ops.
Context Eager(int32_t threads = 0, int64_t memory_limit = 0);
Context Tracer(const char* backend, const char* name = nullptr, tl_context* outer = nullptr);
Op NewOp(tl_context* ctx, const char* type, const Tensors& inputs);
Tensors Execute(tl_op* op);
Tensor SumAll(tl_context* ctx, tl_tensor* x);
Variable NewVariable(tl_context* ctx, tl_tensor* initial);
Tensor HandleOf(tl_variable* variable);

// Functions.
using Model = std::function<Tensors(tl_context* ctx, const Tensors& inputs)>;
Tensor Parameter(tl_context* tracer, tl_dtype dtype, const Dims& dims, const char* name = nullptr);
Function Finalize(tl_context* tracer, const Tensors& outputs);
// The parameters have the examples' types, and are variables where those are.
Function Trace(const char* backend, const Model& model, const Tensors& examples,
               const char* name = nullptr);
Tensors Call(tl_context* ctx, tl_function* function, const Tensors& inputs);
std::string Print(tl_function* function, const char* stage = nullptr);
std::vector<std::string> OpTypes(tl_function* function);

// Tapes.
Context Tape(tl_context* parent, const Tensors& watched, bool persistent = false,
             tl_gradient_registry* registry = nullptr);
Tensors Gradients(tl_context* tape, const Tensors& targets, const Tensors& sources,
                  const Tensors& weights = {});
using Unary = std::function<Tensor(tl_context* ctx, const Tensor& x)>;
Tensor Derivative(tl_context* ctx, const Unary& function, const Tensor& x);

// A gradient function. Pass CallRule, `new Rule(...)` and DeleteRule where the ABI takes one.
using Rule = std::function<Tensors(tl_context* ctx, const tl_op* forward, const Tensors& grads)>;
tl_status* CallRule(void* rule, tl_context* pool, const tl_op* forward, tl_tensor* const* outputs,
                    tl_tensor* const* output_grads, size_t num_outputs, tl_tensor** input_grads);
void DeleteRule(void* rule);

}  // namespace tapeline::conformance

#include "tests/conformance/handles.h"

#include <numeric>

namespace tapeline::conformance {
namespace {

// Calls `visit` with a value of the C type of `dtype`. The 16-bit floats have none.
template <typename Visit>
auto WithType(tl_dtype dtype, const Visit& visit) {
  switch (dtype) {
    case TL_BOOL:
    case TL_UINT8:
      return visit(uint8_t{});
    case TL_INT8:
      return visit(int8_t{});
    case TL_INT16:
      return visit(int16_t{});
    case TL_INT32:
      return visit(int32_t{});
    case TL_INT64:
      return visit(int64_t{});
    case TL_UINT16:
      return visit(uint16_t{});
    case TL_UINT32:
      return visit(uint32_t{});
    case TL_UINT64:
      return visit(uint64_t{});
    case TL_FLOAT32:
      return visit(float{});
    case TL_FLOAT64:
      return visit(double{});
    default:
      throw std::logic_error("the tensor is null, or its dtype has no C type");
  }
}

Tensors Own(const std::vector<tl_tensor*>& pointers) {
  return Tensors(pointers.begin(), pointers.end());
}

}  // namespace

void Check(tl_status* status) {
  if (status == nullptr) return;
  const std::unique_ptr<tl_status, void (*)(tl_status*)> owned(status, tl_status_release);
  throw Failure(tl_status_code(status), tl_status_message(status));
}

tl_status* Catch(const std::function<void()>& body) {
  try {
    body();
    return nullptr;
  } catch (const Failure& failure) {
    return tl_status_new(failure.code(), failure.what());
  }
}

Tensor Retain(tl_tensor* tensor) { return Tensor(tl_tensor_retain(tensor)); }

std::vector<tl_tensor*> Pointers(const Tensors& tensors) {
  return {tensors.begin(), tensors.end()};
}

Tensor Make(tl_dtype dtype, const Dims& dims, const Doubles& values) {
  return WithType(dtype, [&]<typename T>(T) {
    const std::vector<T> items(values.begin(), values.end());
    return Do(tl_tensor_new, nullptr, dtype, dims.data(), dims.size(), items.data(),
              items.size() * sizeof(T));
  });
}

Tensor Filled(tl_dtype dtype, const Dims& dims, double value) {
  const int64_t size = std::accumulate(dims.begin(), dims.end(), int64_t{1}, std::multiplies());
  return Make(dtype, dims, Doubles(size, value));
}

Tensor F32(const Doubles& values) { return Make(TL_FLOAT32, {std::ssize(values)}, values); }
Tensor F64(const Doubles& values) { return Make(TL_FLOAT64, {std::ssize(values)}, values); }
Tensor Scalar(double value, tl_dtype dtype) { return Make(dtype, {}, {value}); }

Doubles Values(tl_tensor* tensor) {
  return WithType(tl_tensor_dtype(tensor), [&]<typename T>(T) {
    const std::vector<T> items = Bits<T>(tensor);
    return Doubles(items.begin(), items.end());
  });
}

double Item(tl_tensor* tensor) {
  double value = 0;
  Check(tl_tensor_item(tensor, &value));
  return value;
}

Dims DimsOf(tl_tensor* tensor) {
  const int32_t rank = tl_tensor_rank(tensor);
  if (rank == TL_UNKNOWN_RANK) throw std::logic_error("the tensor's rank is unknown");
  return {tl_tensor_dims(tensor), tl_tensor_dims(tensor) + rank};
}

Context Eager(int32_t threads, int64_t memory_limit) {
  tl_eager_options options{};
  options.struct_size = sizeof(options);
  options.threads = threads;
  options.memory_limit = memory_limit;
  return New<tl_context>(tl_eager_new, &options);
}

Context Tracer(const char* backend, const char* name, tl_context* outer) {
  return New<tl_context>(tl_tracer_new, outer, backend, name);
}

Op NewOp(tl_context* ctx, const char* type, const Tensors& inputs) {
  Op op = New<tl_op>(tl_op_new, ctx, type);
  for (const Tensor& input : inputs) Check(tl_op_add_input(op, input));
  return op;
}

Tensors Execute(tl_op* op) {
  size_t count = 0;
  Check(tl_op_num_outputs(op, &count));
  std::vector<tl_tensor*> outputs(count);
  Check(tl_op_execute(op, outputs.data(), &count));
  return Own(outputs);
}

Tensor SumAll(tl_context* ctx, tl_tensor* x) { return Execute(NewOp(ctx, "Sum", {Retain(x)}))[0]; }

Variable NewVariable(tl_context* ctx, tl_tensor* initial) {
  return New<tl_variable>(tl_variable_new, ctx, initial);
}

Tensor HandleOf(tl_variable* variable) { return Retain(tl_variable_handle(variable)); }

Tensor Parameter(tl_context* tracer, tl_dtype dtype, const Dims& dims, const char* name) {
  return Do(tl_tracer_add_parameter, tracer, name, dtype, dims.data(), dims.size());
}

Function Finalize(tl_context* tracer, const Tensors& outputs) {
  return New<tl_function>(tl_tracer_finalize, tracer, Pointers(outputs).data(), outputs.size());
}

Function Trace(const char* backend, const Model& model, const Tensors& examples, const char* name) {
  const Context tracer = Tracer(backend, name);
  Tensors parameters;
  for (const Tensor& example : examples) {
    const tl_dtype dtype = tl_tensor_dtype(example);
    const Dims dims = DimsOf(example);
    parameters.push_back(tl_tensor_variable(example) == nullptr
                             ? Parameter(tracer, dtype, dims)
                             : HandleOf(New<tl_variable>(tl_tracer_add_variable, tracer, nullptr,
                                                         dtype, dims.data(), dims.size())));
  }
  return Finalize(tracer, model(tracer, parameters));
}

Tensors Call(tl_context* ctx, tl_function* function, const Tensors& inputs) {
  std::vector<tl_tensor*> outputs(tl_function_num_outputs(function));
  Check(tl_function_call(ctx, function, Pointers(inputs).data(), inputs.size(), outputs.data(),
                         outputs.size()));
  return Own(outputs);
}

std::string Print(tl_function* function, const char* stage) {
  const Handle<tl_text> text = New<tl_text>(tl_function_print, function, stage, nullptr, 0);
  return {tl_text_data(text), tl_text_size(text)};
}

std::vector<std::string> OpTypes(tl_function* function) {
  std::vector<std::string> types(tl_function_num_ops(function));
  for (size_t i = 0; i < types.size(); ++i) types[i] = tl_function_op_type(function, i);
  return types;
}

Context Tape(tl_context* parent, const Tensors& watched, bool persistent,
             tl_gradient_registry* registry) {
  tl_tape_options options{};
  options.struct_size = sizeof(options);
  options.persistent = persistent;
  options.registry = registry;
  Context tape = New<tl_context>(tl_tape_new, parent, &options);
  for (const Tensor& tensor : watched) Check(tl_tape_watch(tape, tensor));
  return tape;
}

Tensors Gradients(tl_context* tape, const Tensors& targets, const Tensors& sources,
                  const Tensors& weights) {
  std::vector<tl_tensor*> grads(sources.size());
  Check(tl_tape_gradient(tape, Pointers(targets).data(),
                         weights.empty() ? nullptr : Pointers(weights).data(), targets.size(),
                         Pointers(sources).data(), sources.size(), grads.data()));
  return Own(grads);
}

Tensor Derivative(tl_context* ctx, const Unary& function, const Tensor& x) {
  const Context tape = Tape(ctx, {x});
  const Tensor grad = Gradients(tape, {function(tape, x)}, {x})[0];
  return grad ? grad : Do(tl_zeros_like, ctx, x);
}

tl_status* CallRule(void* rule, tl_context* pool, const tl_op* forward,
                    tl_tensor* const* /*outputs*/, tl_tensor* const* output_grads,
                    size_t num_outputs, tl_tensor** input_grads) {
  return Catch([&] {
    Tensors grads;
    for (size_t i = 0; i < num_outputs; ++i) grads.push_back(Retain(output_grads[i]));
    for (const Tensor& grad :
         (*static_cast<Rule*>(rule))(tl_context_parent(pool), forward, grads)) {
      if (grad) Check(tl_pool_adopt(pool, tl_tensor_retain(grad)));
      *input_grads++ = grad;
    }
  });
}

void DeleteRule(void* rule) { delete static_cast<Rule*>(rule); }

}  // namespace tapeline::conformance

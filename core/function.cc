#include "core/function.h"

#include <algorithm>

namespace tapeline {
namespace {

bool Fits(const Tensor& given, const Tensor& wanted) {
  if (given.dtype() != wanted.dtype() || given.is_variable() != wanted.is_variable()) return false;
  return !given.has_rank() || !wanted.has_rank() ||
         std::ranges::equal(given.dims(), wanted.dims(),
                            [](int64_t a, int64_t b) { return Compatible(a, b); });
}

std::string Describe(const Tensor& tensor) {
  return absl::StrCat(tensor.is_variable() ? "a variable of " : "", ToString(tensor));
}

}  // namespace

Function::Function(FunctionBody body) : body_(std::move(body)), last_use_(num_values(), -1) {
  int index = 0;
  for (const Node& node : body_.nodes) {
    PrefetchNode(body_.nodes, index + 16);
    for (const Tensor* input : node.inputs) last_use_[ValueIndex(input)] = index;
    can_fail_ |= CanFail(node.op());
    is_stateful_ |= IsStateful(node.op());
    is_external_ |= node.def->Has(kExternal) || CannotBeUndone(node.op());
    for (const Attr& attr : node.attrs) {
      if (attr.kind() != AttrKind::kFunction || attr.is_list()) continue;
      depth_ = std::max(depth_, attr.as_function().depth() + 1);
    }
    ++index;
  }
  for (const Tensor* output : body_.outputs) last_use_[ValueIndex(output)] = index;
}

Function::~Function() {
  for (const std::atomic<Object*>& cache : caches_) {
    if (const Object* cached = cache.load(std::memory_order_acquire)) cached->Release();
  }
}

absl::Status Function::CheckInputs(TensorSpan given) const {
  if (given.size() != inputs().size()) {
    return InvalidArgument("function '", name(), "' takes ", inputs().size(),
                           " inputs, and was given ", given.size());
  }
  for (size_t i = 0; i < given.size(); ++i) {
    if (!Fits(*given[i], *inputs()[i])) {
      return InvalidArgument("parameter '", input_name(i), "' of function '", name(), "' is ",
                             Describe(*inputs()[i]), ", and was given ", Describe(*given[i]));
    }
  }
  return absl::OkStatus();
}

Object& Function::Install(CacheSlot slot, Ref<Object> fresh) const {
  Object* installed = nullptr;
  return caches_[slot].compare_exchange_strong(installed, fresh.get()) ? *fresh.Leak() : *installed;
}

absl::Status SendFunction(const Function& function, TraceSink& sink) {
  for (size_t i = 0; i < function.inputs().size(); ++i) {
    TL_RETURN_IF_ERROR(sink.AddInput(function.input_name(i), *function.inputs()[i]));
  }
  for (size_t i = 0; i < function.nodes().size(); ++i) {
    PrefetchNode(function.nodes(), i + 4);
    TL_RETURN_IF_ERROR(sink.AddOp(function.nodes()[i].op(), function.nodes()[i].outputs));
  }
  return sink.Finish(function.outputs());
}

}  // namespace tapeline

// A function: the immutable op list that a trace leaves, and what its backend made of it.
#pragma once

#include <atomic>
#include <memory>
#include <string>
#include <vector>

#include "core/backend.h"
#include "core/object.h"
#include "core/op.h"
#include "core/tensor.h"

namespace tapeline {

// A value in a trace.
class Symbol : public Tensor {
 public:
  Symbol(TensorType type, bool is_variable, uint64_t trace, int index)
      : Tensor(is_variable ? kVariableSymbol : kSymbol, NewTensorIds()),
        type_(std::move(type)),
        trace_(trace),
        index_(index) {
    Describe(type_);
  }

  // Null for a handle of another kind.
  static const Symbol* From(const Tensor& tensor) {
    const bool is_symbol = tensor.kind() == kSymbol || tensor.kind() == kVariableSymbol;
    return is_symbol ? static_cast<const Symbol*>(&tensor) : nullptr;
  }

  uint64_t trace() const { return trace_; }
  int index() const { return index_; }

 private:
  TensorType type_;
  uint64_t trace_;
  int index_;
};

// An operation in a function. Its operands are the function's own symbols.
struct Node {
  const OpDef* def;
  absl::InlinedVector<Tensor*, 3> inputs;
  absl::InlinedVector<Tensor*, 1> outputs;
  std::vector<Attr> attrs;
  OpInfo info;
  bool no_grad;

  Op op() const { return {def, inputs, attrs, &info, no_grad}; }
};

// For a walk over a long function, whose symbols and attributes are not in the cache.
inline void PrefetchNode(absl::Span<const Node> nodes, size_t index) {
  if (index >= nodes.size()) return;
  __builtin_prefetch(nodes[index].attrs.data());
  for (const Tensor* output : nodes[index].outputs) {
    for (size_t at = 0; at < sizeof(Symbol); at += 64) {
      __builtin_prefetch(reinterpret_cast<const char*>(output) + at);
    }
  }
}

// The position of one of a function's symbols in its list of values.
inline int ValueIndex(const Tensor* symbol) { return static_cast<const Symbol*>(symbol)->index(); }

struct FunctionBody {
  std::string name;
  std::vector<TensorRef> values;
  std::vector<Node> nodes;
  // The parameters, and then one input for each capture.
  std::vector<Tensor*> inputs;
  std::vector<std::string> input_names;
  std::vector<TensorRef> captures;
  std::vector<Tensor*> outputs;
  // Both are null for a function that is only replayed.
  const Backend* backend = nullptr;
  std::unique_ptr<BackendTrace> trace;
};

class Function final : public Object {
 public:
  explicit Function(FunctionBody body);
  ~Function() override;

  const std::string& name() const { return body_.name; }
  size_t num_values() const { return body_.values.size(); }
  absl::Span<const Node> nodes() const { return body_.nodes; }
  TensorSpan inputs() const { return body_.inputs; }
  const std::string& input_name(size_t index) const { return body_.input_names[index]; }
  size_t num_parameters() const { return body_.inputs.size() - body_.captures.size(); }
  absl::Span<const TensorRef> captures() const { return body_.captures; }
  TensorSpan outputs() const { return body_.outputs; }
  const Backend* backend() const { return body_.backend; }
  const BackendTrace* trace() const { return body_.trace.get(); }

  bool can_fail() const { return can_fail_; }
  bool is_stateful() const { return is_stateful_; }
  // Whether any op, in the functions that it holds too, is kExternal.
  bool is_external() const { return is_external_; }

  // How deep the functions that its ops hold are nested; 0 if there are none.
  int depth() const { return depth_; }

  // The last node that reads a value; nodes().size() for an output, and -1 for one never read.
  int last_use(const Tensor* symbol) const { return last_use_[ValueIndex(symbol)]; }

  // Checks one handle for each of inputs(), and names the parameter that does not fit.
  absl::Status CheckInputs(TensorSpan given) const;

  // What higher layers work out from the function. Each is made on first use, guards its own
  // state, and must not hold a reference to the function.
  enum CacheSlot { kPlans, kOutline, kAsBody, kPrograms, kDerivedBodies, kTurns, kNumCacheSlots };
  template <typename T>
  T& cache(CacheSlot slot) const {
    Object* cached = caches_[slot].load(std::memory_order_acquire);
    return static_cast<T&>(cached ? *cached : Install(slot, MakeRef<T>()));
  }

 private:
  Object& Install(CacheSlot slot, Ref<Object> fresh) const;

  FunctionBody body_;
  std::vector<int> last_use_;
  int depth_ = 0;
  bool can_fail_ = false;
  bool is_stateful_ = false;
  bool is_external_ = false;
  mutable std::atomic<Object*> caches_[kNumCacheSlots] = {};
};

using FunctionRef = Ref<const Function>;

// Sends a function's inputs, ops and outputs to `sink`.
absl::Status SendFunction(const Function& function, TraceSink& sink);

}  // namespace tapeline

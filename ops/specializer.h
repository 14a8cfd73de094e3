// The context that Specialize replays a function into. It answers with symbols, or with concrete
// tensors for what is constant, and follows variables by their values.
#pragma once

#include "core/hash_map.h"
#include "ops/rewrite.h"
#include "ops/specialize.h"

namespace tapeline {

class Specializer final : public Context {
 public:
  Specializer(Context& tracer, const SpecializeOptions& options)
      : Context(kWrapper, &tracer), options_(options) {}

  absl::Status Execute(const Op& op, TensorRef* out) override;

  TensorRef NewVariable(TensorRef value);
  // Null if the variable was not written.
  TensorRef FinalValue(const Tensor& handle);
  // Writes a small constant into the trace. The tracer captures those that this leaves concrete.
  absl::StatusOr<TensorRef> Inlined(Tensor& value);

 private:
  struct Variable {
    TensorRef value;
    bool is_written = false;
  };

  absl::Status ApplyEffect(const Op& op, TensorRef* out);
  absl::Status Emit(const Op& op, TensorRef* out);

  // Control flow is traced again, with the variables that it may write as more carries or outputs.
  absl::Status EmitIf(const Op& op, TensorRef* out);
  absl::Status EmitWhile(const Op& op, TensorRef* out);
  absl::Status EmitScan(const Op& op, TensorRef* out);
  TensorRefs ValuesOf(TensorSpan variables);
  void Assign(TensorSpan variables, TensorSpan values);
  absl::StatusOr<FunctionRef> TraceBody(
      const std::string& name, TensorSpan examples,
      absl::FunctionRef<absl::StatusOr<TensorRefs>(Specializer&, TensorSpan)> body);
  void TakeResults(TensorSpan written, TensorRefs results, size_t count, TensorRef* out);

  const SpecializeOptions& options_;
  HashMap<uint64_t, Variable> variables_;
};

}  // namespace tapeline

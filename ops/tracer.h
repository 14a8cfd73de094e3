// The context that records operations into a function, and tells a backend of each.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/context.h"
#include "core/function.h"
#include "core/hash_map.h"

namespace tapeline {

class Tracer final : public Context {
 public:
  // Fills in the user's file and line.
  using Locator = std::function<void(OpInfo& info)>;

  // If `outer` is tracing, its symbols can be captured. With no backend the function can only be
  // replayed. Both may be null.
  static absl::StatusOr<Ref<Tracer>> Open(Context* outer, const Backend* backend, std::string name);

  // The tracer that operations sent to `context` end in, or null.
  static Tracer* Under(const Context& context);

  const Backend* backend() const { return backend_; }
  void set_locator(Locator locator) { locator_ = std::move(locator); }

  // Makes room for so many ops, so that the list need not be copied as it grows.
  void Reserve(size_t ops);

  // An empty name gives "input_N".
  absl::StatusOr<TensorRef> AddParameter(const std::string& name, TensorType type,
                                         bool is_variable = false);
  // A parameter of the same type as `example`, and a variable if that is one.
  absl::StatusOr<TensorRef> AddParameterLike(const Tensor& example, const std::string& name = "");

  // One for each input of `function`, its captures included.
  absl::StatusOr<TensorRefs> AddParametersOf(const Function& function);

  // A Call is inlined. Handles that are not this trace's symbols are captured.
  absl::Status Execute(const Op& op, TensorRef* out) override;

  // The symbol for a handle, which is captured if it is not one.
  absl::StatusOr<Tensor*> Resolve(Tensor& handle);
  // Appends the op as it is.
  absl::Status Record(const Op& op, TensorRef* out);

  // With `lifted`, the captures are moved there and become ordinary trailing parameters.
  absl::StatusOr<FunctionRef> Finalize(TensorSpan outputs, TensorRefs* lifted = nullptr);

 private:
  struct Batch;

  Tracer(Context* outer, const Backend* backend);
  const Context* outer() const override { return outer_.get(); }

  absl::Status CheckOpen() const;
  Tensor* NewValue(TensorType type, bool is_variable);
  absl::StatusOr<Tensor*> NewInput(const std::string& name, TensorType type, bool is_variable);
  bool Encloses(uint64_t trace) const;
  bool IsTaken(const std::string& name) const;
  std::string UniqueName(const std::string& wanted);
  absl::Status Tell(const absl::Status& from_backend);

  Ref<Context> outer_;
  const Backend* backend_;
  uint64_t id_ = NewTensorIds();
  FunctionBody body_;
  Ref<Object> batch_;  // that the next symbol goes in
  Locator locator_;
  std::vector<Tensor*> capture_inputs_;
  std::vector<std::string> capture_names_;
  HashMap<uint64_t, Tensor*> captured_;
  HashMap<std::string, int> name_counts_;
  absl::Status closed_;  // why the tracer takes no more operations
};

}  // namespace tapeline

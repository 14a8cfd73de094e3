// Running functions a second time without calling the host a second time. The first run writes what
// each host call gave into a journal, and the second reads it from there.
#pragma once

#include "core/context.h"

namespace tapeline {

class Journaling final : public Context {
 public:
  // For the first run of `op`.
  static absl::StatusOr<Ref<Journaling>> Writing(Context& parent, const Op& op);
  // For a later run. It also drops the host calls that give nothing, such as prints.
  static absl::StatusOr<Ref<Journaling>> Reading(Context& parent, Tensor* journal);

  Journaling(Context& parent, TensorRef journal, bool reads)
      : Context(kWrapper, &parent), journal_(std::move(journal)), reads_(reads) {}

  // Null if there is nothing to write.
  const TensorRef& journal() const { return journal_; }

  absl::Status Execute(const Op& op, TensorRef* out) override;

 private:
  absl::Status ExecuteHolder(const Op& op, TensorRef* out);

  TensorRef journal_;
  bool reads_;
};

}  // namespace tapeline

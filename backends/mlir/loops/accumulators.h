// The reductions that a kernel keeps in registers, and the loops that carry them.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "backends/mlir/emit/pack.h"
#include "backends/mlir/fusion/kernel.h"
#include "backends/mlir/loops/index.h"

namespace tapeline::compiler {

// Reductions are known by their instructions' numbers.
class Accumulators {
 public:
  Accumulators(const Kernel& kernel, const LaneContext& context)
      : kernel_(kernel), context_(context) {}

  // From now until Close, every loop carries these vectors.
  void Open(int id, int vectors) { open_[id] = Values(vectors); }
  // One of the vectors takes in the first `count` lanes of `term`.
  void Add(int id, int vector, Value term, int count);
  Values Close(int id) { return std::move(open_.extract(id).mapped()); }

  Value Identity(int id) const;
  Value Combine(int id, Value a, Value b) const;
  // Takes in the identity, which a result that no loop carried has not: a sum of -0s is +0.
  Value Start(int id, Value total) const;
  Value Fold(int id, Values terms) const;
  // Splits `vectors` into `rows` equal runs, and reduces each run to one lane of the result.
  Value ToLanes(int id, const Values& vectors, int rows) const;

  // A loop of at least one trip and at most `trips`. Each starts its sums from zero, and a long one
  // is split in two levels, so that no sum takes in many terms one after another.
  void Loop(const Index& begin, const Index& end, int64_t step, int64_t trips,
            const std::function<void(const Index&)>& body);
  // A loop that may have no trips, and is not split.
  void ShortLoop(const Index& begin, const Index& end, int64_t step,
                 const std::function<void(const Index&)>& body);

 private:
  bool Rounds(int id) const;
  Values Flatten() const;
  void Unflatten(const Values& values);

  const Kernel& kernel_;
  const LaneContext& context_;

  // A null vector has taken in nothing yet.
  std::map<int, Values> open_;
};

}  // namespace tapeline::compiler

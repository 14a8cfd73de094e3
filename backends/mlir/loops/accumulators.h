// The reductions that a kernel keeps in registers, and the loops that carry them.
#pragma once

#include <functional>
#include <map>
#include <vector>

#include "backends/mlir/emit/pack.h"
#include "backends/mlir/fusion/kernel.h"
#include "backends/mlir/loops/index.h"

namespace tapeline::compiler {

// Reductions are known by their instructions' numbers. Each has one vector for each part of a tile.
class Accumulators {
 public:
  Accumulators(const Kernel& kernel, const LaneContext& context, int parts)
      : kernel_(kernel), context_(context), parts_(parts) {}

  // From now until Close, every loop carries this reduction.
  void Open(int id) { open_[id] = Values(parts_); }
  // Takes in the active lanes of a tile, which may be a short one.
  void Add(int id, const Values& tile);
  // Combines the parts into `groups` vectors. A group is consecutive parts, or if `strided` is set,
  // every groups-th part.
  Values Close(int id, int groups, bool strided);
  // Combines each vector's lanes, and leaves the result in all of them.
  Values AcrossLanes(int id, Values vectors) const;

  Value Identity(int id) const;
  Value Combine(int id, Value a, Value b) const;

  // A loop of at least one trip and at most `trips`. Each starts its sums from zero, and a long one
  // is split in two levels, so that no sum takes in many terms one after another.
  void Loop(const Index& begin, const Index& end, int64_t step, int64_t trips,
            const std::function<void(const Index&)>& body);
  // A loop that may have no trips, and is not split.
  void ShortLoop(const Index& begin, const Index& end, int64_t step,
                 const std::function<void(const Index&)>& body);

 private:
  Values Flatten() const;
  void Unflatten(const Values& values);

  const Kernel& kernel_;
  const LaneContext& context_;
  int parts_;
  // A null part has taken in nothing yet.
  std::map<int, Values> open_;
};

}  // namespace tapeline::compiler

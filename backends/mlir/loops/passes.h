// Orders a kernel's work on one row. Whatever uses a row's reduction needs another pass over the
// row, which is in cache by then; values that cross passes wait in the thread's scratch memory.
#pragma once

#include <cstdint>
#include <vector>

#include "backends/mlir/fusion/kernel.h"
#include "backends/mlir/loops/tiling.h"

namespace tapeline::compiler {

struct Action {
  enum Kind {
    kCompute,     // An instruction that is not a reduction.
    kAccumulate,  // A reduction takes in its argument.
    kSpill,
    kReload,
    kPrefetchInput,
    // For the rest, `index` counts outputs, not instructions.
    kPrefetchOutput,
    kStoreElements,
    kStoreRows,
  };

  Kind kind;
  int index;
};

struct Pass {
  // Done once for the row, first.
  std::vector<Action> per_row;
  std::vector<Action> per_element;
  int cost = 0;
};

struct Passes {
  Passes(const Kernel& kernel, const Tiling& tiling);

  // Whether the kernel is done with each element of `input` before it writes that of `output`.
  bool MayOverwrite(const Kernel& kernel, int output, int input) const;

  std::vector<Pass> list;
  // For each instruction that is spilled, where its row starts in scratch memory.
  std::vector<int64_t> spill_offsets;
  int64_t scratch_size = 0;
};

}  // namespace tapeline::compiler

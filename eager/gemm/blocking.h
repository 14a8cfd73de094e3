// How a matrix product is cut into tasks and cache-sized blocks. The choice depends on the problem
// and the instruction set but not on the number of threads, so neither do the result's bits.
#pragma once

#include <cstdint>

#include "eager/gemm/microkernels.h"
#include "eager/gemm/problem.h"

namespace tapeline {

// The most rows in a task.
inline constexpr int64_t kMaxGemmTaskRows = 480;

struct GemmBlocking {
  GemmMethod method = GemmMethod::kTiles;

  // The operands trade places: the problem is computed as its transpose.
  bool swapped = false;
  bool pack_a = false;
  bool pack_b = false;
  // A task is one panel with all the rows, and its first tile does the packing.
  bool packs_in_tiles = false;

  // The extents of a block, and how many blocks cover the output.
  int64_t rows = 0, columns = 0, depth = 0;
  int64_t row_blocks = 1, column_blocks = 1;
  // A block of rows starts here too, so that threads divide the rows where other ops do.
  int64_t row_cut = 0;

  // A deep product with a small output is shared out by depth too, in `splits` parts.
  int64_t splits = 1, split_depth = 0;

  // Tasks write dense partial results to scratch memory, and a last pass adds them into C.
  bool staged = false;

  // Each product of the batch is one call of a microkernel, with even strides.
  bool is_one_call = false;

  // How many blocks of the output go to a thread at once; 0 if threads would not pay.
  int64_t grain = 0;
  // In the sense of Threads::ForBriefJob.
  bool is_brief = false;
};

// Chooses the blocking of a problem without empty axes, and transposes `problem` if it is swapped.
GemmBlocking ChooseBlocking(GemmProblem& problem, const GemmHardware& hardware);

}  // namespace tapeline

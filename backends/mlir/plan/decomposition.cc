#include "backends/mlir/plan/decomposition.h"

#include <algorithm>
#include <string_view>

namespace tapeline::compiler {
namespace {

// These kernels work in blocks, or on indices, which fusing their primitives cannot match.
constexpr std::string_view kKept[] = {"ArgMax", "ArgMin", "Attention",     "AttentionGrad",
                                      "Gather", "Sort",   "TakeAlongAxis", "TopK"};

}  // namespace

bool WantsDecomposed(const tl_op* op) { return std::ranges::count(kKept, tl_op_type(op)) == 0; }

}  // namespace tapeline::compiler

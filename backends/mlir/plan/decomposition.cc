#include "backends/mlir/plan/decomposition.h"

#include <algorithm>
#include <string_view>

namespace tapeline::compiler {
namespace {

constexpr std::string_view kKept[] = {
    // These kernels work in blocks, or on indices, which fusing their primitives cannot match.
    "ArgMax", "ArgMin", "Attention", "AttentionGrad", "Gather", "ProdGrad", "Sort", "TakeAlongAxis",
    "TopK",
    // These have formulas of their own.
    "Gelu", "GeluGrad"};

}  // namespace

bool WantsDecomposed(const tl_op* op) { return std::ranges::count(kKept, tl_op_type(op)) == 0; }

}  // namespace tapeline::compiler

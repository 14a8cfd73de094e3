#include "backends/mlir/plan/decomposition.h"

#include <algorithm>
#include <string_view>

namespace tapeline::compiler {
namespace {

// Their kernels work in blocks around matrix products, which fusing loops cannot match.
constexpr std::string_view kKeptFamilies[] = {"Attention", "Conv", "MaxPool", "AvgPool"};

}  // namespace

bool WantsDecomposed(const tl_op* op) {
  const std::string_view type = tl_op_type(op);
  return std::ranges::none_of(kKeptFamilies,
                              [&](std::string_view family) { return type.starts_with(family); });
}

}  // namespace tapeline::compiler

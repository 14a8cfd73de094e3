#include "backends/mlir/loops/product.h"

#include "backends/mlir/loops/index.h"
#include "backends/mlir/loops/memory.h"

namespace tapeline::compiler {

Values MultiplyTile(const LaneContext& context, const Instruction& product, const Values& left,
                    const Values& right) {
  Builder& b = context.builder;
  const Element type = product.type;
  const auto step = [&](Value counter, const Values& sums) {
    const Index depth(b, counter);
    Values vectors;
    for (size_t i = 0; i < right.size(); ++i) {
      const Value address = (depth * product.depth.right_stride).In(right[i], type.bytes);
      vectors.push_back(LoadLanes(context, type, address, context.active[i]));
    }
    Values next;
    for (const Value row : left) {
      const Value address = (depth * product.depth.left_stride).In(row, type.bytes);
      const Value factor = LoadLanes(context, type, address, context.width, 0);
      for (const Value vector : vectors) {
        next.push_back(b.Pure("math.fma", {factor, vector, sums[next.size()]}));
      }
    }
    return next;
  };
  const Values zeros(left.size() * right.size(), b.Constant(context.VectorType(type), 0));
  return b.For(b.Int64(0), b.Int64(product.depth.size), 1, zeros, step);
}

}  // namespace tapeline::compiler

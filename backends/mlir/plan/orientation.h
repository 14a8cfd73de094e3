// Chooses the order of axes in which elementwise ops run. Following transposed operands as they lie
// in memory spares a copy of each, but costs one for each operand or result that lies the other
// way.
#pragma once

#include <unordered_map>

#include "backends/mlir/fusion/layout.h"
#include "mlir-c/IR.h"

namespace tapeline::compiler {

// The library transposes more elements than this faster, in blocks, than a kernel gathers them.
inline constexpr int64_t kMostGathered = 256;

// A tensor's axes from the outermost in memory inwards. Empty stands for row-major.
using AxisOrder = Shape;

AxisOrder Inverse(const AxisOrder& order);
Shape Reordered(const Shape& values, const AxisOrder& order);
// From the positions of a tensor that lies in `order` to its row-major ones.
Layout ToRowMajor(const Shape& shape, const AxisOrder& order);
inline Layout FromRowMajor(const Shape& shape, const AxisOrder& order) {
  return ToRowMajor(Reordered(shape, order), Inverse(order));
}

// The order of each value that is not row-major: transposes, and the ops that follow them.
std::unordered_map<const void*, AxisOrder> ChooseOrders(MlirBlock body);

}  // namespace tapeline::compiler

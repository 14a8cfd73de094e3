#include "backends/mlir/plan/orientation.h"

#include <map>
#include <set>
#include <vector>

#include "backends/mlir/dialect/trace.h"
#include "backends/mlir/dialect/types.h"
#include "backends/mlir/emit/lane_op.h"
#include "backends/mlir/plan/import.h"
#include "backends/mlir/plan/view_layout.h"
#include "backends/table.h"

namespace tapeline::compiler {
namespace {

// The permutation of a large transpose that moves the innermost axis, or else nothing.
Shape MovingPermutation(MlirOperation op) {
  if (TypeName(op) != "Transpose") return {};
  const Shape from = ShapeOf(mlirOperationGetOperand(op, 0));
  Shape perm = PermutationOf(op);
  if (perm.empty() || perm.back() == std::ssize(from) - 1 || ElementCount(from) <= kMostGathered) {
    return {};
  }
  return perm;
}

// Elementwise ops of one shape that feed each other share an order. Each value that enters or
// leaves such a set votes for the order that it has, or that it is wanted in.
class Election {
 public:
  explicit Election(MlirBlock body) {
    for (MlirOperation op = mlirBlockGetFirstOperation(body); !mlirOperationIsNull(op);
         op = mlirOperationGetNextInBlock(op)) {
      const std::vector<MlirValue> inputs = OperandsOf(op);
      if (mlirOperationGetNumResults(op) == 1 && !inputs.empty() &&
          FindLaneOp(TypeName(op), ElementOf(inputs.back())) != nullptr) {
        AddMap(inputs, mlirOperationGetResult(op, 0));
      } else if (!IsReduction(TypeName(op))) {
        AddOther(op, inputs);
      }
    }
  }

  std::unordered_map<const void*, AxisOrder> Count() && {
    std::map<const void*, std::map<AxisOrder, std::set<const void*>>> tallies;
    for (const Vote& vote : votes_) tallies[Root(vote.member)][vote.order].insert(vote.voter);
    for (const auto& [member, parent] : parents_) {
      size_t most = 0;
      AxisOrder best;
      // Row-major sorts first, and so wins a tie.
      for (const auto& [order, voters] : tallies[Root(member)]) {
        if (voters.size() > most) best = order;
        most = std::max(most, voters.size());
      }
      if (!best.empty()) orders_[member] = best;
    }
    return std::move(orders_);
  }

 private:
  struct Vote {
    const void* member;
    const void* voter;
    AxisOrder order;
  };

  const void* Root(const void* member) {
    while (parents_[member] != member) member = parents_[member] = parents_[parents_[member]];
    return member;
  }

  void AddMap(const std::vector<MlirValue>& inputs, MlirValue result) {
    parents_[result.ptr] = result.ptr;
    for (const MlirValue input : inputs) {
      if (ShapeOf(input) != ShapeOf(result) || broadcasts_.contains(input.ptr)) continue;
      if (parents_.contains(input.ptr)) {
        parents_[Root(input.ptr)] = Root(result.ptr);
      } else {
        const auto order = orders_.find(input.ptr);
        votes_.push_back(
            {result.ptr, input.ptr, order == orders_.end() ? AxisOrder() : order->second});
      }
    }
  }

  void AddOther(MlirOperation op, const std::vector<MlirValue>& inputs) {
    const Shape perm = MovingPermutation(op);
    if (!perm.empty()) orders_[mlirOperationGetResult(op, 0).ptr] = Inverse(perm);
    if (TypeName(op) == "BroadcastTo") broadcasts_.insert(mlirOperationGetResult(op, 0).ptr);
    // A matrix product reads its operands as fast in either order.
    if (TypeName(op) == "MatMul") return;
    for (const MlirValue input : inputs) {
      if (parents_.contains(input.ptr)) votes_.push_back({input.ptr, input.ptr, perm});
    }
  }

  Table<const void*, const void*> parents_;
  std::unordered_map<const void*, AxisOrder> orders_;
  std::set<const void*> broadcasts_;
  std::vector<Vote> votes_;
};

}  // namespace

AxisOrder Inverse(const AxisOrder& order) {
  AxisOrder inverse(order.size());
  for (int64_t i = 0; i < std::ssize(order); ++i) inverse[order[i]] = i;
  return inverse;
}

Shape Reordered(const Shape& values, const AxisOrder& order) {
  Shape reordered = values;
  for (size_t i = 0; i < order.size(); ++i) reordered[i] = values[order[i]];
  return reordered;
}

Layout ToRowMajor(const Shape& shape, const AxisOrder& order) {
  const Shape sizes = Reordered(shape, order);
  const Shape strides = Reordered(RowMajorStrides(shape), order);
  std::vector<Layout::Dim> dims(shape.size());
  for (size_t i = 0; i < dims.size(); ++i) dims[i] = {sizes[i], strides[i]};
  return Layout(dims);
}

std::unordered_map<const void*, AxisOrder> ChooseOrders(MlirBlock body) {
  for (MlirOperation op = mlirBlockGetFirstOperation(body); !mlirOperationIsNull(op);
       op = mlirOperationGetNextInBlock(op)) {
    if (!MovingPermutation(op).empty()) return Election(body).Count();
  }
  return {};
}

}  // namespace tapeline::compiler

#include "backends/mlir/plan/orientation.h"

#include <map>
#include <numeric>
#include <set>
#include <vector>

#include "backends/mlir/dialect/attributes.h"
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

// For a reduction along short rows, the order that runs it down long columns. Otherwise nothing.
AxisOrder ColumnOrder(MlirOperation op) {
  if (!IsReduction(TypeName(op))) return {};
  const Shape shape = ShapeOf(mlirOperationGetOperand(op, 0));
  const int64_t last = std::ssize(shape) - 1;
  const Shape axes = ReadInts(op, "axes").value_or(Shape());
  if (last < 2 || axes.size() != 1 || FromEnd(axes[0], last + 1) != last || shape[last] < 8 ||
      shape[last] > 32 || shape[last - 1] < 64 || shape[last - 2] < 16) {
    return {};
  }
  AxisOrder order(shape.size());
  std::iota(order.begin(), order.end(), 0);
  std::swap(order[last - 1], order[last]);
  return order;
}

// Elementwise ops of one shape that feed each other share an order. Each value that enters or
// leaves such a set votes for the order that it has, or that it is wanted in. A set that is made
// of broadcasts and is only reduced, as pairwise distances are, is free to suit the reduction.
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
      } else if (parents_.contains(inputs[0].ptr)) {
        wishes_.push_back({inputs[0].ptr, op.ptr, ColumnOrder(op)});
      }
    }
  }

  std::unordered_map<const void*, AxisOrder> Count() && {
    std::map<const void*, std::map<AxisOrder, std::set<const void*>>> tallies;
    for (const Vote& vote : votes_) tallies[Root(vote.member)][vote.order].insert(vote.voter);
    std::map<const void*, int> reductions;
    for (const Vote& wish : wishes_) ++reductions[Root(wish.member)];
    for (const Vote& wish : wishes_) {
      auto& tally = tallies[Root(wish.member)];
      if (tally.empty() && reductions[Root(wish.member)] == 1) tally[wish.order].insert(wish.voter);
    }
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
  std::vector<Vote> wishes_;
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
    if (!MovingPermutation(op).empty() || !ColumnOrder(op).empty()) return Election(body).Count();
  }
  return {};
}

}  // namespace tapeline::compiler

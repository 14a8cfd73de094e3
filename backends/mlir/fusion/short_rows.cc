#include "backends/mlir/fusion/short_rows.h"

#include <algorithm>
#include <map>

namespace tapeline::compiler {
namespace {

constexpr int64_t kLongestRow = 7;
constexpr int64_t kFewestRows = 64;
constexpr int64_t kMostCost = 1000;
constexpr int64_t kLaneReductionCost = 4;
constexpr int64_t kTypicalLanes = 16;

class Unroller {
 public:
  Unroller(const Kernel& kernel, int64_t length) : length_(length) {
    const int64_t rows = kernel.domain.size / length;
    // What was a batch of rows becomes a row.
    result_.domain = {rows, kernel.domain.batch_rows == rows ? 0 : kernel.domain.batch_rows};
    result_.inputs = kernel.inputs;
    for (const Instruction& instruction : kernel.code) columns_.push_back(Unroll(instruction));
    for (const Output& output : kernel.outputs) {
      const bool reduces = output.kind == Output::kPartials;
      const Along along = kernel.Source(output).along;
      std::vector<int> values = columns_[output.values[0]];
      if (output.kind == Output::kRows || (reduces && along != Along::kColumn)) values.resize(1);
      result_.outputs.push_back(
          {reduces && along != Along::kRow ? Output::kPartials : Output::kElements, values});
    }
  }

  Kernel& result() { return result_; }

 private:
  // A value that is the same along the row is made once.
  int Add(const Instruction& instruction) {
    const auto [entry, added] = known_.try_emplace(instruction);
    if (added) entry->second = result_.Add(instruction);
    return entry->second;
  }

  std::vector<int> Unroll(const Instruction& instruction) {
    const bool reduces = instruction.kind == Instruction::kReduce;
    if (reduces && instruction.along != Along::kColumn) {
      return std::vector(length_, Fold(instruction));
    }
    std::vector<int> values;
    for (int64_t column = 0; column < length_; ++column) {
      Instruction copy = instruction;
      for (int& argument : copy.arguments) argument = columns_[argument][column];
      if (copy.kind == Instruction::kLoad) copy.layout = copy.layout.Every(length_, column);
      if (reduces) copy.along = result_.domain.row_length == 0 ? Along::kAll : Along::kRow;
      values.push_back(Add(copy));
    }
    return values;
  }

  int Fold(Instruction reduction) {
    const std::vector<int>& row = columns_[reduction.arguments[0]];
    int total = Add({.type = reduction.type, .bits = reduction.bits});
    for (const int term : row)
      total = Add({Instruction::kMap, reduction.type, reduction.op, {total, term}});
    reduction.arguments = {total};
    return reduction.along == Along::kAll ? Add(reduction) : total;
  }

  int64_t length_;
  Kernel result_;
  std::vector<std::vector<int>> columns_;
  std::map<Instruction, int> known_;
};

// Lanes fill up, but each row that is read or written has to be shuffled.
bool Pays(const Kernel& kernel, int64_t length) {
  int64_t cost = 0;
  int64_t streams = std::ranges::count(kernel.outputs, Output::kElements, &Output::kind);
  for (const Instruction& instruction : kernel.code) {
    if (instruction.op != nullptr) cost += instruction.op->cost;
    if (instruction.kind == Instruction::kReduce) cost += kLaneReductionCost;
    if (instruction.is_load() && instruction.layout.footprint() > length &&
        instruction.layout.inner().stride != 0)
      ++streams;
  }
  const int64_t unrolled = (cost + streams * length) * length;
  return unrolled <= kMostCost && unrolled < kTypicalLanes * (cost + streams);
}

}  // namespace

Kernel UnrollShortRows(Kernel kernel) {
  const Domain& domain = kernel.domain;
  const int64_t length = kernel.SegmentLength();
  const auto is_plain = [](const Instruction& x) {
    return x.kind != Instruction::kFactor && (!x.is_load() || x.arguments.empty());
  };
  const auto is_whole = [](const Output& output) { return output.values.size() == 1; };
  if (length == 1 || length > kLongestRow || domain.size / length < kFewestRows ||
      (domain.row_length != 0 && domain.row_length != length) ||
      !std::ranges::all_of(kernel.code, is_plain) ||
      !std::ranges::all_of(kernel.outputs, is_whole) || !Pays(kernel, length)) {
    return kernel;
  }
  Unroller unroller(kernel, length);
  if (unroller.result().SegmentLength() <= 2 * length) return kernel;
  return std::move(unroller.result());
}

}  // namespace tapeline::compiler

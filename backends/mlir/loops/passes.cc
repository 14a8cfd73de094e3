#include "backends/mlir/loops/passes.h"

#include <algorithm>

namespace tapeline::compiler {
namespace {

// Beyond this, spilled rows would push the inputs out of cache, and values are computed again.
constexpr int64_t kMostScratch = 512 << 10;
// A spill and a reload cost about as much as this.
constexpr int kSpillCost = 3;
// Fewer elements than this are in the nearer caches already.
constexpr int64_t kPrefetchedSize = 1 << 17;

class Planner {
 public:
  Planner(const Kernel& kernel, const Tiling& tiling, Passes& passes)
      : kernel_(kernel), tiling_(tiling), passes_(passes), last_pass_(kernel.code.size(), -1) {
    passes.spill_offsets.assign(kernel.code.size(), -1);
    for (const Instruction& instruction : kernel.code) Classify(instruction);
    passes.list.resize(std::ranges::max(ready_) + 1);
    for (int pass = 0; pass < std::ssize(passes.list); ++pass) Fill(pass);
    if (!tiling.row_is_one_tile() && kernel.domain.size >= kPrefetchedSize) Prefetch();
  }

 private:
  void Classify(const Instruction& instruction) {
    int ready = 0;
    int cost = instruction.kind == Instruction::kFactor ? kSpillCost
               : instruction.op == nullptr              ? 1
                                                        : instruction.op->cost;
    for (const int argument : instruction.arguments) {
      ready = std::max(ready, ready_[argument]);
      if (tiling_.levels[argument] == Level::kElement) cost += full_cost_[argument];
    }
    ready_.push_back(instruction.kind == Instruction::kReduce ? ready + 1 : ready);
    full_cost_.push_back(std::min(cost, kSpillCost + 1));
  }

  void Fill(int number) {
    Pass& pass = passes_.list[number];
    for (int id = 0; id < std::ssize(kernel_.code); ++id) {
      const Instruction& instruction = kernel_.code[id];
      const bool reduces = instruction.kind == Instruction::kReduce;
      if (reduces && ready_[id] == number + 1) {
        Provide(instruction.arguments[0], number);
        pass.per_element.push_back({Action::kAccumulate, id});
      } else if (!reduces && ready_[id] == number && tiling_.levels[id] == Level::kRow) {
        pass.per_row.push_back({Action::kCompute, id});
      }
      for (int index = 0; index < std::ssize(kernel_.outputs); ++index) {
        if (std::ranges::max(kernel_.outputs[index].values) == id) Store(index, number);
      }
    }
  }

  void Store(int index, int number) {
    const Output& output = kernel_.outputs[index];
    const auto ready = [&](int id) { return ready_[id]; };
    if (ready(std::ranges::max(output.values, {}, ready)) != number) return;
    if (output.kind == Output::kElements) {
      for (const int value : output.values) Provide(value, number);
      passes_.list[number].per_element.push_back({Action::kStoreElements, index});
    } else if (output.kind == Output::kRows || kernel_.Source(output).along == Along::kRow) {
      passes_.list[number].per_row.push_back({Action::kStoreRows, index});
    }
  }

  // The pass that computes most hides the wait for what the lighter ones read and write.
  void Prefetch() {
    const auto has_work = [](const Pass& pass) { return !pass.per_element.empty(); };
    if (std::ranges::count_if(passes_.list, has_work) < 2) return;
    std::vector<Action>& actions =
        std::ranges::max_element(passes_.list, {}, &Pass::cost)->per_element;
    for (int id = 0; id < std::ssize(kernel_.code); ++id) {
      const Instruction& load = kernel_.code[id];
      if (load.kind == Instruction::kLoad && load.input != Instruction::kPositions &&
          load.layout == Layout::Identity(kernel_.domain.size)) {
        actions.insert(actions.begin(), {Action::kPrefetchInput, id});
      }
    }
    for (int index = 0; index < std::ssize(kernel_.outputs); ++index) {
      if (kernel_.outputs[index].kind == Output::kElements) {
        actions.insert(actions.begin(), {Action::kPrefetchOutput, index});
      }
    }
  }

  // Makes an element's value available in pass `number`.
  void Provide(int id, int number) {
    const int last = last_pass_[id];
    if (tiling_.levels[id] != Level::kElement || last == number) return;
    if (last >= 0 && tiling_.row_is_one_tile()) return;
    last_pass_[id] = number;
    Pass& pass = passes_.list[number];
    if (last >= 0 && Spill(id, passes_.list[last])) {
      pass.per_element.push_back({Action::kReload, id});
      return;
    }
    const Instruction& instruction = kernel_.code[id];
    for (const int argument : instruction.arguments) Provide(argument, number);
    pass.per_element.push_back({Action::kCompute, id});
    if (instruction.op != nullptr) pass.cost += instruction.op->cost;
  }

  // Has `computing` save the value, if that is worth while.
  bool Spill(int id, Pass& computing) {
    if (passes_.spill_offsets[id] >= 0) return true;
    const int64_t length =
        tiling_.tile_rows * tiling_.segments() * RoundUp(tiling_.segment, tiling_.width);
    const int64_t bytes = RoundUp(length * kernel_.code[id].type.bytes, 64);
    if (full_cost_[id] <= kSpillCost || passes_.scratch_size + bytes > kMostScratch) return false;
    passes_.spill_offsets[id] = passes_.scratch_size;
    passes_.scratch_size += bytes;
    const auto at = std::ranges::find_if(computing.per_element, [&](const Action& action) {
      return action.kind == Action::kCompute && action.index == id;
    });
    computing.per_element.insert(at + 1, {Action::kSpill, id});
    return true;
  }

  const Kernel& kernel_;
  const Tiling& tiling_;
  Passes& passes_;
  // For each instruction: the first pass that could use it, the last that did so far, and the cost
  // of computing it from loads.
  std::vector<int> ready_;
  std::vector<int> last_pass_;
  std::vector<int> full_cost_;
};

}  // namespace

Passes::Passes(const Kernel& kernel, const Tiling& tiling) { Planner(kernel, tiling, *this); }

bool Passes::MayOverwrite(const Kernel& kernel, int output, int input) const {
  if (kernel.outputs[output].values.size() != 1) return false;
  const auto reads = [&](const Instruction& instruction) {
    return instruction.is_load() && instruction.input == input;
  };
  for (const Instruction& instruction : kernel.code) {
    if (reads(instruction) && (instruction.kind == Instruction::kFactor ||
                               instruction.layout != Layout::Identity(kernel.domain.size))) {
      return false;
    }
  }
  bool written = false;
  for (const Pass& pass : list) {
    for (const Action& action : pass.per_element) {
      written |= action.kind == Action::kStoreElements && action.index == output;
      if (written && action.kind == Action::kCompute && reads(kernel.code[action.index])) {
        return false;
      }
    }
  }
  return written;
}

}  // namespace tapeline::compiler

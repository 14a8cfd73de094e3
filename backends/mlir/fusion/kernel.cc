#include "backends/mlir/fusion/kernel.h"

#include <algorithm>
#include <numeric>

namespace tapeline::compiler {

bool Kernel::Has(Instruction::Kind kind) const {
  return std::ranges::find(code, kind, &Instruction::kind) != code.end();
}

std::vector<int> Kernel::Reductions(Along along) const {
  std::vector<int> ids;
  for (int id = 0; id < std::ssize(code); ++id) {
    if (code[id].kind == Instruction::kReduce && code[id].along == along) ids.push_back(id);
  }
  return ids;
}

int64_t Kernel::SegmentLength() const {
  int64_t length = std::gcd(domain.size, domain.row_length);
  for (const Instruction& instruction : code) {
    if (instruction.is_load() && !instruction.layout.dims().empty()) {
      length = std::gcd(length, instruction.layout.inner().size);
    }
  }
  for (const Output& output : outputs) {
    if (output.run > 1) length = std::gcd(length, output.run);
  }
  return length;
}

std::vector<Level> Kernel::Levels(int64_t row_length) const {
  std::vector<Level> levels;
  for (const Instruction& instruction : code) {
    Level level = Level::kUniform;
    for (const int argument : instruction.arguments) level = std::max(level, levels[argument]);
    if (instruction.kind == Instruction::kReduce) {
      level = Level::kRow;
    } else if (instruction.kind == Instruction::kFactor) {
      level = Level::kElement;
    } else if (instruction.kind == Instruction::kLoad && instruction.layout.footprint() > 1) {
      const auto [size, stride] = instruction.layout.inner();
      level = stride == 0 && size % row_length == 0 ? Level::kRow : Level::kElement;
    }
    levels.push_back(level);
  }
  return levels;
}

}  // namespace tapeline::compiler

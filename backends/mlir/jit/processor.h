// The processor that code is generated for, found at run time.
#pragma once

#include <string>

namespace tapeline::compiler {

struct Processor {
  // As LLVM spells them.
  std::string name;
  std::string features;

  int vector_bytes = 16;
  bool is_x86 = false;

  bool has_avx512() const { return vector_bytes == 64; }
};

// This machine's processor. On x86, TAPELINE_CPU=avx2 or =baseline holds it to that level.
const Processor& HostProcessor();

}  // namespace tapeline::compiler

#include <array>
#include <atomic>

#include "backends/mlir/jit/toolchain.h"

namespace tapeline::compiler {
namespace {

// An MLIR context never frees a type or an attribute, so it is retired before they add up.
constexpr int kMostLoans = 64;

// Atomic slots and no lock, which a fork could leave held.
std::array<std::atomic<Toolchain*>, 8> idle;

}  // namespace

Toolchain::Loan Toolchain::Borrow() {
  for (auto& slot : idle) {
    if (Toolchain* toolchain = slot.exchange(nullptr)) return Loan(toolchain);
  }
  return Loan(Create().release());
}

void Toolchain::GiveBack::operator()(Toolchain* toolchain) const {
  if (++toolchain->loans_ < kMostLoans) {
    for (auto& slot : idle) {
      Toolchain* empty = nullptr;
      if (slot.compare_exchange_strong(empty, toolchain)) return;
    }
  }
  delete toolchain;
}

}  // namespace tapeline::compiler

// Running an elementwise loop over whole tensors: broadcast, strided, 16-bit and threaded.
#pragma once

#include <array>
#include <cstdint>

#include "eager/kernel.h"

namespace tapeline {

using Loops = std::array<ElementwiseLoop, kDTypeSlots>;

// The number of elements that are worth handing to another thread.
enum Grain : int32_t { kCheap = 32768, kCostly = 8192 };

struct LoopCall {
  ElementwiseLoop loop;
  Grain grain = kCheap;
  bool widens_halves = false;  // the loop takes float32 in place of each 16-bit float operand
};

// `out` is contiguous and not empty. Gives false if the loop does.
bool ApplyLoop(const LoopCall& call, absl::Span<const View> inputs, const View& out,
               Threads threads);

// Gives an op a kernel made of its loops. 16-bit floats use float32's if they have none, and for
// any other dtype without one a composite is decomposed. `failure` is the message for a loop that
// gives false.
void DefineLoops(const char* op_type, const Loops& loops, Grain grain = kCheap,
                 const char* failure = "");

// The same for an op with float attributes, which its loops take as scalars after the inputs.
void DefineLoopsWithAttrs(const char* op_type, const Loops& loops, Grain grain = kCheap);

// Converts between two dtypes. Null if one is a 16-bit float and the way is through float32.
ElementwiseLoop CastLoop(DType from, DType to);

}  // namespace tapeline

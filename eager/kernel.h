// What a CPU kernel is, and the table of them. The eager context and plans run the same kernels.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/op.h"
#include "core/registry.h"
#include "core/view.h"
#include "eager/threads.h"

namespace tapeline {

// The op has passed its shape rule. A kernel is not run if all its outputs are empty, but its
// inputs may be.
struct KernelArgs {
  const OpDef* def;
  absl::Span<const View> inputs;   // any strides, unless the kernel asks for contiguous ones
  absl::Span<const View> outputs;  // contiguous and uninitialised
  AttrSpan attrs;
  Threads threads;
  void* scratch;  // aligned to 64 bytes

  const View& input(size_t index) const { return inputs[index]; }
  const View& output(size_t index = 0) const { return outputs[index]; }
  const Attr& attr(size_t index) const { return attrs[index]; }
};

// Applies an elementwise op to `n` contiguous elements. If bit i of `scalar_mask` is set, input i
// is a single element. `out` may be one of the inputs. Gives false if the op fails.
using ElementwiseLoop = bool (*)(void* out, const void* const* in, uint32_t scalar_mask, int64_t n);

// Where a view's elements are among those of its input.
struct ViewLayout {
  int64_t offset = 0;
  int64_t strides[kMaxRank];
};

struct Kernel {
  // Never allocates. The caller puts the op's name before an error.
  absl::Status (*run)(const KernelArgs& args) = nullptr;
  // The bytes of scratch memory that `run` needs. The views have no data yet.
  size_t (*scratch_size)(const KernelArgs& args) = nullptr;
  // For a composite: whether the kernel takes this op. If not, the op is decomposed. It is asked
  // after the shape rule, and may look at types and attributes only.
  bool (*accepts)(const Op& op) = nullptr;
  // A bit for each input that is first copied if it is not contiguous. Bit 31 stands for the rest.
  uint32_t contiguous_inputs = 0;
  // Whether 16-bit float inputs are first cast to float32, and outputs cast back.
  bool widens_halves = false;
  // A bit for each input whose buffer an output may share, if both are contiguous and have one
  // dtype and size. Every input of an elementwise op with one output may be shared anyway.
  std::array<uint8_t, 4> may_overwrite = {};
  // For an elementwise op without attributes: its loops, by the dtype of its last input. A loop
  // must be null for a dtype that the op refuses. Small operands go straight to it.
  std::array<ElementwiseLoop, kDTypeSlots> loops = {};
  // Instead of `run`, for an op that only rearranges its input into the shape `dims`. If it gives
  // false, it is asked again with a contiguous copy.
  bool (*view)(const View& input, AttrSpan attrs, DimSpan dims, ViewLayout& layout) = nullptr;
};

inline constexpr uint32_t kAllInputs = ~uint32_t{0};

// A constant of this type at namespace scope gives an op its kernel.
struct DefineKernel {
  DefineKernel(absl::string_view op_type, const Kernel& kernel);
};

namespace internal {
extern PerOp<const Kernel*> kernels;
}

// Null if the op has none.
inline const Kernel* FindKernel(const OpDef& def) { return internal::kernels[def.index]; }

}  // namespace tapeline

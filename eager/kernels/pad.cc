// Pad, for borders that one strided view of the tensor can fill.

#include <algorithm>
#include <string>

#include "eager/kernel.h"
#include "eager/kernels/copy.h"
#include "ops/axes.h"

namespace tapeline {
namespace {

// Where a border's elements come from, counted from the first one that is not padding.
struct Source {
  int64_t first;
  int64_t step;
};

Source SourceOf(const std::string& mode, bool is_front, int64_t count, int64_t n) {
  if (mode == "edge") return {is_front ? 0 : n - 1, 0};
  if (mode == "wrap") return {is_front ? n - count : 0, 1};
  const int64_t skipped = mode == "reflect" ? 1 : 0;
  return {is_front ? count - 1 + skipped : n - 1 - skipped, -1};
}

bool HasNarrowBorders(const Op& op) {
  const std::string& mode = op.attr(2).as_string();
  if (mode == "constant" || mode == "edge") return true;
  for (int axis = 0; axis < op.input(0).rank(); ++axis) {
    const int64_t widest = std::max(op.attr(0).as_ints()[axis], op.attr(1).as_ints()[axis]);
    if (widest >= op.input(0).dim(axis)) return false;
  }
  return true;
}

// The filled part of the result grows by one axis at a time, so corners come from earlier borders.
absl::Status RunPad(const KernelArgs& args) {
  const View& x = args.input(0);
  const View& out = args.output();
  const DimSpan before = args.attr(0).as_ints();
  const DimSpan after = args.attr(1).as_ints();
  const std::string& mode = args.attr(2).as_string();
  uint64_t constant;
  StoreDouble(args.attr(3).as_float(), x.dtype, &constant);

  Dims dims(x.dims, x.dims + x.rank);
  int64_t strides[kMaxRank];
  RowMajorStrides(out.shape(), strides);
  int64_t start = 0;
  for (int axis = 0; axis < x.rank; ++axis) start += before[axis] * strides[axis];
  const auto window = [&](int64_t offset, const int64_t* steps) {
    return MakeView(out.as<char>() + (start + offset) * SizeOf(x.dtype), x.dtype, dims, steps);
  };
  if (x.size > 0) Copy(x, window(0, strides), args.threads);
  for (int axis = x.rank - 1; axis >= 0; --axis) {
    for (const bool is_front : {true, false}) {
      const int64_t count = dims[axis] = is_front ? before[axis] : after[axis];
      if (NumElements(dims) == 0) continue;
      int64_t steps[kMaxRank] = {};
      View from = MakeView(&constant, x.dtype, dims, steps);
      if (mode != "constant") {
        const Source source = SourceOf(mode, is_front, count, x.dims[axis]);
        std::copy_n(strides, x.rank, steps);
        steps[axis] *= source.step;
        from = window(source.first * strides[axis], steps);
      }
      Copy(from, window((is_front ? -count : x.dims[axis]) * strides[axis], strides), args.threads);
    }
    dims[axis] = out.dims[axis];
    start -= before[axis] * strides[axis];
  }
  return absl::OkStatus();
}

const DefineKernel kPad("Pad", {.run = RunPad, .accepts = HasNarrowBorders});

}  // namespace
}  // namespace tapeline

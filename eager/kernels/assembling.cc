// Iota, Concat, Stack and SliceUpdate, which fill their result piece by piece.

#include <algorithm>

#include "eager/axes/nest.h"
#include "eager/kernel.h"
#include "eager/kernels/copy.h"
#include "ops/axes.h"

namespace tapeline {
namespace {

template <typename T>
void Count(T* out, int64_t begin, int64_t end) {
  if constexpr (kIsHalf<T>) {
    for (int64_t i = begin; i < end; ++i) out[i] = T::From(static_cast<double>(i));
  } else {
    // Every processor can convert vectors of 32-bit integers.
    const int64_t narrow_end = std::min<int64_t>(end, std::numeric_limits<int32_t>::max());
    if (begin < narrow_end) {
      for (auto i = static_cast<int32_t>(begin); i < static_cast<int32_t>(narrow_end); ++i) {
        out[i] = static_cast<T>(i);
      }
    }
    for (int64_t i = std::max(begin, narrow_end); i < end; ++i) out[i] = static_cast<T>(i);
  }
}

absl::Status RunIota(const KernelArgs& args) {
  const View& out = args.output();
  ShareItems(args.threads, out.size, 1, [&](int64_t begin, int64_t end, int) {
    const auto count = [&]<typename T>() { Count(out.as<T>(), begin, end); };
    if (out.dtype == DType::kFloat16) return count.operator()<Float16>();
    if (out.dtype == DType::kBFloat16) return count.operator()<BFloat16>();
    VisitArithmetic(out.dtype, count);
  });
  return absl::OkStatus();
}

// The part of `out` that starts `offset` elements in.
View WindowOf(const View& out, int64_t offset, DimSpan dims, const int64_t* strides) {
  return MakeView(out.as<char>() + offset * SizeOf(out.dtype), out.dtype, dims, strides);
}

// Copies each input to its window of the output, whose stride along the axis is `step`. If the
// windows are interleaved, they are filled band by band, so that the output passes through the
// cache once.
void Interleave(const KernelArgs& args, int axis, const int64_t* strides, int64_t step) {
  constexpr int64_t kBandBytes = 256 << 10;
  constexpr size_t kMostBanded = 16;
  const View& out = args.output();
  const auto copy_rows = [&](int64_t begin, int64_t end, Threads threads) {
    int64_t position = 0;
    for (const View& part : args.inputs) {
      Dims dims(part.dims, part.dims + part.rank);
      if (axis > 0) dims[0] = end - begin;
      const int64_t start = position * step + (axis > 0 ? begin * strides[0] : 0);
      position += args.def == kOp<"Stack"> ? 1 : part.dims[axis];
      if (part.size == 0) continue;
      Copy(WindowOf(part, axis > 0 ? begin * part.strides[0] : 0, dims, part.strides),
           WindowOf(out, start, dims, strides), threads);
    }
  };
  const int64_t rows = out.dims[0];
  const auto row_bytes = static_cast<int64_t>(out.bytes()) / rows;
  if (axis == 0 || args.inputs.size() > kMostBanded || rows * row_bytes < 4 * kBandBytes ||
      rows < 8 || (step == 1 && args.def == kOp<"Stack">)) {
    return copy_rows(0, rows, args.threads);
  }
  args.threads.ParallelRanges(
      rows, DivideUp(kBandBytes, row_bytes),
      [&](int64_t begin, int64_t end, int) { copy_rows(begin, end, Threads(1)); });
}

absl::Status RunConcat(const KernelArgs& args) {
  const View& out = args.output();
  const int axis = FromFront(args.attr(0).as_int(), out.rank);
  int64_t strides[kMaxRank];
  RowMajorStrides(out.shape(), strides);
  Interleave(args, axis, strides, strides[axis]);
  return absl::OkStatus();
}

// Stacking a pair along the last axis, as for complex numbers, writes each cache line only once.
template <typename U>
void Zip(const KernelArgs& args) {
  ShareItems(args.threads, args.input(0).size, 2, [&](int64_t begin, int64_t end, int) {
    const U* __restrict const first = args.input(0).as<U>();
    const U* __restrict const second = args.input(1).as<U>();
    U* __restrict const out = args.output().as<U>();
    for (int64_t i = begin; i < end; ++i) {
      out[2 * i] = first[i];
      out[2 * i + 1] = second[i];
    }
  });
}

absl::Status RunStack(const KernelArgs& args) {
  const View& out = args.output();
  const int axis = FromFront(args.attr(0).as_int(), out.rank);
  if (axis == out.rank - 1 && args.inputs.size() == 2 && args.input(0).contiguous &&
      args.input(1).contiguous) {
    VisitWidth(out.dtype, [&]<typename U>() { Zip<U>(args); });
    return absl::OkStatus();
  }
  int64_t strides[kMaxRank];
  RowMajorStrides(out.shape(), strides);
  const int64_t step = strides[axis];
  std::copy(strides + axis + 1, strides + out.rank, strides + axis);
  Interleave(args, axis, strides, step);
  return absl::OkStatus();
}

absl::Status RunSliceUpdate(const KernelArgs& args) {
  const View& out = args.output();
  const DimSpan begin = args.attr(0).as_ints();
  const DimSpan end = args.attr(1).as_ints();
  const DimSpan step = args.attr(2).as_ints();
  int64_t dims[kMaxRank];
  int64_t strides[kMaxRank];
  std::copy_n(out.dims, out.rank, dims);
  RowMajorStrides(out.shape(), strides);
  int64_t offset = 0;
  for (size_t axis = 0; axis < begin.size(); ++axis) {
    const SliceRange range = ResolveSlice(dims[axis], begin[axis], end[axis], step[axis]);
    dims[axis] = range.count;
    if (range.count > 0) offset += range.first * strides[axis];
    if (range.count > 1) strides[axis] *= step[axis];
  }
  const View window = WindowOf(out, offset, {dims, static_cast<size_t>(out.rank)}, strides);
  if (window.size < out.size) Copy(args.input(0), out, args.threads);
  Copy(args.input(1), window, args.threads);
  return absl::OkStatus();
}

const DefineKernel kIota("Iota", {.run = RunIota});
const DefineKernel kConcat("Concat", {.run = RunConcat});
const DefineKernel kStack("Stack", {.run = RunStack});
const DefineKernel kSliceUpdate("SliceUpdate", {.run = RunSliceUpdate, .may_overwrite = {0b01}});

}  // namespace
}  // namespace tapeline

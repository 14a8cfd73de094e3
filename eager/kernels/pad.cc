// Pad, for borders that one strided view of the tensor can fill.

#include <algorithm>
#include <string>

#include "eager/elementwise/streaming.h"
#include "eager/kernel.h"
#include "eager/kernels/copy.h"
#include "ops/axes.h"

namespace tapeline {
namespace {

constexpr size_t kPaddedBandBytes = 256 << 10;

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

// A box of the result that is filled. It grows by one axis at a time, so corners come from earlier
// borders.
class FilledBox {
 public:
  // The place of the whole input.
  explicit FilledBox(const KernelArgs& args)
      : args_(args), x_(args.input(0)), dims_(x_.dims, x_.dims + x_.rank) {
    RowMajorStrides(args.output().shape(), strides_);
    for (int axis = 0; axis < x_.rank; ++axis) start_ += Before(axis) * strides_[axis];
  }

  // Fills the place of the input from `begin` to `end` along an axis, and becomes that.
  void CopyPart(int axis, int64_t begin, int64_t end, Threads threads) {
    dims_[axis] = end - begin;
    start_ += begin * strides_[axis];
    if (x_.size == 0) return;
    Copy(MakeView(x_.as<char>() + begin * x_.strides[axis] * ElementSize(), x_.dtype, dims_,
                  x_.strides),
         Window(0, strides_), threads);
  }

  void FillBorders(int axis, Threads threads) {
    const std::string& mode = args_.attr(2).as_string();
    uint64_t constant;
    StoreDouble(args_.attr(3).as_float(), x_.dtype, &constant);
    for (const bool is_front : {true, false}) {
      const int64_t count = dims_[axis] = is_front ? Before(axis) : args_.attr(1).as_ints()[axis];
      if (NumElements(dims_) == 0) continue;
      int64_t steps[kMaxRank] = {};
      View from = MakeView(&constant, x_.dtype, dims_, steps);
      if (mode != "constant") {
        const Source source = SourceOf(mode, is_front, count, x_.dims[axis]);
        std::copy_n(strides_, x_.rank, steps);
        steps[axis] *= source.step;
        from = Window(source.first * strides_[axis], steps);
      }
      Copy(from, Window((is_front ? -count : x_.dims[axis]) * strides_[axis], strides_), threads);
    }
    TakeInBorders(axis);
  }

  void TakeInBorders(int axis) {
    dims_[axis] = args_.output().dims[axis];
    start_ -= Before(axis) * strides_[axis];
  }

 private:
  int64_t Before(int axis) const { return args_.attr(0).as_ints()[axis]; }
  int64_t ElementSize() const { return static_cast<int64_t>(SizeOf(x_.dtype)); }
  View Window(int64_t offset, const int64_t* steps) const {
    return MakeView(args_.output().as<char>() + (start_ + offset) * ElementSize(), x_.dtype, dims_,
                    steps);
  }

  const KernelArgs& args_;
  const View& x_;
  Dims dims_;
  int64_t strides_[kMaxRank];
  int64_t start_ = 0;
};

absl::Status RunPad(const KernelArgs& args) {
  const View& x = args.input(0);
  if (x.rank == 0) {
    Copy(x, args.output(), args.threads);
    return absl::OkStatus();
  }
  int outer = 0;
  while (outer + 1 < x.rank && x.dims[outer] == 1) ++outer;
  const auto fill_band = [&](int64_t begin, int64_t end, Threads threads) {
    FilledBox band(args);
    band.CopyPart(outer, begin, end, threads);
    for (int axis = x.rank - 1; axis > outer; --axis) band.FillBorders(axis, threads);
  };
  // A band's borders are filled while it is in the cache. Larger results are streamed past that.
  const size_t bytes = args.output().bytes();
  if (x.contiguous && bytes > 2 * kPaddedBandBytes && bytes < kStreamingBytes &&
      x.dims[outer] >= 16) {
    args.threads.ParallelRanges(
        x.dims[outer], static_cast<int64_t>(x.dims[outer] * kPaddedBandBytes / bytes) + 1,
        [&](int64_t begin, int64_t end, int) { fill_band(begin, end, Threads(1)); });
  } else {
    fill_band(0, x.dims[outer], args.threads);
  }
  FilledBox box(args);
  for (int axis = x.rank - 1; axis > outer; --axis) box.TakeInBorders(axis);
  for (int axis = outer; axis >= 0; --axis) box.FillBorders(axis, args.threads);
  return absl::OkStatus();
}

const DefineKernel kPad("Pad", {.run = RunPad, .accepts = HasNarrowBorders});

}  // namespace
}  // namespace tapeline

#include "eager/axes/reduce.h"

#include <algorithm>
#include <cstdlib>

#include "eager/axes/nest.h"
#include "eager/elementwise/box.h"
#include "eager/kernels/copy.h"

namespace tapeline {
namespace {

// The most that a pass combines into one value: along memory, and across it.
constexpr int64_t kRowPiece = 16 << 10;
constexpr int64_t kColumnPiece = 256;
// A block's results stay in the first-level cache.
constexpr int64_t kResultBytes = 16 << 10;
// A block with gaps is packed into a buffer of this size, for the vectorised loops.
constexpr int64_t kPackedBytes = 16 << 10;
// Fewer elements than this do not repay a loop's set-up.
constexpr int64_t kShort = 32;

struct Axis {
  int64_t dim;
  int64_t stride;
  int64_t to;  // the stride in the final result, or 0 if the axis is reduced
  bool is_reduced() const { return to == 0; }
};

// What is left to reduce: axes of more than one element, with the smallest stride last.
class Remainder {
 public:
  Remainder(const View& x, uint32_t mask)
      : data_(x.as<char>()), element_size_(SizeOf(x.dtype)), is_float_(IsFloat(x.dtype)) {
    int64_t to = 1;
    for (int i = x.rank - 1; i >= 0; --i) {
      if (x.dims[i] == 1) continue;
      const bool is_reduced = (mask >> i & 1) != 0;
      Insert({x.dims[i], x.strides[i], is_reduced ? 0 : to});
      if (!is_reduced) to *= x.dims[i];
    }
    std::reverse(axes_, axes_ + rank_);
    Merge();
  }

  bool is_done() const { return along_ < 0; }
  // Whether the next pass gives the final result. If not, it needs this much memory.
  bool is_last_pass() const { return num_reduced_ == 1 && pieces_ == 1; }
  size_t partial_bytes() const {
    return DivideUp(size_ / axes_[along_].dim * pieces_ * element_size_, 64) * 64;
  }

  void RunPass(Combiner combiner, DType dtype, char* out, Threads threads) const;

  // Goes on to the results of that pass.
  void Advance(char* partials) {
    data_ = partials;
    int64_t strides[kMaxRank];
    PartialStrides(strides);
    for (int i = 0; i < rank_; ++i) axes_[i].stride = strides[i];
    axes_[along_].dim = pieces_;
    Merge();
  }

 private:
  // Keeps the axes in ascending order of stride, with broadcast ones last.
  void Insert(Axis axis) {
    const auto key = [](const Axis& a) { return static_cast<uint64_t>(std::abs(a.stride)) - 1; };
    if (axis.is_reduced() && axis.stride < 0) {
      if (data_ != nullptr) data_ += axis.stride * (axis.dim - 1) * element_size_;
      axis.stride = -axis.stride;
    }
    int place = rank_++;
    for (; place > 0 && key(axes_[place - 1]) > key(axis); --place) axes_[place] = axes_[place - 1];
    axes_[place] = axis;
  }

  void Merge() {
    int count = 0;
    size_ = 1;
    for (int i = 0; i < rank_; ++i) {
      Axis axis = axes_[i];
      if (axis.dim == 1) continue;
      size_ *= axis.dim;
      if (count > 0 && axes_[count - 1].stride == axis.stride * axis.dim &&
          axes_[count - 1].to == axis.to * axis.dim) {
        axis.dim *= axes_[--count].dim;
      }
      axes_[count++] = axis;
    }
    rank_ = count;
    ChoosePass();
  }

  // Along memory if that is long enough; otherwise the longest axis, which leaves the least.
  void ChoosePass() {
    along_ = -1;
    num_reduced_ = 0;
    for (int i = 0; i < rank_; ++i) {
      if (!axes_[i].is_reduced()) continue;
      ++num_reduced_;
      const bool is_long_row = i == rank_ - 1 && axes_[i].dim >= kShort;
      if (along_ < 0 || is_long_row || axes_[i].dim >= axes_[along_].dim) along_ = i;
    }
    if (along_ < 0) return;
    const int64_t dim = axes_[along_].dim;
    piece_ = std::min(dim, along_ == rank_ - 1 ? kRowPiece : kColumnPiece);
    const Axis& last = axes_[rank_ - 1];
    alternates_ = is_float_ && along_ == rank_ - 1 && last.stride == 2 && last.dim >= 4 * kShort;
    packs_ = last.stride != 1 && !alternates_ && last.dim >= kShort && size_ > 4 * kColumnPiece;
    if (packs_) piece_ = std::min(dim, along_ == rank_ - 1 ? kPackedBytes / element_size_ : kShort);
    pieces_ = dim == piece_ ? 1 : DivideUp(dim, piece_);
  }

  void PartialStrides(int64_t* strides) const {
    int64_t stride = 1;
    for (int i = rank_ - 1; i >= 0; --i) {
      strides[i] = stride;
      stride *= i == along_ ? pieces_ : axes_[i].dim;
    }
  }

  // The axis along which a block's results lie, or -1.
  int ChooseAcross() const {
    int across = -1;
    for (int i = rank_ - 1; i >= 0; --i) {
      if (i == along_) continue;
      if (across < 0 || axes_[i].dim > axes_[across].dim) across = i;
      if (axes_[across].dim * piece_ >= kShort) break;
    }
    return across;
  }

  char* data_;
  int64_t element_size_;
  bool is_float_;
  int64_t size_;
  int rank_ = 0;
  int num_reduced_;
  int along_;
  bool alternates_ = false;  // The pass runs along every other element.
  bool packs_ = false;
  int64_t piece_ = 0;
  int64_t pieces_ = 0;
  Axis axes_[kMaxRank];
};

// The same block in a buffer, with either each result's elements or the results contiguous.
ReduceBlock Packed(const ReduceBlock& block, bool is_along, char* buffer, int64_t element_size) {
  int64_t extents[] = {block.count, block.length};
  int64_t from[] = {block.step, block.stride};
  if (!is_along) {
    std::swap(extents[0], extents[1]);
    std::swap(from[0], from[1]);
  }
  const int64_t to[] = {extents[1], 1};
  CopyBox({const_cast<char*>(static_cast<const char*>(block.in)), from}, {buffer, to}, extents,
          static_cast<int>(element_size));
  return {buffer, block.out, block.count, to[is_along ? 0 : 1], block.length, to[is_along ? 1 : 0]};
}

void Remainder::RunPass(Combiner combiner, DType dtype, char* out, Threads threads) const {
  int64_t to[kMaxRank];
  if (is_last_pass()) {
    for (int i = 0; i < rank_; ++i) to[i] = axes_[i].to;
  } else {
    PartialStrides(to);
  }
  const Axis along{axes_[along_].dim, axes_[along_].stride, to[along_]};
  const int other = ChooseAcross();
  const Axis across =
      other < 0 ? Axis{1, 0, 1} : Axis{axes_[other].dim, axes_[other].stride, to[other]};
  // Comparing a vector's lanes with each other costs more than transposing short rows.
  const bool transposes = (combiner == Combiner::kMax || combiner == Combiner::kMin) &&
                          along_ == rank_ - 1 && piece_ > 4 && piece_ <= 16 &&
                          across.dim >= 2 * kShort;
  const bool packs = packs_ || transposes;
  const bool is_vectorized =
      packs || alternates_ || across.stride == 1 || (along.stride == 1 && piece_ > 4);
  const ReduceLoop loop =
      (is_vectorized ? FindVectorReduceLoop : FindPlainReduceLoop)(combiner, dtype);
  if (!packs && rank_ <= 2 && pieces_ == 1 && across.to == 1 && size_ <= kTaskElements) {
    return loop({data_, out, across.dim, across.stride, along.dim, along.stride});
  }

  // Results do not depend on how they are cut into tiles, so that may suit the threads.
  int64_t tile = std::min(across.dim, kResultBytes / element_size_);
  if (packs) {
    tile = std::min(tile, kPackedBytes / element_size_ / piece_);
  } else if (along_ == rank_ - 1) {
    tile = std::min(tile, DivideUp(kTaskElements, piece_));
  } else if (size_ >= 2 * kTaskElements) {
    const int64_t share = DivideUp(size_ / piece_, threads.count());
    tile = std::min(tile, DivideUp(share, 64) * 64);
  }

  enum { kIn, kOut, kAlong, kAcross };
  Nest<4> blocks;
  for (int i = 0; i < rank_; ++i) {
    if (i == along_) {
      blocks.Add(pieces_, {along.stride * piece_, along.to, piece_, 0});
    } else if (i == other) {
      blocks.Add(DivideUp(across.dim, tile), {across.stride * tile, across.to * tile, 0, tile});
    } else {
      blocks.Add(axes_[i].dim, {axes_[i].stride, to[i], 0, 0});
    }
  }
  const auto run = [&](int64_t, Nest<4>::Offsets at, int64_t blocks_in_run) {
    for (; blocks_in_run > 0; --blocks_in_run) {
      alignas(64) char buffer[kResultBytes];
      char* const results = out + at[kOut] * element_size_;
      const int64_t count = std::min(tile, across.dim - at[kAcross]);
      const int64_t packed = 1;
      ReduceBlock block{data_ + at[kIn] * element_size_,
                        across.to == 1 ? results : buffer,
                        count,
                        across.stride,
                        std::min(piece_, along.dim - at[kAlong]),
                        along.stride};
      alignas(64) char elements[kPackedBytes];
      loop(packs ? Packed(block, along_ == rank_ - 1 && !transposes, elements, element_size_)
                 : block);
      if (across.to != 1) {
        CopyBox({buffer, &packed}, {results, &across.to}, {&count, 1}, element_size_);
      }
      for (size_t k = 0; k < at.size(); ++k) at[k] += blocks.step(k);
    }
  };
  ShareItems(threads, blocks.size(), tile * piece_,
             [&](int64_t begin, int64_t end, int) { blocks.ForEachRun(begin, end, run); });
}

}  // namespace

size_t ReduceScratchSize(const View& x, uint32_t axes) {
  const bool has_one_axis = (axes & (axes - 1)) == 0 || (x.contiguous && axes + 1 == 1U << x.rank);
  if (x.size == 0 || (x.size <= kColumnPiece && has_one_axis)) return 0;
  size_t bytes = 0;
  for (Remainder rest(x, axes); !rest.is_done() && !rest.is_last_pass(); rest.Advance(nullptr)) {
    bytes += rest.partial_bytes();
  }
  return bytes;
}

void Reduce(Combiner combiner, const View& x, uint32_t axes, const View& out, Threads threads,
            void* scratch) {
  if (x.size == 0)
    return FindPlainReduceLoop(combiner, x.dtype)({x.data, out.data, out.size, 0, 0, 0});
  Remainder rest(x, axes);
  if (rest.is_done()) {
    int64_t strides[kMaxRank];
    RowMajorStrides(x.shape(), strides);
    return Copy(x, MakeView(out.data, x.dtype, x.shape(), strides), threads);
  }
  for (char* partials = static_cast<char*>(scratch); !rest.is_last_pass();) {
    const size_t bytes = rest.partial_bytes();
    rest.RunPass(combiner, x.dtype, partials, threads);
    rest.Advance(partials);
    partials += bytes;
  }
  rest.RunPass(combiner, x.dtype, out.as<char>(), threads);
}

}  // namespace tapeline

// The innermost loops of every matrix product, compiled for each instruction set. They work on one
// thread and on blocks that fit the cache; gemm.h cuts larger problems down to these.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "eager/prefetch.h"

namespace tapeline {

// The most rows, and the greatest depth, of one Block.
inline constexpr int64_t kMaxBlockExtent = 1024;

inline constexpr std::array<int64_t, kMaxBlockExtent> kConsecutive = [] {
  std::array<int64_t, kMaxBlockExtent> values{};
  for (int64_t i = 0; i < kMaxBlockExtent; ++i) values[i] = i;
  return values;
}();

// On any instruction set.
inline constexpr int64_t kWidestPanelBytes = 256;

// A transposed A is packed in strips of this many rows, which fill a cache line.
template <typename T>
inline constexpr int64_t kStripWidth = 64 / sizeof(T);

// Position i lies `index[i] * stride` elements from the start. With the default index that is a
// plain stride. With a table, a block can walk a convolution's windows where they are.
struct Offsets {
  int64_t stride = 1;
  const int64_t* index = kConsecutive.data();

  int64_t operator[](int64_t i) const { return index[i] * stride; }
};

// C(i, j) = the sum over k of A(i, k) * B(k, j). If `accumulate`, that sum times `sign` is added
// to the old C(i, j). No extent is zero.
template <typename T>
struct Block {
  int64_t rows = 0, columns = 0, depth = 0;
  const T* a = nullptr;  // A(i, k) is a[a_rows[i] + a_depth[k]].
  Offsets a_rows, a_depth;
  const T* b = nullptr;  // B(k, j) is b[k * b_stride + j].
  int64_t b_stride = 0;
  T* c = nullptr;  // C(i, j) is c[c_rows[i] + j].
  Offsets c_rows;
  T sign = 1;
  bool accumulate = false;
  bool c_is_cold = false;  // Whether C is worth fetching ahead.
};

// Fetches C for the tile after the one at row `first`, and at the start for both.
template <int kRows, int kColumns, typename T>
[[gnu::always_inline]] inline void PrefetchRowsOfC(const Block<T>& block, int64_t first) {
  const int64_t end = std::min<int64_t>(2 * kRows, block.rows - first);
  for (int64_t i = first == 0 ? 0 : kRows; i < end; ++i) {
    const T* const row = block.c + block.c_rows[first + i];
    Prefetch<kColumns * sizeof(T)>(row);
    Prefetch<1>(row + kColumns - 1);
  }
}

// The ways to compute a Block.
enum class GemmMethod {
  // Takes up to `panel_width` columns.
  kTiles,
  // Takes up to `narrow_width` columns, and fills the vectors by taking the depth in groups. A is
  // contiguous within a group, and B(k, j) is b[k / group * b_stride + j * group + k % group].
  kNarrowTiles,
  // For few columns, when both operands are contiguous in k: A(i, k) is a[a_rows[i] + k] and
  // B(k, j) is b[j * b_stride + k]. The depth is not limited.
  kDots,
};

// The sizes that an instruction set gives the methods, in elements.
struct GemmHardware {
  int64_t element_size;  // In bytes.
  int64_t lanes, panel_width;
  int64_t group, narrow_width;
  bool can_pack_in_tiles;
};

template <typename T>
struct Microkernels : GemmHardware {
  void Multiply(GemmMethod method, const Block<T>& block) const {
    methods[static_cast<int>(method)](block);
  }

  void (*methods[3])(const Block<T>& block);

  // Tiles for a whole panel, more than six rows and an A that is contiguous in k. The first tile
  // packs B into `panel` for the others, while it would wait for memory. Needs `can_pack_in_tiles`.
  void (*pack_and_multiply)(const Block<T>& block, T* panel);

  // to[i * to_stride + j] = from[i * row_stride + j * column_stride].
  void (*pack)(const T* from, int64_t row_stride, int64_t column_stride, int64_t rows,
               int64_t columns, T* to, int64_t to_stride);

  // Cuts the first `strips * width` columns of a matrix with contiguous rows into dense matrices of
  // `width` columns, one after another. The width is a multiple of `lanes`.
  void (*pack_strips)(const T* from, int64_t row_stride, int64_t rows, int64_t strips,
                      int64_t width, T* to);

  // Lays out the B of narrow tiles, with a stride of `group * lanes`.
  void (*pack_groups)(const T* from, int64_t row_stride, int64_t column_stride, int64_t rows,
                      int64_t columns, T* to);

  // to[i] = first[i] + parts[i] + parts[stride + i] + ..., with `count` parts, added in that order.
  // `to` may be `first`.
  void (*add_parts)(const T* first, const T* parts, int64_t count, int64_t stride, int64_t size,
                    T* to);
};

// The best ones for this processor. T is float or double.
template <typename T>
const Microkernels<T>& GetMicrokernels();
template <>
const Microkernels<float>& GetMicrokernels();
template <>
const Microkernels<double>& GetMicrokernels();

}  // namespace tapeline

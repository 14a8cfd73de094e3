#include "eager/elementwise/box.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace tapeline {
namespace {

// Every processor that we run on has 16-byte vectors, and moving data gains little from wider ones.
constexpr int kVectorBytes = 16;

struct BoxAxis {
  int64_t extent;
  int64_t from;
  int64_t to;
};

// Elements are moved as unsigned integers, whatever they are.
template <typename Bits>
struct BoxMover {
  using T [[gnu::may_alias]] = Bits;
  using Vector [[gnu::vector_size(kVectorBytes)]] = Bits;
  static constexpr int kLanes = kVectorBytes / sizeof(Bits);

  static constexpr auto kAll = std::make_integer_sequence<int, kLanes>();

  static Vector Load(const T* from) {
    Vector v;
    std::memcpy(&v, from, kVectorBytes);
    return v;
  }

  static void Store(Vector v, T* to) { std::memcpy(to, &v, kVectorBytes); }

  // Interleaves the lower or the upper halves of two vectors.
  template <int kHalf, int... kLane>
  static Vector Zip(Vector a, Vector b, std::integer_sequence<int, kLane...> /*lanes*/) {
    return __builtin_shufflevector(a, b, (kHalf * kLanes / 2 + kLane / 2 + kLane % 2 * kLanes)...);
  }

  template <int... kLane>
  static Vector Reversed(Vector v, std::integer_sequence<int, kLane...> /*lanes*/) {
    return __builtin_shufflevector(v, v, (kLanes - 1 - kLane)...);
  }

  // The second load starts one element early, so that it ends on the last one that is wanted.
  template <int... kLane>
  static Vector LoadAlternate(const T* from, std::integer_sequence<int, kLane...> /*lanes*/) {
    return __builtin_shufflevector(Load(from), Load(from + kLanes - 1),
                                   (2 * kLane + (2 * kLane >= kLanes ? 1 : 0))...);
  }

  static void TransposeSquare(const T* from, int64_t from_step, T* to, int64_t to_step) {
    Vector rows[kLanes];
#pragma GCC unroll 16
    for (int i = 0; i < kLanes; ++i) rows[i] = Load(from + i * from_step);
#pragma GCC unroll 4
    for (int round = 1; round < kLanes; round *= 2) {
      Vector zipped[kLanes];
#pragma GCC unroll 8
      for (int i = 0; i < kLanes / 2; ++i) {
        zipped[2 * i] = Zip<0>(rows[i], rows[i + kLanes / 2], kAll);
        zipped[2 * i + 1] = Zip<1>(rows[i], rows[i + kLanes / 2], kAll);
      }
#pragma GCC unroll 16
      for (int i = 0; i < kLanes; ++i) rows[i] = zipped[i];
    }
#pragma GCC unroll 16
    for (int i = 0; i < kLanes; ++i) Store(rows[i], to + i * to_step);
  }

  // Calls `step` at multiples of the vector's length, with a last one that may overlap.
  template <typename Step>
  static void ForVectors(int64_t extent, Step step) {
    for (int64_t i = 0; i < extent - kLanes; i += kLanes) step(i);
    step(extent - kLanes);
  }

  static void Transpose(const T* from, T* to, BoxAxis rows, BoxAxis columns) {
    ForVectors(columns.extent, [&](int64_t c) {
      ForVectors(rows.extent, [&](int64_t r) {
        TransposeSquare(from + r + c * columns.from, columns.from, to + r * rows.to + c, rows.to);
      });
    });
  }

  // To a contiguous row of at least one vector.
  static void Row(const T* __restrict from, int64_t step, T* __restrict to, int64_t extent) {
    if (step == 1 && extent > 16 * kLanes) {
      CopyRow(from, to, extent * sizeof(T));
    } else if (step == 1) {
      ForVectors(extent, [&](int64_t i) { Store(Load(from + i), to + i); });
    } else if (step == 0 && extent > 16 * kLanes && *from == 0) {
      std::memset(to, 0, extent * sizeof(T));
    } else if (step == 0) {
      const Vector filler = Vector{} + *from;
#pragma GCC unroll 4
      for (int64_t i = 0; i < extent - kLanes; i += kLanes) Store(filler, to + i);
      Store(filler, to + extent - kLanes);
    } else if (step == -1) {
      ForVectors(extent,
                 [&](int64_t i) { Store(Reversed(Load(from - i - kLanes + 1), kAll), to + i); });
    } else if (step == 2 && sizeof(T) >= 4 && extent > 16 * kLanes) {
      AlternatesCopier(sizeof(T))(from, step, to, extent);
    } else if (step == 2) {
      ForVectors(extent, [&](int64_t i) { Store(LoadAlternate(from + 2 * i, kAll), to + i); });
    } else {
#pragma GCC unroll 4
      for (int64_t i = 0; i < extent; ++i) to[i] = from[i * step];
    }
  }

  static void AnyRow(const void* from, int64_t step, void* to, int64_t extent) {
    Plane(static_cast<const T*>(from), static_cast<T*>(to), {1, 0, 0}, {extent, step, 1});
  }

  [[gnu::flatten]] static void Plane(const T* from, T* to, BoxAxis rows, BoxAxis columns) {
    // In a packed block, whole vectors may be stored for a short row: the next mends the excess.
    if (columns.to == 1 && columns.from == 0 && rows.to == columns.extent &&
        columns.extent <= 2 * kLanes) {
      const int64_t second = columns.extent > kLanes ? kLanes : 0;
#pragma GCC unroll 4
      for (; rows.extent > kLanes; --rows.extent, from += rows.from, to += rows.to) {
        const Vector filler = Vector{} + *from;
        Store(filler, to);
        Store(filler, to + second);
      }
    }
    if (columns.to == 1 && columns.extent >= kLanes) {
      if (rows.from == 1 && rows.extent >= kLanes && columns.from != 0 && columns.from != 1) {
        return Transpose(from, to, rows, columns);
      }
      for (int64_t r = 0; r < rows.extent; ++r) {
        Row(from + r * rows.from, columns.from, to + r * rows.to, columns.extent);
      }
      return;
    }
    if (rows.extent > columns.extent) std::swap(rows, columns);
    for (int64_t r = 0; r < rows.extent; ++r, from += rows.from, to += rows.to) {
#pragma GCC unroll 4
      for (int64_t c = 0; c < columns.extent; ++c) to[c * columns.to] = from[c * columns.from];
    }
  }

  static void Box(const void* from, void* to, const BoxAxis* axes, int rank) {
    const auto* source = static_cast<const T*>(from);
    auto* target = static_cast<T*>(to);
    if (rank == 2) return Plane(source, target, axes[0], axes[1]);
    for (int64_t i = 0; i < axes->extent; ++i) {
      Box(source + i * axes->from, target + i * axes->to, axes + 1, rank - 1);
    }
  }
};

// Moves next to the last axis the one that makes the best plane with it: the source's contiguous
// one if there is a transposition, and otherwise the longest.
void ChooseRows(BoxAxis* axes, int rank) {
  const bool transposes = axes[rank - 1].from != 0 && axes[rank - 1].from != 1;
  const auto merit = [&](const BoxAxis& a) {
    return std::pair(transposes && a.from == 1, a.extent);
  };
  for (int i = 0; i < rank - 2; ++i) {
    if (merit(axes[i]) > merit(axes[rank - 2])) std::swap(axes[i], axes[rank - 2]);
  }
}

}  // namespace

RowCopier ChooseRowCopier(int64_t step, int element_size) {
  if (step == 2 && element_size >= 4) return AlternatesCopier(element_size);
  constexpr RowCopier kCopiers[] = {BoxMover<uint8_t>::AnyRow, BoxMover<uint16_t>::AnyRow,
                                    BoxMover<uint32_t>::AnyRow, BoxMover<uint64_t>::AnyRow};
  return kCopiers[std::countr_zero<unsigned>(element_size)];
}

void CopyBox(StridedBytes from, StridedBytes to, DimSpan extents, int element_size) {
  BoxAxis padded[kMaxRank + 2];
  padded[0] = padded[1] = {1, 0, 0};
  BoxAxis* end = padded + 2;
  for (size_t i = 0; i < extents.size(); ++i) {
    if (extents[i] == 1) continue;
    BoxAxis axis = {extents[i], from.strides[i], to.strides[i]};
    if (end[-1].from == axis.from * axis.extent && end[-1].to == axis.to * axis.extent) {
      axis.extent *= (--end)->extent;
    }
    *end++ = axis;
  }
  BoxAxis* axes = std::min(padded + 2, end - 2);
  const int rank = static_cast<int>(end - axes);
  ChooseRows(axes, rank);
  switch (element_size) {
    case 1:
      return BoxMover<uint8_t>::Box(from.data, to.data, axes, rank);
    case 2:
      return BoxMover<uint16_t>::Box(from.data, to.data, axes, rank);
    case 4:
      return BoxMover<uint32_t>::Box(from.data, to.data, axes, rank);
    default:
      return BoxMover<uint64_t>::Box(from.data, to.data, axes, rank);
  }
}

}  // namespace tapeline

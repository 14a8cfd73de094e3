#include "eager/convolution/winograd_transforms.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/convolution/winograd_transforms.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "eager/gemm/first_lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

using Vector = VectorOf<float>;
using Channels = FirstLanes<float>;
constexpr hn::ScalableTag<float> kTag;

template <int kSize>
struct Line {
  Vector at[kSize];
};

// Each transform in one dimension. In two, it is applied to the columns and then to the rows.
HWY_INLINE Line<4> InputToPoints(const Line<4>& line) {
  const auto& [a, b, c, d] = line.at;
  return {a - c, b + c, c - b, b - d};
}
HWY_INLINE Line<4> FilterToPoints(const Line<3>& line) {
  const auto& [a, b, c] = line.at;
  const Vector half = hn::Set(kTag, 0.5f);
  return {a, (a + c + b) * half, (a + c - b) * half, c};
}
HWY_INLINE Line<2> PointsToOutput(const Line<4>& line) {
  const auto& [a, b, c, d] = line.at;
  return {a + b + c, b - c - d};
}
HWY_INLINE Line<3> PointsToFilter(const Line<4>& line) {
  const auto& [a, b, c, d] = line.at;
  const Vector half = hn::Set(kTag, 0.5f);
  return {a + (b + c) * half, (b - c) * half, (b + c) * half + d};
}
HWY_INLINE Line<4> OutputToPoints(const Line<2>& line) {
  const auto& [a, b] = line.at;
  return {a, a + b, a - b, hn::Neg(b)};
}

template <int kFrom, int kTo, typename Load, typename Store>
HWY_INLINE void Transform(Line<kTo> (*transform)(const Line<kFrom>&), const Load& load,
                          const Store& store) {
  Line<kFrom> rows[kTo];
  TL_UNROLLED for (int j = 0; j < kFrom; ++j) {
    Line<kFrom> column;
    TL_UNROLLED for (int i = 0; i < kFrom; ++i) column.at[i] = load(i, j);
    const Line<kTo> transformed = transform(column);
    TL_UNROLLED for (int i = 0; i < kTo; ++i) rows[i].at[j] = transformed.at[i];
  }
  TL_UNROLLED for (int i = 0; i < kTo; ++i) {
    const Line<kTo> transformed = transform(rows[i]);
    TL_UNROLLED for (int j = 0; j < kTo; ++j) store(i, j, transformed.at[j]);
  }
}

// Some channels of one tile, or of one row of a filter.
struct Item {
  // Calls visit(c, lanes, has) for each vector of channels, where has(i, j) tells whether a
  // position of the kSize square exists. Most items are whole, and get a copy of the code without
  // tests.
  template <int kSize, typename Visitor>
  HWY_INLINE void ForEachVector(const Visitor& visit) const {
    constexpr uint32_t kAll = (1 << kSize) - 1;
    const auto loop = [&](const auto& has) HWY_ATTR {
      for (int64_t c = 0; c < channels; c += kLanesOf<float>) visit(c, Channels(channels - c), has);
    };
    if ((rows & columns & kAll) == kAll) return loop([](int, int) { return true; });
    loop([&](int i, int j) { return (rows >> i & columns >> j & 1) != 0; });
  }

  HWY_INLINE int64_t Offset(int i, int j) const {
    return start + i * row_stride + j * column_stride;
  }
  HWY_INLINE float* Point(int i, int j) const { return points + (4 * i + j) * point_stride; }

  int64_t channels;
  int64_t start, row_stride, column_stride;
  uint32_t rows, columns;  // A bit for each that exists.
  float* points;
  int64_t point_stride;
};

// The bits of the four positions from `first` on that lie in [0, size).
HWY_INLINE uint32_t InsideBits(int64_t first, int64_t size) {
  const auto below = [&](int64_t end) {
    return (1u << std::clamp<int64_t>(end - first, 0, 4)) - 1;
  };
  return below(size) & ~below(0);
}

template <typename Visitor>
HWY_INLINE void ForEachItem(const TileGrid grid, const TileRun run, const Points points,
                            const Visitor& visit) {
  int64_t column = run.first % grid.columns, row = run.first / grid.columns % grid.rows;
  int64_t image = run.first / grid.columns / grid.rows;
  for (int64_t tile = 0; tile < run.tiles; ++tile) {
    const int64_t y = grid.top + 2 * row, x = grid.left + 2 * column;
    const int64_t start = ((image * grid.height + y) * grid.width + x) * grid.channels;
    visit(Item{run.channels, start, grid.width * grid.channels, grid.channels,
               InsideBits(y, grid.height), InsideBits(x, grid.width),
               points.data + tile * points.item_stride, points.point_stride});
    if (++column < grid.columns) continue;
    column = 0;
    if (++row < grid.rows) continue;
    row = 0;
    ++image;
  }
}

template <typename Visitor>
HWY_INLINE void ForEachItem(const FilterBlock block, const Points points, const Visitor& visit) {
  for (int64_t row = 0; row < block.rows; ++row) {
    visit(Item{block.columns, row * block.row_stride, 3 * block.tap_stride, block.tap_stride, 7, 7,
               points.data + row * points.item_stride, points.point_stride});
  }
}

template <int kSize, Line<4> (*kTransform)(const Line<kSize>&), typename... Where>
HWY_FLATTEN void Enter(const Where&... where, const float* from, Points to) {
  ForEachItem(where..., to, [&](const Item& item) HWY_ATTR {
    item.ForEachVector<kSize>([&](int64_t c, Channels lanes, const auto& has) HWY_ATTR {
      const auto load = [&](int i, int j) HWY_ATTR {
        return has(i, j) ? lanes.Load(from + item.Offset(i, j) + c) : hn::Zero(kTag);
      };
      Transform(kTransform, load, [&](int i, int j, Vector v) HWY_ATTR {
        hn::StoreU(v, kTag, item.Point(i, j) + c);
      });
    });
  });
}

template <int kSize, Line<kSize> (*kTransform)(const Line<4>&), typename... Where>
HWY_FLATTEN bool Leave(const Where&... where, Points from, float* to) {
  Vector zeros = hn::Zero(kTag);  // Any infinity or NaN, times zero, leaves a NaN here.
  ForEachItem(where..., from, [&](const Item& item) HWY_ATTR {
    Vector sum = hn::Zero(kTag);
    item.ForEachVector<kSize>([&](int64_t c, Channels lanes, const auto& has) HWY_ATTR {
      const auto store = [&](int i, int j, Vector v) HWY_ATTR {
        if (has(i, j)) lanes.Store(v, to + item.Offset(i, j) + c);
        sum += v;
      };
      Transform(
          kTransform, [&](int i, int j) HWY_ATTR { return lanes.Load(item.Point(i, j) + c); },
          store);
    });
    zeros = hn::MulAdd(sum, hn::Zero(kTag), zeros);
  });
  return hn::AllFalse(kTag, hn::IsNaN(zeros));
}

void WeighRows(const float* matrix, int64_t rows, int64_t columns, float* sums) {
  for (int64_t i = 0; i < rows; ++i, matrix += columns) {
    Vector sum = hn::Zero(kTag);
    for (int64_t j = 0; j < columns; j += kLanesOf<float>) {
      sum += hn::Abs(Channels(columns - j).Load(matrix + j));
    }
    sums[i] = hn::GetLane(hn::SumOfLanes(kTag, sum));
  }
}

void WeighColumns(const float* matrix, int64_t rows, int64_t columns, float* sums) {
  constexpr int64_t kRows = 8;
  for (int64_t first = 0; first < rows; first += kRows) {
    for (int64_t j = 0; j < columns; j += kLanesOf<float>) {
      const Channels lanes(columns - j);
      Vector sum = first == 0 ? hn::Zero(kTag) : lanes.Load(sums + j);
      for (int64_t i = first; i < std::min(first + kRows, rows); ++i) {
        sum += hn::Abs(lanes.Load(matrix + i * columns + j));
      }
      lanes.Store(sum, sums + j);
    }
  }
}

constexpr WinogradTransforms kTransforms = {Enter<4, InputToPoints, TileGrid, TileRun>,
                                            Enter<3, FilterToPoints, FilterBlock>,
                                            Leave<2, PointsToOutput, TileGrid, TileRun>,
                                            Leave<3, PointsToFilter, FilterBlock>,
                                            Enter<2, OutputToPoints, TileGrid, TileRun>,
                                            WeighRows,
                                            WeighColumns};

const WinogradTransforms* Transforms() { return &kTransforms; }

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {

HWY_EXPORT(Transforms);

const WinogradTransforms& GetWinogradTransforms() { return *HWY_DYNAMIC_DISPATCH(Transforms)(); }

}  // namespace tapeline
#endif

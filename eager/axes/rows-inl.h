// Vectorised loops over a contiguous row of floats. A loop's body is a generic lambda, which is
// given a cursor on a whole vector or on the row's ragged end. Include this after hwy/highway.h in
// a file that Highway compiles for each target, and mark the function that loops HWY_FLATTEN.

#if defined(TAPELINE_EAGER_AXES_ROWS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TAPELINE_EAGER_AXES_ROWS_INL_H_
#undef TAPELINE_EAGER_AXES_ROWS_INL_H_
#else
#define TAPELINE_EAGER_AXES_ROWS_INL_H_
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <type_traits>
#include <utility>

#include "eager/axes/reduce.h"
#include "eager/gemm/first_lanes-inl.h"
#include "eager/kernels/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {

template <typename T>
struct WholeCursor {
  Simd<T> Load(const T* row) const { return Simd<T>::Load(row + at); }
  void Store(Simd<T> v, T* row) const { v.Store(row + at); }
  void Prefetch(const T* row) const { __builtin_prefetch(row + at); }

  int64_t at;
};

template <typename T>
struct EndCursor {
  Simd<T> Load(const T* row) const { return {lanes.Load(row + at)}; }
  void Store(Simd<T> v, T* row) const { lanes.Store(v.raw, row + at); }
  void Prefetch(const T* /*row*/) const {}

  int64_t at;
  FirstLanes<T> lanes;
};

template <typename T, typename Body>
void ForEachVector(int64_t n, Body body) {
  int64_t at = 0;
  for (; at + kLanesOf<T> <= n; at += kLanesOf<T>) body(WholeCursor<T>{at});
  if (at < n) body(EndCursor<T>{at, FirstLanes<T>(n - at)});
}

template <Combiner kCombiner>
struct Combining {
  template <typename T>
  static Simd<T> Identity() {
    return Simd<T>::Broadcast(IdentityOf<kCombiner, T>());
  }

  template <typename T>
  static Simd<T> Apply(Simd<T> a, Simd<T> b) {
    if constexpr (kCombiner == Combiner::kSum) return a + b;
    if constexpr (kCombiner == Combiner::kProd) return a * b;
    if constexpr (kCombiner == Combiner::kMax) return formulas::Maximum(a, b);
    if constexpr (kCombiner == Combiner::kMin) return formulas::Minimum(a, b);
  }
};

using Adding = Combining<Combiner::kSum>;

// The lanes of `v`, each taken from the lane whose number `source` computes from its own.
template <typename T, typename Source>
Simd<T> PermuteLanes(Simd<T> v, Source source) {
  const typename Simd<T>::Tag d;
  const hn::RebindToSigned<decltype(d)> di;
  return {hn::TableLookupLanes(v.raw, hn::IndicesFromVec(d, source(di, hn::Iota(di, 0))))};
}

// Every lane of the result combines all the lanes of `v`.
template <typename Op, typename T, int kDistance = kLanesOf<T> / 2>
Simd<T> FoldLanes(Simd<T> v) {
  if constexpr (kDistance == 0) {
    return v;
  } else {
    const auto partner = [](auto di, auto lane) HWY_ATTR { return lane ^ hn::Set(di, kDistance); };
    return FoldLanes<Op, T, kDistance / 2>(Op::Apply(v, PermuteLanes(v, partner)));
  }
}

// The array of `function(k)`, written out so that it can stay in registers.
template <size_t kSize, typename Function>
auto Tabulate(Function function) {
  return [&]<size_t... k>(std::index_sequence<k...>)
             HWY_ATTR { return std::array{function(k)...}; }(std::make_index_sequence<kSize>());
}

// Combines, over a row, each of the vectors in the array that `terms` gives for a cursor. Three
// levels of partial results hide the latency of an addition, and keep rounding errors small.
template <typename Op, typename T, typename Terms>
auto FoldEach(int64_t n, Terms terms) {
  using Array = decltype(terms(WholeCursor<T>{}));
  constexpr int64_t kLanes = kLanesOf<T>;
  const Simd<T> identity = Op::template Identity<T>();
  constexpr size_t kSize = std::tuple_size_v<Array>;
  const auto combine = [](const Array& a, const Array& b) HWY_ATTR {
    return Tabulate<kSize>([&](size_t k) HWY_ATTR { return Op::Apply(a[k], b[k]); });
  };
  const auto pair = [&](int64_t at) HWY_ATTR {
    const Array first = terms(WholeCursor<T>{at});
    return combine(first, terms(WholeCursor<T>{at + kLanes}));
  };

  const Array none = Tabulate<kSize>([&](size_t) HWY_ATTR { return identity; });
  Array total = none;
  int64_t at = 0;
  while (n - at >= 4 * kLanes) {
    Array part = none;
    for (const int64_t end = std::min(n, at + 256 * kLanes); end - at >= 4 * kLanes;
         at += 4 * kLanes) {
      const Array first = pair(at);
      part = combine(part, combine(first, pair(at + 2 * kLanes)));
    }
    total = combine(total, part);
  }
  for (; n - at >= kLanes; at += kLanes) total = combine(total, terms(WholeCursor<T>{at}));
  if (at < n) {
    const Array last = terms(EndCursor<T>{at, FirstLanes<T>(n - at)});
    const SimdMask<T> inside{hn::FirstN(typename Simd<T>::Tag(), n - at)};
    total = combine(total, Tabulate<kSize>([&](size_t k) HWY_ATTR {
                      return Select(inside, last[k], identity);
                    }));
  }
  return Tabulate<kSize>([&](size_t k) HWY_ATTR { return FoldLanes<Op>(total[k]); });
}

// The same for a single vector. The result is in every lane.
template <typename Op, typename T, typename Term>
Simd<T> Fold(int64_t n, Term term) {
  return FoldEach<Op, T>(n, [&](auto cursor) HWY_ATTR { return std::array{term(cursor)}; })[0];
}

template <typename Op, typename T>
Simd<T> FoldRow(const T* x, int64_t n) {
  return Fold<Op, T>(n, [x](auto cursor) HWY_ATTR { return cursor.Load(x); });
}

template <typename T>
T FirstLane(Simd<T> v) {
  return hn::GetLane(v.raw);
}

// As many floats or doubles as a vector of doubles holds.
template <typename T>
Simd<double> LoadWide(const T* from) {
  const Simd<double>::Tag d;
  if constexpr (std::is_same_v<T, double>) {
    return Simd<double>::Load(from);
  } else {
    return {hn::PromoteTo(d, hn::LoadU(hn::Rebind<T, decltype(d)>(), from))};
  }
}

template <typename T>
void StoreNarrow(Simd<double> v, T* to) {
  const hn::Rebind<T, Simd<double>::Tag> d;
  if constexpr (std::is_same_v<T, double>) {
    v.Store(to);
  } else if constexpr (kLanesOf<double> == 1) {
    *to = static_cast<T>(FirstLane(v));  // Highway's scalar conversion saturates
  } else {
    hn::StoreU(hn::DemoteTo(d, v.raw), d, to);
  }
}

}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

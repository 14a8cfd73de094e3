// Softmax, LogSoftmax, CrossEntropy and their gradients along the last axis.

#include <algorithm>

#include "eager/axes/nest.h"
#include "eager/axes/offsets.h"
#include "eager/elementwise/at_start_up.h"
#include "eager/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/softmax.cc"
#include <hwy/foreach_target.h>

#include "eager/axes/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

// May miss a NaN, which reaches every result by way of the sum.
struct Peak : Combining<Combiner::kMax> {
  template <typename T>
  static Simd<T> Apply(Simd<T> a, Simd<T> b) {
    return Max(a, b);
  }
};

// Short rows are taken a group at a time, one stage after another. A row alone would wait on its
// own folds, and use a whole vector for one logarithm.
constexpr int64_t kMostRows = 16;
constexpr int64_t kGroupElements = 2048;

// A group of rows. `y` may be `x` or `g`.
template <typename T>
struct Rows {
  int64_t count;
  int64_t n;
  const T* x;
  const T* g;
  const int64_t* labels;
  T* y;
};

// Each row's greatest element, and its sum of exp(x - peak). They are kept apart, since adding the
// peak to the logarithm of the sum would lose its digits.
template <typename T>
struct Totals {
  // `keep(cursor, i, weight)` is given those exponentials.
  template <typename Keep>
  void Find(const Rows<T>& rows, Keep keep) {
    const int64_t n = rows.n;
    for (int64_t i = 0; i < rows.count; ++i) peak[i] = FirstLane(FoldRow<Peak>(rows.x + i * n, n));
    for (int64_t i = 0; i < rows.count; ++i) {
      const T* const x = rows.x + i * n;
      const Simd<T> shift = Simd<T>::Broadcast(peak[i]);
      sum[i] = FirstLane(Fold<Adding, T>(n, [&](auto cursor) HWY_ATTR {
        cursor.Prefetch(x + rows.count * n);  // while the processor is busy with arithmetic
        const Simd<T> weight = formulas::ExpOfNonPositive(cursor.Load(x) - shift);
        keep(cursor, i, weight);
        return weight;
      }));
    }
  }

  // The same, with the logarithms in place of the sums.
  void FindLogs(const Rows<T>& rows) {
    std::fill_n(sum, kMostRows, 1);
    Find(rows, [](auto&&...) {});
    for (int64_t i = 0; i < rows.count; i += kLanesOf<T>) {
      formulas::Log(Simd<T>::Load(sum + i)).Store(sum + i);
    }
  }

  T peak[kMostRows];
  T sum[kMostRows];
};

// The totals, with the exponentials. Short rows of those are kept a whole number of vectors apart,
// because a load stalls if its vector overlaps another that was just stored.
template <typename T>
struct Weights : Totals<T> {
  explicit Weights(const Rows<T>& rows)
      : first(rows.count > 1 ? buffer : rows.y),
        stride(DivideUp(rows.n, kLanesOf<T>) * kLanesOf<T>) {
    this->Find(rows, [to = first, step = stride](auto cursor, int64_t i, Simd<T> weight)
                         HWY_ATTR { cursor.Store(weight, to + i * step); });
  }

  const T* row(int64_t i) const { return first + i * stride; }

  // Writes `scale` times the softmax of a row.
  void Write(const Rows<T>& rows, int64_t i, T scale) const {
    const Simd<T> factor = Simd<T>::Broadcast(scale / this->sum[i]);
    ForEachVector<T>(rows.n, [&, from = row(i)](auto cursor) HWY_ATTR {
      cursor.Store(cursor.Load(from) * factor, rows.y + i * rows.n);
    });
  }

  HWY_ALIGN T buffer[kGroupElements + kMostRows * kLanesOf<T>];
  T* first;
  int64_t stride;
};

struct Softmax {
  template <typename T>
  static void Apply(const Rows<T>& rows) {
    const Weights<T> weights(rows);
    for (int64_t i = 0; i < rows.count; ++i) weights.Write(rows, i, 1);
  }
};

struct LogSoftmax {
  template <typename T>
  static void Apply(const Rows<T>& rows) {
    Totals<T> totals;
    totals.FindLogs(rows);
    for (int64_t i = 0; i < rows.count; ++i) {
      const Simd<T> peak = Simd<T>::Broadcast(totals.peak[i]);
      const Simd<T> log_sum = Simd<T>::Broadcast(totals.sum[i]);
      ForEachVector<T>(rows.n, [&](auto cursor) HWY_ATTR {
        cursor.Store(cursor.Load(rows.x + i * rows.n) - peak - log_sum, rows.y + i * rows.n);
      });
    }
  }
};

struct SoftmaxGrad {
  template <typename T>
  static void Apply(const Rows<T>& rows) {
    for (int64_t at = 0; at < rows.count * rows.n; at += rows.n) {
      const T* const p = rows.x + at;
      const T* const g = rows.g + at;
      const Simd<T> mean = Fold<Adding, T>(
          rows.n, [&](auto cursor) HWY_ATTR { return cursor.Load(g) * cursor.Load(p); });
      ForEachVector<T>(rows.n, [&](auto cursor) HWY_ATTR {
        cursor.Store(cursor.Load(p) * (cursor.Load(g) - mean), rows.y + at);
      });
    }
  }
};

struct LogSoftmaxGrad {
  template <typename T>
  static void Apply(const Rows<T>& rows) {
    for (int64_t at = 0; at < rows.count * rows.n; at += rows.n) {
      const T* const g = rows.g + at;
      const Simd<T> total = FoldRow<Adding>(g, rows.n);
      ForEachVector<T>(rows.n, [&](auto cursor) HWY_ATTR {
        cursor.Store(cursor.Load(g) - formulas::Exp(cursor.Load(rows.x + at)) * total, rows.y + at);
      });
    }
  }
};

struct CrossEntropy {
  template <typename T>
  static void Apply(const Rows<T>& rows) {
    Totals<T> totals;
    totals.FindLogs(rows);
    for (int64_t i = 0; i < rows.count; ++i) {
      rows.y[i] = totals.sum[i] - (rows.x[i * rows.n + rows.labels[i]] - totals.peak[i]);
    }
  }
};

struct CrossEntropyGrad {
  template <typename T>
  static void Apply(const Rows<T>& rows) {
    const Weights<T> weights(rows);
    for (int64_t i = 0; i < rows.count; ++i) {
      const T at_label = (weights.row(i)[rows.labels[i]] / weights.sum[i] - 1) * rows.g[i];
      weights.Write(rows, i, rows.g[i]);
      rows.y[i * rows.n + rows.labels[i]] = at_label;
    }
  }
};

// The rows are passed by value, so that no store can alias them.
template <typename Function, typename T>
HWY_FLATTEN HWY_NOINLINE void ApplyToGroup(Rows<T> rows) {
  Function::Apply(rows);
}

// A gradient's `g` is its last input, and labels are in the scratch memory.
template <typename Function>
absl::Status Run(const KernelArgs& args) {
  const View& x = args.input(0);
  const int64_t n = x.dim(-1);
  const int64_t count = x.size / n;
  const int64_t group = std::clamp<int64_t>(kGroupElements / n, 1, kMostRows);
  const View& g = args.inputs.back();
  const View& y = args.output();
  const auto* const labels = static_cast<const int64_t*>(args.scratch);
  // Losses, and their gradients, have one element for each row.
  const int64_t g_step = g.size == count ? 1 : n;
  const int64_t y_step = y.size == count ? 1 : n;
  VisitFloat(x.dtype, [&]<typename T>() {
    ShareItems(args.threads, count, 2 * n + 128, [&](int64_t begin, int64_t end, int) {
      for (int64_t i = begin; i < end; i += group) {
        ApplyToGroup<Function, T>({std::min(group, end - i), n, x.as<T>() + i * n,
                                   IsFloat(g.dtype) ? g.as<T>() + i * g_step : nullptr,
                                   labels != nullptr ? labels + i : nullptr,
                                   y.as<T>() + i * y_step});
      }
    });
  });
  return absl::OkStatus();
}

template <typename Function>
absl::Status RunWithLabels(const KernelArgs& args) {
  TL_RETURN_IF_ERROR(ResolveIndices(args.input(1), args.input(0).dim(-1),
                                    static_cast<int64_t*>(args.scratch), args.threads));
  return Run<Function>(args);
}

bool IsAlongRows(const Op& op) {
  const Tensor& x = op.input(0);
  const int64_t axis = op.attr(0).as_int();
  return (axis == -1 || axis == x.rank() - 1) && x.dim(-1) <= kLongestFusedRow;
}

template <typename Function>
void DefineRowKernel(const char* op) {
  const DefineKernel kernel(op, {.run = Run<Function>,
                                 .accepts = IsAlongRows,
                                 .contiguous_inputs = kAllInputs,
                                 .widens_halves = true,
                                 .may_overwrite = {0b11}});
}

size_t LabelBytes(const KernelArgs& args) { return args.input(1).size * sizeof(int64_t); }

bool HasLabels(const Op& op) {
  return IsInteger(op.input(1).dtype()) && op.input(0).dim(-1) <= kLongestFusedRow;
}

template <typename Function>
void DefineLossKernel(const char* op) {
  const DefineKernel kernel(op, {.run = RunWithLabels<Function>,
                                 .scratch_size = LabelBytes,
                                 .accepts = HasLabels,
                                 .contiguous_inputs = 0b101,
                                 .widens_halves = true});
}

void DefineSoftmaxFamily() {
  DefineRowKernel<Softmax>("Softmax");
  DefineRowKernel<LogSoftmax>("LogSoftmax");
  DefineRowKernel<SoftmaxGrad>("SoftmaxGrad");
  DefineRowKernel<LogSoftmaxGrad>("LogSoftmaxGrad");
  DefineLossKernel<CrossEntropy>("CrossEntropy");
  DefineLossKernel<CrossEntropyGrad>("CrossEntropyGrad");
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineSoftmaxFamily)
#endif

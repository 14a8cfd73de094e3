// Softmax, LogSoftmax, CrossEntropy and their gradients along the last axis, a row at a time.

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

// What every row function is given. `y` may be `x` or `g`.
template <typename T>
struct Rows {
  int64_t n;
  const T* x;
  const T* g;
  const int64_t* labels;
  T* y;
};

// Writes exp(x - max(x)), and gives its sum.
template <typename T>
Simd<T> WriteWeights(const T* x, int64_t n, T* y) {
  const Simd<T> peak = FoldRow<Peak>(x, n);
  return Fold<Adding, T>(n, [&](auto cursor) HWY_ATTR {
    const Simd<T> weight = formulas::ExpOfNonPositive(cursor.Load(x) - peak);
    cursor.Store(weight, y);
    return weight;
  });
}

// Two parts, because their sum would lose the second's digits when the peak is large.
template <typename T>
struct LogSumExp {
  LogSumExp(const T* x, int64_t n) : peak(FoldRow<Peak>(x, n)) {
    rest = formulas::Log(Fold<Adding, T>(n, [&](auto cursor) HWY_ATTR {
      return formulas::ExpOfNonPositive(cursor.Load(x) - peak);
    }));
  }
  Simd<T> peak;
  Simd<T> rest;
};

template <typename T>
void ScaleRow(T* y, int64_t n, Simd<T> factor) {
  ForEachVector<T>(n, [&](auto cursor) HWY_ATTR { cursor.Store(cursor.Load(y) * factor, y); });
}

struct Softmax {
  template <typename T>
  static void Row(const Rows<T>& rows, int64_t i) {
    T* const y = rows.y + i * rows.n;
    ScaleRow(y, rows.n, Simd<T>::Broadcast(1) / WriteWeights(rows.x + i * rows.n, rows.n, y));
  }
};

struct LogSoftmax {
  template <typename T>
  static void Row(const Rows<T>& rows, int64_t i) {
    const T* const x = rows.x + i * rows.n;
    const LogSumExp<T> total(x, rows.n);
    ForEachVector<T>(rows.n, [&](auto cursor) HWY_ATTR {
      cursor.Store(cursor.Load(x) - total.peak - total.rest, rows.y + i * rows.n);
    });
  }
};

struct SoftmaxGrad {
  template <typename T>
  static void Row(const Rows<T>& rows, int64_t i) {
    const T* const p = rows.x + i * rows.n;
    const T* const g = rows.g + i * rows.n;
    const Simd<T> mean = Fold<Adding, T>(
        rows.n, [&](auto cursor) HWY_ATTR { return cursor.Load(g) * cursor.Load(p); });
    ForEachVector<T>(rows.n, [&](auto cursor) HWY_ATTR {
      cursor.Store(cursor.Load(p) * (cursor.Load(g) - mean), rows.y + i * rows.n);
    });
  }
};

struct LogSoftmaxGrad {
  template <typename T>
  static void Row(const Rows<T>& rows, int64_t i) {
    const T* const log_p = rows.x + i * rows.n;
    const T* const g = rows.g + i * rows.n;
    const Simd<T> total = FoldRow<Adding>(g, rows.n);
    ForEachVector<T>(rows.n, [&](auto cursor) HWY_ATTR {
      cursor.Store(cursor.Load(g) - formulas::Exp(cursor.Load(log_p)) * total, rows.y + i * rows.n);
    });
  }
};

struct CrossEntropy {
  template <typename T>
  static void Row(const Rows<T>& rows, int64_t i) {
    const T* const x = rows.x + i * rows.n;
    const LogSumExp<T> total(x, rows.n);
    rows.y[i] = FirstLane(total.rest) - (x[rows.labels[i]] - FirstLane(total.peak));
  }
};

struct CrossEntropyGrad {
  template <typename T>
  static void Row(const Rows<T>& rows, int64_t i) {
    T* const y = rows.y + i * rows.n;
    const Simd<T> total = WriteWeights(rows.x + i * rows.n, rows.n, y);
    const T at_label = (y[rows.labels[i]] / FirstLane(total) - 1) * rows.g[i];
    ScaleRow(y, rows.n, Simd<T>::Broadcast(rows.g[i]) / total);
    y[rows.labels[i]] = at_label;
  }
};

template <typename Function, typename T>
HWY_FLATTEN HWY_NOINLINE void RunRows(const Rows<T>& shared, int64_t begin, int64_t end) {
  const Rows<T> rows = shared;  // a copy that stores cannot alias
  for (int64_t i = begin; i < end; ++i) Function::Row(rows, i);
}

// A gradient's `g` is its last input, and labels are in the scratch memory.
template <typename Function>
absl::Status Run(const KernelArgs& args) {
  const View& x = args.input(0);
  const int64_t n = x.dim(-1);
  VisitFloat(x.dtype, [&]<typename T>() {
    const Rows<T> rows{n, x.as<T>(), args.inputs.back().as<T>(),
                       static_cast<const int64_t*>(args.scratch), args.output().as<T>()};
    ShareItems(args.threads, x.size / n, 2 * n + 128,
               [&](int64_t begin, int64_t end, int) { RunRows<Function>(rows, begin, end); });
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

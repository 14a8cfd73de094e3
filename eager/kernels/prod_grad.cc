// ProdGrad, which writes each element once. Products are carried in float64. A long row is cut into
// pieces by its length alone, and the elements outside a piece count as one factor.

#include <algorithm>

#include "eager/axes/nest.h"
#include "eager/axes/reduce.h"
#include "eager/elementwise/at_start_up.h"
#include "eager/kernel.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/prod_grad.cc"
#include <hwy/foreach_target.h>

#include "eager/axes/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

constexpr int64_t kPiece = 1024;
constexpr int64_t kLanes = kLanesOf<double>;

// others[i] is `outside` times every factor but the i-th.
void MultiplyOthers(const double* factors, double* others, int64_t n, double outside) {
  double after = 1;
  for (int64_t i = n; i-- > 0; after *= factors[i]) others[i] = after;
  for (int64_t i = 0; i < n; outside *= factors[i++]) others[i] *= outside;
}

template <typename T>
HWY_FLATTEN double ProductOfPiece(const T* x, int64_t n) {
  const int64_t whole = n - n % kLanes;
  double product = FirstLane(Fold<Combining<Combiner::kProd>, double>(
      whole, [x](auto cursor) HWY_ATTR { return LoadWide(x + cursor.at); }));
  for (int64_t i = whole; i < n; ++i) product *= x[i];
  return product;
}

// Each lane is scanned from both ends. The lanes' products and the elements left over are then few.
template <typename T>
HWY_FLATTEN void FillPiece(const T* x, T* out, int64_t n, double outside, T g) {
  if (g == 0) return void(std::fill_n(out, n, T{0}));
  const int64_t lanes = n < 2 * kLanes ? 0 : kLanes, whole = lanes > 0 ? n - n % kLanes : 0;
  alignas(64) double after[kPiece];
  double factors[2 * kLanes], others[2 * kLanes] = {};
  Simd<double> product = Simd<double>::Broadcast(1);
  for (int64_t i = whole - kLanes; i >= 0; i -= kLanes) {
    product.Store(after + i);
    product = product * LoadWide(x + i);
  }
  product.Store(factors);
  for (int64_t i = whole; i < n; ++i) factors[lanes + i - whole] = x[i];
  MultiplyOthers(factors, others, lanes + n - whole, outside);
  for (int64_t i = whole; i < n; ++i) out[i] = static_cast<T>(others[lanes + i - whole] * g);
  product = Simd<double>::Load(others);
  for (int64_t i = 0; i < whole; i += kLanes) {
    StoreNarrow(product * Simd<double>::Load(after + i) * Simd<double>::Broadcast(g), out + i);
    product = product * LoadWide(x + i);
  }
}

int64_t PiecesOfRow(const KernelArgs& args) { return DivideUp(args.input(0).dim(1), kPiece); }

size_t ScratchSize(const KernelArgs& args) {
  const int64_t pieces = PiecesOfRow(args);
  return pieces > 1 ? 2 * args.input(0).dim(0) * pieces * sizeof(double) : 0;
}

template <typename T>
void Run(const KernelArgs& args) {
  const int64_t rows = args.input(0).dim(0), length = args.input(0).dim(1);
  const int64_t pieces = PiecesOfRow(args), count = rows * pieces;
  const T* const x = args.input(0).as<T>();
  // Calls visit(piece, row, its first element, its length).
  const auto for_each_piece = [&](auto visit) {
    ShareItems(args.threads, count, std::min(length, kPiece), [&](int64_t begin, int64_t end, int) {
      for (int64_t row = begin / pieces, i = begin; i < end; ++row) {
        for (int64_t at = (i - row * pieces) * kPiece; at < length && i < end; at += kPiece) {
          visit(i++, row, row * length + at, std::min(kPiece, length - at));
        }
      }
    });
  };
  auto* const outside = static_cast<double*>(args.scratch);
  if (pieces > 1) {
    double* const products = outside + count;
    for_each_piece([&](int64_t i, int64_t, int64_t at, int64_t n)
                       HWY_ATTR { products[i] = ProductOfPiece(x + at, n); });
    for (int64_t i = 0; i < count; i += pieces)
      MultiplyOthers(products + i, outside + i, pieces, 1);
  }
  for_each_piece([&](int64_t i, int64_t row, int64_t at, int64_t n) HWY_ATTR {
    FillPiece(x + at, args.output().as<T>() + at, n, pieces > 1 ? outside[i] : 1,
              args.input(1).as<T>()[row]);
  });
}

absl::Status RunProdGrad(const KernelArgs& args) {
  VisitFloat(args.output().dtype, [&]<typename T>() { Run<T>(args); });
  return absl::OkStatus();
}

void DefineProdGrad() {
  const DefineKernel kernel("ProdGrad", {.run = RunProdGrad,
                                         .scratch_size = ScratchSize,
                                         .contiguous_inputs = kAllInputs,
                                         .widens_halves = true});
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineProdGrad)
#endif

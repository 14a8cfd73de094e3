// Gradients of reductions and cumulative ops. Those of products never divide, so zeros are safe.

#include "gradients/rule.h"
#include "ops/axes.h"
#include "ops/math.h"
#include "ops/scans.h"

namespace tapeline {
namespace {

// A tensor shaped like a reduction's result, with the reduced axes put back so that it broadcasts.
Expr KeepDims(const Forward& f, const Expr& y) {
  const Attr& axes = f.attr(0);
  return axes.is_none() || f.attr(1).as_bool() ? y : Call<"ExpandDims">(y, axes);
}

Expr SumGradient(const Forward& f, const Expr& g) {
  return BroadcastTo(KeepDims(f, g), f.input_shape(0));
}

// How many elements went into each result.
Expr ReducedCount(const Forward& f, DType dtype) {
  const ShapeArg shape = f.input_shape(0);
  const Attr& axes = f.attr(0);
  if (shape.is_static) return f.builder().IntScalar(CountAlong(shape.dims, axes), dtype);
  if (axes.is_none()) return Cast(Call<"Prod">(shape.dynamic), dtype);
  Expr count = f.builder().IntScalar(1, DType::kInt64);
  for (const int64_t axis : axes.as_ints()) {
    count =
        count * Reshape(SliceAxis(shape.dynamic, 0, axis, axis == -1 ? kToEnd : axis + 1), Dims{});
  }
  return Cast(count, dtype);
}

Expr MeanGradient(const Forward& f, const Expr& g) {
  const Expr wide = Widen(g);
  return SumGradient(f, Cast(wide / ReducedCount(f, wide.dtype()), g.dtype()));
}

// The elements that tie for the extreme share the gradient equally.
Expr ExtremeGradient(const Forward& f, const Expr& g) {
  const Expr wide = Widen(KeepDims(f, g));
  const Expr chosen = Equal(f.input(0), KeepDims(f, f.output()));
  const Expr ties = Call<"Sum">(Cast(chosen, wide.dtype()), f.attr(0), true);
  return Select(chosen, Cast(wide / ties, g.dtype()), 0.0);
}

Expr ProdGradient(const Forward& f, const Expr& g) {
  const DimSpan dims = f.input_dims(0);
  const int rank = static_cast<int>(dims.size());
  const uint32_t mask = AxisMask(f.attr(0), rank);
  Dims order;  // the reduced axes come last, and are then made one
  Dims inverse(rank);
  for (const bool reduced : {false, true}) {
    for (int axis = 0; axis < rank; ++axis) {
      if (HasAxis(mask, axis) != reduced) continue;
      inverse[axis] = std::ssize(order);
      order.push_back(axis);
    }
  }
  const Expr moved = Transpose(f.input(0), order);
  const Expr rows = Reshape(moved, Dims{g.size(), CountAlong(dims, f.attr(0))});
  const Expr gradient = Call<"ProdGrad">(rows, Reshape(g, Dims{g.size()}));
  return Transpose(Reshape(gradient, moved.dims()), inverse);
}

int ScanAxis(const Forward& f) {
  return FromFront(f.attr(0).as_int(), static_cast<int>(f.input_dims(0).size()));
}

// The part of a cumulative op's gradient that lines up with its input.
Expr InputAligned(const Forward& f, const Expr& g) {
  return f.attr(1).as_bool() ? WithoutInitial(g, ScanAxis(f), f.attr(2).as_bool()) : g;
}

Expr CumSumGradient(const Forward& f, const Expr& g) {
  return Call<"CumSum">(InputAligned(f, g), f.attr(0), false, !f.attr(2).as_bool());
}

Expr CumProdGradient(const Forward& f, const Expr& g) {
  const int axis = ScanAxis(f);
  const bool reverse = f.attr(2).as_bool();
  const Expr x = Widen(f.input(0));
  const Expr after = Call<"LinearRecurrence">(Widen(InputAligned(f, g)),
                                              WithoutInitial(x, axis, reverse), axis, !reverse);
  return Cast(Chain(ProductBefore(x, axis, reverse), after), g.dtype());
}

void RecurrenceGradients(const Forward& f, const Exprs& g, Exprs& grads) {
  const int axis = ScanAxis(f);
  const bool reverse = f.attr(1).as_bool();
  const Expr dx = Call<"LinearRecurrence">(g[0], f.input(1), axis, !reverse);
  if (f.needs(0)) grads[0] = dx;
  if (f.needs(1)) {
    grads[1] = Chain(WithoutFinal(f.output(), axis, reverse), WithoutInitial(dx, axis, reverse));
  }
}

const DefineGradient kSum("Sum", {{kReadsNothing, SumGradient}}, kAnyShape);
const DefineGradient kMean("Mean", {{kReadsNothing, MeanGradient}}, kAnyShape);
const DefineGradient kMax("Max", {{In(0) | Out(), ExtremeGradient}}, kAnyShape);
const DefineGradient kMin("Min", {{In(0) | Out(), ExtremeGradient}}, kAnyShape);
const DefineGradient kProd("Prod", {{In(0), ProdGradient}});
const DefineGradient kCumSum("CumSum", {{kReadsNothing, CumSumGradient}});
const DefineGradient kCumProd("CumProd", {{In(0), CumProdGradient}});
const DefineJointGradient kRecurrence("LinearRecurrence", {In(1) | Out(), RecurrenceGradients});

const DefineNotDifferentiable kDiscreteReductions{"All", "Any", "CountNonzero", "ArgMax", "ArgMin"};

}  // namespace
}  // namespace tapeline

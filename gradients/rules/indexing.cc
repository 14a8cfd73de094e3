// Gradients of the ops that move elements: each sends the gradient back the way that they came.

#include <algorithm>

#include "gradients/rule.h"
#include "ops/axes.h"

namespace tapeline {
namespace {

// The indices of Index follow one input, and those of a scatter two.
constexpr Reads kReadsIndexIndices = kReadsInputs & ~In(0);
constexpr Reads kReadsScatterIndices = kReadsIndexIndices & ~In(1);

Exprs InputsFrom(const Forward& f, size_t first) {
  Exprs inputs;
  for (size_t i = first; i < f.num_inputs(); ++i) inputs.push_back(f.input(i));
  return inputs;
}

Expr ZerosLikeInput(const Forward& f) {
  return BroadcastTo(f.builder().Scalar(0, f.input_dtype(0)), f.input_shape(0));
}

void IndexGradient(const Forward& f, const Exprs& g, Exprs& grads) {
  grads[0] = Call<"ScatterAdd">(ZerosLikeInput(f), g[0], InputsFrom(f, 1), f.attr(0));
}

void ScatterAddGradients(const Forward& f, const Exprs& g, Exprs& grads) {
  if (f.needs(0)) grads[0] = g[0];
  if (f.needs(1)) {
    grads[1] = SumTo(Call<"Index">(g[0], InputsFrom(f, 2), f.attr(0)), f.input_shape(1));
  }
}

// The gradient of each update, which is zero if a later one took its place. The winners are found
// by scattering serial numbers in the same way, and reading them back.
Expr GradientOfWinners(const Forward& f, const Expr& g, const Exprs& indices) {
  Expr read = Call<"Index">(g, indices, f.attr(0));
  if (!read) return read;
  const DimSpan dims = f.input_dims(0);
  const size_t axis = FromFront(f.attr(0).as_int(), static_cast<int>(dims.size()));
  const size_t inner_rank = dims.size() - axis - indices.size();
  const DimSpan batch = read.dims().subspan(axis, read.rank() - axis - inner_rank);
  if (NumElements(batch) <= 1) return read;
  const Expr serials = Reshape(Positions(f.builder(), NumElements(batch)), batch);
  const Expr places = f.builder().Full(dims.subspan(axis, indices.size()), 0, DType::kInt64);
  const Expr winners =
      Call<"Index">(Call<"ScatterUpdate">(places, serials, indices, 0), indices, 0);
  Dims aligned(batch.begin(), batch.end());
  aligned.insert(aligned.end(), inner_rank, 1);
  return Select(Reshape(Equal(winners, serials), aligned), read, 0.0);
}

void ScatterUpdateGradients(const Forward& f, const Exprs& g, Exprs& grads) {
  const Exprs indices = InputsFrom(f, 2);
  if (f.needs(0)) grads[0] = Call<"ScatterUpdate">(g[0], g[0].Like(0), indices, f.attr(0));
  if (f.needs(1)) grads[1] = SumTo(GradientOfWinners(f, g[0], indices), f.input_shape(1));
}

Expr OutsideSlice(const Forward& f, const Expr& g) {
  return Call<"SliceUpdate">(g, g.Like(0), f.attrs());
}

Expr InsideSlice(const Forward& f, const Expr& g) {
  return SumTo(Call<"Slice">(g, f.attrs()), f.input_shape(1));
}

void ConcatGradients(const Forward& f, const Exprs& g, Exprs& grads) {
  const int axis = FromFront(f.attr(0).as_int(), static_cast<int>(f.output_dims().size()));
  int64_t begin = 0;
  for (size_t i = 0; i < f.num_inputs(); ++i) {
    const int64_t end = begin + f.input_dims(i)[axis];
    if (f.needs(i)) grads[i] = SliceAxis(g[0], axis, begin, end);
    begin = end;
  }
}

void StackGradients(const Forward& f, const Exprs& g, Exprs& grads) {
  const Exprs parts = CallAll<"Unstack">(g[0], f.attr(0));
  for (size_t i = 0; i < parts.size(); ++i) {
    if (f.needs(i)) grads[i] = parts[i];
  }
}

// Differentiating the slices one by one would make a whole tensor of zeros for each.
template <OpName kJoin>
void JoinedGradients(const Forward& f, const Exprs& g, Exprs& grads) {
  Exprs parts = g;
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i]) parts[i] = f.builder().Full(f.output_dims(i), 0, f.output_dtype(i));
  }
  grads[0] = Call<kJoin>(parts, f.attrs().back());
}

Expr ScatterAlongAxis(const Forward& f, const Expr& g, const Expr& indices) {
  const int64_t axis = f.attrs().back().as_int();
  const DimSpan dims = f.input_dims(0);
  const int64_t size = dims[FromFront(axis, static_cast<int>(dims.size()))];
  if (g && indices && g.dims() == indices.dims() && WithDim(*g.get(), axis, size).dims == dims) {
    return Call<"TakeAlongAxisGrad">(g, indices, axis, size);
  }
  return Call<"ScatterAdd">(ZerosLikeInput(f), g, IndicesAlongAxis(dims, indices, axis), 0);
}

Expr TakeAlongAxisGradient(const Forward& f, const Expr& g) {
  return ScatterAlongAxis(f, g, f.input(1));
}

void TopKGradient(const Forward& f, const Exprs& g, Exprs& grads) {
  if (g[0]) grads[0] = ScatterAlongAxis(f, g[0], f.output(1));
}

// Padding the positions in the same way tells where each border came from.
Expr PadGradient(const Forward& f, const Expr& g) {
  const DimSpan dims = f.input_dims(0);
  Expr dx = g;
  for (int axis = 0; axis < std::ssize(dims); ++axis) {
    const int64_t before = f.attr(0).as_ints()[axis];
    const int64_t after = f.attr(1).as_ints()[axis];
    if (before + after == 0) continue;
    const int64_t end = before + dims[axis];
    const auto borders = [&](const Expr& padded, int along) {
      return Call<"Concat">(SliceAxis(padded, along, 0, before),
                            SliceAxis(padded, along, end, kToEnd), along);
    };
    const Expr inside = SliceAxis(dx, axis, before, end);
    if (f.attr(2).as_string() == "constant") {
      dx = inside;
      continue;
    }
    const Expr sources =
        Call<"Pad">(Positions(f.builder(), dims[axis]), Dims{before}, Dims{after}, f.attr(2), 0.0);
    dx = Call<"ScatterAdd">(inside, borders(dx, axis), borders(sources, 0), axis);
  }
  return dx;
}

Expr RollGradient(const Forward& f, const Expr& g) {
  const DimSpan dims = f.input_dims(0);
  const DimSpan given = f.attr(0).as_ints();
  // Taking away a multiple of every length keeps the least shift from overflowing.
  const int64_t period = std::max<int64_t>(NumElements(dims), 1);
  Dims shifts;
  for (const int64_t shift : given) shifts.push_back(-(shift % period));
  return Call<"Roll">(g, shifts, f.attr(1));
}

const DefineJointGradient kIndex("Index", {kReadsIndexIndices, IndexGradient}, kAnyShape);
const DefineJointGradient kGather("Gather", {kReadsIndexIndices, IndexGradient}, kAnyShape);
const DefineJointGradient kScatterAdd("ScatterAdd", {kReadsScatterIndices, ScatterAddGradients},
                                      kAnyShape);
const DefineJointGradient kScatterUpdate("ScatterUpdate",
                                         {kReadsScatterIndices, ScatterUpdateGradients});
const DefineGradient kSliceUpdate("SliceUpdate",
                                  {{kReadsNothing, OutsideSlice}, {kReadsNothing, InsideSlice}},
                                  kAnyShape);
const DefineJointGradient kConcat("Concat", {kReadsNothing, ConcatGradients});
const DefineJointGradient kStack("Stack", {kReadsNothing, StackGradients});
const DefineJointGradient kSplit("Split", {kReadsNothing, JoinedGradients<"Concat">});
const DefineJointGradient kUnstack("Unstack", {kReadsNothing, JoinedGradients<"Stack">});
const DefineGradient kTakeAlongAxis("TakeAlongAxis", {{In(1), TakeAlongAxisGradient}, {}});
const DefineGradient kRoll("Roll", {{kReadsNothing, RollGradient}});
const DefineGradient kPad("Pad", {{kReadsNothing, PadGradient}});
const DefineJointGradient kTopK("TopK", {Out(1), TopKGradient});

const DefineNotDifferentiable kDiscrete{"ArgSort", "SearchSorted", "ResolveIndex", "OneHot"};
const DefineNotDifferentiable kCreated{"Iota",     "Zeros",    "Ones",   "Full",     "ZerosLike",
                                       "OnesLike", "FullLike", "Arange", "Linspace", "Eye"};

}  // namespace
}  // namespace tapeline

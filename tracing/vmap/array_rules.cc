// Batching rules for the ops that work along axes, rearrange elements or index.
#include <algorithm>
#include <bit>
#include <limits>

#include "tracing/vmap/vmap.h"

namespace tapeline {
namespace {

Exprs Unchanged(Batching& b) { return b.Apply(b.stacked()); }

int64_t Shifted(int64_t axis) { return axis < 0 ? axis : axis + 1; }

Dims ShiftedAll(DimSpan axes) {
  Dims shifted;
  for (const int64_t axis : axes) shifted.push_back(Shifted(axis));
  return shifted;
}

// The first attribute is an axis, a list of axes, or none for all of them.
Exprs AlongAxes(Batching& b) {
  std::vector<Attr> attrs(b.op.attrs.begin(), b.op.attrs.end());
  if (attrs[0].is_none()) {
    Dims all;
    for (int axis = 1; axis <= b.op.input(0).rank(); ++axis) all.push_back(axis);
    attrs[0] = all;
  } else {
    attrs[0] = attrs[0].is_list() ? Attr(ShiftedAll(attrs[0].as_ints()))
                                  : Attr(Shifted(attrs[0].as_int()));
  }
  return b.Apply(b.stacked(), attrs);
}

Exprs Slice(Batching& b) {
  const auto with = [&](int64_t first, int attr) {
    return Attr(Joined<Dims>(Dims{first}, b.op.attr(attr).as_ints()));
  };
  Exprs inputs{b.stacked(0)};
  if (b.op.inputs.size() > 1) inputs.push_back(b.aligned(1, b.op.input(0).rank()));
  return b.Apply(inputs, {with(0, 0), with(std::numeric_limits<int64_t>::max(), 1), with(1, 2)});
}

// Index and the scatters. If the indices differ between items, the batch becomes one more indexed
// axis, just before the others.
Exprs Indexed(Batching& b) {
  const size_t first_index = b.op.def == kOp<"Index"> ? 1 : 2;
  const int rank = b.op.input(0).rank();
  const int axis = static_cast<int>(b.op.attr(0).as_int() + (b.op.attr(0).as_int() < 0 ? rank : 0));
  int index_rank = 0;
  bool indices_differ = false;
  for (size_t i = first_index; i < b.op.inputs.size(); ++i) {
    index_rank = std::max(index_rank, b.op.input(i).rank());
    indices_differ |= b.is_batched(i);
  }
  const int picked_rank = rank - static_cast<int>(b.op.inputs.size() - first_index) + index_rank;
  const int place = indices_differ ? axis : 0;
  const bool is_shared = first_index == 1 && !b.is_batched(0);
  Exprs inputs{is_shared ? b.aligned(0, rank) : MoveAxis(b.stacked(0), 0, place)};
  if (first_index == 2) {
    const DimSpan dims = b.op.input(1).dims();
    inputs.push_back(MoveAxis(
        Reshape(b.stacked(1), b.WithBatch(Joined<Dims>(Dims(picked_rank - dims.size(), 1), dims))),
        0, place));
  }
  if (indices_differ && !is_shared) {
    inputs.push_back(
        Reshape(Call<"Iota">(b, b.size(), DType::kInt64), b.WithBatch(Dims(index_rank, 1))));
  }
  for (size_t i = first_index; i < b.op.inputs.size(); ++i)
    inputs.push_back(b.aligned(i, index_rank));
  return {MoveAxis(b.Apply(inputs, {Attr(indices_differ ? axis : axis + 1)})[0], place, 0)};
}

// With a vector for each item, all the searches advance together, one bit at a time.
Exprs SearchSorted(Batching& b) {
  if (!b.is_batched(0)) return b.Apply({b.aligned(0, 1), b.stacked(1)});
  const int64_t length = b.op.input(0).dim(0);
  const Expr values = b.stacked(1);
  const Expr items =
      Reshape(Call<"Iota">(b, b.size(), DType::kInt64), b.WithBatch(Dims(b.op.input(1).rank(), 1)));
  const auto precedes = [](const Expr& x, const Expr& y) {  // NaN is the greatest
    return Call<"LogicalOr">(x < y, Call<"LogicalAnd">(Equal(x, x), NotEqual(y, y)));
  };
  Expr count = b.Full(values.dims(), 0, DType::kInt64);
  for (auto step = static_cast<int64_t>(std::bit_floor<uint64_t>(length)); step > 0; step /= 2) {
    const Expr more = Call<"Minimum">(count + b.IntScalar(step, DType::kInt64),
                                      b.IntScalar(length, DType::kInt64));
    const Expr last = Call<"Index">(b.stacked(0), items, more - 1, 0);
    count = b.op.attr(0).as_bool() ? Select(precedes(values, last), count, more)
                                   : Select(precedes(last, values), more, count);
  }
  return {count};
}

const DefineBatching kArrayRules[] = {
    // Random ops draw once for each of an array of keys.
    {{"Identity", "Afresh", "StopGradient", "CheckNumerics", "ResolveIndex", "Cholesky", "Slogdet",
      "RandomBits", "RandomUniform", "RandomNormal", "RandomInteger", "RandomPermutation"},
     Unchanged},
    {{"Sum", "Prod", "Max", "Min", "Mean", "ArgSort", "CumSum", "CumProd", "LinearRecurrence",
      "Concat", "Softmax", "SoftmaxGrad", "LogSoftmax", "LogSoftmaxGrad"},
     AlongAxes},
    {{"ArgMax", "ArgMin"},
     [](Batching& b) {
       if (!b.op.attr(0).is_none()) return AlongAxes(b);
       const Expr rows = Reshape(b.stacked(0), Dims{b.size(), b.op.input(0).size()});
       return Exprs{
           Reshape(b.Apply({rows}, {Attr(1), Attr(false)})[0], b.WithBatch(b.types[0].shape.dims))};
     }},
    {{"Reshape"},
     [](Batching& b) { return Exprs{Reshape(b.stacked(0), b.WithBatch(b.types[0].shape.dims))}; }},
    {{"BroadcastTo"},
     [](Batching& b) {
       return Exprs{
           BroadcastTo(b.aligned(0, b.types[0].shape.rank()), b.WithBatch(b.types[0].shape.dims))};
     }},
    {{"Transpose"},
     [](Batching& b) {
       return b.Apply(b.stacked(),
                      {Attr(Joined<Dims>(Dims{0}, ShiftedAll(b.op.attr(0).as_ints())))});
     }},
    {{"Slice", "SliceUpdate"}, Slice},
    {{"Index", "ScatterAdd", "ScatterUpdate"}, Indexed},
    {{"SearchSorted"}, SearchSorted},
};

}  // namespace
}  // namespace tapeline

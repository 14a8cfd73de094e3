// Ops that make tensors, and rearrange, join or split them.
#include <algorithm>

#include "backends/graphdef/export/form.h"

namespace tapeline::graphdef::exporter {
namespace {

Results Fill(const Site& s) {
  const std::string& type = s.step.type;
  const double value = type.starts_with("Full") ? s.step.Float("value") : type.starts_with("Ones");
  const Term shape = type.ends_with("Like") ? s.ShapeOf(0) : s.ShapeOperand(0);
  return Op("BroadcastTo", {s.graph.Scalar(value, s.result().dtype()), shape});
}

// Counts axes from the front of `tensor`.
Dims FromFront(const Tensor& tensor, Dims axes) {
  for (int64_t& axis : axes) axis = tensor.Axis(axis);
  return axes;
}

Results InsertAxes(const Site& s) {
  Dims axes = s.step.Ints("axes");
  if (axes.size() > 1) axes = FromFront(s.result(), axes);
  std::ranges::sort(axes);
  Term x = s[0];
  for (const int64_t axis : axes) x = ExpandDims(x, axis);
  return x;
}

Results MoveAxes(const Site& s) {
  const Dims sources = FromFront(s.symbol(0), s.step.Ints("source"));
  const Dims places = FromFront(s.symbol(0), s.step.Ints("destination"));
  Dims perm(s.symbol(0).rank(), -1);
  for (size_t i = 0; i < sources.size(); ++i) perm[places[i]] = sources[i];
  for (int64_t axis = 0; axis < std::ssize(perm); ++axis) {
    if (std::ranges::count(sources, axis) == 0) *std::ranges::find(perm, -1) = axis;
  }
  return Transpose(s[0], perm);
}

Terms WithBounds(const Site& s) {
  return {s[0], s.Vector("begin"), s.Vector("end"), s.Vector("step")};
}

Term Sliced(const Site& s) {
  return s.step.Ints("step").empty() ? s[0] : Op("StridedSlice", WithBounds(s));
}

Results UpdateSlice(const Site& s) {
  const Term update = Op("BroadcastTo", {s[1], ShapeOf(Sliced(s))});
  if (s.step.Ints("step").empty()) return update;
  Terms operands = WithBounds(s);
  operands.push_back(update);
  return Op("TensorStridedSliceUpdate", operands);
}

// One size may be -1, so the parts after it are found from the end.
Results Split(const Site& s) {
  const Dims sizes = s.step.Ints("sizes");
  Dims bounds(sizes.size() + 1, 0);
  const size_t open = std::ranges::find(sizes, -1) - sizes.begin();
  for (size_t i = 0; i < open; ++i) bounds[i + 1] = bounds[i] + sizes[i];
  for (size_t i = sizes.size(); i-- > open + 1;) bounds[i] = bounds[i + 1] - sizes[i];
  std::replace(bounds.begin() + static_cast<ptrdiff_t>(open) + 1, bounds.end(), int64_t{0},
               INT64_MAX);
  Terms parts;
  for (size_t i = 0; i < sizes.size(); ++i) {
    parts.push_back(Slice(s[0], s.step.Int("axis"), bounds[i], bounds[i + 1]));
  }
  return parts;
}

Results Unstack(const Site& s) {
  const int64_t count = std::ssize(s.step.outputs);
  if (count == 0) return Terms();
  return s.graph.AddAll("Unpack", s.terms, {{"num", count}, {"axis", s.step.Int("axis")}},
                        Types(count, {s[0].dtype}));
}

Results Pad(const Site& s) {
  const Dims before = s.step.Ints("before");
  const Dims after = s.step.Ints("after");
  const std::string mode = s.step.String("mode");
  Term x = s[0];
  if (mode == "constant") {
    Dims pairs;
    for (size_t i = 0; i < before.size(); ++i) pairs.insert(pairs.end(), {before[i], after[i]});
    const Term value = Cast(s.graph.Scalar(s.step.Float("value"), s.result().dtype()), x.dtype);
    return Op("PadV2", {x, s.graph.Constant(Tensor::Of(pairs, {std::ssize(before), 2})), value});
  }
  for (int64_t axis = 0; axis < std::ssize(before); ++axis) {
    if (before[axis] == 0 && after[axis] == 0) continue;
    const Term dim = s.Dim(0, axis);
    const Term one = s.graph.Int(1);
    Term at = Op("Range", {s.graph.Int(-before[axis]), dim + s.graph.Int(after[axis]), one});
    if (mode == "edge") {
      at = Op("Minimum", {Op("Maximum", {at, s.graph.Int(0)}), dim - one});
    } else if (mode == "wrap") {
      at = Op("FloorMod", {at, dim});
    } else {
      // A mirror repeats the edge only if it is symmetric.
      const Term edge = s.graph.Int(mode == "symmetric" ? 1 : 0);
      const Term period = Op("Maximum", {(dim - one + edge) * s.graph.Int(2), one});
      at = Op("FloorMod", {at, period});
      at = Select(at < dim, at, period - at - edge);
    }
    x = Gather(x, at, axis);
  }
  return x;
}

Results Tile(const Site& s) {
  Dims repeats = s.step.Ints("repeats");
  Term x = s[0];
  for (int64_t rank = s.symbol(0).rank(); rank < std::ssize(repeats); ++rank) x = ExpandDims(x, 0);
  repeats.insert(repeats.begin(), s.result().rank() - repeats.size(), 1);
  return Op("Tile", {x, s.graph.Vector(repeats)});
}

Results Triangle(const Site& s) {
  const Term diagonal = Iota(s.Dim(0, -1)) - ExpandDims(Iota(s.Dim(0, -2)), 1);
  const Term k = s.graph.Int(s.step.Int("k"));
  return Select(s.step.type == "Tril" ? k >= diagonal : diagonal >= k, s[0], Like(s[0], 0));
}

const DefineForms kShapeForms{
    {"Shape", kAsTheyAre, [](const Site& s) -> Results { return s.ShapeOf(0); }},
    {"Iota", kAsTheyAre, [](const Site& s) -> Results { return Iota(s.Int("count")); }},
    {"Full FullLike Ones OnesLike Zeros ZerosLike", kAsTheyAre, Fill},
    {"BroadcastTo Reshape", kAsTheyAre,
     [](const Site& s) -> Results { return Op(s.step.type, {s[0], s.ShapeOperand(1)}); }},
    {"Transpose", kAsTheyAre,
     [](const Site& s) -> Results {
       Dims perm = s.step.Ints("perm");
       for (int64_t& axis : perm) axis += axis < 0 ? std::ssize(perm) : 0;
       return Transpose(s[0], perm);
     }},
    {"Slice", kAsTheyAre, [](const Site& s) -> Results { return Sliced(s); }},
    {"SliceUpdate", kAsTheyAre, UpdateSlice},
    {"Concat", kAsTheyAre,
     [](const Site& s) -> Results { return Concat(s.terms, s.step.Int("axis")); }},
    {"Stack", kAsTheyAre,
     [](const Site& s) -> Results { return Op("Pack", s.terms, {{"axis", s.step.Int("axis")}}); }},
    {"Unstack", kAsTheyAre, Unstack},
    {"Split", kAsTheyAre, Split},
    {"SumTo", kBits, [](const Site& s) -> Results { return SumTo(s[0], s.ShapeOperand(1)); }, true},
    {"ExpandDims", kAsTheyAre, InsertAxes, true},
    {"Squeeze", kAsTheyAre,
     [](const Site& s) -> Results {
       return s.step.Has("axes") ? Squeeze(s[0], s.step.Ints("axes")) : Op("Squeeze", s.terms);
     },
     true},
    {"MatrixTranspose", kAsTheyAre,
     [](const Site& s) -> Results {
       const int64_t rank = s.symbol(0).rank();
       return SwapAxes(s[0], rank, rank - 2, rank - 1);
     },
     true},
    {"MoveAxis", kAsTheyAre, MoveAxes, true},
    {"Flip", kAsTheyAre,
     [](const Site& s) -> Results {
       const Term axes = s.step.Has("axes") ? s.graph.Vector(s.step.Ints("axes")) : AllAxes(s[0]);
       return Op("ReverseV2", {s[0], axes});
     },
     true},
    {"Roll", kBits,
     [](const Site& s) -> Results {
       const bool is_flat = !s.step.Has("axes");
       const Dims axes = is_flat ? Dims{0} : FromFront(s.symbol(0), s.step.Ints("axes"));
       Dims shifts = s.step.Ints("shifts");
       shifts.resize(axes.size(), shifts.at(0));
       Term x = is_flat ? Reshape(s[0], s.graph.Vector({-1})) : s[0];
       for (size_t i = 0; i < axes.size(); ++i) {
         const Term dim = Gather(ShapeOf(x), s.graph.Int(axes[i]), 0);
         const Term size = Op("Maximum", {dim, s.graph.Int(1)});
         const Term shift = Op("FloorMod", {s.graph.Int(shifts[i]), size});
         x = Gather(x, Op("FloorMod", {Iota(dim) - shift, size}), axes[i]);
       }
       return Reshape(x, s.ShapeOf(0));
     },
     true},
    {"Pad", kBits, Pad, true},
    {"Tile", kBits, Tile, true},
    {"Tril Triu", kAsTheyAre, Triangle, true},
};

}  // namespace
}  // namespace tapeline::graphdef::exporter

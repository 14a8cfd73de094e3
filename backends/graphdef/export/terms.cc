#include "backends/graphdef/export/terms.h"

#include <utility>

namespace tapeline::graphdef::exporter {

Term Op(const std::string& type, const Terms& inputs, Attrs attrs) {
  return inputs.front().graph->Add(type, inputs, std::move(attrs));
}

Term Like(const Term& x, double value) { return x.graph->Scalar(value, x.dtype); }

Term Cast(const Term& x, tl_dtype dtype) {
  return x.dtype == dtype ? x : Op("Cast", {x}, {{"DstT", Type{dtype}}});
}

Term Bitcast(const Term& x, tl_dtype dtype) {
  return x.dtype == dtype ? x : Op("Bitcast", {x}, {{"type", Type{dtype}}});
}

Term BitsOf(const Term& x) {
  return Bitcast(x, x.dtype == TL_FLOAT64 ? TL_INT64 : x.dtype == TL_FLOAT32 ? TL_INT32 : TL_INT16);
}

Term ShapeOf(const Term& x) { return Op("Shape", {x}, {{"out_type", Type{TL_INT64}}}); }

Term Reshape(const Term& x, const Term& shape) { return Op("Reshape", {x, shape}); }

Term Concat(const Terms& parts, int64_t axis) {
  if (parts.size() == 1) return parts[0];
  Terms operands = parts;
  operands.push_back(parts[0].graph->Int(axis, TL_INT32));
  return Op("ConcatV2", operands);
}

Term ExpandDims(const Term& x, int64_t axis) {
  return Op("ExpandDims", {x, x.graph->Int(axis, TL_INT32)});
}

Term Squeeze(const Term& x, const Dims& axes) {
  return axes.empty() ? x : Op("Squeeze", {x}, {{"squeeze_dims", axes}});
}

Term Transpose(const Term& x, const Dims& perm) {
  if (perm == Sequence(0, std::ssize(perm))) return x;
  return Op("Transpose", {x, x.graph->Vector(perm, TL_INT32)});
}

Term SwapAxes(const Term& x, int64_t rank, int64_t a, int64_t b) {
  Dims perm = Sequence(0, rank);
  std::swap(perm[a], perm[b]);
  return Transpose(x, perm);
}

Term Gather(const Term& x, const Term& indices, int64_t axis) {
  return Op("GatherV2", {x, indices, x.graph->Int(axis, TL_INT32)});
}

Term Slice(const Term& x, int64_t axis, int64_t begin, int64_t end, int64_t step) {
  const int64_t count = axis < 0 ? 1 - axis : axis + 1;
  const int64_t at = axis < 0 ? 1 : axis;
  const auto list = [&](int64_t others, int64_t value) {
    Dims elements(count, others);
    elements[at] = value;
    return x.graph->Vector(elements);
  };
  return Op("StridedSlice", {x, list(0, begin), list(INT64_MAX, end), list(1, step)},
            axis < 0 ? Attrs{{"ellipsis_mask", 1}} : Attrs());
}

Term Iota(const Term& count) { return Op("Range", {Like(count, 0), count, Like(count, 1)}); }

Term Reduce(const char* type, const Term& x, const Term& axes, bool keeps_dims) {
  return Op(type, {x, axes}, {{"keep_dims", keeps_dims}});
}

Term Reduce(const char* type, const Term& x, const Dims& axes, bool keeps_dims) {
  return Reduce(type, x, x.graph->Vector(axes, TL_INT32), keeps_dims);
}

Term AllAxes(const Term& x) { return Iota(Op("Rank", {x})); }

Term SumTo(const Term& x, const Term& shape) {
  const Terms axes =
      x.graph->AddAll("BroadcastGradientArgs", {ShapeOf(x), shape}, {}, Types(2, {TL_INT64}));
  return Reshape(Reduce("Sum", x, axes[1], false), shape);
}

Term MatMul(const Term& a, const Term& b, bool transposes_a, bool transposes_b) {
  return Op("BatchMatMulV2", {a, b}, {{"adj_x", transposes_a}, {"adj_y", transposes_b}});
}

void Require(const Term& holds, const std::string& message) {
  Graph& graph = *holds.graph;
  const Term all = Reduce("All", Reshape(holds, graph.Vector({-1})), Dims{0}, false);
  const Term text = graph.Add("Const", {}, {{"dtype", Type{kString}}, {"value", Text{message}}});
  graph.Keep(Op("Assert", {all, text}));
}

}  // namespace tapeline::graphdef::exporter

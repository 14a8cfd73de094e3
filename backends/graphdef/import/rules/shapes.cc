// Ops that ask for shapes, make tensors, and rearrange, join or split them.
#include <algorithm>
#include <cmath>

#include "backends/graphdef/import/node.h"

namespace tapeline::graphdef::importer {
namespace {

Results Shapes(Node& n) {
  const tl_dtype dtype = n.Type("out_type", TL_INT32);
  Values shapes;
  for (const Value& x : n.inputs()) shapes.push_back(n.Cast(n.ShapeOf(x), dtype));
  return shapes;
}

Results Range(Node& n) {
  const Value& start = n.input(0);
  const Value& delta = n.input(2);
  const Value span = n.Op("Sub", {n.input(1), start});
  const Value count = IsFloat(start.dtype())
                          ? n.Op("Ceil", {n.Op("Div", {span, delta})})
                          : n.Op("Neg", {n.Op("FloorDiv", {n.Op("Neg", {span}), delta})});
  const Value steps = n.Cast(n.Iota(n.Cast(count, TL_INT64)), start.dtype());
  return n.Op("Add", {n.Op("Mul", {steps, delta}), start});
}

Results Squeeze(Node& n) {
  const Dims axes = n.Ints("squeeze_dims", Dims());
  return n.Op("Squeeze", n.inputs(), axes.empty() ? Attrs() : Attrs{{"axes", axes}});
}

Results Concat(Node& n) {
  Values parts = n.inputs();
  const size_t axis_at = n.type() == "Concat" ? 0 : parts.size() - 1;
  const int64_t axis = n.ConstantInt(axis_at);
  parts.erase(parts.begin() + static_cast<ptrdiff_t>(axis_at));
  return n.Op("Concat", parts, {{"axis", axis}});
}

// The dimension need not be known, since the node tells it.
Values Items(Node& n, const Value& x, int64_t axis, int64_t count) {
  if (const int64_t dim = x.dim(axis); count < 0 || (dim != TL_UNKNOWN_DIM && dim != count)) {
    Reject("a dimension of ", dim, " does not give ", count, " tensors");
  }
  Values items;
  for (int64_t i = 0; i < count; ++i) items.push_back(n.Item(x, axis, i));
  return items;
}

Results SplitEvenly(Node& n) {
  const Value& x = n.input(1);
  const int64_t count = n.Int("num_split");
  const int64_t axis = x.Axis(n.ConstantInt(0));
  const int64_t dim = x.dim(axis);
  if (count < 1 || (dim != TL_UNKNOWN_DIM && dim % count != 0)) {
    Reject("a dimension of ", dim, " cannot be split into ", count);
  }
  if (dim != TL_UNKNOWN_DIM) {
    Values parts;
    for (int64_t i = 0; i < count; ++i) {
      parts.push_back(n.Slice(x, axis, i * (dim / count), (i + 1) * (dim / count)));
    }
    return parts;
  }
  const Value shape = n.ShapeOf(x);
  const Value each = n.Op("FloorDiv", {n.Slice(shape, 0, axis, axis + 1), n.Vector({count})});
  const Value grouped = n.Op("Concat", {n.Slice(shape, 0, 0, axis), n.Vector({count}), each,
                                        n.Slice(shape, 0, axis + 1, INT64_MAX)});
  return Items(n, n.Reshape(x, grouped), axis, count);
}

Results SplitBySizes(Node& n) {
  n.Pass({"num_split"});
  return n.OpAll("Split", {n.input(0)}, {{"sizes", n.ConstantInts(1)}, {"axis", n.ConstantInt(2)}});
}

Padding PaddingOf(const Value& x, const Dims& pairs) {
  Padding padding{x, {}, {}};
  for (size_t i = 0; i < pairs.size(); ++i) {
    (i % 2 == 0 ? padding.before : padding.after).push_back(pairs[i]);
  }
  return padding;
}

Value Padded(Node& n, const Padding& padding, Attrs attrs = {}) {
  attrs.insert(attrs.end(), {{"before", padding.before}, {"after", padding.after}});
  return n.Op("Pad", {padding.unpadded}, attrs);
}

Results Pad(Node& n) {
  const Padding padding = PaddingOf(n.input(0), n.ConstantInts(1));
  if (n.type() == "PadV2") return Padded(n, padding, {{"value", n.ConstantFloat(2)}});
  Value result = Padded(n, padding);
  result.padding = std::make_shared<Padding>(padding);
  return result;
}

Results MirrorPad(Node& n) {
  const std::string mode = n.String("mode");
  n.Honour(mode == "REFLECT" || mode == "SYMMETRIC", "mode", mode);
  return Padded(n, PaddingOf(n.input(0), n.ConstantInts(1)),
                {{"mode", std::string(mode == "REFLECT" ? "reflect" : "symmetric")}});
}

// Written as a broadcast, so that the counts need not be constants.
Results Tile(Node& n) {
  const Value& x = n.input(0);
  if (n.input(1).is_concrete()) return n.Op("Tile", {x}, {{"repeats", n.ConstantInts(1)}});
  const Value shape = n.ShapeOf(x);
  const Value counts = n.Cast(n.input(1), TL_INT64);
  Dims new_axes = Sequence(0, x.rank());
  for (int64_t& axis : new_axes) axis *= 2;
  const Value pairs = n.Op("Stack", {counts, shape}, {{"axis", 1}});
  const Value copies = n.Shaped("BroadcastTo", {n.Op("ExpandDims", {x}, {{"axes", new_axes}})},
                                n.Reshape(pairs, n.Vector({2 * x.rank()})));
  return n.Reshape(copies, n.Op("Mul", {counts, shape}));
}

// The two ops that TensorFlow puts around a dilated convolution. Both move between a tensor of
// [batch, (place, offset)..., rest...] and one of [(offset..., batch), place..., rest...].
struct Blocks {
  explicit Blocks(Node& n) : sizes(n.ConstantInts(1)), count(std::ssize(sizes)) {
    const Dims pairs = n.ConstantInts(2);
    const int64_t rank = n.input(0).rank();
    const auto is_bad = [](int64_t size) { return size < 1 || size > 1024; };
    if (count > 4 || count >= rank || std::ranges::any_of(sizes, is_bad) ||
        std::ssize(pairs) != 2 * count) {
      Reject("the blocks do not fit the input");
    }
    Dims all(2 * rank, 0);
    std::ranges::copy(pairs, all.begin() + 2);
    margins = PaddingOf(n.input(0), all);
    for (int64_t i = 0; i < count; ++i) perm.push_back(2 * i + 2);
    perm.push_back(0);
    for (int64_t i = 0; i < count; ++i) perm.push_back(2 * i + 1);
    std::ranges::copy(Sequence(2 * count + 1, rank + count), std::back_inserter(perm));
  }

  Dims sizes;
  int64_t count;
  Padding margins;
  Dims perm;
};

// With -1 for the batch.
Dims KnownButForBatch(const Value& x) {
  Dims dims = x.shape().dims;
  if (std::count(dims.begin() + 1, dims.end(), TL_UNKNOWN_DIM) > 0) {
    Refuse("only the batch dimension may be unknown");
  }
  dims[0] = -1;
  return dims;
}

Results SpaceToBatch(Node& n) {
  const Blocks blocks(n);
  const Value x = Padded(n, blocks.margins);
  Dims result = KnownButForBatch(x);
  Dims split = result;
  for (int64_t i = blocks.count; i > 0; --i) {
    split[i] = result[i] /= blocks.sizes[i - 1];
    split.insert(split.begin() + i + 1, blocks.sizes[i - 1]);
  }
  return n.Reshape(n.Op("Transpose", {n.Reshape(x, n.Vector(split))}, {{"perm", blocks.perm}}),
                   n.Vector(result));
}

Results BatchToSpace(Node& n) {
  const Blocks blocks(n);
  Dims result = KnownButForBatch(n.input(0));
  Dims split = blocks.sizes;
  split.insert(split.end(), result.begin(), result.end());
  const Value parts = n.Reshape(n.input(0), n.Vector(split));
  Dims inverse(blocks.perm.size());
  for (int64_t i = 0; i < std::ssize(inverse); ++i) inverse[blocks.perm[i]] = i;
  for (int64_t i = 0; i < blocks.count; ++i) {
    if (__builtin_mul_overflow(result[i + 1], blocks.sizes[i], &result[i + 1]))
      Reject("it is too large");
  }
  Value x = n.Reshape(n.Op("Transpose", {parts}, {{"perm", inverse}}), n.Vector(result));
  for (int64_t axis = 1; axis <= blocks.count; ++axis) {
    const int64_t after = std::clamp<int64_t>(blocks.margins.after[axis], 0, result[axis]);
    x = n.Slice(x, axis, blocks.margins.before[axis], result[axis] - after);
  }
  return x;
}

const DefineRules kShapeRules{
    {"Shape ShapeN", Shapes},
    {"Size",
     [](Node& n) -> Results {
       return n.Cast(n.Op("Prod", {n.ShapeOf(n.input(0))}), n.Type("out_type", TL_INT32));
     }},
    {"Rank", [](Node& n) -> Results { return n.Cast(n.Dim(n.ShapeOf(n.input(0)), 0), TL_INT32); }},
    {"Reshape", [](Node& n) -> Results { return n.Reshape(n.input(0), n.input(1)); }},
    {"BroadcastTo",
     [](Node& n) -> Results { return n.Shaped("BroadcastTo", {n.input(0)}, n.input(1)); }},
    {"Fill",
     [](Node& n) -> Results {
       n.Pass({"index_type"});
       return n.Shaped("BroadcastTo", {n.input(1)}, n.input(0));
     }},
    {"Range", Range},
    {"ExpandDims",
     [](Node& n) -> Results {
       return n.Op("ExpandDims", {n.input(0)}, {{"axes", Dims{n.ConstantInt(1)}}});
     }},
    {"Squeeze", Squeeze},
    {"Transpose",
     [](Node& n) -> Results {
       return n.Op("Transpose", {n.input(0)}, {{"perm", n.ConstantInts(1)}});
     }},
    {"ReverseV2",
     [](Node& n) -> Results { return n.Op("Flip", {n.input(0)}, {{"axes", n.ConstantInts(1)}}); }},
    {"Roll",
     [](Node& n) -> Results {
       return n.Op("Roll", {n.input(0)},
                   {{"shifts", n.ConstantInts(1)}, {"axes", n.ConstantInts(2)}});
     }},
    {"Concat ConcatV2", Concat},
    {"Pack",
     [](Node& n) -> Results { return n.Op("Stack", n.inputs(), {{"axis", n.Int("axis", 0)}}); }},
    {"Unpack",
     [](Node& n) -> Results { return Items(n, n.input(0), n.Int("axis", 0), n.Int("num")); }},
    {"Split", SplitEvenly},
    {"SplitV", SplitBySizes},
    {"Pad PadV2", Pad},
    {"MirrorPad", MirrorPad},
    {"Tile", Tile},
    {"SpaceToBatchND", SpaceToBatch},
    {"BatchToSpaceND", BatchToSpace},
};

}  // namespace
}  // namespace tapeline::graphdef::importer

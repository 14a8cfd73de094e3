#include "backends/graphdef/export/forms/indexing.h"

#include <algorithm>

namespace tapeline::graphdef::exporter {

Term Resolved(const Term& indices, const Term& size) {
  const Term given = Cast(indices, TL_INT64);
  const Term zero = Like(given, 0);
  const Term resolved = IsSigned(indices.dtype) ? Select(given < zero, given + size, given) : given;
  Require(And(resolved >= zero, resolved < size), "an index is out of range");
  return resolved;
}

Term IndexMask(const Term& indices, const Term& depth) {
  return Equal(ExpandDims(Resolved(indices, depth), -1), Iota(depth));
}

Term ScatterAlongMiddle(const char* type, const Term& x, const Term& indices, const Term& updates,
                        bool may_be_empty) {
  Graph& graph = *x.graph;
  // TensorFlow refuses to scatter rows that have no elements, so they may need some to spare.
  const auto rows_of = [&](const Term& tensor) {
    const Term rows = SwapAxes(tensor, 3, 0, 1);
    if (!may_be_empty) return rows;
    return Op("PadV2",
              {rows, graph.Constant(Tensor::Of(Dims{0, 0, 0, 1, 0, 1}, {3, 2})), Like(x, 0)});
  };
  const Term result =
      Op(type, {rows_of(x), Reshape(indices, graph.Vector({-1, 1})), rows_of(updates)});
  return SwapAxes(may_be_empty ? Slice(Slice(result, 1, 0, -1), 2, 0, -1) : result, 3, 0, 1);
}

namespace {

Term Product(const Term& dims) { return Reduce("Prod", dims, Dims{0}, true); }

// Input 0 with the axes that `indices` address merged into one, and one index into that.
struct Merged {
  Merged(const Site& s, const Terms& indices, int64_t first_axis)
      : axis(first_axis < 0 ? s.symbol(0).Axis(first_axis) : first_axis),
        index(Resolved(indices[0], s.Dim(0, axis))) {
    const int64_t end = axis + std::ssize(indices);
    for (int64_t i = axis + 1; i < end; ++i) {
      index = index * s.Dim(0, i) + Resolved(indices[i - axis], s.Dim(0, i));
    }
    before = Slice(s.ShapeOf(0), 0, 0, axis);
    size = Product(Slice(s.ShapeOf(0), 0, axis, end));
    after = Slice(s.ShapeOf(0), 0, end, INT64_MAX);
    x = indices.size() == 1 ? s[0] : Reshape(s[0], Concat({before, size, after}));
  }

  Term Read() const { return Gather(x, index, axis); }

  Term Write(const char* type, const Term& updates, const Term& shape, bool may_be_empty) const {
    const Term whole = Op("BroadcastTo", {updates, Concat({before, ShapeOf(index), after})});
    const auto around = [&](const Term& middle) {
      return Concat({Product(before), middle, Product(after)});
    };
    return Reshape(
        ScatterAlongMiddle(type, Reshape(x, around(size)), index,
                           Reshape(whole, around(Product(ShapeOf(index)))), may_be_empty),
        shape);
  }

  int64_t axis;
  Term index;
  Term before, size, after;  // the parts of the shape
  Term x;
};

Terms From(const Site& s, int first) { return {s.terms.begin() + first, s.terms.end()}; }

Results Scatter(const Site& s) {
  return Merged(s, From(s, 2), s.step.Int("axis"))
      .Write(("Tensor" + s.step.type).c_str(), s[1], s.ShapeOf(0), s.symbol(0).size() <= 0);
}

Term AlongAxis(const Site& s, const Term& indices, int64_t axis) {
  const int64_t rank = s.symbol(0).rank();
  Terms each;
  for (int64_t i = 0; i < rank; ++i) {
    Dims shape(rank, 1);
    shape[i] = -1;
    each.push_back(i == s.symbol(0).Axis(axis) ? indices
                                               : Reshape(Iota(s.Dim(0, i)), s.graph.Vector(shape)));
  }
  return Merged(s, each, 0).Read();
}

Term Window(const Site& s, const Term& start, const Term& size) {
  return Resolved(start, s.Dim(0, s.step.Int("axis"))) + Iota(size);
}

// Integers in the order that we sort by, in which NaN is the greatest and the zeros are equal.
Term SortKeys(const Term& x) {
  Graph& graph = *x.graph;
  if (x.dtype == TL_UINT64) return Op("BitwiseXor", {Cast(x, TL_INT64), graph.Int(INT64_MIN)});
  if (!IsFloat(x.dtype)) return x;
  const Term size = BitsOf(Op("Abs", {x}));
  return Select(Op("IsNan", {x}), Like(size, 1e30), Select(x < Like(x, 0), -size, size));
}

// TopKV2 keeps equal elements in their order.
Term Order(const Site& s, bool descends, const Term& count) {
  const int64_t rank = s.symbol(0).rank();
  const int64_t axis = s.symbol(0).Axis(s.step.Int("axis"));
  const Term keys = SwapAxes(SortKeys(s[0]), rank, axis, rank - 1);
  const Term order =
      s.graph.AddAll("TopKV2", {descends ? keys : Op("Invert", {keys}), Cast(count, TL_INT32)}, {},
                     {{keys.dtype}, {TL_INT32}})[1];
  return SwapAxes(order, rank, axis, rank - 1);
}

Results Sort(const Site& s) {
  const int64_t axis = s.step.Int("axis");
  const Term order = Order(s, s.step.Bool("descending"), s.Dim(0, axis));
  return s.step.type == "Sort" ? AlongAxis(s, order, axis) : order;
}

Results TopK(const Site& s) {
  const Term order = Order(s, true, s.graph.Int(s.step.Int("k")));
  return Terms{AlongAxis(s, order, s.step.Int("axis")), order};
}

Results SearchSorted(const Site& s) {
  const Term row = s.graph.Vector({1, -1});
  const Term counts = Op(s.step.Bool("right") ? "UpperBound" : "LowerBound",
                         {Reshape(SortKeys(s[0]), row), Reshape(SortKeys(s[1]), row)},
                         {{"out_type", Type{TL_INT64}}});
  return Reshape(counts, s.ShapeOf(1));
}

const DefineForms kIndexingForms{
    {"Gather Index", kAsTheyAre,
     [](const Site& s) -> Results { return Merged(s, From(s, 1), s.step.Int("axis")).Read(); }},
    {"ScatterAdd ScatterUpdate", kBits, Scatter},
    {"ResolveIndex", kAsTheyAre,
     [](const Site& s) -> Results { return Resolved(s[0], s.Int("size")); }},
    {"OneHot", kAsTheyAre,
     [](const Site& s) -> Results { return IndexMask(s[0], s.Int("depth")); }},
    {"TakeAlongAxis", kAsTheyAre,
     [](const Site& s) -> Results { return AlongAxis(s, s[1], s.step.Int("axis")); }, true},
    {"DynamicSlice", kAsTheyAre,
     [](const Site& s) -> Results {
       const int64_t size = s.step.Int("size");
       const Term window = size == 0 ? s.graph.Vector({}) : Window(s, s[1], s.graph.Int(size));
       return Merged(s, {window}, s.step.Int("axis")).Read();
     },
     true},
    {"ArgSort", kValues, Sort},
    {"Sort", kValues, Sort, true},
    {"TopK", kValues, TopK, true},
    {"SearchSorted", kValues, SearchSorted},
};

}  // namespace
}  // namespace tapeline::graphdef::exporter

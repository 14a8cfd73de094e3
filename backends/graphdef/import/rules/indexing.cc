// Slices, gathers and scatters.
#include <algorithm>
#include <bit>

#include "backends/graphdef/import/node.h"

namespace tapeline::graphdef::importer {
namespace {

KnownInts Bounds(const Value& vector) {
  std::optional<KnownInts> known = KnownElements(vector);
  if (!known || vector.rank() != 1) Refuse("the number of a slice's bounds must be known");
  return *std::move(known);
}

Value Element(Node& n, size_t input, int64_t index) {
  return n.Cast(n.Item(n.input(input), 0, index), TL_INT64);
}

// `count` consecutive slices from `first` on, which are known only at run time.
Value Window(Node& n, const Value& x, int64_t axis, const Value& first, const Value& count) {
  return n.Op("Gather", {x, n.Op("Add", {n.Iota(count), first})}, {{"axis", axis}});
}

// x[begin:end] along an axis, with Python's rules for bounds that are known only at run time.
Value RunTimeSlice(Node& n, const Value& x, int64_t axis, const Value& begin, const Value& end) {
  const Value dim = n.Dim(x, axis);
  const Value zero = n.Scalar(0, TL_INT64);
  const auto resolve = [&](const Value& bound) {
    const Value moved =
        n.Op("Select", {n.Op("Less", {bound, zero}), n.Op("Add", {bound, dim}), bound});
    return n.Op("Clip", {moved, zero, dim});
  };
  const Value first = resolve(begin);
  return Window(n, x, axis, first, n.Op("Maximum", {n.Op("Sub", {resolve(end), first}), zero}));
}

Results StridedSlice(Node& n) {
  const KnownInts begins = Bounds(n.input(1));
  const KnownInts ends = Bounds(n.input(2));
  const Dims steps = n.ConstantInts(3);
  const int64_t count = std::ssize(steps);
  if (begins.size() != steps.size() || ends.size() != steps.size() || count > 32) {
    Reject("the bounds and the strides differ in number");
  }
  const auto mask = [&](const char* name) {
    return static_cast<uint64_t>(n.Int(name, 0)) & ((uint64_t{1} << count) - 1);
  };
  const uint64_t from_start = mask("begin_mask");
  const uint64_t to_end = mask("end_mask");
  const uint64_t ellipsis = mask("ellipsis_mask");
  const uint64_t added = mask("new_axis_mask") & ~ellipsis;
  const uint64_t removed = mask("shrink_axis_mask");
  if (std::popcount(ellipsis) > 1) Reject("there is more than one ellipsis");

  Value x = n.input(0);
  int64_t axis = 0;
  for (int64_t i = 0; i < count; ++i) {
    const auto has = [&](uint64_t bits) { return (bits >> i & 1) != 0; };
    const int64_t step = steps[i];
    const auto begin = has(from_start) ? (step > 0 ? 0 : INT64_MAX) : begins[i];
    const auto end = has(to_end) ? (step > 0 ? INT64_MAX : INT64_MIN) : ends[i];
    if (has(ellipsis)) {
      axis = std::max(axis, x.rank() - (count - 1 - i - std::popcount(added >> i)));
    } else if (has(added)) {
      x = n.Op("ExpandDims", {x}, {{"axes", Dims{axis++}}});
    } else if (has(removed)) {
      x = begins[i] ? n.Item(x, axis, *begins[i])
                    : n.Op("Gather", {x, Element(n, 1, i)}, {{"axis", axis}});
    } else if (begin && end) {
      if (*begin != 0 || *end != INT64_MAX || step != 1) x = n.Slice(x, axis, *begin, *end, step);
      ++axis;
    } else {
      if (step != 1) Refuse("a slice whose bounds are not constants must have a stride of 1");
      const Value first = begin ? Tensor::Of({&*begin, 1}, {}) : Element(n, 1, i);
      x = RunTimeSlice(n, x, axis++, first, end ? Tensor::Of({&*end, 1}, {}) : Element(n, 2, i));
    }
  }
  return x;
}

// Only plain ranges, with constant bounds.
Results UpdateSlice(Node& n) {
  for (const char* mask :
       {"begin_mask", "end_mask", "ellipsis_mask", "new_axis_mask", "shrink_axis_mask"}) {
    n.Honour(n.Int(mask, 0) == 0, mask, std::to_string(n.Int(mask, 0)));
  }
  return n.Op(
      "SliceUpdate", {n.input(0), n.input(4)},
      {{"begin", n.ConstantInts(1)}, {"end", n.ConstantInts(2)}, {"step", n.ConstantInts(3)}});
}

Results SearchRows(Node& n) {
  const int64_t count = n.input(0).dim(0);
  if (count == TL_UNKNOWN_DIM) Refuse("the number of rows must be known");
  Values rows;
  for (int64_t i = 0; i < count; ++i) {
    rows.push_back(n.Op("SearchSorted", {n.Item(n.input(0), 0, i), n.Item(n.input(1), 0, i)},
                        {{"right", n.type() == "UpperBound"}}));
  }
  return n.Cast(n.Op("Stack", rows), n.Type("out_type", TL_INT32));
}

// A size of -1 stands for all that is left.
Results SliceBySizes(Node& n) {
  const KnownInts begins = Bounds(n.input(1));
  const KnownInts sizes = Bounds(n.input(2));
  if (begins.size() != sizes.size()) Reject("the starts and the sizes differ in number");
  Value x = n.input(0);
  for (int64_t axis = 0; axis < std::ssize(sizes); ++axis) {
    if (begins[axis] && sizes[axis]) {
      const int64_t begin = *begins[axis];
      const int64_t size = *sizes[axis];
      const int64_t dim = x.dim(axis) == TL_UNKNOWN_DIM ? INT64_MAX : x.dim(axis);
      if (begin < 0 || size < -1 || std::max<int64_t>(size, 0) > dim - begin) {
        Reject("the slice does not fit along axis ", axis);
      }
      x = n.Slice(x, axis, begin, size == -1 ? INT64_MAX : begin + size);
      continue;
    }
    const Value first = Element(n, 1, axis);
    const Value size = Element(n, 2, axis);
    const Value is_rest = n.Op("Less", {size, n.Scalar(0, TL_INT64)});
    const Value rest = n.Op("Sub", {n.Dim(x, axis), first});
    const bool is_given = sizes[axis].value_or(-1) >= 0;
    x = Window(n, x, axis, first, is_given ? size : n.Op("Select", {is_rest, rest, size}));
  }
  return x;
}

Results Gather(Node& n) {
  n.Pass({"validate_indices"});
  const Value& x = n.input(0);
  const Value& indices = n.input(1);
  const int64_t axis = n.type() == "Gather" ? 0 : n.ConstantInt(2);
  int64_t batch_dims = n.Int("batch_dims", 0);
  if (batch_dims == 0) return n.Op("Gather", {x, indices}, {{"axis", axis}});
  if (batch_dims < 0) batch_dims += indices.rank();
  n.Honour(batch_dims == x.Axis(axis), "batch_dims", std::to_string(batch_dims));
  Values operands{x};
  for (int64_t i = 0; i < batch_dims; ++i) {
    operands.push_back(
        n.Op("ExpandDims", {n.Iota(n.Dim(x, i))}, {{"axes", Sequence(1, indices.rank() - i)}}));
  }
  operands.push_back(indices);
  return n.Op("Index", operands);
}

void RequireBadIndicesToFail(Node& n) {
  const std::string policy = n.String("bad_indices_policy", "");
  n.Honour(policy.empty() || policy == "DEFAULT" || policy == "ERROR", "bad_indices_policy",
           policy);
}

Value Scatter(Node& n, const char* type, const Value& x, const Value& indices,
              const Value& updates) {
  RequireBadIndicesToFail(n);
  if (indices.dim(-1) == TL_UNKNOWN_DIM) Refuse("the number of coordinates must be known");
  Values operands{x, updates};
  for (int64_t i = 0; i < indices.dim(-1); ++i) operands.push_back(n.Item(indices, -1, i));
  return n.Op(type, operands);
}

// Unlike ours, it takes an index that is out of range, and gives a row that is all off.
Results OneHot(Node& n) {
  n.Pass({"TI"});
  const Value indices = n.Op("ExpandDims", {n.Cast(n.input(0), TL_INT64)}, {{"axes", Dims{-1}}});
  const Value hot = n.Op("Equal", {indices, n.Iota(n.input(1))});
  const Value result = n.Op("Select", {hot, n.input(2), n.input(3)});
  const int64_t axis = n.Int("axis", -1);
  if (axis == -1) return result;
  return n.Op("MoveAxis", {result}, {{"source", Dims{-1}}, {"destination", Dims{axis}}});
}

// A negative count keeps the whole triangle.
Results Band(Node& n) {
  Value x = n.input(0);
  if (const int64_t below = n.ConstantInt(1); below >= 0) x = n.Op("Triu", {x}, {{"k", -below}});
  if (const int64_t above = n.ConstantInt(2); above >= 0) x = n.Op("Tril", {x}, {{"k", above}});
  return x;
}

// A square matrix with this main diagonal.
Results Diagonal(Node& n) {
  n.Pass({"align"});  // it places other diagonals
  const int64_t size = n.input(0).dim(-1);
  const auto fits = [&](size_t input) {
    return n.ConstantInt(input) == -1 || n.ConstantInt(input) == size;
  };
  if (n.ConstantInt(1) != 0 || !fits(2) || !fits(3))
    Refuse("only a square's main diagonal is supported");
  const Value positions = n.Iota(n.Dim(n.input(0), -1));
  const Value is_on =
      n.Op("Equal", {n.Op("ExpandDims", {positions}, {{"axes", Dims{1}}}), positions});
  return n.Op("Select",
              {is_on, n.Op("ExpandDims", {n.input(0)}, {{"axes", Dims{-1}}}), n.input(4)});
}

const DefineRules kIndexingRules{
    {"StridedSlice", StridedSlice},
    {"TensorStridedSliceUpdate", UpdateSlice},
    {"LowerBound UpperBound", SearchRows},
    {"Slice", SliceBySizes},
    {"Gather GatherV2", Gather},
    {"GatherNd",
     [](Node& n) -> Results {
       RequireBadIndicesToFail(n);
       return n.Op("GatherNd", n.inputs());
     }},
    {"TensorScatterAdd",
     [](Node& n) -> Results {
       return Scatter(n, "ScatterAdd", n.input(0), n.input(1), n.input(2));
     }},
    {"TensorScatterUpdate",
     [](Node& n) -> Results {
       return Scatter(n, "ScatterUpdate", n.input(0), n.input(1), n.input(2));
     }},
    {"ScatterNd",
     [](Node& n) -> Results {
       const Value zeros =
           n.Shaped("Zeros", {}, n.input(2), {{"dtype", DType{n.input(1).dtype()}}});
       return Scatter(n, "ScatterAdd", zeros, n.input(0), n.input(1));
     }},
    {"OneHot", OneHot},
    {"MatrixDiagV2 MatrixDiagV3", Diagonal},
    {"MatrixBandPart", Band},
};

}  // namespace
}  // namespace tapeline::graphdef::importer

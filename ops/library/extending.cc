// Ops that make a tensor larger, by repeating or padding it.

#include <algorithm>

#include "ops/axes.h"
#include "ops/expansion.h"
#include "ops/math.h"

namespace tapeline {
namespace {

absl::Status CheckCounts(const Op& op, size_t attr) {
  for (const int64_t count : op.attr(attr).as_ints()) {
    TL_RETURN_IF_ERROR(CheckCount(op.def->attrs[attr].name.c_str(), count));
  }
  return absl::OkStatus();
}

// Sizes that may be unknown. They saturate, and are then refused as too large.
int64_t Times(int64_t dim, int64_t factor) {
  if (dim == kUnknownDim) return dim;
  return __builtin_mul_overflow(dim, factor, &dim) ? kToEnd : dim;
}
int64_t Plus(int64_t dim, int64_t term) {
  if (dim == kUnknownDim) return dim;
  return __builtin_add_overflow(dim, term, &dim) ? kToEnd : dim;
}

// An empty result that is still made from x, so that a tape finds the two connected.
Expr NoneOf(const Expr& x, const Dims& dims) {
  return Reshape(SliceAxis(Reshape(x, Dims{x.size()}), 0, 0, 0), dims);
}

// x as a matrix of `rows` rows, with each row `count` times over.
Expr RepeatRows(const Expr& x, int64_t rows, int64_t count) {
  if (count == 1) return x;
  const int64_t length = x.size() / rows;
  return BroadcastTo(Reshape(x, Dims{rows, 1, length}), Dims{rows, count, length});
}

// The dimensions of x and the repeats, of which the shorter list is given leading ones.
std::pair<Dims, Dims> AlignedRepeats(const Op& op) {
  const DimSpan given = op.attr(0).as_ints();
  Dims dims = op.input(0).shape().dims;
  Dims repeats(given.begin(), given.end());
  const size_t rank = std::max(dims.size(), repeats.size());
  dims.insert(dims.begin(), rank - dims.size(), 1);
  repeats.insert(repeats.begin(), rank - repeats.size(), 1);
  return {dims, repeats};
}

absl::Status InferTile(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckCounts(op, 0));
  if (!op.input(0).has_rank()) return LikeFirstInput(op, out);
  auto [dims, repeats] = AlignedRepeats(op);
  for (size_t i = 0; i < dims.size(); ++i) dims[i] = Times(dims[i], repeats[i]);
  return Give(out, op.input(0).dtype(), std::move(dims));
}

// Each repeated axis takes two for the broadcast, so only a few are done at a time.
void ExpandTile(Expansion& e) {
  constexpr size_t kAxesAtOnce = 3;
  const Dims& result = e.output_type().shape.dims;
  if (NumElements(result) == 0) return e.Return(NoneOf(e.input(0), result));
  const auto [dims, repeats] = AlignedRepeats(e.op());
  Expr y = e.input(0);
  for (size_t end = dims.size(), begin = 0; end > 0; end = begin) {
    begin = end - std::min(end, kAxesAtOnce);
    Dims from{NumElements(DimSpan(dims).first(begin))};
    Dims to = from;
    for (size_t axis = begin; axis < end; ++axis) {
      if (repeats[axis] > 1) {
        from.insert(from.end(), {1, 1});
        to.insert(to.end(), {repeats[axis], 1});
      }
      to.back() = from.back() *= dims[axis];
    }
    to.back() = from.back() *= NumElements(DimSpan(result).subspan(end));
    if (from != to) y = BroadcastTo(Reshape(y, from), to);
  }
  e.Return(Reshape(y, result));
}

absl::Status InferRepeat(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  const DimSpan repeats = op.attr(0).as_ints();
  const Attr& axis = op.attr(1);
  TL_RETURN_IF_ERROR(CheckCounts(op, 0));
  TL_RETURN_IF_ERROR(CheckAxes(x, axis));
  const int64_t dim = axis.is_none() ? x.size() : DimAlong(x, axis.as_int());
  int64_t total = 0;
  if (repeats.size() == 1) {
    total = Times(dim, repeats[0]);
  } else if (Compatible(dim, static_cast<int64_t>(repeats.size()))) {
    for (const int64_t count : repeats) total = Plus(total, count);
  } else {
    return InvalidArgument(dim, " elements need one count or as many, not ", repeats.size());
  }
  return Give(out, x.dtype(), axis.is_none() ? Dims{total} : WithDim(x, axis.as_int(), total));
}

void ExpandRepeat(Expansion& e) {
  const Dims& result = e.output_type().shape.dims;
  if (NumElements(result) == 0) return e.Return(NoneOf(e.input(0), result));
  const DimSpan repeats = e.attr(0).as_ints();
  const bool flatten = e.attr(1).is_none();
  if (flatten && repeats.size() == 1) {
    return e.Return(Reshape(RepeatRows(e.input(0), e.input(0).size(), repeats[0]), result));
  }
  const Expr x = flatten ? Reshape(e.input(0), Dims{e.input(0).size()}) : e.input(0);
  const int axis = flatten ? 0 : FromFront(e.attr(1).as_int(), x.rank());
  const auto repeat = [&](const Expr& part, int64_t count) {
    Dims dims = result;
    dims[axis] = part.dim(axis) * count;
    const int64_t rows = NumElements(DimSpan(dims).first(axis)) * part.dim(axis);
    return Reshape(RepeatRows(part, rows, count), dims);
  };
  if (repeats.size() == 1) return e.Return(repeat(x, repeats[0]));
  Exprs runs;  // of neighbours with equal counts
  for (int64_t begin = 0, end = 0; begin < std::ssize(repeats); begin = end) {
    while (end < std::ssize(repeats) && repeats[end] == repeats[begin]) ++end;
    runs.push_back(repeat(SliceAxis(x, axis, begin, end), repeats[begin]));
  }
  e.Return(Call<"Concat">(runs, axis));
}

// A way to pad with the tensor's own elements. It maps positions outside an axis of size n to
// positions inside.
struct PadMode {
  const char* name;
  Expr (*source)(const Expr& i, int64_t n);
};

Expr Int(const Expr& like, int64_t value) { return like.builder().IntScalar(value, like.dtype()); }

// Goes up from 0 and back down, where positions that add up to `turn` are each other's image.
Expr Zigzag(const Expr& i, int64_t period, int64_t turn) {
  const Expr phase = Call<"FloorMod">(i, Int(i, period));
  return Minimum(phase, Int(i, turn) - phase);
}

constexpr PadMode kPadModes[] = {
    {"edge", [](const Expr& i, int64_t n) { return Call<"Clip">(i, Int(i, 0), Int(i, n - 1)); }},
    {"reflect", [](const Expr& i,
                   int64_t n) { return Zigzag(i, std::max<int64_t>(2 * n - 2, 1), 2 * n - 2); }},
    {"symmetric", [](const Expr& i, int64_t n) { return Zigzag(i, 2 * n, 2 * n - 1); }},
    {"wrap", [](const Expr& i, int64_t n) { return Call<"FloorMod">(i, Int(i, n)); }},
};

const PadMode* FindPadMode(const std::string& name) {
  for (const PadMode& mode : kPadModes) {
    if (name == mode.name) return &mode;
  }
  return nullptr;
}

absl::Status InferPad(const Op& op, Types& out) {
  const Tensor& x = op.input(0);
  const DimSpan before = op.attr(0).as_ints();
  const DimSpan after = op.attr(1).as_ints();
  const std::string& mode = op.attr(2).as_string();
  const bool is_constant = mode == "constant";
  if (!is_constant && FindPadMode(mode) == nullptr) {
    return InvalidArgument("mode must be constant, edge, reflect, symmetric or wrap, not '", mode,
                           "'");
  }
  TL_RETURN_IF_ERROR(CheckCounts(op, 0));
  TL_RETURN_IF_ERROR(CheckCounts(op, 1));
  if (before.size() != after.size() || !Compatible(x.rank(), std::ssize(before))) {
    return InvalidArgument("before ", ToString(before), " and after ", ToString(after),
                           " must have an entry for each axis of shape ", ToString(x.shape()));
  }
  Dims dims(before.size());
  for (int axis = 0; axis < std::ssize(dims); ++axis) {
    dims[axis] = Plus(Plus(DimAlong(x, axis), before[axis]), after[axis]);
    if (!is_constant && DimAlong(x, axis) == 0 && dims[axis] != 0) {
      return InvalidArgument("only a constant can pad the empty axis ", axis);
    }
  }
  return Give(out, x.dtype(), std::move(dims));
}

void ExpandPad(Expansion& e) {
  const Expr x = e.input(0);
  const Dims& result = e.output_type().shape.dims;
  const DimSpan before = e.attr(0).as_ints();
  const PadMode* mode = FindPadMode(e.attr(2).as_string());
  if (mode == nullptr) {
    Dims end(before.begin(), before.end());
    for (int axis = 0; axis < x.rank(); ++axis) end[axis] += x.dim(axis);
    const Expr border = e.Full(result, e.attr(3).as_float(), x.dtype());
    return e.Return(Call<"SliceUpdate">(border, x, before, end, Dims(x.rank(), 1)));
  }
  Expr y = x;
  for (int axis = 0; axis < x.rank(); ++axis) {
    if (result[axis] == x.dim(axis)) continue;
    const int64_t n = x.dim(axis);
    const auto border = [&](int64_t first, int64_t count) {
      const Expr positions = Positions(e, count) + e.IntScalar(first, DType::kInt64);
      return Call<"Index">(y, mode->source(positions, n), axis);
    };
    const Expr front = border(-before[axis], before[axis]);
    y = Call<"Concat">(front, y, border(n, e.attr(1).as_ints()[axis]), axis);
  }
  e.Return(y);
}

const DefineOps kExtendingOps{
    {.signature = "Tile(x, repeats: int[])",
     .doc = "Copies of the whole tensor, so many along each of the last axes.",
     .traits = kLinear,
     .infer = InferTile,
     .decompose = ExpandTile},
    {.signature = "Repeat(x, repeats: int[], axis: int?)",
     .doc = "Each slice along the axis, or else each element, so many times in a row. There is one "
            "count for all, or one for each.",
     .traits = kLinear,
     .infer = InferRepeat,
     .decompose = ExpandRepeat},
    {.signature =
         "Pad(x, before: int[], after: int[], mode: string = \"constant\", value: float = 0)",
     .doc = "Extends each axis at both ends. The modes are NumPy's constant, edge, reflect, "
            "symmetric and wrap.",
     .infer = InferPad,
     .decompose = ExpandPad},
};

}  // namespace
}  // namespace tapeline

#include "backends/graphdef/import/builder.h"

#include <algorithm>
#include <cmath>
#include <string_view>

namespace tapeline::graphdef::importer {
namespace {

// The most elements of a tensor that may be part of a shape.
constexpr int64_t kMaxPartial = 64;
// A constant that is larger than this, and than what it is made from, is made on each call.
constexpr int64_t kMaxGrowth = 4096;
// Sums and products below this neither wrap in int32 nor round in float64.
constexpr double kMaxExact = 0x1p31;

// Their work is not bounded by the sizes of their operands, or they have an effect.
constexpr std::string_view kNeverFolded[] = {
    "AvgPool",       "Cholesky",  "Conv2D", "Conv2DBackpropInput", "Einsum",       "MatMul",
    "MaxPool",       "Slogdet",   "Solve",  "TriangularSolve",     "RandomNormal", "RandomUniform",
    "RandomInteger", "RandomBits"};
// On integers in float64, they give NaN just where an unknown element matters.
constexpr std::string_view kCarryUnknowns[] = {
    "Add",  "Concat",  "ExpandDims", "Gather",  "Maximum", "Minimum", "Mul",
    "Prod", "Reshape", "Slice",      "Squeeze", "Stack",   "Sub",     "Sum"};

bool IsAmong(std::span<const std::string_view> types, std::string_view type) {
  return std::ranges::count(types, type) > 0;
}

bool MayBePartOfShape(const Tensor& x) {
  return (x.dtype() == TL_INT32 || x.dtype() == TL_INT64) && x.is_static() &&
         x.size() <= kMaxPartial;
}

bool IsExact(double x) { return std::isnan(x) || std::abs(x) < kMaxExact; }

// The value, with as much as is known of it.
Value WithPartial(Value value, const Tensor& partial) {
  const std::vector<double> elements = partial.Floats();
  if (!std::ranges::all_of(elements, IsExact)) return value;
  if (std::ranges::none_of(elements, [](double x) { return std::isnan(x); })) {
    return Tensor::Of(elements, partial.shape().dims, value.dtype());
  }
  value.partial = partial;
  return value;
}

struct Setter {
  tl_status* operator()(bool value) const { return tl_op_set_bool(op, name, value); }
  tl_status* operator()(int64_t value) const { return tl_op_set_int(op, name, value); }
  tl_status* operator()(double value) const { return tl_op_set_float(op, name, value); }
  tl_status* operator()(DType value) const { return tl_op_set_dtype(op, name, value.number); }
  tl_status* operator()(const std::string& value) const {
    return tl_op_set_string(op, name, value.data(), value.size());
  }
  tl_status* operator()(const Dims& value) const {
    return tl_op_set_ints(op, name, value.data(), value.size());
  }
  tl_status* operator()(const Shape& value) const {
    return tl_op_set_shape(op, name, value.dims.data(), value.rank);
  }

  tl_op* op;
  const char* name;
};

// The shape with -1 for its one unknown dimension, if a Reshape can work that out.
std::optional<Shape> AsInferrable(const Value& shape) {
  const std::optional<KnownInts> known = KnownElements(shape);
  if (!known || shape.rank() != 1) return std::nullopt;
  Dims dims;
  for (const std::optional<int64_t>& dim : *known) dims.push_back(dim.value_or(TL_UNKNOWN_DIM));
  const bool is_whole =
      std::ranges::all_of(*known, [](const auto& dim) { return dim.has_value(); });
  if (is_whole || (std::ranges::count(dims, -1) == 1 && std::ranges::count(dims, 0) == 0)) {
    return Shape::Of(dims);
  }
  return std::nullopt;
}

}  // namespace

std::optional<KnownInts> KnownElements(const Value& value) {
  if (!MayBePartOfShape(value)) return std::nullopt;
  KnownInts known(value.size());
  if (value.is_concrete()) std::ranges::copy(value.Ints(), known.begin());
  if (value.partial) {
    std::ranges::transform(value.partial.Floats(), known.begin(), [](double x) {
      return std::isnan(x) ? std::nullopt : std::optional(static_cast<int64_t>(x));
    });
  }
  return known;
}

Allowance::Allowance(int64_t file_size, int64_t max_expansion)
    : max_ops_(100'000 + file_size),
      max_expansion_(std::min(max_expansion, INT64_MAX / 16)),
      spare_elements_(8 * file_size + max_expansion_ / 4) {
  const tl_eager_options options{.struct_size = sizeof(options),
                                 .memory_limit = 2 * file_size + max_expansion_ / 4};
  folder_ = Make<tl_context>(tl_eager_new, &options);
}

void Allowance::CountOps(size_t count) {
  ops_ += static_cast<int64_t>(count);
  if (ops_ > max_ops_) {
    Fail(TL_RESOURCE_EXHAUSTED, "the graph expands to more than ", max_ops_, " ops");
  }
}

void Allowance::CountExpansion(int64_t bytes) {
  if (bytes > max_expansion_ - expansion_) {
    Fail(TL_RESOURCE_EXHAUSTED, "a constant of ", bytes,
         " bytes is too large: constants may expand to ", max_expansion_, " bytes");
  }
  expansion_ += bytes;
}

bool Allowance::Spend(int64_t elements) {
  if (elements > spare_elements_) return false;
  spare_elements_ -= elements;
  return true;
}

Values Builder::Send(tl_context* ctx, const char* type, const Values& inputs,
                     const Attrs& attrs) const {
  const Owned<tl_op> op = Make<tl_op>(tl_op_new, ctx, type);
  if (!name_.empty() && name_.front() != '\0') Check(tl_op_set_name(op.get(), name_.c_str()));
  Check(tl_op_add_inputs(op.get(), HandlesOf(inputs).data(), inputs.size()));
  for (const Attr& attr : attrs) Check(std::visit(Setter{op.get(), attr.name}, attr.value));
  const std::vector<Tensor> outputs = RunOp(op.get());
  return {outputs.begin(), outputs.end()};
}

std::optional<Values> Builder::Fold(const char* type, const Values& inputs,
                                    const Attrs& attrs) const {
  if (!std::ranges::all_of(inputs, &Value::is_concrete) || IsAmong(kNeverFolded, type)) return {};
  int64_t read = 1;
  for (const Value& input : inputs) read += input.size();
  if (!allowance_->Spend(read)) return {};
  try {
    Values outputs = Send(allowance_->folder(), type, inputs, attrs);
    for (const Value& output : outputs) {
      if (output.size() <= std::max(read, kMaxGrowth)) continue;
      // Views are free, and anything else fitted in the folder's memory.
      allowance_->Spend(output.size());
      return {};
    }
    return outputs;
  } catch (const Failure&) {
    // The op then fails where it would have: when it is traced, or when it is run.
    return {};
  }
}

std::optional<Tensor> Builder::FoldPartly(const char* type, const Values& inputs,
                                          const Attrs& attrs) const {
  if (!IsAmong(kCarryUnknowns, type)) return {};
  Values operands;
  for (const Value& input : inputs) {
    const bool is_index = !operands.empty() && std::string_view(type) == "Gather";
    const std::optional<KnownInts> known = KnownElements(input);
    if (!known) return {};
    std::vector<double> elements;
    for (const auto& item : *known) elements.push_back(item ? static_cast<double>(*item) : NAN);
    if (!std::ranges::all_of(elements, IsExact)) return {};
    operands.emplace_back(is_index ? Tensor(input)
                                   : Tensor::Of(elements, input.shape().dims, TL_FLOAT64));
  }
  const std::optional<Values> folded = Fold(type, operands, attrs);
  return folded ? std::optional<Tensor>(folded->front()) : std::nullopt;
}

Values Builder::OpAll(const char* type, const Values& inputs, const Attrs& attrs) const {
  allowance_->CountOps();
  if (std::optional<Values> folded = Fold(type, inputs, attrs)) return *std::move(folded);
  Values outputs = Send(trace_, type, inputs, attrs);
  if (outputs.size() == 1 && MayBePartOfShape(outputs[0])) {
    if (const auto partial = FoldPartly(type, inputs, attrs)) {
      outputs[0] = WithPartial(outputs[0], *partial);
    }
  }
  return outputs;
}

Value Builder::Op(const char* type, const Values& inputs, const Attrs& attrs) const {
  return OpAll(type, inputs, attrs).at(0);
}

Value Builder::Scalar(double value, tl_dtype dtype) { return Tensor::Of({&value, 1}, {}, dtype); }

Value Builder::Vector(const Dims& elements) { return Tensor::Of(elements, {std::ssize(elements)}); }

Value Builder::Cast(const Value& x, tl_dtype dtype) const {
  if (x.dtype() == dtype) return x;
  Value result = Op("Cast", {x}, {{"dtype", DType{dtype}}});
  if (MayBePartOfShape(result)) result.partial = x.partial;
  return result;
}

Value Builder::ShapeOf(const Value& x) const {
  const Shape shape = x.shape();
  if (shape.is_static()) return Vector(shape.dims);
  Value symbol = Op("Shape", {x});
  if (!shape.has_rank()) return symbol;
  std::vector<double> elements;
  for (const int64_t dim : shape.dims) elements.push_back(dim < 0 ? NAN : static_cast<double>(dim));
  return WithPartial(symbol, Tensor::Of(elements, {shape.rank}, TL_FLOAT64));
}

Value Builder::Dim(const Value& x, int64_t axis) const { return Item(ShapeOf(x), 0, axis); }

Value Builder::Slice(const Value& x, int64_t axis, int64_t begin, int64_t end, int64_t step) const {
  const size_t count = (axis < 0 || x.has_rank() ? x.Axis(axis) : std::min<int64_t>(axis, 99)) + 1;
  Dims begins(count, 0);
  Dims ends(count, INT64_MAX);
  Dims steps(count, 1);
  begins.back() = begin;
  ends.back() = end;
  steps.back() = step;
  return Op("Slice", {x}, {{"begin", begins}, {"end", ends}, {"step", steps}});
}

Value Builder::Item(const Value& x, int64_t axis, int64_t index) const {
  const int64_t end = index == -1 || index == INT64_MAX ? INT64_MAX : index + 1;
  return Op("Squeeze", {Slice(x, axis, index, end)}, {{"axes", Dims{axis}}});
}

Value Builder::Reshape(const Value& x, const Value& shape) const {
  if (const auto known = AsInferrable(shape)) return Op("Reshape", {x}, {{"shape", *known}});
  return Op("Reshape", {x, Cast(shape, TL_INT64)});
}

Value Builder::Shaped(const char* type, Values inputs, const Value& shape, Attrs attrs) const {
  const std::optional<Shape> known = AsInferrable(shape);
  if (known && shape.is_concrete()) {
    attrs.push_back({"shape", *known});
    return Op(type, inputs, attrs);
  }
  inputs.push_back(Cast(shape, TL_INT64));
  const Value result = Op(type, inputs, attrs);
  return known ? Op("Reshape", {result}, {{"shape", *known}}) : result;
}

Value Builder::Iota(const Value& count) const {
  const DType dtype{TL_INT64};
  if (count.is_concrete() && count.size() == 1) {
    return Op("Iota", {}, {{"count", count.Ints()[0]}, {"dtype", dtype}});
  }
  const Value ones = Shaped("Ones", {}, Reshape(count, Vector({1})), {{"dtype", dtype}});
  return Op("Sub", {Op("CumSum", {ones}), Scalar(1, TL_INT64)});
}

}  // namespace tapeline::graphdef::importer

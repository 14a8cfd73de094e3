// Random numbers. A draw is a pure function of a key, so a trace can be replayed, fused and
// differentiated freely. Only taking a key from a generator has an effect.
#include <cstdint>

#include "ops/dropout.h"
#include "ops/math.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

// Odd, so a generator visits every key before it repeats one. It is 2^64 over the golden ratio.
constexpr auto kKeyStep = static_cast<int64_t>(0x9e3779b97f4a7c15);

absl::Status CheckKey(const Tensor& key) {
  if (key.dtype() == DType::kUInt64 && key.rank() <= 0) return absl::OkStatus();
  return InvalidArgument("a key must be a uint64 scalar, but this is ", ToString(key));
}

absl::Status InferNextKey(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckKey(op.input(0)));
  return Give(out, DType::kUInt64, Shape());
}

void DecomposeNextKey(Expansion& e) {
  const Expr key = Call<"ReadVariable">(e.input(0));
  Call<"AssignVariable">(e.input(0), key + e.IntScalar(kKeyStep, DType::kUInt64));
  e.Return(key);
}

// An array of keys gives a draw for each.
absl::Status GiveForEachKey(const Tensor& keys, DType dtype, const Shape& draw, Types& out) {
  if (keys.dtype() != DType::kUInt64)
    return InvalidArgument("a key must be a uint64 scalar, or an array of them, but this is ",
                           ToString(keys));
  const bool has_rank = keys.has_rank() && draw.has_rank;
  return Give(out, dtype,
              has_rank ? Shape(Joined<Dims>(keys.dims(), draw.dims)) : Shape::Unknown());
}

absl::Status GiveDraw(const Op& op, DType dtype, Types& out) {
  TL_ASSIGN_OR_RETURN(const Shape shape, ShapeOperand(op));
  if (!HasShapeInput(op) && !shape.IsStatic()) {
    return InvalidArgument("the shape ", ToString(shape), " is not fully known");
  }
  return GiveForEachKey(op.input(0), dtype, shape, out);
}

absl::Status InferBits(const Op& op, Types& out) { return GiveDraw(op, DType::kUInt64, out); }

absl::Status InferFloats(const Op& op, Types& out) {
  const DType dtype = op.attr(1).as_dtype();
  if (!IsFloat(dtype)) return InvalidArgument("the dtype must be a float, not ", Name(dtype));
  return GiveDraw(op, dtype, out);
}

bool Holds(DType dtype, int64_t value) {
  const int bits = 8 * static_cast<int>(SizeOf(dtype)) - (IsSigned(dtype) ? 1 : 0);
  if (value < 0) return IsSigned(dtype) && value >> bits == -1;
  return bits == 64 || value >> bits == 0;
}

absl::Status InferIntegers(const Op& op, Types& out) {
  const int64_t low = op.attr(1).as_int();
  const int64_t high = op.attr(2).as_int();
  const DType dtype = op.attr(3).as_dtype();
  if (!IsInteger(dtype)) return InvalidArgument("the dtype must be an integer, not ", Name(dtype));
  if (low >= high) return InvalidArgument("the range [", low, ", ", high, ") is empty");
  if (!Holds(dtype, low) || !Holds(dtype, high - 1)) {
    return InvalidArgument("the range [", low, ", ", high, ") does not fit ", Name(dtype));
  }
  return GiveDraw(op, dtype, out);
}

absl::Status InferPermutation(const Op& op, Types& out) {
  const int64_t count = op.attr(0).as_int();
  if (count < 0) return InvalidArgument("the count must not be negative, but it is ", count);
  return GiveForEachKey(op.input(0), DType::kInt64, Dims{count}, out);
}

absl::Status InferDropout(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckKey(op.input(1)));
  const double rate = op.attr(0).as_float();
  if (rate >= 0 && rate <= 1) return LikeFirstInput<kFloats>(op, out);
  return InvalidArgument("the rate must be from 0 to 1, but it is ", rate);
}

void DecomposeDropout(Expansion& e) {
  const Expr x = e.input(0);
  const double rate = e.attr(0).as_float();
  const Expr draws = Call<"RandomUniform">(e.input(1), x.shape(), DType::kFloat32);
  e.Return(Cast(Replace(Widen(x) * DropoutScale(rate), draws < rate, 0), x.dtype()));
}

const DefineOps kRandomOps{
    {.signature = "NextRandomKey(state: var)",
     .doc =
         "Gives a key for one draw, and advances the generator whose state is this uint64 scalar.",
     .traits = kStateful,
     .infer = InferNextKey,
     .decompose = DecomposeNextKey},
    {.signature = "RandomBits(key, dims?, shape: shape)",
     .doc = "Uniform uint64 values, each of which may serve as a key. Like every draw, it is made "
            "once for each of an array of keys.",
     .traits = kShapeOperand,
     .infer = InferBits},
    {.signature = "RandomUniform(key, dims?, shape: shape, dtype: dtype = float32)",
     .doc = "Uniform values in [0, 1).",
     .traits = kShapeOperand,
     .infer = InferFloats},
    {.signature = "RandomNormal(key, dims?, shape: shape, dtype: dtype = float32)",
     .doc = "Normal values of mean 0 and variance 1.",
     .traits = kShapeOperand,
     .infer = InferFloats},
    {.signature =
         "RandomInteger(key, dims?, shape: shape, low: int, high: int, dtype: dtype = int64)",
     .doc = "Uniform integers in [low, high).",
     .traits = kShapeOperand,
     .infer = InferIntegers},
    {.signature = "RandomPermutation(key, count: int)",
     .doc = "The int64 values from 0 to count - 1, in uniformly random order.",
     .infer = InferPermutation},
    {.signature = "Dropout(x, key, rate: float)",
     .doc = "Zeroes each element with probability `rate`, and divides the others by 1 - rate.",
     .traits = kLinear,
     .infer = InferDropout,
     .decompose = DecomposeDropout},
    {.signature = "DropoutGrad(g, key, rate: float)",
     .doc = "The gradient of Dropout. It draws the mask again, so only the key is saved.",
     .traits = kLinear | kInternal,
     .infer = InferDropout,
     .decompose = DecomposeDropout},
};

}  // namespace
}  // namespace tapeline

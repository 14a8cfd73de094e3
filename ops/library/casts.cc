// Ops that pass elements on: converted, reinterpreted, packed or checked.
#include "ops/library/elementwise.h"

namespace tapeline {
namespace {

absl::Status InferCast(const Op& op, Types& out) {
  return Give(out, op.attr(0).as_dtype(), op.input(0).shape());
}

absl::Status InferBitcast(const Op& op, Types& out) {
  const DType from = op.input(0).dtype();
  const DType to = op.attr(0).as_dtype();
  if (SizeOf(from) != SizeOf(to) || from == DType::kBool || to == DType::kBool) {
    return InvalidArgument("cannot read ", Name(from), " as ", Name(to),
                           ": both must be numbers of one size");
  }
  return InferCast(op, out);
}

const DefineOps kCastsOps{
    {.signature = "Cast(x, dtype: dtype)",
     .doc = "Converts to a dtype. Integers wrap. A float becomes an integer by truncating and "
            "saturating, and NaN gives 0. Whatever is not 0 is true.",
     .traits = kElementwise | kLinear,
     .infer = InferCast},
    {.signature = "Bitcast(x, dtype: dtype)",
     .doc = "Reads each element's bits as another dtype of the same size.",
     .traits = kElementwise,
     .infer = InferBitcast},
    Primitive<kAnyDType>("Copy(x)", "The same elements, in row-major memory with no gaps.",
                         kLinear),
    {.signature = "CheckNumerics(x, message: string)",
     .doc = "Gives x, or fails with the message if x holds NaN or an infinity.",
     .traits = kCanFail,
     .infer = LikeFirstInput<kFloats>},
};

}  // namespace
}  // namespace tapeline

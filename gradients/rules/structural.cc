// Gradients of the ops that only pass elements on, rearrange them or keep them in variables.
#include "gradients/rule.h"
#include "gradients/tape.h"

namespace tapeline {
namespace {

Expr ToInputShape(const Forward& f, const Expr& g) { return Reshape(g, f.input_shape(0)); }

Expr UndoTranspose(const Forward& f, const Expr& g) {
  const DimSpan perm = f.attr(0).as_ints();
  const int64_t rank = std::ssize(perm);
  Dims inverse(rank);
  for (int64_t i = 0; i < rank; ++i) inverse[(perm[i] + rank) % rank] = i;
  return Transpose(g, inverse);
}

Expr UndoSlice(const Forward& f, const Expr& g) {
  return Call<"SliceUpdate">(BroadcastTo(g.Like(0), f.input_shape(0)), g, f.attrs());
}

const DefineGradient kStructuralRules[] = {
    {"Identity", {kPassThrough}, kAnyShape},
    {"Afresh", {kPassThrough}, kAnyShape},
    {"ReadVariable", {kPassThrough}, kAnyShape},
    {"Reshape", {{kReadsNothing, ToInputShape}}, kAnyShape},
    {"ExpandDims", {{kReadsNothing, ToInputShape}}, kAnyShape},
    {"Transpose", {{kReadsNothing, UndoTranspose}}, kAnyShape},
    {"Slice", {{kReadsNothing, UndoSlice}}, kAnyShape},
    {"BroadcastTo",
     {{kReadsNothing, [](const Forward& f, const Expr& g) { return SumTo(g, f.input_shape(0)); }}},
     kAnyShape},
    {"SumTo",
     {{kReadsNothing,
       [](const Forward& f, const Expr& g) { return BroadcastTo(g, f.input_shape(0)); }}},
     kAnyShape},
};

const DefineJointGradient kIdentityN("IdentityN",
                                     {kReadsNothing,
                                      [](const Forward&, const Exprs& grads, Exprs& input_grads) {
                                        input_grads = grads;
                                      }},
                                     kAnyShape);

const DefineNotDifferentiable kStops{"Const",
                                     "Scalar",
                                     "IntScalar",
                                     "Shape",
                                     "StopGradient",
                                     "AssignVariable",
                                     "AssignAddVariable",
                                     "AssignSubVariable",
                                     "AssignSliceVariable"};

// The op carries its own rule, which is for the operands before the values.
absl::Status RecordCustomGradient(Tape& tape, const Op& op, TensorRef* out) {
  TL_RETURN_IF_ERROR(tape.parent()->Execute(op, out));
  const size_t count = NumOutputs(op);
  Op forward = op;
  forward.inputs.remove_suffix(count);
  return tape.Record(forward, Borrow({out, count}),
                     {.custom = Share(&op.attr(0).as_opaque<CustomRule>())});
}

absl::Status RecordNewVariable(Tape& tape, const Op& op, TensorRef* out) {
  TL_RETURN_IF_ERROR(tape.parent()->Execute(op, out));
  if (!op.attr(0).as_bool()) return absl::OkStatus();
  return tape.Record(op, {out->get()}, {.partials = {kPassThrough}});
}

const DefineTapeHandler kStructuralHandlers[] = {
    {"CustomGradient", RecordCustomGradient},
    {"NewVariable", RecordNewVariable},
};

}  // namespace
}  // namespace tapeline

// Max and average pooling over the height and width of NHWC images, and their gradient ops.

#include "ops/matrices.h"
#include "ops/shape_rules.h"
#include "ops/window.h"

namespace tapeline {
namespace {

absl::StatusOr<Shape> PooledShape(const Op& op, const Shape& x) {
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs, kFloats));
  TL_ASSIGN_OR_RETURN(const Dims images, FourDims(x, "NHWC images"));
  TL_ASSIGN_OR_RETURN(Dims output, WindowAttrs::OfPooling(op.attrs).Infer(images));
  return Shape(std::move(output));
}

absl::Status InferPool(const Op& op, Types& out) {
  TL_ASSIGN_OR_RETURN(Shape shape, PooledShape(op, op.input(0).shape()));
  return Give(out, op.input(0).dtype(), std::move(shape));
}

absl::Status InferPoolGrad(const Op& op, const Shape& x, Types& out) {
  TL_ASSIGN_OR_RETURN(const Shape pooled, PooledShape(op, x));
  TL_RETURN_IF_ERROR(CheckGradientShape(*op.inputs.back(), pooled));
  return Give(out, op.input(0).dtype(), x);
}

absl::Status InferMaxPoolGrad(const Op& op, Types& out) {
  return InferPoolGrad(op, op.input(0).shape(), out);
}

absl::Status InferMaxPoolGradGrad(const Op& op, Types& out) {
  TL_RETURN_IF_ERROR(CheckGradientShape(op.input(1), op.input(0).shape()));
  return InferPool(op, out);
}

absl::Status InferAvgPoolGrad(const Op& op, Types& out) {
  TL_ASSIGN_OR_RETURN(const Dims x, FourDims(op.attr(4).as_shape(), "an input shape"));
  TL_RETURN_IF_ERROR(CheckDims(x, false));
  return InferPoolGrad(op, x, out);
}

#define TL_POOLING_ATTRS "window: int[], strides: int[]?, padding: string = \"valid\", pads: int[]?"

const DefineOps kPoolingOps{
    {.signature = "MaxPool(x, " TL_POOLING_ATTRS ")",
     .doc = "The maximum of each window of NHWC images. `strides` defaults to `window`; padding is "
            "given as for Conv2D, and ignored. NaN propagates, and ties share the gradient.",
     .infer = InferPool},
    {.signature = "AvgPool(x, " TL_POOLING_ATTRS ")",
     .doc = "The mean of each window of NHWC images. `strides` defaults to `window`; padding is "
            "given as for Conv2D, and is not counted.",
     .traits = kLinear,
     .infer = InferPool},
    {.signature = "MaxPoolGrad(x, dy, " TL_POOLING_ATTRS ")",
     .doc = "Shares each element of `dy` among the maxima of its window of `x`.",
     .traits = kInternal,
     .infer = InferMaxPoolGrad},
    {.signature = "MaxPoolGradGrad(x, tangent, " TL_POOLING_ATTRS ")",
     .doc = "The mean of `tangent` over the maxima of each window of `x`.",
     .traits = kInternal,
     .infer = InferMaxPoolGradGrad},
    {.signature = "AvgPoolGrad(dy, " TL_POOLING_ATTRS ", input_shape: shape)",
     .doc = "Shares each element of `dy` among the elements of its window.",
     .traits = kLinear | kInternal,
     .infer = InferAvgPoolGrad},
};

}  // namespace
}  // namespace tapeline

// Two-dimensional convolution and its two adjoints. Each is bilinear, and the gradients of any one
// are the other two.

#include "ops/matrices.h"
#include "ops/shape_rules.h"
#include "ops/window.h"

namespace tapeline {
namespace {

// The shape of the convolution of images and a filter of these shapes.
absl::StatusOr<Shape> ConvolvedShape(const Op& op, const Shape& x, const Shape& filter_shape) {
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs, kFloats));
  TL_ASSIGN_OR_RETURN(const Dims images, FourDims(x, "NHWC images"));
  TL_ASSIGN_OR_RETURN(const Dims filter, FourDims(filter_shape, "an HWIO filter"));
  const int64_t groups = op.attr(4).as_int();
  if (groups < 1) return InvalidArgument("groups must be positive, got ", groups);
  const auto divides = [&](int64_t dim) { return dim == kUnknownDim || dim % groups == 0; };
  if (!divides(images[3]) || !divides(filter[3]) ||
      (images[3] != kUnknownDim && !Compatible(images[3] / groups, filter[2]))) {
    return InvalidArgument("the channels of images ", ToString(x), " and filter ",
                           ToString(filter_shape), " do not match with groups = ", groups);
  }
  TL_ASSIGN_OR_RETURN(Dims output, WindowAttrs::OfConvolution(op.attrs, filter).Infer(images));
  output[3] = filter[3];
  return Shape(std::move(output));
}

absl::Status InferConv2D(const Op& op, Types& out) {
  TL_ASSIGN_OR_RETURN(Shape shape, ConvolvedShape(op, op.input(0).shape(), op.input(1).shape()));
  return Give(out, op.input(0).dtype(), std::move(shape));
}

// The last attribute is the shape of the operand that the gradient stands in for.
template <int kGradient>
absl::Status InferAdjoint(const Op& op, Types& out) {
  const Shape wanted = op.attr(5).as_shape(), other = op.input(1 - kGradient).shape();
  if (!wanted.IsStatic()) {
    return InvalidArgument("the result's shape must be known, got ", ToString(wanted));
  }
  TL_RETURN_IF_ERROR(CheckDims(wanted.dims, false));
  TL_ASSIGN_OR_RETURN(const Shape convolved, kGradient == 0 ? ConvolvedShape(op, wanted, other)
                                                            : ConvolvedShape(op, other, wanted));
  TL_RETURN_IF_ERROR(CheckGradientShape(op.input(kGradient), convolved));
  return Give(out, op.input(0).dtype(), wanted);
}

#define TL_CONVOLUTION_ATTRS                                                                  \
  "strides: int[] = [1], padding: string = \"valid\", pads: int[]?, dilations: int[] = [1], " \
  "groups: int = 1"

const DefineOps kConvolutionOps{
    {.signature = "Conv2D(x, filter, " TL_CONVOLUTION_ATTRS ")",
     .doc = "Correlates NHWC images with an HWIO filter. `strides` and `dilations` have one value, "
            "or one each for height and width. `padding` is \"valid\" (none), \"same\" (the output "
            "is the input divided by the stride, and an odd zero goes at the end) or \"explicit\", "
            "with `pads` as top, bottom, left and right. The channels are split into `groups`, and "
            "the filter has the input channels of one group.",
     .alias = "conv2d",
     .traits = kBilinear,
     .infer = InferConv2D},
    {.signature = "Conv2DBackpropInput(dy, filter, " TL_CONVOLUTION_ATTRS ", input_shape: shape)",
     .doc = "The gradient of Conv2D for images of `input_shape`, which is also known as transposed "
            "convolution.",
     .alias = "conv2d_backprop_input",
     .traits = kBilinear,
     .infer = InferAdjoint<0>},
    {.signature = "Conv2DBackpropFilter(x, dy, " TL_CONVOLUTION_ATTRS ", filter_shape: shape)",
     .doc = "The gradient of Conv2D for a filter of `filter_shape`.",
     .alias = "conv2d_backprop_filter",
     .traits = kBilinear,
     .infer = InferAdjoint<1>},
};

}  // namespace
}  // namespace tapeline

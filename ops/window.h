// The geometry of a window that slides over the height and width of NHWC images, as convolution and
// pooling read it from their attributes.
#pragma once

#include <cstdint>

#include "core/attr.h"
#include "core/status.h"

namespace tapeline {

// Tap t of output o reads input o * stride + t * dilation - before, which may be in the padding.
struct WindowAxis {
  int64_t input, output;
  int64_t size, stride, dilation;
  int64_t before;

  // How many positions, of the input and its padding, the windows span.
  int64_t reach() const {
    return output == 0 ? 0 : (output - 1) * stride + (size - 1) * dilation + 1;
  }
};

struct Window {
  WindowAxis height, width;
};

// Lists have one value for both axes, or one for each.
class WindowAttrs {
 public:
  // The first attributes are strides, padding, pads and dilations.
  static WindowAttrs OfConvolution(AttrSpan attrs, DimSpan filter);
  // They are window, strides, padding and pads.
  static WindowAttrs OfPooling(AttrSpan attrs);

  // Checks the attributes against images of rank 4, and gives the output's dimensions with the
  // images' channels. Dimensions may be unknown.
  absl::StatusOr<Dims> Infer(DimSpan images) const;

  // For known dimensions that have passed Infer.
  Window Resolve(DimSpan images) const { return {Axis(images, 0), Axis(images, 1)}; }

 private:
  WindowAttrs(DimSpan sizes, DimSpan strides, DimSpan dilations, const Attr& padding,
              const Attr& pads, bool is_pooling)
      : sizes_(sizes),
        strides_(strides),
        dilations_(dilations),
        pads_(pads.as_ints()),
        padding_(padding.as_string()),
        is_pooling_(is_pooling) {}

  absl::Status CheckValues() const;
  WindowAxis Axis(DimSpan images, int axis) const;

  DimSpan sizes_, strides_, dilations_, pads_;
  absl::string_view padding_;
  bool is_pooling_;
};

// The four dimensions of a shape, unknown if its rank is. `what` names it in the error for any
// other rank.
absl::StatusOr<Dims> FourDims(const Shape& shape, const char* what);

}  // namespace tapeline

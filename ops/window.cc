#include "ops/window.h"

#include <algorithm>

namespace tapeline {
namespace {

// Keeps the product of any two attributes, plus a dimension, from overflowing.
constexpr int64_t kLimit = int64_t{1} << 30;
constexpr int64_t kOne[] = {1};

int64_t Along(DimSpan list, int axis) { return list[list.size() == 1 ? 0 : axis]; }

absl::Status CheckList(const char* name, DimSpan list, bool allow_unknown = false) {
  const auto in_range = [&](int64_t value) {
    return (value >= 1 && value <= kLimit) || (allow_unknown && value == kUnknownDim);
  };
  if ((list.size() == 1 || list.size() == 2) && std::all_of(list.begin(), list.end(), in_range)) {
    return absl::OkStatus();
  }
  return InvalidArgument(name, " must be one or two numbers from 1 to ", kLimit, ", got ",
                         ToString(list));
}

}  // namespace

WindowAttrs WindowAttrs::OfConvolution(AttrSpan attrs, DimSpan filter) {
  return {filter.first(2), attrs[0].as_ints(), attrs[3].as_ints(), attrs[1], attrs[2], false};
}

WindowAttrs WindowAttrs::OfPooling(AttrSpan attrs) {
  const DimSpan strides = attrs[attrs[1].is_none() ? 0 : 1].as_ints();
  return {attrs[0].as_ints(), strides, kOne, attrs[2], attrs[3], true};
}

absl::Status WindowAttrs::CheckValues() const {
  TL_RETURN_IF_ERROR(
      CheckList(is_pooling_ ? "window" : "the filter's height and width", sizes_, !is_pooling_));
  TL_RETURN_IF_ERROR(CheckList("strides", strides_));
  TL_RETURN_IF_ERROR(CheckList("dilations", dilations_));
  if (padding_ == "valid" || padding_ == "same") {
    if (pads_.empty()) return absl::OkStatus();
    return InvalidArgument("pads need padding 'explicit', not '", padding_, "'");
  }
  if (padding_ != "explicit") {
    return InvalidArgument("padding must be 'valid', 'same' or 'explicit', got '", padding_, "'");
  }
  if (pads_.size() != 4) {
    return InvalidArgument("pads must be [top, bottom, left, right], got ", ToString(pads_));
  }
  for (int side = 0; side < 4; ++side) {
    // A pooling window that held nothing but padding would have no maximum and no mean.
    const int64_t most = is_pooling_ ? Along(sizes_, side / 2) - 1 : kLimit;
    if (pads_[side] < 0 || pads_[side] > most) {
      return InvalidArgument("pads must be from 0 to ", most, ", got ", ToString(pads_));
    }
  }
  return absl::OkStatus();
}

// The output is negative if no window fits.
WindowAxis WindowAttrs::Axis(DimSpan images, int axis) const {
  const int64_t input = images[1 + axis], size = Along(sizes_, axis);
  const int64_t stride = Along(strides_, axis), dilation = size == 1 ? 1 : Along(dilations_, axis);
  const int64_t span = (size - 1) * dilation + 1;
  int64_t output, before;
  if (padding_ == "same") {
    output = (input + stride - 1) / stride;
    before = std::max<int64_t>((output - 1) * stride + span - input, 0) / 2;
  } else {
    before = pads_.empty() ? 0 : pads_[2 * axis];
    const int64_t padded = before + input + (pads_.empty() ? 0 : pads_[2 * axis + 1]);
    output = padded < span || (is_pooling_ && input == 0) ? -1 : (padded - span) / stride + 1;
  }
  return {input, output, size, stride, dilation, before};
}

absl::StatusOr<Dims> WindowAttrs::Infer(DimSpan images) const {
  TL_RETURN_IF_ERROR(CheckValues());
  Dims output = {images[0], kUnknownDim, kUnknownDim, images[3]}, padded = output;
  for (int axis = 0; axis < 2; ++axis) {
    if (images[1 + axis] == kUnknownDim || Along(sizes_, axis) == kUnknownDim) continue;
    const WindowAxis resolved = Axis(images, axis);
    if (resolved.output < 0) {
      return InvalidArgument("a window of ", ToString(sizes_), " with dilations ",
                             ToString(dilations_), " does not fit in images of shape ",
                             ToString(Shape(images)));
    }
    output[1 + axis] = resolved.output;
    padded[1 + axis] = resolved.reach();
  }
  if (!is_pooling_ && !CheckDims(padded, true).ok()) {
    return InvalidArgument("the padded images, of shape ", ToString(Shape(padded)),
                           ", are too large");
  }
  return output;
}

absl::StatusOr<Dims> FourDims(const Shape& shape, const char* what) {
  if (!shape.has_rank) return Dims(4, kUnknownDim);
  if (shape.rank() == 4) return shape.dims;
  return InvalidArgument("expected ", what, " of rank 4, got shape ", ToString(shape));
}

}  // namespace tapeline

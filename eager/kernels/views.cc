// The strides of the ops that rearrange elements without copying them.
#include <algorithm>

#include "eager/kernel.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

// Works from the last axis. Each new axis must lie within one run of old axes that step evenly.
bool Reshape(const View& x, AttrSpan, DimSpan dims, ViewLayout& layout) {
  int old_axis = x.rank;
  int64_t left = 1;  // in the current run
  int64_t stride = 1;
  for (size_t axis = dims.size(); axis-- > 0;) {
    while (left % dims[axis] != 0) {
      --old_axis;
      if (x.dims[old_axis] == 1) continue;
      if (left == 1) stride = x.strides[old_axis];
      if (x.strides[old_axis] != stride * left) return false;
      left *= x.dims[old_axis];
    }
    layout.strides[axis] = stride;
    stride *= dims[axis];
    left /= dims[axis];
  }
  return true;
}

bool BroadcastTo(const View& x, AttrSpan, DimSpan dims, ViewLayout& layout) {
  const int extra = static_cast<int>(dims.size()) - x.rank;
  std::fill_n(layout.strides, extra, 0);
  for (int axis = 0; axis < x.rank; ++axis) {
    layout.strides[extra + axis] = x.dims[axis] == 1 ? 0 : x.strides[axis];
  }
  return true;
}

bool Transpose(const View& x, AttrSpan attrs, DimSpan, ViewLayout& layout) {
  std::ranges::transform(attrs[0].as_ints(), layout.strides,
                         [&](int64_t axis) { return x.stride(static_cast<int>(axis)); });
  return true;
}

bool Slice(const View& x, AttrSpan attrs, DimSpan, ViewLayout& layout) {
  const DimSpan steps = attrs[2].as_ints();
  std::copy_n(x.strides, x.rank, layout.strides);
  for (size_t axis = 0; axis < steps.size(); ++axis) {
    const SliceRange range =
        ResolveSlice(x.dims[axis], attrs[0].as_ints()[axis], attrs[1].as_ints()[axis], steps[axis]);
    layout.offset += range.first * x.strides[axis];
    // A step that is never taken may be large enough to overflow.
    if (range.count > 1) layout.strides[axis] *= steps[axis];
  }
  return true;
}

const DefineKernel kKernels[] = {
    {"Reshape", {.view = Reshape}},
    {"BroadcastTo", {.view = BroadcastTo}},
    {"Transpose", {.view = Transpose}},
    {"Slice", {.view = Slice}},
};

}  // namespace
}  // namespace tapeline

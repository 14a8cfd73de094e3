#include "backends/graphdef/export/forms/windows.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "backends/graphdef/export/forms/indexing.h"

namespace tapeline::graphdef::exporter {
namespace {

// For every axis, from a list with one value or one each for height and width.
Dims ForImages(const Dims& list) { return {1, list.front(), list.back(), 1}; }

Dims StridesOf(const Step& step) {
  return ForImages(step.Ints(step.Has("strides") ? "strides" : "window"));
}

Attrs WindowAttrs(const Step& step) {
  Attrs attrs{{"strides", StridesOf(step)},
              {"padding", absl::AsciiStrToUpper(step.String("padding"))}};
  if (step.String("padding") == "explicit") {
    const Dims pads = step.Ints("pads");
    attrs["explicit_paddings"] = Dims{0, 0, pads[0], pads[1], pads[2], pads[3], 0, 0};
  }
  return attrs;
}

// TensorFlow's kernels for the processor do not all take dilations, or groups. So zeros are put
// between a filter's taps, and each group is a convolution of its own, unless it is depthwise.
class Convolution {
 public:
  Convolution(const Step& step, const Dims& filter_dims)
      : attrs_(WindowAttrs(step)),
        dilations_(ForImages(step.Ints("dilations"))),
        groups_(step.Int("groups")),
        given_(filter_dims),
        dims_(filter_dims) {
    for (const int axis : {0, 1}) dims_[axis] = (dims_[axis] - 1) * dilations_[axis + 1] + 1;
    const Dims strides = StridesOf(step);
    is_depthwise_ = groups_ > 1 && dims_[2] == 1 && dims_[3] > 0 && strides[1] == strides[2];
    each_ = {dims_[0], dims_[1], is_depthwise_ ? groups_ : dims_[2], dims_[3] / groups_};
  }

  Term Forward(const Term& images, const Term& filter) const {
    const Term taps = Dilated(filter);
    if (is_depthwise_) return Op("DepthwiseConv2dNative", {images, Depthwise(taps)}, attrs_);
    return EachGroup([&](int64_t group) {
      return Op("Conv2D", {Part(images, group, dims_[2]), Part(taps, group, each_[3])}, attrs_);
    });
  }

  Term ForImagesOf(const Term& shape, const Term& filter, const Term& dy) const {
    const Term taps = Dilated(filter);
    if (is_depthwise_) {
      return Op("DepthwiseConv2dNativeBackpropInput", {Cast(shape, TL_INT32), Depthwise(taps), dy},
                attrs_);
    }
    const Term sizes =
        Cast(Concat({Slice(shape, 0, 0, 3), dy.graph->Vector({dims_[2]})}), TL_INT32);
    return EachGroup([&](int64_t group) {
      return Op("Conv2DBackpropInput",
                {sizes, Part(taps, group, each_[3]), Part(dy, group, each_[3])}, attrs_);
    });
  }

  Term ForFilter(const Term& images, const Term& dy) const {
    const Term sizes = dy.graph->Vector(each_, TL_INT32);
    Term taps =
        is_depthwise_
            ? Reshape(Op("DepthwiseConv2dNativeBackpropFilter", {images, sizes, dy}, attrs_),
                      dy.graph->Vector(dims_))
            : EachGroup([&](int64_t group) {
                return Op("Conv2DBackpropFilter",
                          {Part(images, group, dims_[2]), sizes, Part(dy, group, each_[3])},
                          attrs_);
              });
    for (const int axis : {0, 1}) {
      if (dims_[axis] != given_[axis]) taps = Slice(taps, axis, 0, INT64_MAX, dilations_[axis + 1]);
    }
    if (!is_depthwise_) return taps;
    // For an empty batch, TensorFlow's depthwise kernel returns memory that it never wrote.
    const Term has_items = dy.graph->Int(0) < Reduce("Min", ShapeOf(dy), Dims{0}, false);
    return Select(has_items, taps, Like(taps, 0));
  }

 private:
  Term Dilated(Term filter) const {
    for (const int axis : {0, 1}) {
      if (dims_[axis] == given_[axis]) continue;
      Dims sources(dims_[axis], given_[axis]);
      for (int64_t tap = 0; tap < given_[axis]; ++tap) sources[tap * dilations_[axis + 1]] = tap;
      const Term zeros = Reduce("Sum", Slice(filter, axis, 0, 0), Dims{axis}, true);
      filter = Gather(Concat({filter, zeros}, axis), filter.graph->Vector(sources), axis);
    }
    return filter;
  }

  Term Depthwise(const Term& taps) const { return Reshape(taps, taps.graph->Vector(each_)); }

  Term Part(const Term& x, int64_t group, int64_t channels) const {
    return groups_ == 1 ? x : Slice(x, 3, group * channels, (group + 1) * channels);
  }

  template <typename Write>
  Term EachGroup(const Write& write) const {
    Terms parts;
    for (int64_t group = 0; group < groups_; ++group) parts.push_back(write(group));
    return Concat(parts, 3);
  }

  Attrs attrs_;
  Dims dilations_;
  int64_t groups_;
  Dims given_;
  Dims dims_;  // of the dilated filter
  Dims each_;  // of the filter of one of TensorFlow's ops
  bool is_depthwise_;
};

// The elements of each pooling window, for what TensorFlow's pools do otherwise than ours: they
// give a tie's whole gradient to its first element, and have no explicit padding for a mean.
class Patches {
 public:
  Patches(const Step& step, Graph& graph, const Dims& dims) : graph_(graph) {
    if (dims.size() != 4 || dims[1] < 0 || dims[2] < 0) {
      Refuse("the height and width of the images must be known");
    }
    may_be_empty_ = dims[0] <= 0 || dims[3] <= 0;
    pixels_ = dims[1] * dims[2];
    images_ = {dims[1], dims[2]};
    const std::vector<Dims> rows = Along(step, dims, 1);
    const std::vector<Dims> columns = Along(step, dims, 2);
    outputs_ = {std::ssize(rows), std::ssize(columns)};
    const Dims window = ForImages(step.Ints("window"));
    Dims positions;
    std::vector<double> counts;
    for (const Dims& ys : rows) {
      for (const Dims& xs : columns) {
        const size_t start = positions.size();
        for (const int64_t y : ys) {
          for (const int64_t x : xs) positions.push_back(y * dims[2] + x);
        }
        counts.push_back(static_cast<double>(positions.size() - start));
        positions.resize(start + window[1] * window[2], pixels_);
      }
    }
    taps_ = std::ssize(positions);
    positions_ = graph.Constant(
        Tensor::Of(positions, {std::ssize(counts), window[1] * window[2]}, TL_INT32));
    counts_ = graph.Constant(Tensor::Of(counts, {std::ssize(counts), 1, 1}, TL_INT32));
    weights_ = graph.Constant(Tensor::Of(std::vector<double>(window[1] * window[2], 1),
                                         {window[1] * window[2], 1}, TL_INT32));
  }

  // [batch, window, element, channel], with `outside` for the padding.
  Term Of(const Term& images, double outside) const {
    const Term margin = graph_.Constant(Tensor::Of(Dims{0, 0, 0, 1, 0, 0}, {3, 2}));
    return Gather(Op("PadV2", {Regrouped(images, {pixels_}), margin, Like(images, outside)}),
                  positions_, 1);
  }

  // Pooled images, ready to broadcast with patches, and the reverse.
  Term Spread(const Term& pooled) const {
    return Regrouped(pooled, {outputs_[0] * outputs_[1], 1});
  }
  Term Summed(const Term& patches) const {
    return Regrouped(Reduce("Sum", patches, Dims{2}, false), outputs_);
  }

  // Each element's share of its window's mean, and of its maximum.
  Term MeanShares(tl_dtype dtype) const { return Cast(weights_, dtype) / Cast(counts_, dtype); }
  Term MaxShares(const Term& images) const {
    const Term patches = Of(images, -INFINITY);
    const Term is_inside = ExpandDims(positions_ < graph_.Int(pixels_, TL_INT32), -1);
    const Term is_max =
        Or(Equal(patches, Reduce("Max", patches, Dims{2}, true)), Op("IsNan", {patches}));
    const Term marks = Cast(And(is_max, is_inside), images.dtype);
    return marks / Reduce("Sum", marks, Dims{2}, true);
  }

  // Adds each element of the patches to its pixel.
  Term Images(const Term& patches) const {
    const Term zeros = Op("BroadcastTo", {Like(patches, 0), ShapeWith(patches, {pixels_ + 1})});
    const Term sums = ScatterAlongMiddle("TensorScatterAdd", zeros, positions_,
                                         Regrouped(patches, {taps_}), may_be_empty_);
    return Regrouped(Slice(sums, 1, 0, -1), images_);
  }

 private:
  // For each window along an axis, the positions in it that are not padding.
  static std::vector<Dims> Along(const Step& step, const Dims& dims, int axis) {
    const int64_t dim = dims[axis];
    const int64_t size = ForImages(step.Ints("window"))[axis];
    const int64_t stride = StridesOf(step)[axis];
    const Dims pads = step.Has("pads") ? step.Ints("pads") : Dims();
    int64_t before = pads.empty() ? 0 : pads[2 * axis - 2];
    int64_t count = (before + dim + (pads.empty() ? 0 : pads[2 * axis - 1]) - size) / stride + 1;
    if (step.String("padding") == "same") {
      count = (dim + stride - 1) / stride;
      before = std::max<int64_t>((count - 1) * stride + size - dim, 0) / 2;
    }
    std::vector<Dims> windows;
    for (int64_t start = -before; std::ssize(windows) < count; start += stride) {
      windows.push_back(Sequence(std::max<int64_t>(start, 0), std::min(start + size, dim)));
    }
    return windows;
  }

  // The batch and the channels of `x`, with these dimensions between them.
  Term ShapeWith(const Term& x, const Dims& middle) const {
    const Term shape = ShapeOf(x);
    return Concat({Slice(shape, 0, 0, 1), graph_.Vector(middle), Slice(shape, 0, -1, INT64_MAX)});
  }
  Term Regrouped(const Term& x, const Dims& middle) const {
    return Reshape(x, ShapeWith(x, middle));
  }

  Graph& graph_;
  bool may_be_empty_;
  int64_t pixels_;
  int64_t taps_;
  Dims images_;
  Dims outputs_;
  Term positions_;
  Term counts_;
  Term weights_;
};

Results Pool(const Site& s) {
  if (s.step.type == "AvgPool" && s.step.String("padding") == "explicit") {
    const Patches patches(s.step, s.graph, s.symbol(0).shape().dims);
    return patches.Summed(patches.Of(s[0], 0) * patches.MeanShares(s[0].dtype));
  }
  Attrs attrs = WindowAttrs(s.step);
  attrs["ksize"] = ForImages(s.step.Ints("window"));
  const Term pooled = Op(s.step.type, s.terms, attrs);
  if (s.step.type == "AvgPool") return pooled;
  // TensorFlow's maximum passes over NaN, and is never -Inf. So those are pooled as marks.
  const Term lowest = Like(pooled, -INFINITY);
  const Term marks =
      Select(Op("IsNan", s.terms), s.graph.Scalar(2, TL_FLOAT32), Cast(lowest < s[0], TL_FLOAT32));
  const Term mark = Op("MaxPool", {marks}, attrs);
  return Select(mark >= Like(mark, 2), Like(pooled, NAN),
                Select(mark >= Like(mark, 1), pooled, lowest));
}

// TensorFlow's kernels refuse most tensors that have no elements.
template <Results (*kWrite)(const Site&)>
Results UnlessEmpty(const Site& s) {
  const auto is_empty = [](const Tensor& symbol) { return symbol.size() == 0; };
  if (!s.result().is_static() || std::ranges::none_of(s.step.inputs, is_empty)) return kWrite(s);
  return Op("BroadcastTo", {Like(s[0], 0), s.graph.Vector(s.result().shape().dims)});
}

Results Convolve(const Site& s) {
  return Convolution(s.step, FilterDims(s.symbol(1))).Forward(s[0], s[1]);
}

Results ConvolveForImages(const Site& s) {
  return ConvolutionImagesGradient(s.step, s[0], s[1], FilterDims(s.symbol(1)),
                                   s.Vector("input_shape"));
}

Results ConvolveForFilter(const Site& s) {
  return ConvolutionFilterGradient(s.step, s[0], s[1], s.step.Ints("filter_shape"));
}

const DefineForms kWindowForms{
    {"Conv2D", kHalves, UnlessEmpty<Convolve>},
    {"Conv2DBackpropInput", kHalves, UnlessEmpty<ConvolveForImages>},
    {"Conv2DBackpropFilter", kHalves, UnlessEmpty<ConvolveForFilter>},
    {"AvgPool MaxPool", kHalves, UnlessEmpty<Pool>},
    {"AvgPoolGrad", kHalves,
     [](const Site& s) -> Results {
       return AvgPoolGradient(s.step, s.result().shape().dims, s[0]);
     }},
    {"MaxPoolGrad", kHalves,
     [](const Site& s) -> Results {
       return MaxPoolGradient(s.step, s[0], s.symbol(0).shape().dims, s[1]);
     }},
    {"MaxPoolGradGrad", kHalves,
     [](const Site& s) -> Results {
       const Patches patches(s.step, s.graph, s.symbol(0).shape().dims);
       return patches.Summed(Op("MulNoNan", {patches.Of(s[1], 0), patches.MaxShares(s[0])}));
     }},
};

}  // namespace

Dims FilterDims(const Tensor& filter) {
  if (!filter.is_static()) Refuse("the shape of the filter must be known");
  return filter.shape().dims;
}

Term ConvolutionImagesGradient(const Step& step, const Term& dy, const Term& filter,
                               const Dims& filter_dims, const Term& images_shape) {
  return Convolution(step, filter_dims).ForImagesOf(images_shape, filter, dy);
}

Term ConvolutionFilterGradient(const Step& step, const Term& images, const Term& dy,
                               const Dims& filter_dims) {
  return Convolution(step, filter_dims).ForFilter(images, dy);
}

Term MaxPoolGradient(const Step& step, const Term& images, const Dims& dims, const Term& dy) {
  const Patches patches(step, *dy.graph, dims);
  return patches.Images(Op("MulNoNan", {patches.Spread(dy), patches.MaxShares(images)}));
}

Term AvgPoolGradient(const Step& step, const Dims& dims, const Term& dy) {
  const Patches patches(step, *dy.graph, dims);
  return patches.Images(patches.Spread(dy) * patches.MeanShares(dy.dtype));
}

}  // namespace tapeline::graphdef::exporter

// The layers of neural networks.
#include <algorithm>
#include <cmath>

#include "absl/strings/str_join.h"
#include "backends/graphdef/import/node.h"

namespace tapeline::graphdef::importer {
namespace {

// Our images are NHWC; a node's may be NCHW.
class Layout {
 public:
  explicit Layout(Node& n) : n_(n) {
    const std::string format = n.String("data_format", "NHWC");
    n.Honour(format == "NHWC" || format == "NCHW", "data_format", format);
    has_channels_first_ = format == "NCHW";
  }

  bool has_channels_first() const { return has_channels_first_; }
  Value In(const Value& x) const { return Permuted(x, {0, 2, 3, 1}); }
  Value Out(const Value& y) const { return Permuted(y, {0, 3, 1, 2}); }

  // The entries for height and width, of a list with `each` for every axis. The rest must be
  // `idle`.
  Dims Spatial(const char* name, Dims list, int64_t each = 1, int64_t idle = 1) const {
    const std::string text = absl::StrCat("[", absl::StrJoin(list, ", "), "]");
    n_.Honour(std::ssize(list) == 4 * each, name, text);
    const auto first = list.begin() + (has_channels_first_ ? 2 : 1) * each;
    Dims spatial(first, first + 2 * each);
    std::fill_n(first, 2 * each, idle);
    n_.Honour(std::ranges::count(list, idle) == 4 * each, name, text);
    return spatial;
  }

  // The strides and the padding.
  Attrs Window() const {
    Attrs attrs{{"strides", Spatial("strides", n_.Ints("strides"))}};
    const std::string padding = n_.String("padding");
    const Dims pads = n_.Ints("explicit_paddings", Dims());
    if (padding == "EXPLICIT") return WithPads(attrs, Spatial("explicit_paddings", pads, 2, 0));
    n_.Honour((padding == "SAME" || padding == "VALID") && pads.empty(), "padding", padding);
    if (padding == "SAME") attrs.push_back({"padding", std::string("same")});
    return attrs;
  }

  static Attrs WithPads(Attrs attrs, const Dims& pads) {
    attrs.insert(attrs.end(), {{"padding", std::string("explicit")}, {"pads", pads}});
    return attrs;
  }

 private:
  Value Permuted(const Value& x, const Dims& perm) const {
    return has_channels_first_ ? n_.Op("Transpose", {x}, {{"perm", perm}}) : x;
  }

  Node& n_;
  bool has_channels_first_;
};

Attrs ConvolutionAttrs(Node& n, const Layout& layout) {
  n.Pass({"use_cudnn_on_gpu"});
  Attrs attrs = layout.Window();
  attrs.push_back({"dilations", layout.Spatial("dilations", n.Ints("dilations", Dims(4, 1)))});
  return attrs;
}

// `x` is NHWC, and the ops go to `into`.
Value Convolved(Node& n, const Builder& into, Value x, Value filter, Attrs attrs) {
  if (!filter.is_static() || filter.rank() != 4) Refuse("the filter must have a known shape");
  const Dims dims = filter.shape().dims;
  if (n.type().starts_with("Depthwise")) {
    filter = into.Reshape(filter, n.Vector({dims[0], dims[1], 1, dims[2] * dims[3]}));
    attrs.push_back({"groups", dims[2]});
  } else if (x.dim(-1) > 0 && dims[2] > 0) {
    attrs.push_back({"groups", x.dim(-1) / dims[2]});
  }
  // The convolution's own padding saves a copy of the images.
  if (x.padding && x.padding->before.size() == 4 && n.String("padding") == "VALID") {
    const auto [unpadded, before, after] = *x.padding;
    if (before[0] == 0 && after[0] == 0 && before[3] == 0 && after[3] == 0) {
      attrs = Layout::WithPads(attrs, {before[1], after[1], before[2], after[2]});
      x = unpadded;
    }
  }
  return into.Op("Conv2D", {x, filter}, attrs);
}

Results Convolve(Node& n) {
  const Layout layout(n);
  return layout.Out(
      Convolved(n, n, layout.In(n.input(0)), n.input(1), ConvolutionAttrs(n, layout)));
}

// A convolution's gradient, of which one operand is given only by its shape. Our ops for that need
// the shape as a constant, and a tape does not.
Results ConvolveBackwards(Node& n) {
  const Layout layout(n);
  const bool is_for_images = n.type().ends_with("Input");
  const Value dy = layout.In(n.input(2));
  Value zeros =
      n.Shaped("Zeros", {}, n.input(is_for_images ? 0 : 1), {{"dtype", DType{dy.dtype()}}});
  if (is_for_images) zeros = layout.In(zeros);
  // A symbol, so that the tape sees the ops on it.
  zeros = Tensor(Make<tl_tensor>(tl_identity, n.trace(), zeros.get()));
  const Owned<tl_context> tape = Make<tl_context>(tl_tape_new, n.trace(), nullptr);
  Check(tl_tape_watch(tape.get(), zeros.get()));
  const Value y = Convolved(n, Builder(tape.get(), n.allowance()),
                            is_for_images ? zeros : layout.In(n.input(0)),
                            is_for_images ? n.input(1) : zeros, ConvolutionAttrs(n, layout));
  tl_tensor* const handles[] = {y.get(), dy.get(), zeros.get()};
  const Tensor grad(
      Make<tl_tensor>(tl_tape_gradient, tape.get(), handles, handles + 1, 1, handles + 2, 1));
  return is_for_images ? layout.Out(grad) : Value(grad);
}

Results Pool(Node& n) {
  const Layout layout(n);
  Attrs attrs = layout.Window();
  attrs.push_back({"window", layout.Spatial("ksize", n.Ints("ksize"))});
  return layout.Out(n.Op(n.type().c_str(), {layout.In(n.input(0))}, attrs));
}

Results BiasAdd(Node& n) {
  Value bias = n.input(1);
  if (Layout(n).has_channels_first()) {
    bias = n.Op("ExpandDims", {bias}, {{"axes", Sequence(1, n.input(0).rank() - 1)}});
  }
  return n.Op("Add", {n.input(0), bias});
}

Results BatchNorm(Node& n) {
  n.Pass({"U", "exponential_avg_factor"});  // the latter only serves training
  n.Honour(!n.Bool("is_training", true), "is_training", "true");
  Values operands = n.inputs();
  const Value x = n.Cast(n.input(0), n.input(1).dtype());
  operands[0] = x;
  const Value y = n.Op(
      "BatchNorm", operands,
      {{"epsilon", n.Float("epsilon", 1e-4F)}, {"axis", Layout(n).has_channels_first() ? 1 : -1}});
  return Values{n.Cast(y, n.input(0).dtype()), n.input(3), n.input(4)};
}

// The loss, and its gradient.
Results CrossEntropy(Node& n) {
  const Value& logits = n.input(0);
  Value targets = n.input(1);
  if (!IsFloat(targets.dtype())) {
    const Value labels = n.Op("ExpandDims", {n.Cast(targets, TL_INT64)}, {{"axes", Dims{-1}}});
    targets = n.Cast(n.Op("Equal", {labels, n.Iota(n.Dim(logits, -1))}), logits.dtype());
  }
  return Values{n.Op("CrossEntropy", n.inputs()),
                n.Op("Sub", {n.Op("Softmax", {logits}), targets})};
}

// One axis of resized images. The coordinates are rounded in float32, as TensorFlow's are.
Value Resized(Node& n, const Value& x, int64_t axis, int64_t size) {
  const bool is_nearest = n.type() == "ResizeNearestNeighbor";
  const bool aligns_corners = n.Bool("align_corners");
  const bool has_half_pixels = n.Bool("half_pixel_centers");
  const int64_t dim = x.dim(axis);
  if (dim == TL_UNKNOWN_DIM) Refuse("the height and width of the images must be known");
  if (dim < 1 || size < 1 || size > 1 << 16) Reject("a size of ", dim, " cannot become ", size);
  n.allowance().CountExpansion(size * 32);
  const int64_t less = aligns_corners && size > 1 ? 1 : 0;
  const float scale = static_cast<float>(dim - less) / static_cast<float>(size - less);
  const auto index = [&](float at) {
    return static_cast<int64_t>(std::clamp<double>(at, 0, static_cast<double>(dim - 1)));
  };
  Dims low;
  Dims high;
  std::vector<double> weights;
  for (int64_t i = 0; i < size; ++i) {
    float at = (static_cast<float>(i) + (has_half_pixels ? 0.5F : 0)) * scale;
    if (has_half_pixels && !is_nearest) at -= 0.5F;
    low.push_back(index(is_nearest && aligns_corners ? std::round(at) : std::floor(at)));
    high.push_back(index(std::ceil(at)));
    weights.push_back(at - std::floor(at));
  }
  Value first = n.Op("Gather", {x, n.Vector(low)}, {{"axis", axis}});
  if (is_nearest) return first;
  const Value rise = n.Op("Sub", {n.Op("Gather", {x, n.Vector(high)}, {{"axis", axis}}), first});
  const Value weight = Tensor::Of(weights, axis == 1 ? Dims{size, 1, 1} : Dims{size, 1}, x.dtype());
  return n.Op("Add", {first, n.Op("Mul", {rise, weight})});
}

Results Resize(Node& n) {
  const Dims size = n.ConstantInts(1);
  if (size.size() != 2) Reject("the size must be a height and a width");
  const Value x = n.type() == "ResizeBilinear" ? n.Cast(n.input(0), TL_FLOAT32) : n.input(0);
  return Resized(n, Resized(n, x, 2, size[1]), 1, size[0]);
}

const DefineRules kNetworkRules{
    {"Conv2D DepthwiseConv2dNative", Convolve},
    {"Conv2DBackpropFilter Conv2DBackpropInput DepthwiseConv2dNativeBackpropFilter "
     "DepthwiseConv2dNativeBackpropInput",
     ConvolveBackwards},
    {"AvgPool MaxPool", Pool},
    {"BiasAdd BiasAddV1", BiasAdd},
    {"FusedBatchNorm FusedBatchNormV2 FusedBatchNormV3", BatchNorm, "y batch_mean batch_variance"},
    {"LogSoftmax Softmax", [](Node& n) -> Results { return n.Op(n.type().c_str(), n.inputs()); }},
    {"SoftmaxCrossEntropyWithLogits SparseSoftmaxCrossEntropyWithLogits", CrossEntropy,
     "loss backprop"},
    {"ResizeBilinear ResizeNearestNeighbor", Resize},
};

}  // namespace
}  // namespace tapeline::graphdef::importer

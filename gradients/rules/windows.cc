// The gradients of convolution and pooling. Each family is closed under differentiation.

#include "gradients/rule.h"

namespace tapeline {
namespace {

AttrSpan Geometry(const Forward& f) { return f.attrs().first(5); }

Expr Convolve(const Forward& f, const Expr& x, const Expr& filter) {
  return Call<"Conv2D">(x, filter, Geometry(f));
}

// The gradient of the op's first input, which is the images.
Expr ForImages(const Forward& f, const Expr& dy, const Expr& filter) {
  return Call<"Conv2DBackpropInput">(dy, filter, Geometry(f), Shape(f.input_dims(0)));
}

// The gradient of the op's second input, which is the filter.
Expr ForFilter(const Forward& f, const Expr& x, const Expr& dy) {
  return Call<"Conv2DBackpropFilter">(x, dy, Geometry(f), Shape(f.input_dims(1)));
}

const DefineGradient kConv2D(
    "Conv2D",
    {{In(1), [](const Forward& f, const Expr& g) { return ForImages(f, g, f.input(1)); }},
     {In(0), [](const Forward& f, const Expr& g) { return ForFilter(f, f.input(0), g); }}});

const DefineGradient kConv2DBackpropInput(
    "Conv2DBackpropInput",
    {{In(1), [](const Forward& f, const Expr& g) { return Convolve(f, g, f.input(1)); }},
     {In(0), [](const Forward& f, const Expr& g) { return ForFilter(f, g, f.input(0)); }}});

const DefineGradient kConv2DBackpropFilter(
    "Conv2DBackpropFilter",
    {{In(1), [](const Forward& f, const Expr& g) { return ForImages(f, f.input(1), g); }},
     {In(0), [](const Forward& f, const Expr& g) { return Convolve(f, f.input(0), g); }}});

// Which elements are maxima does not change with a small change of the images, so the gradient ops
// pass nothing back to them.
template <OpName kName>
constexpr Partial kAtMaxima = {
    In(0), [](const Forward& f, const Expr& g) { return Call<kName>(f.input(0), g, f.attrs()); }};

const DefineGradient kMaxPool("MaxPool", {kAtMaxima<"MaxPoolGrad">});
const DefineGradient kMaxPoolGrad("MaxPoolGrad", {{}, kAtMaxima<"MaxPoolGradGrad">});
const DefineGradient kMaxPoolGradGrad("MaxPoolGradGrad", {{}, kAtMaxima<"MaxPoolGrad">});

const DefineGradient kAvgPool("AvgPool", {{kReadsNothing, [](const Forward& f, const Expr& g) {
                                             return Call<"AvgPoolGrad">(g, f.attrs(),
                                                                        Shape(f.input_dims(0)));
                                           }}});
const DefineGradient kAvgPoolGrad("AvgPoolGrad",
                                  {{kReadsNothing, [](const Forward& f, const Expr& g) {
                                      return Call<"AvgPool">(g, f.attrs().first(4));
                                    }}});

}  // namespace
}  // namespace tapeline

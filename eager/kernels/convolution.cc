// Convolution and its adjoints: depthwise, by Winograd's method where that suits, or directly.

#include <algorithm>
#include <type_traits>

#include "eager/convolution/bands.h"
#include "eager/convolution/depthwise.h"
#include "eager/convolution/winograd.h"
#include "eager/kernels/matrices.h"

namespace tapeline {
namespace {

Convolution Describe(ConvolutionPass pass, const KernelArgs& args) {
  const View& images = pass == ConvolutionPass::kImageGradient ? args.output() : args.input(0);
  const View& filter = pass == ConvolutionPass::kFilterGradient ? args.output() : args.input(1);
  return {.window = WindowAttrs::OfConvolution(args.attrs, filter.shape()).Resolve(images.shape()),
          .batch = images.dim(0),
          .inputs = images.dim(3),
          .outputs = filter.dim(3),
          .groups = args.attr(4).as_int()};
}

template <ConvolutionPass kPass>
struct Convolve {
  template <typename T>
  class Job {
   public:
    explicit Job(const KernelArgs& args) : args_(args), convolution_(Describe(kPass, args)) {}

    size_t scratch_bytes() const {
      if (convolution_.is_depthwise()) return Depthwise().scratch_bytes();
      return std::max(Direct().scratch_bytes(), TriesWinograd() ? Winograd().scratch_bytes() : 0);
    }

    void Run() const {
      const T *const first = args_.input(0).as<T>(), *const second = args_.input(1).as<T>();
      T* const result = args_.output().as<T>();
      if (convolution_.is_depthwise()) return Depthwise().Run(first, second, result, args_.scratch);
      if constexpr (std::is_same_v<T, float>) {
        if (TriesWinograd() && Winograd().Run(first, second, result, args_.scratch)) return;
      }
      Direct().Run(first, second, result, args_.scratch);
    }

   private:
    bool TriesWinograd() const {
      return std::is_same_v<T, float> && WinogradConvolution::Suits(convolution_);
    }
    WinogradConvolution Winograd() const { return {kPass, convolution_, args_.threads}; }
    DepthwiseConvolution<T> Depthwise() const { return {kPass, convolution_, args_.threads}; }
    BandedConvolution<T> Direct() const {
      return BandedConvolution<T>({kPass, convolution_, args_.threads});
    }

    const KernelArgs& args_;
    Convolution convolution_;
  };

  static constexpr Kernel MakeKernel() { return FloatKernel<Job>(kAllInputs); }
};

const DefineKernel kConv2D("Conv2D", Convolve<ConvolutionPass::kForward>::MakeKernel());
const DefineKernel kBackpropInput("Conv2DBackpropInput",
                                  Convolve<ConvolutionPass::kImageGradient>::MakeKernel());
const DefineKernel kBackpropFilter("Conv2DBackpropFilter",
                                   Convolve<ConvolutionPass::kFilterGradient>::MakeKernel());

}  // namespace
}  // namespace tapeline

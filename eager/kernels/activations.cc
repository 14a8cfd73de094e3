// Loops of the activation functions and the fused gradients.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/activations.cc"
#include <hwy/foreach_target.h>

#include "eager/elementwise/loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

template <typename T>
bool PowGradLoop(void* out, const void* const* in, uint32_t scalars, int64_t n) {
  const auto run_cheap = [&]<typename Power>(Power) {
    constexpr auto kCheapForm = [](auto x, auto exponent, auto g) HWY_ATTR {
      return formulas::PowGradFrom(Power()(x), exponent, g);
    };
    kLaneLoop<T, 3, decltype(kCheapForm)>(out, in, scalars, n);
  };
  if ((scalars & 2 || n == 1) &&
      formulas::WithLiteralExponent<Simd<T>>(*static_cast<const T*>(in[1]) - 1, run_cheap)) {
    return true;
  }
  constexpr auto kGeneral = TL_FORMULA(PowGrad);
  return kLaneLoop<T, 3, InLargePairs<decltype(kGeneral)>>(out, in, scalars, n);
}

void DefineActivations() {
  constexpr auto kElu = [](auto x, auto alpha) HWY_ATTR {
    return InEveryLane(x.Broadcast(0) < x) ? x : formulas::Elu(x, alpha);
  };
  DefineLoops("Relu", Floats<1>(Unrolled(TL_FORMULA(Relu))));
  DefineLoopsWithAttrs("LeakyRelu", Floats<2>(TL_FORMULA(LeakyRelu)));
  DefineLoopsWithAttrs("Elu", Floats<2>(kElu), kCostly);
  DefineLoops("Sigmoid", Floats<1>(InPairs(TL_FORMULA(Sigmoid))), kCostly);
  DefineLoops("Softplus", Floats<1>(InPairs(TL_FORMULA(Softplus))), kCostly);
  DefineLoops("Silu", Floats<1>(InPairs(TL_FORMULA(Silu))), kCostly);
  DefineLoops("Gelu", Floats<1>(InPairs(TL_FORMULA(Gelu))), kCostly);

  DefineLoops("AbsGrad", Floats<2>(TL_FORMULA(AbsGrad)));
  DefineLoops("LogGrad", Floats<2>(TL_FORMULA(LogGrad)));
  DefineLoops("SqrtGrad", Floats<2>(TL_FORMULA(SqrtGrad)));
  DefineLoops("SinGrad", Floats<2>(TL_FORMULA(SinGrad)), kCostly);
  DefineLoops("CosGrad", Floats<2>(TL_FORMULA(CosGrad)), kCostly);
  DefineLoops("TanhGrad", Floats<2>(TL_FORMULA(TanhGrad)));
  DefineLoops("SigmoidGrad", Floats<2>(TL_FORMULA(SigmoidGrad)));
  DefineLoops("ReluGrad", Floats<2>(Unrolled(TL_FORMULA(ReluGrad))));
  DefineLoopsWithAttrs("LeakyReluGrad", Floats<3>(TL_FORMULA(LeakyReluGrad)));
  DefineLoopsWithAttrs("EluGrad", Floats<3>(TL_FORMULA(EluGrad)), kCostly);
  DefineLoops("SiluGrad", Floats<2>(InPairs(TL_FORMULA(SiluGrad))), kCostly);
  DefineLoops("GeluGrad", Floats<2>(InPairs(TL_FORMULA(GeluGrad))), kCostly);
  DefineLoops("DivisorGrad", Floats<3>(TL_FORMULA(DivisorGrad)));
  DefineLoops("MaximumGrad", Floats<3>(TL_FORMULA(MaximumGrad)));
  DefineLoops("LogAddExpGrad", Floats<3>(TL_FORMULA(LogAddExpGrad)), kCostly);
  DefineLoops("PowGrad",
              Only({{DType::kFloat32, PowGradLoop<float>}, {DType::kFloat64, PowGradLoop<double>}}),
              kCostly);
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineActivations)
#endif

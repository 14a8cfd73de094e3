// Loops of the elementary and special functions.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/elementary.cc"
#include <hwy/foreach_target.h>

#include "eager/elementwise/loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

void DefineElementary() {
  DefineLoops("Sqrt", Floats<1>([](auto x) HWY_ATTR { return Sqrt(x); }));
  DefineLoops("Rsqrt", Floats<1>(TL_FORMULA(Rsqrt)), kCostly);
  DefineLoops("Hypot", Floats<2>(TL_FORMULA(Hypot)), kCostly);
  DefineLoops("Exp", Floats<1>(TL_FORMULA(Exp)), kCostly);
  DefineLoops("Expm1", Floats<1>(TL_FORMULA(Expm1)), kCostly);
  DefineLoops("Log", Floats<1>(TL_FORMULA(Log)), kCostly);
  DefineLoops("Log1p", Floats<1>(TL_FORMULA(Log1p)), kCostly);
  DefineLoops("Log2", Floats<1>(TL_FORMULA(Log2)), kCostly);
  DefineLoops("Log10", Floats<1>(TL_FORMULA(Log10)), kCostly);
  DefineLoops("LogAddExp", Floats<2>(TL_FORMULA(LogAddExp)), kCostly);
  DefineLoops("Sin", Floats<1>(TL_FORMULA(Sin)), kCostly);
  DefineLoops("Cos", Floats<1>(TL_FORMULA(Cos)), kCostly);
  DefineLoops("Tan", Floats<1>(TL_FORMULA(Tan)), kCostly);
  DefineLoops("Asin", Floats<1>(TL_FORMULA(Asin)), kCostly);
  DefineLoops("Acos", Floats<1>(TL_FORMULA(Acos)), kCostly);
  DefineLoops("Atan", Floats<1>(TL_FORMULA(Atan)), kCostly);
  DefineLoops("Atan2", Floats<2>(TL_FORMULA(Atan2)), kCostly);
  DefineLoops("Sinh", Floats<1>(TL_FORMULA(Sinh)), kCostly);
  DefineLoops("Cosh", Floats<1>(TL_FORMULA(Cosh)), kCostly);
  DefineLoops("Tanh", Floats<1>(TL_FORMULA(Tanh)), kCostly);
  DefineLoops("Asinh", Floats<1>(TL_FORMULA(Asinh)), kCostly);
  DefineLoops("Acosh", Floats<1>(TL_FORMULA(Acosh)), kCostly);
  DefineLoops("Atanh", Floats<1>(TL_FORMULA(Atanh)), kCostly);
  DefineLoops("Erf", Floats<1>(TL_FORMULA(Erf)), kCostly);
  DefineLoops("Erfc", Floats<1>(TL_FORMULA(Erfc)), kCostly);
  DefineLoops("Lgamma", Floats<1>(TL_FORMULA(Lgamma)), kCostly);
  DefineLoops("Digamma", Floats<1>(TL_FORMULA(Digamma)), kCostly);
  DefineLoops("Polygamma", Floats<2>(TL_FORMULA(Polygamma)), kCostly);
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineElementary)
#endif

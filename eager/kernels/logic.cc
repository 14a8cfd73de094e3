// Loops of comparisons, tests, logic, bit operations and selection.
#include <limits>
#include <type_traits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/logic.cc"
#include <hwy/foreach_target.h>

#include "eager/elementwise/loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

template <typename Function, int kArity = 2>
Loops FloatPredicate() {
  return Only({{DType::kFloat32, kPlainLoop<float, kArity, Function, uint8_t>},
               {DType::kFloat64, kPlainLoop<double, kArity, Function, uint8_t>}});
}

template <typename Function>
Loops FloatTest(Function /*of_elements*/) {
  return FloatPredicate<Function, 1>();
}

Loops WithBoolsAsBytes(const Loops& loops) {
  return loops | Only({{DType::kBool, loops[Index(DType::kUInt8)]}});
}

template <bool kSignMatters, typename Function>
Loops Comparison(Function /*of_elements*/) {
  return WithBoolsAsBytes(FloatPredicate<Function>() |
                          ForIntegers<Plain<2, Function, uint8_t>, kSignMatters>());
}

// A comparison that is another with its inputs swapped, and so needs no code of its own.
template <typename Function>
struct Swapped {
  template <typename T>
  static bool Run(void* out, const void* const* in, uint32_t scalars, int64_t n) {
    const void* const swapped[] = {in[1], in[0]};
    return kPlainLoop<T, 2, Function, uint8_t>(out, swapped, (scalars & 1) << 1 | scalars >> 1, n);
  }
  template <typename T>
  static constexpr ElementwiseLoop kLoop = Run<T>;
};

template <typename Function>
void DefineOrder(const char* op_type, const char* swapped_type, Function function) {
  using Reverse = Swapped<Function>;
  DefineLoops(op_type, Comparison<true>(function));
  DefineLoops(swapped_type, WithBoolsAsBytes(ForIntegers<Reverse, true>()) |
                                Only({{DType::kFloat32, Reverse::template kLoop<float>},
                                      {DType::kFloat64, Reverse::template kLoop<double>}}));
}

template <typename Function>
void DefineBitwise(const char* op_type, const char* logical_type, Function function) {
  const Loops loops = WithBoolsAsBytes(Wrapping<2>(function));
  DefineLoops(op_type, loops);
  DefineLoops(logical_type, Only({{DType::kBool, loops[Index(DType::kBool)]}}));
}

template <typename T>
bool IsShiftInRange(T count) {
  return static_cast<std::make_unsigned_t<T>>(count) < 8 * sizeof(T);
}

template <typename T>
T ShiftedLeft(T x, T count) {
  return IsShiftInRange(count) ? static_cast<T>(x << count) : 0;
}

template <typename T>
T ShiftedRight(T x, T count) {
  if constexpr (std::is_signed_v<T>) {
    return x >> (IsShiftInRange(count) ? count : T{8 * sizeof(T) - 1});
  } else {
    return IsShiftInRange(count) ? x >> count : 0;
  }
}

struct Selection {
  template <typename T>
  T operator()(uint8_t condition, T x, T y) const {
    const auto mask = static_cast<T>(T{0} - condition);
    return (x & mask) | (y & ~mask);
  }
  template <typename T>
  static constexpr ElementwiseLoop kLoop = PlainLoop<Selection, T, uint8_t, T, T>::Run;
};

template <typename T>
constexpr T kInfinity = std::numeric_limits<T>::infinity();

void DefineLogic() {
  DefineLoops("Equal", Comparison<false>([](auto x, auto y) { return x == y; }));
  DefineLoops("NotEqual", Comparison<false>([](auto x, auto y) { return x != y; }));
  DefineOrder("Less", "Greater", [](auto x, auto y) { return x < y; });
  DefineOrder("LessEqual", "GreaterEqual", [](auto x, auto y) { return x <= y; });

  DefineLoops("Signbit", FloatTest([]<typename T>(T x) { return std::copysign(T{1}, x) < 0; }));
  DefineLoops("IsNan", FloatTest([](auto x) { return std::isnan(x); }));
  DefineLoops("IsInf", FloatTest([]<typename T>(T x) { return std::abs(x) == kInfinity<T>; }));
  DefineLoops("IsFinite", FloatTest([]<typename T>(T x) { return std::abs(x) < kInfinity<T>; }));

  DefineBitwise("BitwiseAnd", "LogicalAnd", [](auto x, auto y) { return x & y; });
  DefineBitwise("BitwiseOr", "LogicalOr", [](auto x, auto y) { return x | y; });
  DefineBitwise("BitwiseXor", "LogicalXor", [](auto x, auto y) { return x ^ y; });
  constexpr auto kNot = [](uint8_t x) { return x ^ 1; };
  const Loops negation = Only({{DType::kBool, kPlainLoop<uint8_t, 1, decltype(kNot)>}});
  DefineLoops("LogicalNot", negation);
  DefineLoops("Invert", negation | Wrapping<1>([](auto x) { return ~x; }));
  DefineLoops("LeftShift", Wrapping<2>([](auto x, auto y) { return ShiftedLeft(x, y); }));
  DefineLoops("RightShift", Integers<2>([](auto x, auto y) { return ShiftedRight(x, y); }));

  DefineLoops("Select", WithBoolsAsBytes(ForIntegers<Selection, false>()) |
                            Only({{DType::kFloat16, Selection::kLoop<uint16_t>},
                                  {DType::kBFloat16, Selection::kLoop<uint16_t>},
                                  {DType::kFloat32, Selection::kLoop<uint32_t>},
                                  {DType::kFloat64, Selection::kLoop<uint64_t>}}));
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineLogic)
#endif

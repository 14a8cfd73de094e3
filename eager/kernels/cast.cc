// Conversion between dtypes.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <type_traits>

#include "eager/kernels/copy.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/cast.cc"
#include <hwy/foreach_target.h>

#include "eager/elementwise/loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

template <typename To>
struct ConvertTo {
  template <typename From>
  auto operator()(From x) const {
    if constexpr (std::is_same_v<To, bool>) {
      return x != 0;
    } else if constexpr (std::is_integral_v<To> && std::is_floating_point_v<From>) {
      using Limits = std::numeric_limits<To>;
      constexpr auto kLow = static_cast<From>(Limits::min());
      constexpr From kBeyond = static_cast<From>(To{1} << (Limits::digits - 1)) * 2;
      // Each step is a selection, so that the loop vectorises.
      const From raised = x < kLow ? kLow : x;
      const auto truncated = static_cast<To>(raised < kBeyond ? raised : 0);
      return x >= kBeyond ? Limits::max() : truncated;
    } else {
      return static_cast<To>(x);
    }
  }
};

struct WidenBFloat16 {
  float operator()(uint16_t x) const { return std::bit_cast<float>(uint32_t{x} << 16); }
};

struct NarrowToBFloat16 {
  uint32_t operator()(uint32_t x) const {
    const bool is_nan = (x & 0x7fffffff) > 0x7f800000;
    return (is_nan ? x | 0x400000 : x + 0x7fff + (x >> 16 & 1)) >> 16;
  }
};

// Truncates to 13 bits, which a float32 holds, and sets the last if anything was lost. Rounding
// that again to a 16-bit float gives what rounding once would.
struct RoundToOdd {
  static constexpr uint64_t kLost = (uint64_t{1} << 40) - 1;

  float operator()(uint64_t x) const {
    return static_cast<float>(std::bit_cast<double>((x | ((x & kLost) + kLost)) & ~kLost));
  }
};

template <ElementwiseLoop kNarrow>
bool NarrowDoubles(void* out, const void* const* in, uint32_t scalars, int64_t n) {
  constexpr int64_t kChunk = 256;
  alignas(64) char floats[kChunk * sizeof(float)];
  const void* const middle = floats;
  for (int64_t i = 0; i < n; i += kChunk) {
    const void* const from = static_cast<const double*>(in[0]) + (scalars ? 0 : i);
    const int64_t count = std::min(kChunk, n - i);
    kPlainLoop<uint64_t, 1, RoundToOdd, float>(floats, &from, scalars, count);
    kNarrow(static_cast<uint16_t*>(out) + i, &middle, 0, count);
  }
  return true;
}

#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128

// Highway's portable conversions do not know infinities or NaN.
constexpr auto kWidenOne = [](uint16_t x) { return static_cast<float>(Float16{x}); };
constexpr auto kNarrowOne = [](float x) { return Float16::From(x).bits; };
constexpr ElementwiseLoop kWidenFloat16 = kPlainLoop<uint16_t, 1, decltype(kWidenOne), float>;
constexpr ElementwiseLoop kNarrowToFloat16 = kPlainLoop<float, 1, decltype(kNarrowOne), uint16_t>;
constexpr ElementwiseLoop kDoubleToFloat16 = NarrowDoubles<kNarrowToFloat16>;
constexpr ElementwiseLoop kDoubleToInt32 = kPlainLoop<double, 1, ConvertTo<int32_t>, int32_t>;

#else

// The conversions that the processor has instructions for.
template <typename From, typename To>
bool ResizingLoop(void* out, const void* const* in, uint32_t scalars, int64_t n) {
  using Wider = Simd<std::conditional_t<sizeof(From) == 8, double, float>>;
  constexpr int kCount = Wider::kCount;
  const auto convert = [](const From* from, To* to) HWY_ATTR {
    const hn::Rebind<To, typename Wider::Tag> to_tag;
    const auto x = hn::LoadU(hn::Rebind<From, typename Wider::Tag>(), from);
    if constexpr (sizeof(To) > sizeof(From)) {
      hn::StoreU(hn::PromoteTo(to_tag, x), to_tag, to);
    } else if constexpr (std::is_integral_v<To>) {
      hn::StoreU(hn::DemoteTo(to_tag, hn::IfThenZeroElse(hn::IsNaN(x), x)), to_tag, to);
    } else if constexpr (sizeof(From) == 4 * sizeof(To)) {
      // As RoundToOdd, but the low word shrinks to its top bit, since float16's range allows that.
      const typename Wider::Tag d;
      const hn::Repartition<uint32_t, decltype(d)> words;
      const auto pairs = [&](uint32_t high, uint32_t low) HWY_ATTR {
        return hn::OddEven(hn::Set(words, high), hn::Set(words, low));
      };
      const auto odd = hn::Min(hn::BitCast(words, x), pairs(UINT32_MAX, 1)) << pairs(0, 31);
      const auto floats = hn::DemoteTo(hn::Rebind<float, decltype(d)>(), hn::BitCast(d, odd));
      hn::StoreU(hn::DemoteTo(to_tag, floats), to_tag, to);
    } else {
      hn::StoreU(hn::DemoteTo(to_tag, x), to_tag, to);
    }
  };
  std::array<From, kCount> source = {};
  const From* from = FirstBlock(in[0], scalars != 0, source);
  auto* to = static_cast<To*>(out);
  const int64_t step = scalars ? 0 : kCount;
#pragma GCC unroll 4
  for (; n >= kCount; n -= kCount, to += kCount, from += step) convert(from, to);
  if (n == 0) return true;
  To target[kCount];
  if (!scalars) std::copy_n(from, n, source.data());
  convert(source.data(), target);
  std::copy_n(target, n, to);
  return true;
}

constexpr ElementwiseLoop kWidenFloat16 = ResizingLoop<hwy::float16_t, float>;
constexpr ElementwiseLoop kNarrowToFloat16 = ResizingLoop<float, hwy::float16_t>;
constexpr ElementwiseLoop kDoubleToFloat16 = ResizingLoop<double, hwy::float16_t>;
constexpr ElementwiseLoop kDoubleToInt32 = ResizingLoop<double, int32_t>;

#endif

constexpr ElementwiseLoop kNarrowToBFloat16 = kPlainLoop<uint32_t, 1, NarrowToBFloat16, uint16_t>;
constexpr ElementwiseLoop kDoubleToBFloat16 = NarrowDoubles<kNarrowToBFloat16>;

template <typename T>
using Stored = std::conditional_t<std::is_same_v<T, bool>, uint8_t, T>;

template <typename From, typename To>
constexpr ElementwiseLoop LoopBetween() {
  constexpr bool kFromFloat = std::is_same_v<From, float>;
  if constexpr (kIsHalf<From> && std::is_same_v<To, float>) {
    return std::is_same_v<From, Float16> ? kWidenFloat16
                                         : kPlainLoop<uint16_t, 1, WidenBFloat16, float>;
  } else if constexpr (kIsHalf<To> && kFromFloat) {
    return std::is_same_v<To, Float16> ? kNarrowToFloat16 : kNarrowToBFloat16;
  } else if constexpr (kIsHalf<To> && std::is_same_v<From, double>) {
    return std::is_same_v<To, Float16> ? kDoubleToFloat16 : kDoubleToBFloat16;
  } else if constexpr (std::is_same_v<From, double> && std::is_same_v<To, int32_t>) {
    return kDoubleToInt32;
  } else if constexpr (kIsHalf<From> || kIsHalf<To>) {
    return nullptr;
  } else if constexpr (std::is_integral_v<From> && std::is_integral_v<To> && std::is_signed_v<To>) {
    // Many casts between integers give the same bits, and so share a loop.
    return LoopBetween<From, std::make_unsigned_t<To>>();
  } else if constexpr (std::is_integral_v<From> && std::is_integral_v<To> &&
                       std::is_signed_v<From> && sizeof(To) <= sizeof(From)) {
    return LoopBetween<std::make_unsigned_t<From>, To>();
  } else {
    return kPlainLoop<Stored<From>, 1, ConvertTo<To>, Stored<To>>;
  }
}

ElementwiseLoop FindCastLoop(DType from, DType to) {
  return VisitDType(from, [&]<typename From>() {
    return VisitDType(to, []<typename To>() { return LoopBetween<From, To>(); });
  });
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tapeline {
namespace {

HWY_EXPORT(FindCastLoop);

absl::Status RunCast(const KernelArgs& args) {
  const DType from = args.input(0).dtype;
  const DType to = args.output().dtype;
  if (from == to) {
    Copy(args.input(0), args.output(), args.threads);
    return absl::OkStatus();
  }
  LoopCall call{CastLoop(from, to)};
  if (!call.loop) {
    const auto widened = [](DType dtype) { return IsHalf(dtype) ? DType::kFloat32 : dtype; };
    call = {.loop = CastLoop(widened(from), widened(to)), .widens_halves = true};
  }
  ApplyLoop(call, args.inputs, args.output(), args.threads);
  return absl::OkStatus();
}

const DefineKernel kCast("Cast", {.run = RunCast});

}  // namespace

ElementwiseLoop CastLoop(DType from, DType to) {
  return HWY_DYNAMIC_DISPATCH(FindCastLoop)(from, to);
}

}  // namespace tapeline
#endif

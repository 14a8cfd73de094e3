// Templates that make elementwise loops out of functions of one element, or of one vector. Include
// this after hwy/highway.h in a file that Highway compiles for each target.

#if defined(TAPELINE_EAGER_ELEMENTWISE_LOOPS_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef TAPELINE_EAGER_ELEMENTWISE_LOOPS_INL_H_
#undef TAPELINE_EAGER_ELEMENTWISE_LOOPS_INL_H_
#else
#define TAPELINE_EAGER_ELEMENTWISE_LOOPS_INL_H_
#endif

#include <hwy/highway.h>

#include <cstring>
#include <tuple>
#include <utility>

#include "eager/elementwise/at_start_up.h"
#include "eager/elementwise/driver.h"
#include "eager/elementwise/pairs-inl.h"
#include "eager/gemm/first_lanes-inl.h"
#include "eager/kernels/lanes-inl.h"

// A function template cannot be passed as an argument, but this can.
#define TL_FORMULA(name) [](auto... x) HWY_ATTR { return formulas::name(x...); }

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {

// Where a loop starts to read an input. A scalar becomes a block that is read again and again, so
// one compiled loop serves every mix of scalars and arrays.
template <typename T, size_t kBlock>
const T* FirstBlock(const void* input, bool is_scalar, std::array<T, kBlock>& repeated) {
  if (!is_scalar) return static_cast<const T*>(input);
  const T value = *static_cast<const T*>(input);
  for (T& element : repeated) element = value;
  return repeated.data();
}

// A masked load must wait for an earlier store to reach the cache, and the other way round. So the
// commonest small sizes, one element and 16 bytes, have plain ones. Spare lanes repeat real values,
// which keeps them off slow paths.
template <typename T>
Simd<T> LoadSome(const T* from, int64_t count) {
  const typename Simd<T>::Tag tag;
  const Simd<T> first = Simd<T>::Broadcast(*from);
  if (Simd<T>::kCount == 1 || count == 1) return first;
  if (count * sizeof(T) == 16) return {hn::LoadDup128(tag, from)};
  return {hn::IfThenElse(hn::FirstN(tag, count), FirstLanes<T>(count).Load(from), first.raw)};
}

template <typename T>
void StoreSome(Simd<T> lanes, T* to, int64_t count) {
  if (Simd<T>::kCount == 1 || count == 1) {
    *to = hn::GetLane(lanes.raw);
  } else if (count * sizeof(T) == 16) {
    std::memcpy(to, &lanes.raw, std::min<size_t>(16, sizeof(lanes.raw)));
  } else {
    FirstLanes<T>(count).Store(lanes.raw, to);
  }
}

template <typename T>
bool InEveryLane(SimdMask<T> mask) {
  return hn::AllTrue(typename Simd<T>::Tag(), mask.raw);
}

// Marks a function of vectors as long enough to be run on pairs of them.
template <typename Function>
struct InPairs : Function {
  InPairs() = default;
  explicit InPairs(Function /*of_any_lanes*/) {}

  static constexpr bool kTakesPairs = HWY_TARGET != HWY_SCALAR && HWY_TARGET != HWY_EMU128;
};

// The same for a function with so many values that a pair of it takes 32 registers.
template <typename Function>
using InLargePairs =
    std::conditional_t<HWY_TARGET == HWY_AVX3 || HWY_ARCH_ARM_A64, InPairs<Function>, Function>;

// Marks a function of vectors as so short that counting the loop would take as long.
template <typename Function>
struct Unrolled : Function {
  Unrolled() = default;
  explicit Unrolled(Function /*of_vectors*/) {}

  static constexpr int kVectorsAtOnce = 4;
};

// The loop of a function of vectors.
template <typename T, typename Function, typename Indices>
struct LaneLoop;

template <typename T, typename Function, size_t... kInput>
struct LaneLoop<T, Function, std::index_sequence<kInput...>> {
  static constexpr int kCount = Simd<T>::kCount;

  [[gnu::flatten, gnu::noinline]] static bool Run(void* out, const void* const* in,
                                                  uint32_t scalars, int64_t n) {
    if (n > kCount || n == 0) return RunLong(static_cast<T*>(out), in, scalars, n);
    const Simd<T> result =
        Function()(LoadSome(static_cast<const T*>(in[kInput]), scalars >> kInput & 1 ? 1 : n)...);
    StoreSome(result, static_cast<T*>(out), n);
    return true;
  }

  [[gnu::flatten, gnu::noinline]] static bool RunLong(T* out, const void* const* in,
                                                      uint32_t scalars, int64_t n) {
    if (n == 0) return true;
    alignas(64) std::array<T, kCount> repeated[sizeof...(kInput)];
    const T* next[] = {FirstBlock(in[kInput], scalars >> kInput & 1, repeated[kInput])...};
    const int64_t steps[] = {(scalars >> kInput & 1 ? 0 : kCount)...};
    if constexpr (requires { requires Function::kTakesPairs; }) {
      for (; n >= 2 * kCount; n -= 2 * kCount, out += 2 * kCount) {
        const auto [low, high] = Function()(
            Both(Simd<T>::Load(next[kInput]), Simd<T>::Load(next[kInput] + steps[kInput]))...);
        low.Store(out);
        high.Store(out + kCount);
        ((next[kInput] += 2 * steps[kInput]), ...);
      }
    }
    if constexpr (requires { Function::kVectorsAtOnce; }) {
      constexpr int kVectors = Function::kVectorsAtOnce;
      for (; n >= kVectors * kCount; n -= kVectors * kCount, out += kVectors * kCount) {
#pragma GCC unroll 4
        for (int v = 0; v < kVectors; ++v) {
          Function()(Simd<T>::Load(next[kInput] + v * steps[kInput])...).Store(out + v * kCount);
        }
        ((next[kInput] += kVectors * steps[kInput]), ...);
      }
    }
    for (; n >= kCount; n -= kCount, out += kCount) {
      Function()(Simd<T>::Load(next[kInput])...).Store(out);
      ((next[kInput] += steps[kInput]), ...);
    }
    if (n == 0) return true;
    const void* const rest[] = {next[kInput]...};
    return Run(out, rest, scalars, n);
  }
};

template <typename T, int kArity, typename Function>
inline constexpr ElementwiseLoop kLaneLoop =
    LaneLoop<T, Function, std::make_index_sequence<kArity>>::Run;

// The loop of a function of elements, which the compiler vectorises in blocks of a fixed length.
// Bools are bytes here.
template <typename Function, typename Out, typename... In>
struct PlainLoop {
  static constexpr int kBlock = 32;

  template <typename T>
  struct Block {
    Block() {}  // Given a default constructor, a tuple would fill it with zeros
    alignas(64) std::array<T, kBlock> elements;
  };

  [[gnu::flatten]] static bool Run(void* out, const void* const* in, uint32_t scalars, int64_t n) {
    RunOn(static_cast<Out*>(out), in, scalars, n, std::index_sequence_for<In...>());
    return true;
  }

  template <size_t... kInput>
  static void RunOn(Out* out, const void* const* in, uint32_t scalars, int64_t n,
                    std::index_sequence<kInput...> /*inputs*/) {
    const void* next[] = {in[kInput]...};
    const int64_t steps[] = {(scalars >> kInput & 1 ? 0 : 1)...};
    std::tuple<Block<In>...> repeated;
    if (n >= kBlock) {
      ((next[kInput] = FirstBlock(in[kInput], steps[kInput] == 0, get<kInput>(repeated).elements)),
       ...);
    }
    for (; n >= kBlock; n -= kBlock, out += kBlock) {
      RunBlock(out, static_cast<const In*>(next[kInput])...);
      ((next[kInput] = static_cast<const In*>(next[kInput]) + steps[kInput] * kBlock), ...);
    }
    for (int64_t i = 0; i < n; ++i) {
      out[i] =
          static_cast<Out>(Function()(static_cast<const In*>(next[kInput])[i & -steps[kInput]]...));
    }
  }

  static void RunBlock(Out* out, const In*... in) {
    // The output may be an input, but each element only ever meets itself.
#if HWY_COMPILER_CLANG
#pragma clang loop vectorize(assume_safety)
#else
#pragma GCC ivdep
#endif
    for (int i = 0; i < kBlock; ++i) out[i] = static_cast<Out>(Function()(in[i]...));
  }
};

template <typename T, size_t>
using Repeated = T;

template <typename Function, typename Out, typename T, size_t... kInput>
constexpr ElementwiseLoop UniformLoop(std::index_sequence<kInput...> /*inputs*/) {
  return PlainLoop<Function, Out, Repeated<T, kInput>...>::Run;
}

template <typename T, int kArity, typename Function, typename Out = T>
inline constexpr ElementwiseLoop kPlainLoop =
    UniformLoop<Function, Out, T>(std::make_index_sequence<kArity>());

// The loops of either side.
inline Loops operator|(Loops loops, const Loops& others) {
  for (int i = 0; i < kDTypeSlots; ++i) loops[i] = loops[i] ? loops[i] : others[i];
  return loops;
}

inline Loops Only(std::initializer_list<std::pair<DType, ElementwiseLoop>> entries) {
  Loops loops = {};
  for (const auto& [dtype, loop] : entries) loops[Index(dtype)] = loop;
  return loops;
}

template <int kArity, typename Function>
Loops Floats(Function /*of_vectors*/) {
  return Only({{DType::kFloat32, kLaneLoop<float, kArity, Function>},
               {DType::kFloat64, kLaneLoop<double, kArity, Function>}});
}

// `Make::template kLoop<T>` for each integer type. If the sign makes no difference to the bits,
// signed types share the loops of unsigned ones, which may also wrap.
template <typename Make, bool kSignMatters>
Loops ForIntegers() {
  const auto pair = []<typename T>(DType is_signed, DType is_unsigned) {
    using Signed = std::conditional_t<kSignMatters, std::make_signed_t<T>, T>;
    return Only(
        {{is_signed, Make::template kLoop<Signed>}, {is_unsigned, Make::template kLoop<T>}});
  };
  return pair.template operator()<uint8_t>(DType::kInt8, DType::kUInt8) |
         pair.template operator()<uint16_t>(DType::kInt16, DType::kUInt16) |
         pair.template operator()<uint32_t>(DType::kInt32, DType::kUInt32) |
         pair.template operator()<uint64_t>(DType::kInt64, DType::kUInt64);
}

// `Out` is void for a result of the inputs' type.
template <int kArity, typename Function, typename Out = void>
struct Plain {
  template <typename T>
  static constexpr ElementwiseLoop kLoop =
      kPlainLoop<T, kArity, Function, std::conditional_t<std::is_void_v<Out>, T, Out>>;
};

template <int kArity, typename Function>
Loops Integers(Function /*of_elements*/) {
  return ForIntegers<Plain<kArity, Function>, true>();
}

template <int kArity, typename Function>
Loops Wrapping(Function /*of_unsigned_elements*/) {
  return ForIntegers<Plain<kArity, Function>, false>();
}

}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif

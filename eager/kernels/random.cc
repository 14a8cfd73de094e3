// Random draws and dropout. One key gives the same values on every processor.
#include <algorithm>
#include <bit>
#include <numbers>

#include "ops/dropout.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/random.cc"
#include <hwy/foreach_target.h>

#include "eager/elementwise/loops-inl.h"
#include "eager/kernels/threefry-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

constexpr int64_t kElementsPerTask = 8192;

// Types of 32 bits take a word each, and those of 64 bits a counter.
template <typename T>
constexpr int kPerGroup = RandomGroup::kCounters * sizeof(uint64_t) / sizeof(T);

uint64_t KeyOf(const View& key) { return *key.as<const uint64_t>(); }

// Has `draw(random, values)` make each group of the output as Ts, and stores them in
// the output's dtype.
template <typename T, typename Draw>
absl::Status Fill(const KernelArgs& args, DType drawn, Draw draw) {
  const View& out = args.output();
  const ElementwiseLoop convert = CastLoop(drawn, out.dtype);
  args.threads.ParallelRanges(
      out.size, kElementsPerTask, [&](int64_t begin, int64_t end, int) HWY_ATTR {
        alignas(64) T buffer[kPerGroup<T>];
        const void* const buffered = buffer;
        for (int64_t first = begin; first < end; first += kPerGroup<T>) {
          const int64_t count = std::min<int64_t>(kPerGroup<T>, end - first);
          const bool direct = drawn == out.dtype && count == kPerGroup<T>;
          draw(RandomGroup(KeyOf(args.input(0)), first / kPerGroup<T>),
               direct ? out.as<T>() + first : buffer);
          if (!direct) convert(out.as<char>() + first * SizeOf(out.dtype), &buffered, 0, count);
        }
      });
  return absl::OkStatus();
}

// A multiple of 2^-bits, so that a narrower dtype holds it exactly and never rounds it up to 1.
float UniformFloat(uint32_t word, int bits = 24) {
  const uint32_t kept = word >> 8 & ~((1U << (24 - bits)) - 1);
  return static_cast<float>(static_cast<int32_t>(kept)) * 0x1p-24F;
}

double UniformDouble(uint64_t bits) {
  return std::bit_cast<double>(bits >> 12 | std::bit_cast<uint64_t>(1.0)) - 1;
}

// Box and Muller's method, on a first half in (0, 1] and a second half in [0, 1).
template <typename T>
HWY_FLATTEN void UniformToNormal(T* values) {
  constexpr int kHalf = kPerGroup<T> / 2;
  for (int i = 0; i < kHalf; i += Simd<T>::kCount) {
    using formulas::operator*;
    const Simd<T> radius = Sqrt(formulas::Log(Simd<T>::Load(values + i)) * -2);
    const Simd<T> angle = Simd<T>::Load(values + kHalf + i) * (2 * std::numbers::pi);
    (radius * formulas::Cos(angle)).Store(values + i);
    (radius * formulas::Sin(angle)).Store(values + kHalf + i);
  }
}

absl::Status RunBits(const KernelArgs& args) {
  return Fill<uint64_t>(args, DType::kUInt64,
                        [](const RandomGroup& random, uint64_t* __restrict out) HWY_ATTR {
                          for (int i = 0; i < kPerGroup<uint64_t>; ++i) out[i] = random.bits(i);
                        });
}

absl::Status RunUniform(const KernelArgs& args) {
  const DType dtype = args.output().dtype;
  if (dtype == DType::kFloat64) {
    return Fill<double>(args, dtype,
                        [](const RandomGroup& random, double* __restrict out) HWY_ATTR {
                          for (int i = 0; i < kPerGroup<double>; ++i)
                            out[i] = UniformDouble(random.bits(i));
                        });
  }
  const int half_bits = dtype == DType::kFloat16 ? 11 : 8;
  const int bits = IsHalf(dtype) ? half_bits : 24;
  return Fill<float>(args, DType::kFloat32,
                     [bits](const RandomGroup& random, float* __restrict out) HWY_ATTR {
                       for (int i = 0; i < kPerGroup<float>; ++i)
                         out[i] = UniformFloat(random.words()[i], bits);
                     });
}

void DrawNormalDoubles(const RandomGroup& random, double* __restrict out) {
  constexpr int kHalf = kPerGroup<double> / 2;
  for (int i = 0; i < kHalf; ++i) {
    out[i] = 1 - UniformDouble(random.bits(i));
    out[kHalf + i] = UniformDouble(random.bits(kHalf + i));
  }
  UniformToNormal(out);
}

// The radius gets 31 bits, which carries the tails past 6.6 standard deviations.
void DrawNormalFloats(const RandomGroup& random, float* __restrict out) {
  constexpr int kHalf = kPerGroup<float> / 2;
  for (int i = 0; i < kHalf; ++i) {
    out[i] = (static_cast<float>(static_cast<int32_t>(random.words()[i] >> 1)) + 0.5F) * 0x1p-31F;
    out[kHalf + i] = UniformFloat(random.words()[kHalf + i]);
  }
  UniformToNormal(out);
}

absl::Status RunNormal(const KernelArgs& args) {
  return args.output().dtype == DType::kFloat64
             ? Fill<double>(args, DType::kFloat64, DrawNormalDoubles)
             : Fill<float>(args, DType::kFloat32, DrawNormalFloats);
}

// Uniform in [0, range), by Lemire's method. The few bits that would bias it key a fresh draw.
uint64_t Below(uint64_t range, uint64_t bits) {
  for (;; bits = RandomGroup(bits, 0).bits(0)) {
    uint64_t high = 0;
    const uint64_t low = hwy::Mul128(bits, range, &high);
    if (low >= range || low >= -range % range) return high;
  }
}

absl::Status RunInteger(const KernelArgs& args) {
  const auto low = static_cast<uint64_t>(args.attr(1).as_int());
  const uint64_t range = static_cast<uint64_t>(args.attr(2).as_int()) - low;
  return Fill<uint64_t>(args, DType::kUInt64,
                        [=](const RandomGroup& random, uint64_t* __restrict out) HWY_ATTR {
                          for (int i = 0; i < kPerGroup<uint64_t>; ++i)
                            out[i] = low + Below(range, random.bits(i));
                        });
}

// Fisher and Yates's shuffle, in the form that needs no initial order.
absl::Status RunPermutation(const KernelArgs& args) {
  auto* const out = args.output().as<int64_t>();
  const int64_t size = args.output().size;
  for (int64_t first = 0; first < size; first += RandomGroup::kCounters) {
    const RandomGroup random(KeyOf(args.input(0)), first / RandomGroup::kCounters);
    for (int64_t i = first; i < std::min(size, first + RandomGroup::kCounters); ++i) {
      out[i] = i;
      std::swap(out[i], out[Below(i + 1, random.bits(static_cast<int>(i - first)))]);
    }
  }
  return absl::OkStatus();
}

// The mask is RandomUniform's float32 draw for the same key, as in the decomposition.
template <typename T>
void DropRange(const KernelArgs& args, int64_t begin, int64_t end) {
  constexpr auto kDrop = [](uint32_t word, float rate, T x, T scale) {
    const T kept = x * scale;
    return UniformFloat(word) < rate ? 0 : kept;
  };
  const auto rate = static_cast<float>(args.attr(0).as_float());
  const auto scale = static_cast<T>(DropoutScale(args.attr(0).as_float()));
  for (int64_t first = begin; first < end; first += kPerGroup<float>) {
    const RandomGroup random(KeyOf(args.input(1)), first / kPerGroup<float>);
    const void* const in[] = {random.words(), &rate, args.input(0).as<T>() + first, &scale};
    PlainLoop<decltype(kDrop), T, uint32_t, float, T, T>::Run(
        args.output().as<T>() + first, in, 0b1010,
        std::min<int64_t>(kPerGroup<float>, end - first));
  }
}

absl::Status RunDropout(const KernelArgs& args) {
  const auto drop = args.output().dtype == DType::kFloat64 ? DropRange<double> : DropRange<float>;
  args.threads.ParallelRanges(args.output().size, kElementsPerTask,
                              [&](int64_t begin, int64_t end, int) { drop(args, begin, end); });
  return absl::OkStatus();
}

template <absl::Status (*kDraw)(const KernelArgs&)>
absl::Status RunForEachKey(const KernelArgs& args) {
  const View& keys = args.input(0);
  const int64_t size = args.output().size / keys.size;
  args.threads.ParallelRanges(keys.size, std::max<int64_t>(1, kElementsPerTask / size),
                              [&](int64_t begin, int64_t end, int) {
                                View key = keys;
                                View out = args.output();
                                out.size = size;
                                KernelArgs one = args;
                                one.inputs = {&key, 1};
                                one.outputs = {&out, 1};
                                for (int64_t i = begin; i < end; ++i) {
                                  key.data = keys.as<uint64_t>() + i;
                                  out.data = args.output().as<char>() + i * out.bytes();
                                  kDraw(one).IgnoreError();  // no draw fails
                                }
                              });
  return absl::OkStatus();
}

void DefineRandom() {
  const Kernel dropout{
      .run = RunDropout, .contiguous_inputs = 1, .widens_halves = true, .may_overwrite = {1}};
  [[maybe_unused]] const DefineKernel kernels[] = {
      {"RandomBits", {.run = RunForEachKey<RunBits>, .contiguous_inputs = 1}},
      {"RandomUniform", {.run = RunForEachKey<RunUniform>, .contiguous_inputs = 1}},
      {"RandomNormal", {.run = RunForEachKey<RunNormal>, .contiguous_inputs = 1}},
      {"RandomInteger", {.run = RunForEachKey<RunInteger>, .contiguous_inputs = 1}},
      {"RandomPermutation", {.run = RunForEachKey<RunPermutation>, .contiguous_inputs = 1}},
      {"Dropout", dropout},
      {"DropoutGrad", dropout},
  };
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineRandom)
#endif

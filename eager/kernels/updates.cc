// Optimiser updates, in one pass over each parameter and its state.
#include <array>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "eager/kernels/updates.cc"
#include <hwy/foreach_target.h>

#include "eager/elementwise/loops-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tapeline::HWY_NAMESPACE {
namespace {

using namespace formulas;
#include "formulas/updates.inc"

constexpr int64_t kElementsPerTask = 8192;

template <typename T, typename Rule, size_t... kArray, size_t... kScalar>
HWY_FLATTEN void UpdateRange(const KernelArgs& args, int64_t begin, int64_t end,
                             std::index_sequence<kArray...> /*arrays*/,
                             std::index_sequence<kScalar...> /*scalars*/) {
  constexpr int kCount = Simd<T>::kCount;
  const Rule rule = Rule::From(args.attrs);
  const T* const in[] = {args.input(kArray).template as<T>()...};
  const Simd<T> scalars[] = {
      Simd<T>::Broadcast(*args.input(sizeof...(kArray) + kScalar).template as<T>())...};
  T* out[Rule::kUpdated];
  for (size_t k = 0; k < Rule::kUpdated; ++k) out[k] = args.output(k).as<T>();
  int64_t i = begin;
  for (; i + kCount <= end; i += kCount) {
    const auto updated = rule(Simd<T>::Load(in[kArray] + i)..., scalars[kScalar]...);
#pragma GCC unroll 4
    for (size_t k = 0; k < Rule::kUpdated; ++k) updated[k].Store(out[k] + i);
  }
  if (i == end) return;
  const auto updated = rule(LoadSome(in[kArray] + i, end - i)..., scalars[kScalar]...);
  for (size_t k = 0; k < Rule::kUpdated; ++k) StoreSome(updated[k], out[k] + i, end - i);
}

template <typename Rule>
absl::Status RunUpdate(const KernelArgs& args) {
  args.threads.ParallelRanges(
      args.output().size, kElementsPerTask, [&](int64_t begin, int64_t end, int) {
        constexpr auto kArrays = std::make_index_sequence<Rule::kUpdated + 1>();
        constexpr auto kScalars = std::make_index_sequence<Rule::kScalars>();
        if (args.output().dtype == DType::kFloat64) {
          UpdateRange<double, Rule>(args, begin, end, kArrays, kScalars);
        } else {
          UpdateRange<float, Rule>(args, begin, end, kArrays, kScalars);
        }
      });
  return absl::OkStatus();
}

// 16-bit parameters have float32 state, and are left to the decomposition.
template <typename Rule>
constexpr Kernel kUpdate{.run = RunUpdate<Rule>,
                         .accepts = [](const Op& op) { return !IsHalf(op.input(0).dtype()); },
                         .contiguous_inputs = kAllInputs,
                         .may_overwrite = {1, 2, Rule::kUpdated > 2 ? 4 : 0}};

void DefineUpdates() {
  [[maybe_unused]] const DefineKernel kernels[] = {{"AdamUpdate", kUpdate<AdamRule>},
                                                   {"MomentumUpdate", kUpdate<MomentumRule>}};
}

}  // namespace
}  // namespace tapeline::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
TL_RUN_AT_START_UP(DefineUpdates)
#endif

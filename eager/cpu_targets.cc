// The functions that Highway's dispatch needs from its library. Loading that library takes a
// few milliseconds, which it spends timing the clock, so we use only its headers.
//
// TAPELINE_CPU=avx2 or TAPELINE_CPU=baseline caps the choice, to test those kernels on any machine.

#include <hwy/targets.h>

#include <cstdlib>
#include <string_view>

namespace hwy {

int64_t SupportedTargets() {
  int64_t targets = HWY_STATIC_TARGET;
#if HWY_ARCH_X86
  const char* const variable = std::getenv("TAPELINE_CPU");
  const std::string_view cap = variable != nullptr ? variable : "";
  __builtin_cpu_init();  // This may run during static initialisation.
  // Every processor with these has the rest of Highway's AVX2 target too, such as F16C.
  const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
                    __builtin_cpu_supports("bmi2");
  const bool avx3 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
                    __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512bw");
  if (avx2 && cap != "baseline") targets |= avx3 && cap != "avx2" ? HWY_AVX2 | HWY_AVX3 : HWY_AVX2;
#elif HWY_ARCH_ARM_A64
  targets |= HWY_NEON;
#endif
  return targets;
}

ChosenTarget& GetChosenTarget() {
  static constinit ChosenTarget chosen;
  return chosen;
}

// Highway's headers have assertions only in a debugging or sanitizer build.
#if HWY_IS_DEBUG_BUILD
void Abort(const char*, int, const char*, ...) { __builtin_trap(); }
#endif

}  // namespace hwy

#include "backends/mlir/jit/processor.h"

#include <cstdlib>
#include <string_view>

#include "llvm/ADT/StringMap.h"
#include "llvm/TargetParser/Host.h"

namespace tapeline::compiler {
namespace {

Processor Detect() {
  const llvm::StringMap<bool> features = llvm::sys::getHostCPUFeatures();
  Processor host{.name = llvm::sys::getHostCPUName().str(), .features = ""};
  for (const auto& feature : features) {
    if (!host.features.empty()) host.features += ',';
    host.features += (feature.second ? '+' : '-') + feature.first().str();
  }
  host.is_x86 = features.lookup("sse2");
  if (!host.is_x86) return host;

  const char* setting = std::getenv("TAPELINE_CPU");
  const std::string_view limit = setting == nullptr ? "" : setting;
  const bool has_avx2 = features.lookup("avx2") && features.lookup("fma");
  if (limit == "baseline") return {"x86-64", "", 16, true};
  if (limit == "avx2" && has_avx2) return {"x86-64-v3", "", 32, true};
  const bool has_avx512 =
      features.lookup("avx512bw") && features.lookup("avx512dq") && features.lookup("avx512vl");
  host.vector_bytes = has_avx512 ? 64 : has_avx2 ? 32 : 16;
  return host;
}

}  // namespace

const Processor& HostProcessor() {
  static const Processor* const host = new Processor(Detect());
  return *host;
}

}  // namespace tapeline::compiler

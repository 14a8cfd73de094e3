// CheckNumerics: a copy that looks at each element's exponent on the way.
#include <cmath>
#include <cstring>

#include "eager/elementwise/driver.h"

namespace tapeline {
namespace {

// Adding one to an exponent of all ones carries into the sign.
template <typename Bits, int kFractionBits>
bool CopyFinite(void* out, const void* const* in, uint32_t scalars, int64_t n) {
  using Element [[gnu::may_alias]] = Bits;
  constexpr Bits kSign = Bits{1} << (8 * sizeof(Bits) - 1);
  constexpr int kBlock = 256;
  const auto* from = static_cast<const Element*>(in[0]);
  auto* to = static_cast<Element*>(out);
  Bits carries = 0;
  const auto pass = [&](Bits x) {
    carries |= (x & (kSign - 1)) + (Bits{1} << kFractionBits);
    return x;
  };
  // The compiler vectorises a loop of fixed length.
  for (; !scalars && n >= kBlock; n -= kBlock, from += kBlock, to += kBlock) {
    for (int i = 0; i < kBlock; ++i) pass(from[i]);
    if (from != to) std::memcpy(to, from, kBlock * sizeof(Bits));
  }
  for (int64_t i = 0; i < n; ++i) to[i] = pass(from[scalars ? 0 : i]);
  return (carries & kSign) == 0;
}

ElementwiseLoop LoopFor(DType dtype) {
  switch (dtype) {
    case DType::kFloat16:
      return CopyFinite<uint16_t, 10>;
    case DType::kBFloat16:
      return CopyFinite<uint16_t, 7>;
    case DType::kFloat32:
      return CopyFinite<uint32_t, 23>;
    default:
      return CopyFinite<uint64_t, 52>;
  }
}

const char* NameFaults(const View& values) {
  bool has_nan = false;
  bool has_infinity = false;
  for (int64_t i = 0; i < values.size; ++i) {
    const double value = LoadAsDouble(values.dtype, values.as<char>() + i * SizeOf(values.dtype));
    has_nan |= std::isnan(value);
    has_infinity |= std::isinf(value);
  }
  if (has_nan && has_infinity) return "NaN and Inf";
  return has_nan ? "NaN" : "Inf";
}

absl::Status RunCheckNumerics(const KernelArgs& args) {
  const View& out = args.output();
  if (ApplyLoop({LoopFor(out.dtype)}, args.inputs, out, args.threads)) return absl::OkStatus();
  return InvalidArgument(args.attr(0).as_string(), ": the tensor holds ", NameFaults(out));
}

const DefineKernel kCheckNumerics("CheckNumerics", {.run = RunCheckNumerics, .may_overwrite = {1}});

}  // namespace
}  // namespace tapeline

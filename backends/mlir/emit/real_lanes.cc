#include "backends/mlir/emit/real_lanes.h"

#include "absl/strings/str_cat.h"

namespace tapeline::compiler {

Pack CallForRareLanes(const Pack& rare, const Pack& result, const Pack& x, const Pack& y,
                      uintptr_t patch, uintptr_t slow) {
  const LaneContext& context = *result.context;
  Builder& b = context.builder;
  const int64_t parts = std::ssize(result.parts);
  Value any{};
  for (int64_t part = 0; part < parts; ++part) {
    Value lanes = rare.parts[part];
    if (context.active[part] < context.width) {
      lanes = b.Pure("arith.andi", {lanes, b.FirstLanes(context.width, context.active[part])});
    }
    any = part == 0 ? lanes : b.Pure("arith.ori", {any, lanes});
  }
  const auto mend = [&] {
    const int bytes = context.width * result.type.bytes;
    const Value buffer = b.StackBuffer(4 * parts * bytes);
    const auto slot = [&](int64_t index) { return b.Offset(buffer, b.Int64(index * bytes), 1); };
    int64_t next = 0;
    for (const Pack& array : {Each("arith.uitofp", {rare}, result.type), x, y, result}) {
      for (const Value part : array.parts) b.Store(part, slot(next++));
    }
    b.Call(patch, {b.Constant(b.Integer(64), slow), buffer, b.Int64(parts * context.width)});
    Values mended;
    for (int64_t part = 0; part < parts; ++part) {
      mended.push_back(b.Load(context.VectorType(result.type), slot(3 * parts + part)));
    }
    return mended;
  };
  const Value condition = b.Pure("llvm.intr.vector.reduce.or", b.Integer(1), {any});
  return {&context, result.type, b.If(condition, mend, [&] { return result.parts; })};
}

// Where LLVM 22 knows a lane of both operands to be zero, it takes their quotient for zero too, and
// drops a mask that would have removed the NaN. The fence hides that from it, and is no
// instruction.
Pack Divide(const Pack& a, const Pack& b) {
  return Each("llvm.call_intrinsic", {Each("arith.divf", {a, b})}, a.type,
              "intrin = \"llvm.arithmetic.fence\", op_bundle_sizes = array<i32>, "
              "operandSegmentSizes = array<i32: 1, 0>");
}

Pack ScaleInHardware(const Pack& x, const Pack& n) {
  constexpr int kCurrentRounding = 4;
  Builder& b = x.builder();
  const std::string attributes =
      absl::StrCat("intrin = \"llvm.x86.avx512.mask.scalef.", x.type == kFloat32 ? "ps" : "pd",
                   ".512\", op_bundle_sizes = array<i32>, operandSegmentSizes = array<i32: 5, 0>");
  const Value every_lane = b.Constant(b.Integer(x.context->width), ~uint64_t{0});
  const Value rounding = b.Constant(b.Integer(32), kCurrentRounding);
  Pack result = x;
  for (size_t i = 0; i < x.parts.size(); ++i) {
    result.parts[i] =
        b.Pure("llvm.call_intrinsic", x.context->VectorType(x.type),
               {x.parts[i], n.parts[i], x.parts[i], every_lane, rounding}, attributes);
  }
  return result;
}

}  // namespace tapeline::compiler

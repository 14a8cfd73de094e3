#include "backends/mlir/loops/memory.h"

#include <bit>
#include <cstdlib>
#include <numeric>

#include "absl/strings/str_cat.h"
#include "backends/mlir/emit/cast.h"
#include "backends/mlir/fusion/graph.h"
#include "backends/mlir/loops/index.h"

namespace tapeline::compiler {
namespace {

constexpr Element kByte{Element::kUnsigned, 1};
constexpr const char* kMaskedAlignment = "alignment = 1 : i32";

Value LoadMasked(Builder& b, MlirType type, Value address, Value mask) {
  return b.Effect("llvm.intr.masked.load", type, {address, mask, b.Constant(type, 0)},
                  kMaskedAlignment);
}

Value LoadFirst(Builder& b, MlirType scalar, Value address, int64_t lanes, int64_t count) {
  const MlirType type = Builder::Vector(lanes, scalar);
  if (count == lanes) return b.Load(type, address);
  if (!std::has_single_bit<uint64_t>(count)) {
    return LoadMasked(b, type, address, b.FirstLanes(lanes, count));
  }
  const MlirType piece = Builder::Vector(count, scalar);
  std::vector<int64_t> picks(lanes, count);
  std::iota(picks.begin(), picks.begin() + count, 0);
  return b.Shuffle(b.Load(piece, address), b.Constant(piece, 0), picks);
}

// Without AVX-512, a masked store takes some processors as long as ten plain ones.
void StoreInPieces(Builder& b, Value vector, Element type, Value address, int64_t count) {
  for (int64_t done = 0; done < count;) {
    std::vector<int64_t> picks(std::bit_floor<uint64_t>(count - done));
    std::iota(picks.begin(), picks.end(), done);
    b.Store(b.Shuffle(vector, vector, picks), Index(b, done).In(address, type.bytes));
    done += std::ssize(picks);
  }
}

// Loads everything from the first element to the last, and picks from it.
Value LoadSpan(const LaneContext& context, Element type, Value address, int count, int64_t stride) {
  Builder& b = context.builder;
  const int64_t lowest = std::min<int64_t>(0, (count - 1) * stride);
  const int64_t span = (count - 1) * std::abs(stride) + 1;
  const Value all = LoadFirst(b, context.ScalarType(type), Index(b, lowest).In(address, type.bytes),
                              static_cast<int64_t>(std::bit_ceil<uint64_t>(span)), span);
  std::vector<int64_t> picks(context.width);
  for (int lane = 0; lane < context.width; ++lane) {
    picks[lane] = std::min(lane, count - 1) * stride - lowest;
  }
  return b.Shuffle(all, all, picks);
}

// Scalar loads are quicker than the gather instructions of most processors.
Value LoadEach(const LaneContext& context, Element type, Value address, int count, int64_t stride) {
  Builder& b = context.builder;
  const MlirType vector = context.VectorType(type);
  Value result = b.Constant(vector, 0);
  for (int lane = 0; lane < count; ++lane) {
    const Value element =
        b.Load(context.ScalarType(type), Index(b, lane * stride).In(address, type.bytes));
    result = b.Pure("llvm.insertelement", vector, {result, element, b.Int64(lane)});
  }
  return result;
}

Value Interleave(Builder& b, Values parts) {
  const int64_t ways = std::ssize(parts);
  const int64_t width = Builder::LanesOf(parts[0]);
  parts.resize(std::bit_ceil(parts.size()), parts.back());
  std::vector<int64_t> picks(parts.size() * width);
  std::iota(picks.begin(), picks.end(), 0);
  for (; parts.size() > 1; parts.resize(parts.size() / 2)) {
    const std::span both(picks.data(), 2 * Builder::LanesOf(parts[0]));
    for (size_t i = 0; i < parts.size() / 2; ++i) {
      parts[i] = b.Shuffle(parts[2 * i], parts[2 * i + 1], both);
    }
  }
  constexpr int64_t kAnyLane = -1;
  for (int64_t& pick : picks) {
    pick = pick < ways * width ? pick % ways * width + pick / ways : kAnyLane;
  }
  return b.Shuffle(parts[0], parts[0], picks);
}

}  // namespace

Value LoadLanes(const LaneContext& context, Element type, Value address, int count,
                int64_t stride) {
  Builder& b = context.builder;
  if (type == kBoolean) {
    return Cast({&context, kByte, {LoadLanes(context, kByte, address, count, stride)}}, type)
        .parts[0];
  }
  if (stride == 0) {
    return b.Pure("vector.broadcast", context.VectorType(type),
                  {b.Load(context.ScalarType(type), address)});
  }
  if (stride == 1) return LoadFirst(b, context.ScalarType(type), address, context.width, count);
  return std::abs(stride) <= kLongestCheapStride ? LoadSpan(context, type, address, count, stride)
                                                 : LoadEach(context, type, address, count, stride);
}

Value LoadWhere(const LaneContext& context, Element type, Value address, int count, Value mask) {
  Builder& b = context.builder;
  if (count < context.width)
    mask = b.Pure("arith.andi", {mask, b.FirstLanes(context.width, count)});
  return LoadMasked(b, context.VectorType(type), address, mask);
}

Value CountLanes(const LaneContext& context, Element type, Value first, int64_t stride) {
  constexpr Element kCounter{Element::kSigned, 4};
  Builder& b = context.builder;
  std::vector<int64_t> steps(context.width);
  for (int lane = 0; lane < context.width; ++lane)
    steps[lane] = static_cast<int32_t>(lane * stride);
  const Value start = b.Pure("vector.broadcast", context.VectorType(kCounter),
                             {b.Pure("arith.trunci", b.Integer(32), {first})});
  const Value counts = b.Pure("arith.addi", {start, b.Constants(b.Integer(32), steps)});
  return Cast({&context, kCounter, {counts}}, type).parts[0];
}

void StoreLanes(const Pack& interleaved, Value address, int count) {
  if (interleaved.type == kBoolean) return StoreLanes(Cast(interleaved, kByte), address, count);
  Builder& b = interleaved.builder();
  const Values& parts = interleaved.parts;
  const Value vector = parts.size() == 1 ? parts[0] : Interleave(b, parts);
  const int64_t lanes = Builder::LanesOf(vector);
  const int64_t stored = count * std::ssize(parts);
  if (stored == lanes) {
    b.Store(vector, address);
  } else if (std::has_single_bit<uint64_t>(stored) || !interleaved.context->has_avx512) {
    StoreInPieces(b, vector, interleaved.type, address, stored);
  } else {
    b.Effect("llvm.intr.masked.store", {}, {vector, address, b.FirstLanes(lanes, stored)},
             kMaskedAlignment);
  }
}

void StreamLanes(const LaneContext& context, Value vector, Element type, Value address) {
  Builder& b = context.builder;
  const int bytes = context.width * type.bytes;
  const Index misalignment = Index(b, b.Pure("llvm.ptrtoint", b.Integer(64), {address})) % bytes;
  const Value aligned =
      b.Pure("arith.cmpi", b.Integer(1), {misalignment.value(), b.Int64(0)}, "predicate = 0");
  b.If(
      aligned,
      [&] {
        b.Effect("llvm.store", {}, {vector, address},
                 absl::StrCat("nontemporal, alignment = ", bytes));
        return Values();
      },
      [&] {
        b.Store(vector, address);
        return Values();
      });
}

void FinishStreaming(Builder& builder) {
  constexpr const char* kSequentiallyConsistent = "ordering = 7";
  builder.Effect("llvm.fence", {}, {}, kSequentiallyConsistent);
}

void Prefetch(Builder& builder, Value address, bool for_writing) {
  builder.Effect(
      "llvm.intr.prefetch", {}, {address},
      absl::StrCat("rw = ", for_writing ? 1 : 0, " : i32, hint = 3 : i32, cache = 1 : i32"));
}

}  // namespace tapeline::compiler

// A value in generated code: a few vectors that go through every op side by side, so that the
// processor always has independent work while one of them waits for a result.
#pragma once

#include <initializer_list>
#include <list>
#include <string>
#include <string_view>
#include <vector>

#include "backends/mlir/emit/builder.h"
#include "backends/mlir/emit/element.h"

namespace tapeline::compiler {

struct Pack;

struct LaneContext {
  // In registers a bool is an i1, and a 16-bit float is its bits.
  MlirType ScalarType(Element element) const;
  MlirType VectorType(Element element) const;

  Builder& builder;
  int width;
  bool has_avx512;
  // For each part of the packs being computed, how many lanes hold data.
  std::vector<int> active;
  // The steps of formulas, which pass their values around as freely as registers.
  mutable std::list<Pack> steps{};
};

struct Pack {
  Builder& builder() const { return context->builder; }

  // A pack of as many parts, with these bits in every lane.
  Pack Splat(uint64_t bits) const { return Splat(bits, type); }
  Pack Splat(uint64_t bits, Element element) const;
  // The same bits, as another type of the same size.
  Pack As(Element element) const;

  const LaneContext* context = nullptr;
  Element type;
  Values parts;
};

// One op for each part. The result has the type of the last operand unless it is given.
Pack Each(std::string_view op, std::initializer_list<Pack> operands);
Pack Each(std::string_view op, std::initializer_list<Pack> operands, Element result,
          const std::string& attributes = "");

enum class Relation { kEqual, kNotEqual, kLess, kLessEqual };

// With NaN, only kNotEqual holds.
Pack Compare(Relation relation, const Pack& a, const Pack& b);
Pack Choose(const Pack& mask, const Pack& if_true, const Pack& if_false);

}  // namespace tapeline::compiler

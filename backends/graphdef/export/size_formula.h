// A number that depends on dimensions which are known only when the graph runs.
#pragma once

#include <array>
#include <optional>

#include "backends/graphdef/tensor.h"

namespace tapeline::graphdef::exporter {

// An op is expanded with so many choices of its unknown dimensions.
inline constexpr int kTrials = 3;
template <typename T>
using Trials = std::array<T, kTrials>;

// The size of an unknown in a trial. Two are primes of its own, from which a formula is fitted, and
// the last is small, which shows up a definition that holds only for long axes.
int64_t TrialSize(int trial, size_t unknown);
inline constexpr size_t kMaxUnknowns = 6;

// factor * the product of the unknowns to their powers + offset.
struct SizeFormula {
  // None if no such formula gives the value in every trial.
  static std::optional<SizeFormula> Fit(const Trials<double>& values, size_t unknowns);

  double factor = 0;
  Dims powers;
  double offset = 0;
};

}  // namespace tapeline::graphdef::exporter

#include "backends/graphdef/export/size_formula.h"

#include <cmath>

namespace tapeline::graphdef::exporter {
namespace {

constexpr int64_t kLeastPower = -1, kGreatestPower = 2;

bool IsClose(double a, double b) { return std::abs(a - b) <= 1e-13 * std::abs(b); }

// Counts through every list of powers, and gives false after the last.
bool Advance(Dims& powers) {
  for (int64_t& power : powers) {
    if (++power <= kGreatestPower) return true;
    power = kLeastPower;
  }
  return false;
}

}  // namespace

int64_t TrialSize(int trial, size_t unknown) {
  constexpr int64_t kPrimes[2][kMaxUnknowns] = {{11, 13, 17, 19, 23, 29}, {31, 37, 41, 43, 47, 53}};
  return trial < 2 ? kPrimes[trial][unknown] : 2;
}

std::optional<SizeFormula> SizeFormula::Fit(const Trials<double>& values, size_t unknowns) {
  if (values[0] == values[1] && values[0] == values[2]) return SizeFormula{.offset = values[0]};
  Dims powers(unknowns, kLeastPower);
  do {
    Trials<double> products = {1, 1, 1};
    for (int trial = 0; trial < kTrials; ++trial) {
      for (size_t i = 0; i < unknowns; ++i)
        products[trial] *= std::pow(TrialSize(trial, i), powers[i]);
    }
    const double slope = std::round((values[1] - values[0]) / (products[1] - products[0]));
    for (const auto& [factor, offset] :
         {std::pair(slope, std::round(values[0] - slope * products[0])),
          std::pair(values[0] / products[0], 0.0)}) {
      bool fits = true;
      for (int trial = 0; trial < kTrials; ++trial) {
        fits &= IsClose(factor * products[trial] + offset, values[trial]);
      }
      if (fits) return SizeFormula{factor, powers, offset};
    }
  } while (Advance(powers));
  return std::nullopt;
}

}  // namespace tapeline::graphdef::exporter

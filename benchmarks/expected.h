// The recurrence of tape_300, x = sin(x) * a + b, and a check of its gradient.
#pragma once

#include <benchmark/benchmark.h>

#include <cmath>

inline constexpr int kSteps = 100;
inline constexpr float kA = 0.9F, kB = 0.1F, kX = 0.5F;

// `slope` should be the derivative of the last x with respect to a.
inline void ExpectRecurrenceSlope(benchmark::State& state, double slope) {
  double x = kX, expected = 0;
  for (int step = 0; step < kSteps; ++step) {
    expected = std::cos(x) * kA * expected + std::sin(x);
    x = std::sin(x) * kA + kB;
  }
  if (!(std::abs(slope - expected) < 1e-4 * expected)) state.SkipWithError("the gradient is wrong");
}

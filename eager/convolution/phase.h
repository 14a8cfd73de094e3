// How the images' gradient of a strided convolution falls apart into unstrided ones.
#pragma once

#include <cstdint>
#include <numeric>

#include "ops/window.h"

namespace tapeline {

// Input positions that are a stride apart meet the same taps, so each such phase is a convolution
// of the outputs' gradient with a stride of 1, and no zeros are multiplied.
struct Phase {
  Phase(const WindowAxis& axis, int64_t first)
      : first(first),
        positions((axis.input - first + axis.stride - 1) / axis.stride),
        tap_step(axis.stride / std::gcd(axis.stride, axis.dilation)),
        output_step(tap_step * axis.dilation / axis.stride) {
    const auto distance = [&] { return first + axis.before - first_tap * axis.dilation; };
    while (first_tap < axis.size && distance() % axis.stride != 0) ++first_tap;
    taps = (axis.size - first_tap + tap_step - 1) / tap_step;
    first_output = taps > 0 ? distance() / axis.stride - (taps - 1) * output_step : 0;
  }

  int64_t TapFromEnd(int64_t t) const { return first_tap + (taps - 1 - t) * tap_step; }

  // The taps are first_tap + t * tap_step. Position p meets the last of them at output
  // first_output + p, and each earlier one output_step further on.
  int64_t first, positions;
  int64_t tap_step, output_step;
  int64_t first_tap = 0, taps, first_output;
};

}  // namespace tapeline

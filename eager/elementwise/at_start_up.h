// Running, at start-up, the version of a function that suits the processor.
#pragma once

// For the end of a file that Highway compiles for each target, under `#if HWY_ONCE`.
#define TL_RUN_AT_START_UP(function)                                              \
  namespace tapeline {                                                            \
  namespace {                                                                     \
  HWY_EXPORT(function);                                                           \
  [[maybe_unused]] const bool kHasRun = (HWY_DYNAMIC_DISPATCH(function)(), true); \
  }                                                                               \
  }

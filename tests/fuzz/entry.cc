// libFuzzer's entry point, for the reader that TAPELINE_READER names.
#include "tests/fuzz/readers.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  tapeline::fuzz::TAPELINE_READER(data, size);
  return 0;
}

// Gives any bytes to each reader of files. None may crash, leak or hang.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tapeline::fuzz {

// Each gives whether the bytes were accepted.
bool ReadFunction(const uint8_t* data, size_t size);
bool ReadWeights(const uint8_t* data, size_t size);
bool ReadArray(const uint8_t* data, size_t size);

}  // namespace tapeline::fuzz

#include "tests/fuzz/readers.h"

#include "tapeline/tapeline.h"

namespace tapeline::fuzz {
namespace {

bool Succeeds(tl_status* status) {
  const bool is_ok = status == nullptr;
  tl_status_release(status);
  return is_ok;
}

}  // namespace

bool ReadFunction(const uint8_t* data, size_t size) {
  const tl_load_options options{
      .struct_size = sizeof(options), .backend = "graphdef", .max_expansion = 1 << 20};
  tl_function* function = nullptr;
  const bool is_read = Succeeds(tl_function_parse(data, size, &options, &function));
  tl_function_release(function);
  return is_read;
}

bool ReadWeights(const uint8_t* data, size_t size) {
  tl_weights* weights = nullptr;
  const bool is_read = Succeeds(tl_weights_parse(data, size, &weights));
  tl_weights_release(weights);
  return is_read;
}

bool ReadArray(const uint8_t* data, size_t size) {
  tl_tensor* tensor = nullptr;
  const bool is_read = Succeeds(tl_npy_parse(data, size, &tensor));
  tl_tensor_release(tensor);
  return is_read;
}

}  // namespace tapeline::fuzz

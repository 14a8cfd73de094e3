// Keeps exceptions from reaching the library: protobuf throws when memory runs out, and the
// translations to and from TensorFlow give up with a Failure.
#pragma once

#include <exception>
#include <new>

#include "backends/graphdef/failure.h"

namespace tapeline::graphdef {

template <typename Body>
tl_status* Guard(const Body& body) noexcept {
  try {
    return body();
  } catch (const Failure& failure) {
    return tl_status_new(failure.code, failure.message.c_str());
  } catch (const std::bad_alloc&) {
    return tl_status_new(TL_RESOURCE_EXHAUSTED, "graphdef: out of memory");
  } catch (const std::exception& error) {
    return tl_status_new(TL_INTERNAL, error.what());
  }
}

}  // namespace tapeline::graphdef

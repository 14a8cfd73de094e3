// Keeps exceptions, which protobuf throws when memory runs out, from reaching the library.
#pragma once

#include <exception>
#include <new>

#include "tapeline/base.h"

namespace tapeline::graphdef {

template <typename Body>
tl_status* Guard(const Body& body) noexcept {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    return tl_status_new(TL_RESOURCE_EXHAUSTED, "graphdef: out of memory");
  } catch (const std::exception& error) {
    return tl_status_new(TL_INTERNAL, error.what());
  }
}

}  // namespace tapeline::graphdef

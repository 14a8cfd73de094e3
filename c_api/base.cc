#include <new>
#include <stdexcept>
#include <string>

#include "c_api/handles.h"
#include "eager/allocator.h"

struct tl_text {
  std::string bytes;
};

struct tl_status {
  tl_code code;
  std::string message;
};

namespace tapeline {
namespace {

// Stands in when there is no memory for a status. Its message fits inside the string.
tl_status out_of_memory{TL_RESOURCE_EXHAUSTED, "out of memory"};

constexpr const char* kCodeNames[] = {
    "OK",        "CANCELLED",      "UNKNOWN",           "INVALID_ARGUMENT",   "DEADLINE_EXCEEDED",
    "NOT_FOUND", "ALREADY_EXISTS", "PERMISSION_DENIED", "RESOURCE_EXHAUSTED", "FAILED_PRECONDITION",
    "ABORTED",   "OUT_OF_RANGE",   "UNIMPLEMENTED",     "INTERNAL",           "UNAVAILABLE",
    "DATA_LOSS", "UNAUTHENTICATED"};

tl_code KnownCode(tl_code code) {
  return code >= 0 && code < std::ssize(kCodeNames) ? code : TL_UNKNOWN;
}

tl_status* NewStatus(tl_code code, absl::string_view message) noexcept {
  try {
    return new tl_status{KnownCode(code), std::string(message)};
  } catch (const std::bad_alloc&) {
    return &out_of_memory;
  }
}

}  // namespace

tl_status* ExportError(const absl::Status& error) noexcept {
  if (absl::IsResourceExhausted(error) && error.message().empty()) return &out_of_memory;
  return NewStatus(error.raw_code(), error.message());
}

tl_status* ExportException() noexcept {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return &out_of_memory;
  } catch (const std::length_error&) {
    return &out_of_memory;
  } catch (const std::exception& error) {
    return NewStatus(TL_INTERNAL, error.what());
  } catch (...) {
    return NewStatus(TL_UNKNOWN, "a callback threw an exception");
  }
}

absl::Status Import(tl_status* status) {
  if (!status) return absl::OkStatus();
  const std::unique_ptr<tl_status, decltype(&tl_status_release)> owner(status, tl_status_release);
  try {
    return {static_cast<absl::StatusCode>(status->code), status->message};
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("");  // which needs no memory
  }
}

tl_text* NewText(std::string text) { return new tl_text{std::move(text)}; }

}  // namespace tapeline

using namespace tapeline;

tl_status* tl_status_new(tl_code code, const char* message) {
  return code == TL_OK ? nullptr : NewStatus(code, message ? message : "");
}

tl_code tl_status_code(const tl_status* status) { return status ? status->code : TL_OK; }

const char* tl_status_message(const tl_status* status) {
  return status ? status->message.c_str() : "";
}

void tl_status_release(tl_status* status) {
  if (status != &out_of_memory) delete status;
}

const char* tl_code_name(tl_code code) { return kCodeNames[KnownCode(code)]; }

tl_status* tl_text_new(const char* data, size_t size, tl_text** out) {
  return Guard(out, [&]() -> absl::Status {
    TL_REQUIRE_ARRAY(data, size);
    *out = NewText(std::string(absl::string_view(data, size)));
    return absl::OkStatus();
  });
}

const char* tl_text_data(const tl_text* text) { return text ? text->bytes.c_str() : ""; }
size_t tl_text_size(const tl_text* text) { return text ? text->bytes.size() : 0; }
void tl_text_release(tl_text* text) { delete text; }

const char* tl_version(void) { return TAPELINE_VERSION; }
int64_t tl_live_bytes(void) { return LiveBytes(); }

// Writing text into JSON.
#pragma once

#include <string>

#include "absl/strings/str_cat.h"

namespace tapeline {

// UTF-8 text as a JSON string, with its quotes.
inline std::string JsonString(absl::string_view text) {
  std::string json = "\"";
  for (const char c : text) {
    if (static_cast<unsigned char>(c) < ' ') {
      absl::StrAppend(&json, "\\u", absl::Hex(c, absl::kZeroPad4));
    } else {
      if (c == '"' || c == '\\') json += '\\';
      json += c;
    }
  }
  return json + '"';
}

}  // namespace tapeline

// The op table, and side tables that hold something for each op, such as its kernel.
#pragma once

#include <algorithm>
#include <array>
#include <initializer_list>
#include <vector>

#include "absl/strings/string_view.h"
#include "core/op.h"

namespace tapeline {

inline constexpr int kMaxOps = 1024;

template <typename T>
using PerOp = std::array<T, kMaxOps>;

// A constant of this type at namespace scope adds a family of ops to the table.
struct DefineOps {
  DefineOps(std::initializer_list<OpRecord> records);
};

// The entry for an op type. Files are initialised in no fixed order, so the entry may be named
// before it is defined. Only for start-up, and for names in our own source.
const OpDef& InternOp(absl::string_view type);

// The defined op of that type, or null.
const OpDef* FindOp(absl::string_view type);

// Every op, by name. Fails if a record is malformed, or an op was named but never defined.
absl::StatusOr<std::vector<const OpDef*>> AllOps();

template <size_t kSize>
struct OpName {
  constexpr OpName(const char (&literal)[kSize]) { std::copy_n(literal, kSize, text); }
  char text[kSize]{};
};

// An op's entry, looked up once at start-up: kOp<"Add">. Not for use during start-up.
template <OpName kName>
inline const OpDef* const kOp = &InternOp(kName.text);

}  // namespace tapeline

// The hash tables to use after start-up. Abseil's flat ones are left corrupt by an allocation that
// fails while they grow, and these are not.
#pragma once

#include <cstdint>
#include <type_traits>
#include <unordered_map>
#include <unordered_set>

#include "absl/hash/hash.h"

namespace tapeline {

// Ids are handed out in order, and as their own hashes they stay side by side in the table.
template <typename Key, typename Value>
using HashMap = std::unordered_map<
    Key, Value, std::conditional_t<std::is_same_v<Key, uint64_t>, std::hash<Key>, absl::Hash<Key>>>;

template <typename Key>
using HashSet = std::unordered_set<Key, absl::Hash<Key>>;

}  // namespace tapeline

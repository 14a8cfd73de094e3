// What a fuzzer needs to know of each op, from the library's own table.
#pragma once

#include <string>
#include <vector>

namespace tapeline::fuzz {

struct AttrEntry {
  std::string name;
  std::string kind;  // with "[]" after it for a list
  bool is_needed;
};

struct OpEntry {
  std::string type;
  size_t fewest_inputs = 0;
  size_t most_inputs = 0;
  std::vector<AttrEntry> attrs;
};

const std::vector<OpEntry>& OpTable();

}  // namespace tapeline::fuzz

#include "tests/fuzz/op_table.h"

#include <string_view>

#include "tests/conformance/handles.h"

namespace tapeline::fuzz {
namespace {

// The first value of that key, without quotes; "" if there is none.
std::string Field(std::string_view object, const std::string& key) {
  const size_t at = object.find('"' + key + "\":");
  if (at == std::string_view::npos) return "";
  const size_t start = object.find_first_not_of(" \"", at + key.size() + 3);
  return std::string(object.substr(start, object.find_first_of("\",}", start) - start));
}

// Each op, input and attribute is an object that starts with its name, and they come in order.
std::vector<OpEntry> Read(std::string_view json) {
  constexpr std::string_view kStart = "\"name\":";
  std::vector<OpEntry> ops;
  for (size_t at = json.find(kStart), next = 0; at != std::string_view::npos; at = next) {
    next = json.find(kStart, at + 1);
    const std::string_view object = json.substr(at, next - at);
    const bool is_list = Field(object, "list") == "true";
    const bool is_needed = Field(object, "optional") == "false" && Field(object, "default").empty();
    if (!Field(object, "c_name").empty()) {
      ops.push_back({Field(object, "name")});
    } else if (const std::string kind = Field(object, "kind"); !kind.empty()) {
      ops.back().attrs.push_back({Field(object, "name"), is_list ? kind + "[]" : kind, is_needed});
    } else {
      ops.back().fewest_inputs += is_needed && !is_list;
      ops.back().most_inputs += is_list ? 3 : 1;
    }
  }
  return ops;
}

}  // namespace

const std::vector<OpEntry>& OpTable() {
  static const std::vector<OpEntry> ops =
      Read(tl_text_data(conformance::New<tl_text>(tl_op_table_json)));
  return ops;
}

}  // namespace tapeline::fuzz

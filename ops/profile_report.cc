// A profile as text: a summary table, and the Chrome trace format.
#include <algorithm>
#include <map>

#include "core/json.h"
#include "ops/profile.h"

namespace tapeline {
namespace {

struct Row {
  int64_t calls = 0;
  int64_t total_ns = 0;
  int64_t self_ns = 0;
  int64_t bytes = 0;
};

// Built from integers, so that no locale can change the decimal point.
std::string Microseconds(int64_t ns) {
  return absl::StrCat(ns / 1000, ".", absl::Dec(ns % 1000, absl::kZeroPad3));
}

std::string Columns(std::initializer_list<std::string> cells, const std::string& name) {
  constexpr size_t kWidth = 14;
  std::string line;
  for (const std::string& cell : cells) {
    absl::StrAppend(&line, std::string(kWidth - std::min(kWidth - 1, cell.size()), ' '), cell);
  }
  return absl::StrCat(line, "  ", name, "\n");
}

}  // namespace

std::string SummaryTable(const Profile& profile) {
  std::map<std::string, Row> by_name;
  for (const Profile::Event& event : profile.events()) {
    const int64_t duration = profile.DurationOf(event);
    Row& row = by_name[event.name];
    ++row.calls;
    row.total_ns += duration;
    row.self_ns += duration;
    row.bytes += event.bytes;
    if (event.parent >= 0) by_name[profile.events()[event.parent].name].self_ns -= duration;
  }
  std::vector<std::pair<std::string, Row>> rows(by_name.begin(), by_name.end());
  std::ranges::stable_sort(rows, std::greater(),
                           [](const auto& named) { return named.second.self_ns; });
  std::string table = Columns({"self us", "total us", "calls", "bytes"}, "name");
  for (const auto& [name, row] : rows) {
    table += Columns({Microseconds(std::max<int64_t>(row.self_ns, 0)), Microseconds(row.total_ns),
                      absl::StrCat(row.calls), absl::StrCat(row.bytes)},
                     name);
  }
  return table;
}

std::string ChromeTrace(const Profile& profile) {
  std::string json = R"({"displayTimeUnit": "ns", "traceEvents": [)";
  const char* separator = "\n";
  for (const Profile::Event& event : profile.events()) {
    absl::StrAppend(&json, std::exchange(separator, ",\n"),
                    R"({"ph": "X", "pid": 1, "tid": 1, "name": )", JsonString(event.name),
                    R"(, "ts": )", Microseconds(event.start_ns), R"(, "dur": )",
                    Microseconds(profile.DurationOf(event)), R"(, "args": {"shapes": )",
                    JsonString(event.shapes), R"(, "bytes": )", event.bytes, "}}");
  }
  return json + "\n]}\n";
}

}  // namespace tapeline

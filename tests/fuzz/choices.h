// Reads a fuzzer's bytes as choices, and makes attributes of them.
#pragma once

#include <cstdint>
#include <iterator>
#include <limits>
#include <span>
#include <vector>

namespace tapeline::fuzz {

class Choices {
 public:
  explicit Choices(std::span<const uint8_t> bytes) : bytes_(bytes) {}

  bool empty() const { return bytes_.empty(); }

  size_t Below(size_t count) {
    if (empty()) return 0;
    const uint8_t byte = bytes_.front();
    bytes_ = bytes_.subspan(1);
    return byte % count;
  }

  bool Flip() { return Below(2) == 1; }

  // A copy, since the list may grow. The latest items come first.
  template <typename List>
  auto From(const List& list) {
    return list[std::size(list) - 1 - Below(std::size(list))];
  }

  // Mostly small, and now and then at the edge of a type.
  int64_t Int() {
    constexpr int64_t kMax = std::numeric_limits<int64_t>::max();
    constexpr int64_t kEdges[] = {kMax,      -kMax - 1,    kMax / 2 + 1, 1LL << 31,
                                  1LL << 32, -(1LL << 31), 17,           100};
    constexpr int64_t kSmall[] = {0, 1, -1, 2, 3, 1, 0, -2, 2, 4};
    const size_t choice = Below(256);
    return choice < 240 ? kSmall[choice % std::size(kSmall)] : kEdges[choice % std::size(kEdges)];
  }

  std::vector<int64_t> Ints() {
    std::vector<int64_t> values(Below(5));
    for (int64_t& value : values) value = Int();
    return values;
  }

  double Real() {
    constexpr double kInf = std::numeric_limits<double>::infinity();
    constexpr double kValues[] = {
        std::numeric_limits<double>::quiet_NaN(), kInf, -kInf, 1e300, 1e-300, -1, 3, 2, 0, 1, 0.5};
    return From(kValues);
  }

 private:
  std::span<const uint8_t> bytes_;
};

}  // namespace tapeline::fuzz

// The saved files of the tests, and seeded damage to them, as a fuzzer's corpus.
#include <gtest/gtest.h>

#include <fstream>
#include <iterator>
#include <random>
#include <string>

#include "tapeline/tapeline.h"
#include "tests/fuzz/readers.h"

namespace tapeline::fuzz {
namespace {

constexpr int kDamagedCopies = 400;

void Damage(std::string& bytes, std::mt19937& random) {
  const size_t at = random() % bytes.size();
  const size_t length = 1 + random() % 24;
  switch (random() % 5) {
    case 0:
      bytes[at] = static_cast<char>(random());
      break;
    case 1:
      bytes[at] = static_cast<char>(bytes[at] + 1);
      break;
    case 2:
      bytes.erase(at, length);
      break;
    case 3:
      bytes.insert(at, bytes.substr(random() % bytes.size(), length));
      break;
    default:
      if (const size_t digit = bytes.find_first_of("0123456789", at); digit != bytes.npos) {
        bytes.replace(digit, 1, random() % 2 == 0 ? "9223372036854775807" : "-2");
      }
  }
}

void Replay(const char* name, bool (*read)(const uint8_t*, size_t)) {
  SCOPED_TRACE(name);
  std::ifstream file(std::string(TAPELINE_CORPUS "/") + name, std::ios::binary);
  const std::string original(std::istreambuf_iterator<char>(file), {});
  const auto accepts = [&](const std::string& bytes) {
    // With no room to spare, so that a sanitizer sees a read past the end.
    const std::vector<uint8_t> exact(bytes.begin(), bytes.end());
    return read(exact.data(), exact.size());
  };
  ASSERT_TRUE(accepts(original));
  const int64_t live_bytes = tl_live_bytes();
  std::mt19937 random(original.size());
  int refused = 0;
  for (int i = 0; i < kDamagedCopies; ++i) {
    std::string bytes = original;
    for (int faults = 1 + i % 2; faults > 0; --faults) Damage(bytes, random);
    refused += accepts(bytes) ? 0 : 1;
  }
  EXPECT_GT(refused, kDamagedCopies / 4);
  EXPECT_EQ(tl_live_bytes(), live_bytes);
}

TEST(Readers, SurviveDamagedFunctions) {
  for (const char* name : {"network.mlir", "stateful.mlir", "network.pb", "network.pbtxt"}) {
    Replay(name, ReadFunction);
  }
}

TEST(Readers, SurviveDamagedWeights) { Replay("checkpoint.safetensors", ReadWeights); }

TEST(Readers, SurviveDamagedArrays) { Replay("array.npy", ReadArray); }

}  // namespace
}  // namespace tapeline::fuzz

// The process's memory limit.
#include "tests/conformance/fixtures.h"

namespace tapeline::conformance {
namespace {

class MemoryLimitTest : public EagerTest {
 protected:
  ~MemoryLimitTest() override { tl_status_release(tl_set_memory_limit(0)); }

  Tensor Bytes(int64_t count) const { return Do(tl_iota, eager_, count / 4, TL_INT32); }
};

constexpr int64_t kMiB = 1 << 20;

TEST_F(MemoryLimitTest, ItBoundsTensorsAndCachesTogether) {
  constexpr int64_t kLimit = 16 * kMiB;
  Check(tl_set_memory_limit(kLimit));
  // Freed blocks of so many sizes would fill the caches several times over.
  for (int64_t size = 64; size < 12 * kMiB; size += size / 8) {
    const Tensor tensor = Bytes(size);
    ASSERT_GE(tl_held_bytes(), tl_live_bytes());
    ASSERT_LE(tl_held_bytes(), kLimit) << size;
  }
  Tensor large = Bytes(10 * kMiB);
  EXPECT_TRUE(Fails(TL_RESOURCE_EXHAUSTED, {"process's memory limit is 16777216"},
                    [&] { Bytes(10 * kMiB); }));
  large = {};
  EXPECT_EQ(tl_tensor_size(Bytes(14 * kMiB)), 14 * kMiB / 4);
}

TEST_F(MemoryLimitTest, LoweringItGivesMemoryBack) {
  Tensor kept = Bytes(4 * kMiB);
  Bytes(8 * kMiB);
  Bytes(4096);
  Check(tl_set_memory_limit(1));
  EXPECT_LT(tl_held_bytes(), 5 * kMiB);
  EXPECT_TRUE(Fails(TL_RESOURCE_EXHAUSTED, {}, [&] { Bytes(4096); }));
  kept = {};
  EXPECT_LT(tl_held_bytes(), kMiB);
  Check(tl_set_memory_limit(0));
  EXPECT_EQ(tl_tensor_size(Bytes(4096)), 1024);
}

}  // namespace
}  // namespace tapeline::conformance

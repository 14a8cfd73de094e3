// Each allocation, and each call of a callback, fails in turn. The caller gets that failure or the
// right result, nothing leaks, and the next attempt works.
#include <iostream>
#include <utility>

#include "tests/faults/scenario.h"
#include "tests/heap/heap.h"

namespace tapeline::conformance {
namespace {

int64_t calls_until_failure = -1;

int64_t FailCallbackAfter(int64_t count) { return std::exchange(calls_until_failure, count); }

class FaultTest : public EagerTest, public testing::WithParamInterface<Scenario> {
 protected:
  // `arm` behaves as FailAllocationAfter does.
  void InjectEach(int64_t (*arm)(int64_t), tl_code code) {
    const Scenario& scenario = GetParam();
    Check(tl_set_default_backend("graphdef"));
    const int64_t live_bytes = tl_live_bytes();
    int64_t faults = 0, refusals = 0;
    for (bool was_injected = true; was_injected; faults += was_injected) {
      Attempt attempt = scenario.set_up(eager_);
      arm(faults);
      try {
        const double result = attempt();
        was_injected = arm(-1) < 0;
        ASSERT_NEAR(result, scenario.expected, 1e-9) << "fault " << faults;
      } catch (const Failure& failure) {
        ASSERT_LT(arm(-1), 0) << failure.what();
        ASSERT_EQ(failure.code(), code) << "fault " << faults << ": " << failure.what();
        ++refusals;
      }
      ASSERT_NEAR(attempt(), scenario.expected, 1e-9) << "after fault " << faults;
      attempt = nullptr;
      ASSERT_EQ(tl_live_bytes(), live_bytes) << "fault " << faults;
    }
    EXPECT_GT(refusals, 0);
    std::cout << scenario.name << ": " << faults << " faults, " << refusals << " refusals\n";
  }
};

class CallbackFaultTest : public FaultTest {};

TEST_P(FaultTest, AFailedAllocationIsResourceExhausted) {
  InjectEach(FailAllocationAfter, TL_RESOURCE_EXHAUSTED);
}

TEST_P(CallbackFaultTest, ACallbacksFailureReachesTheCaller) {
  InjectEach(FailCallbackAfter, TL_DATA_LOSS);
}

std::string NameOf(const testing::TestParamInfo<Scenario>& info) { return info.param.name; }

INSTANTIATE_TEST_SUITE_P(Plain, FaultTest, testing::ValuesIn(PlainScenarios()), NameOf);
INSTANTIATE_TEST_SUITE_P(Files, FaultTest, testing::ValuesIn(FileScenarios()), NameOf);
INSTANTIATE_TEST_SUITE_P(Callbacks, FaultTest, testing::ValuesIn(CallbackScenarios()), NameOf);
INSTANTIATE_TEST_SUITE_P(Each, CallbackFaultTest, testing::ValuesIn(CallbackScenarios()), NameOf);

}  // namespace

void MaybeFail() {
  if (calls_until_failure < 0) return;
  if (calls_until_failure-- == 0) throw Failure(TL_DATA_LOSS, "injected");
}

}  // namespace tapeline::conformance

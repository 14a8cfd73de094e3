#include "eager/plan/sharing_trial.h"

#include <gtest/gtest.h>

#include <utility>

namespace tapeline {
namespace {

using std::chrono::microseconds;

// How many calls of one period are shared. The first call each way is slow, as a cold one is.
uint32_t SharedCalls(SharingTrial& trial, microseconds alone, microseconds shared) {
  uint32_t count = 0;
  bool is_warm[] = {false, false};
  for (uint32_t call = 0; call < SharingTrial::kPeriod; ++call) {
    const SharingTrial::Turn turn = trial.Next();
    const int slowness = std::exchange(is_warm[turn.shares], true) ? 1 : turn.shares ? 50 : 5;
    if (turn.is_timed) trial.Report(turn, slowness * (turn.shares ? shared : alone));
    count += turn.shares ? 1 : 0;
  }
  return count;
}

TEST(SharingTrialTest, KeepsToTheFasterWayAsTheMachineChanges) {
  constexpr uint32_t kFew = SharingTrial::kTrialCalls - SharingTrial::kCallsAlone;
  constexpr uint32_t kMost = SharingTrial::kPeriod - SharingTrial::kCallsAlone;
  SharingTrial trial;
  EXPECT_EQ(SharedCalls(trial, microseconds(150), microseconds(100)), kMost);
  EXPECT_EQ(SharedCalls(trial, microseconds(150), microseconds(200)), kFew);
  EXPECT_EQ(SharedCalls(trial, microseconds(300), microseconds(200)), kMost);
  EXPECT_FALSE(trial.is_needless());
}

TEST(SharingTrialTest, EndsForATinyPlan) {
  SharingTrial trial;
  const SharingTrial::Turn turn = trial.Next();
  EXPECT_FALSE(turn.shares);
  trial.Report(turn, microseconds(1));
  EXPECT_TRUE(trial.is_needless());
}

}  // namespace
}  // namespace tapeline

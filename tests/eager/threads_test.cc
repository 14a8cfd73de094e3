#include "eager/threads.h"

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>
#include <vector>

namespace tapeline {
namespace {

bool RunsEachTaskOnce(const Threads& threads, int64_t tasks) {
  std::vector<std::atomic<int>> runs(tasks);
  threads.ParallelFor(tasks, [&](int64_t task, int) { ++runs[task]; });
  return std::all_of(runs.begin(), runs.end(), [](const auto& count) { return count == 1; });
}

// Each task stays until all have begun, which they can only do on different threads.
bool RunsOnAllThreadsAtOnce(const Threads& threads) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
  std::atomic<int> begun = 0;
  threads.ParallelFor(threads.count(), [&](int64_t, int) {
    ++begun;
    while (begun < threads.count() && std::chrono::steady_clock::now() < deadline) {
      std::this_thread::yield();
    }
  });
  return std::chrono::steady_clock::now() < deadline;
}

TEST(Threads, RunsEachTaskOnce) {
  for (const int64_t tasks : {0, 1, 2, 3, 17, 65535, 65536, 200001}) {
    EXPECT_TRUE(RunsEachTaskOnce(Threads(), tasks)) << tasks;
  }
}

TEST(Threads, GivesConcurrentTasksDifferentWorkersWithinTheLimit) {
  for (int round = 0; round < 2000; ++round) {
    const Threads threads(round % 4);
    std::vector<std::atomic<bool>> in_use(threads.count());
    threads.ParallelFor(9, [&](int64_t, int worker) {
      ASSERT_LT(worker, threads.count());
      EXPECT_FALSE(in_use[worker].exchange(true));
      in_use[worker] = false;
    });
  }
}

TEST(Threads, RangesCoverEverythingOnce) {
  std::vector<int> runs(1000);
  Threads().ParallelRanges(1000, 64, [&](int64_t begin, int64_t end, int) {
    for (int64_t i = begin; i < end; ++i) ++runs[i];
  });
  EXPECT_EQ(runs, std::vector<int>(1000, 1));
}

TEST(Threads, NestedJobsRunInline) {
  const Threads threads;
  threads.ParallelFor(8, [&](int64_t, int) {
    const auto outer = std::this_thread::get_id();
    threads.ParallelFor(8, [&](int64_t, int) { EXPECT_EQ(std::this_thread::get_id(), outer); });
  });
}

TEST(Threads, ServesManyCallersAtOnce) {
  std::vector<std::jthread> callers(4);
  for (auto& caller : callers) {
    caller = std::jthread([] {
      for (int round = 0; round < 2000; ++round) ASSERT_TRUE(RunsEachTaskOnce(Threads(), 7));
    });
  }
}

TEST(Threads, WakesAfterSleeping) {
  ASSERT_TRUE(RunsOnAllThreadsAtOnce(Threads()));
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  EXPECT_TRUE(RunsOnAllThreadsAtOnce(Threads()));
}

TEST(Threads, IsStillParallelAfterFork) {
  ASSERT_TRUE(RunsOnAllThreadsAtOnce(Threads()));
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) _exit(RunsOnAllThreadsAtOnce(Threads()) ? 0 : 1);
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace tapeline

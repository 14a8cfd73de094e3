// The process's one thread pool, and the small value through which kernels use it.
#pragma once

#include <algorithm>
#include <cstdint>

#include "absl/functional/function_ref.h"

namespace tapeline {

// How many the calling thread may run on.
int Processors();

// Permission to use some of the pool's threads. The pool has one thread for each processor in the
// affinity mask, or TAPELINE_NUM_THREADS of them, the calling thread included.
//
// Which worker runs a task is left to chance. To keep results independent of the number of threads,
// split any sum into tasks by its shape alone, never by count().
class Threads {
 public:
  // At most `limit` threads; 0 means the whole pool. Starts nothing.
  explicit Threads(int limit = 0);

  int count() const { return count_; }

  // A brief job takes a few microseconds. Sharing it pays only on some machines, and only if the
  // jobs around it are shared too, so it stays on the calling thread unless a plan says otherwise.
  Threads SharingBriefJobs(bool shares) const {
    Threads threads = *this;
    threads.shares_brief_jobs_ = shares;
    return threads;
  }
  Threads ForBriefJob() const { return shares_brief_jobs_ ? *this : Threads(1); }

  // Runs `body` once for each task in [0, tasks), and returns when all are done. Tasks that run at
  // the same time get different values of `worker`, which is below count() and below `tasks`.
  //
  // Worker w starts on the w-th contiguous share of the tasks, so consecutive ops find their data
  // in the same core's cache. If the pool is busy, as it is in a nested call, the caller runs every
  // task itself as worker 0. Sharing a job costs a few hundred nanoseconds while the pool is awake
  // and a system call otherwise, so jobs under a few microseconds are best kept to one task.
  //
  // `body` must not throw, and must not wait for another task.
  void ParallelFor(int64_t tasks, absl::FunctionRef<void(int64_t task, int worker)> body) const;

  // ParallelFor over [0, size), cut into ranges of `grain` and a shorter last one. Workers go
  // through their shares forwards and backwards by turns, so each starts on what it touched last,
  // which is the part that is still in its cache.
  void ParallelRanges(int64_t size, int64_t grain,
                      absl::FunctionRef<void(int64_t begin, int64_t end, int worker)> body) const;

 private:
  int count_;
  bool shares_brief_jobs_ = false;
};

}  // namespace tapeline

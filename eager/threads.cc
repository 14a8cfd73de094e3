#include "eager/threads.h"

#include <linux/futex.h>
#include <pthread.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <charconv>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <type_traits>

namespace tapeline {
namespace {

constexpr int kMaxThreads = 256;

// Two cache lines, because processors fetch them in pairs.
constexpr size_t kApart = 128;

// A waiter spins, then offers its core to others between looks, then sleeps. The second stage spans
// the gaps between an interpreter's ops without starving a process that shares the core.
constexpr std::chrono::microseconds kSpinTime{30};
constexpr std::chrono::microseconds kAwakeTime{400};

void Pause() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

// Lets one thread wait for a condition that others make true. It holds no lock, so fork() cannot
// catch it in a bad state. The condition must be written and read in sequentially consistent order.
class Waiter {
 public:
  template <typename Condition>
  void Await(Condition ready) {
    if (ready() || PollBriefly(ready)) return;
    for (asleep_ = 1; !ready(); asleep_ = 1) Futex(FUTEX_WAIT_PRIVATE);
    asleep_ = 0;
  }

  void Wake() {
    if (asleep_ != 0 && asleep_.exchange(0) != 0) Futex(FUTEX_WAKE_PRIVATE);
  }

 private:
  template <typename Condition>
  static bool PollBriefly(Condition ready) {
    const auto start = std::chrono::steady_clock::now();
    for (;;) {
      for (int i = 0; i < 32; ++i) {
        if (ready()) return true;
        Pause();
      }
      const auto waited = std::chrono::steady_clock::now() - start;
      if (waited > kAwakeTime) return false;
      if (waited > kSpinTime) sched_yield();
    }
  }

  void Futex(int operation) { syscall(SYS_futex, &asleep_, operation, 1, nullptr, nullptr, 0); }

  std::atomic<uint32_t> asleep_{0};
};

// Keeps a worker off the processor that its jobs come from. Some schedulers, in virtual machines
// above all, leave the two on one processor for seconds while another is idle.
class Placement {
 public:
  void Avoid(int processor) {
    if (processor < 0 || processor != sched_getcpu()) return;
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0) return;
    // A mask that is not the one set here is the host's, and is only narrowed.
    if (avoided_ >= 0 && CPU_EQUAL(&allowed, &chosen_)) CPU_SET(avoided_, &allowed);
    CPU_CLR(processor, &allowed);
    if (CPU_COUNT(&allowed) == 0 || sched_setaffinity(0, sizeof allowed, &allowed) != 0) return;
    chosen_ = allowed;
    avoided_ = processor;
  }

 private:
  cpu_set_t chosen_{};
  int avoided_ = -1;
};

// What is left of one worker's share of a job, counted in chunks of tasks. The job's number is part
// of the same atomic word, so a worker that wakes late cannot claim from the next job by mistake.
struct alignas(8) Share {
  uint32_t job = 0;  // odd if the owner starts from the back
  uint16_t next = 0;
  uint16_t end = 0;
};
constexpr int64_t kMaxChunks = UINT16_MAX;

// Lives on the caller's stack. A worker may look at it only while it holds a chunk.
struct Job {
  absl::FunctionRef<void(int64_t, int)> body;
  int64_t tasks;
  int64_t tasks_per_chunk;
};

// A job ends when its chunks are done, not when every worker has reported, so a worker that is
// asleep or descheduled delays nobody: the others take its share.
class Pool {
 public:
  // Returns false, having run nothing, if the pool is busy or has no thread to offer.
  bool TryRun(int workers, int64_t tasks, absl::FunctionRef<void(int64_t, int)> body, bool turns) {
    if (busy_.exchange(true, std::memory_order_acquire)) return false;
    workers = Grow(workers);
    if (workers > 1) Run(workers, {body, tasks, (tasks - 1) / kMaxChunks + 1}, turns);
    busy_.store(false, std::memory_order_release);
    return workers > 1;
  }

  // The child of a fork has none of the threads, and perhaps the remains of another thread's job.
  void ForgetThreads() {
    for (int i = 0; i <= helpers_; ++i) slots_[i].share = Share{};
    helpers_ = 0;
    busy_ = false;
  }

 private:
  struct alignas(kApart) Slot {
    std::atomic<Share> share;
    std::atomic<int> workers{0};
    std::atomic<int> callers_processor{-1};
    const Job* job = nullptr;
    Waiter waiter;
  };

  void Run(int workers, const Job& job, bool turns) {
    const int64_t chunks = (job.tasks - 1) / job.tasks_per_chunk + 1;
    const bool is_backwards = turns && job_number_ % 2 == 0;
    job_number_ = std::max((job_number_ | 1) + 1, 2U) + is_backwards;  // Idle slots hold job 0.
    unfinished_.store(chunks, std::memory_order_relaxed);
    const int processor = sched_getcpu();
    for (int i = workers - 1; i >= 0; --i) {
      Slot& slot = slots_[i];
      slot.job = &job;
      slot.callers_processor.store(processor, std::memory_order_relaxed);
      slot.workers.store(workers, std::memory_order_relaxed);
      slot.share = Share{job_number_, static_cast<uint16_t>(chunks * i / workers),
                         static_cast<uint16_t>(chunks * (i + 1) / workers)};
      slot.waiter.Wake();
    }
    Work(0, job_number_);
    caller_.Await([this] { return unfinished_ == 0; });
  }

  // The owner of a share takes from one end, and others from the other. Returns -1 if nothing is
  // left.
  static int64_t Claim(Slot& slot, uint32_t job_number, bool own) {
    Share share = slot.share.load(std::memory_order_relaxed);
    while (share.job == job_number && share.next < share.end) {
      Share rest = share;
      const int64_t chunk = own == (job_number % 2 == 0) ? rest.next++ : --rest.end;
      if (slot.share.compare_exchange_weak(share, rest, std::memory_order_acquire)) return chunk;
    }
    return -1;
  }

  void Work(int worker, uint32_t job_number) {
    const int workers = slots_[worker].workers.load(std::memory_order_relaxed);
    int64_t done = 0;
    for (int i = 0; i < workers; ++i) {
      Slot& slot = slots_[(worker + i) % workers];
      for (int64_t chunk; (chunk = Claim(slot, job_number, i == 0)) >= 0; ++done) {
        const Job& job = *slot.job;
        const int64_t first = chunk * job.tasks_per_chunk;
        const int64_t count = std::min(job.tasks_per_chunk, job.tasks - first);
        for (int64_t task = first; task < first + count; ++task) job.body(task, worker);
      }
    }
    if (done > 0 && unfinished_.fetch_sub(done) == done) caller_.Wake();
  }

  [[noreturn]] void Serve(int worker) {
    Slot& slot = slots_[worker];
    Placement placement;
    for (uint32_t served = 0;;) {
      slot.waiter.Await([&] { return slot.share.load().job != served; });
      served = slot.share.load().job;
      placement.Avoid(slot.callers_processor.load(std::memory_order_relaxed));
      Work(worker, served);
    }
  }

  // Starts threads until there are `workers`, the caller included. Returns how many it can have.
  int Grow(int workers) {
    while (helpers_ + 1 < workers && StartThread(helpers_ + 1)) ++helpers_;
    return std::min(workers, helpers_ + 1);
  }

  static bool StartThread(int worker);

  Slot slots_[kMaxThreads];
  alignas(kApart) std::atomic<int64_t> unfinished_{0};
  Waiter caller_;
  alignas(kApart) std::atomic<bool> busy_{false};
  // Guarded by `busy_`.
  int helpers_ = 0;
  uint32_t job_number_ = 0;
};

// Never destroyed, so its threads may sleep through exit() and static destructors may still use it.
constinit Pool pool;
static_assert(std::is_trivially_destructible_v<Pool>);

bool Pool::StartThread(int worker) {
  const auto main = [](void* index) -> void* {
    pthread_setname_np(pthread_self(), "tapeline");
    pool.Serve(static_cast<int>(reinterpret_cast<intptr_t>(index)));
  };
  // The thread inherits a full mask, which leaves the host's signals to the host's threads.
  sigset_t all, previous;
  sigfillset(&all);
  for (const int fault : {SIGSEGV, SIGBUS, SIGFPE, SIGILL}) sigdelset(&all, fault);
  pthread_sigmask(SIG_SETMASK, &all, &previous);
  pthread_t thread;
  const bool started =
      pthread_create(&thread, nullptr, main, reinterpret_cast<void*>(intptr_t{worker})) == 0;
  pthread_sigmask(SIG_SETMASK, &previous, nullptr);
  if (started) pthread_detach(thread);
  return started;
}

int64_t WantedThreads() {
  if (const char* text = std::getenv("TAPELINE_NUM_THREADS")) {
    const char* end = text + std::strlen(text);
    int64_t wanted = 0;
    if (std::from_chars(text, end, wanted).ptr == end && wanted > 0) return wanted;
  }
  return Processors();
}

int PoolSize() {
  static const int size = [] {
    if (pthread_atfork(nullptr, nullptr, [] { pool.ForgetThreads(); }) != 0) return 1;
    return static_cast<int>(std::clamp<int64_t>(WantedThreads(), 1, kMaxThreads));
  }();
  return size;
}

void RunTasks(int threads, int64_t tasks, absl::FunctionRef<void(int64_t, int)> body, bool turns) {
  const int workers = static_cast<int>(std::clamp<int64_t>(tasks, 0, threads));
  if (workers > 1 && pool.TryRun(workers, tasks, body, turns)) return;
  for (int64_t task = 0; task < tasks; ++task) body(task, 0);
}

}  // namespace

int Processors() {
  cpu_set_t allowed;
  if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) return CPU_COUNT(&allowed);
  return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

Threads::Threads(int limit) : count_(limit > 0 ? std::min(limit, PoolSize()) : PoolSize()) {}

void Threads::ParallelFor(int64_t tasks, absl::FunctionRef<void(int64_t, int)> body) const {
  RunTasks(count_, tasks, body, false);
}

void Threads::ParallelRanges(int64_t size, int64_t grain,
                             absl::FunctionRef<void(int64_t, int64_t, int)> body) const {
  const auto run = [&](int64_t task, int worker) {
    body(task * grain, std::min(size, (task + 1) * grain), worker);
  };
  // A longer job is mostly outside the cache, and memory is read fastest forwards.
  constexpr int64_t kMostTurnedTasks = 128;
  const int64_t tasks = (size + grain - 1) / grain;
  RunTasks(count_, tasks, run, tasks <= kMostTurnedTasks);
}

}  // namespace tapeline

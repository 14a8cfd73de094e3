// The traces of one host function: storage, bounds and explanations. cached_call.h uses them.
#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <mutex>
#include <string>
#include <vector>

#include "core/function.h"
#include "tracing/hooks.h"
#include "tracing/key.h"

namespace tapeline {

// What a call's results depend on besides its arguments.
struct CallSettings {
  const Backend* backend = nullptr;
  DType default_float = DType::kFloat32;
  bool no_grad = false;

  bool operator==(const CallSettings&) const = default;
};

// A key as the cache sees it. It borrows its words.
struct Signature {
  CallSettings settings;
  KeyWords words;
  uint64_t hash = 0;

  bool operator==(const Signature& other) const {
    return hash == other.hash && settings == other.settings && words == other.words;
  }
};

// One path through the host function for one key; or, with no function, the mark of a break.
struct Trace final : Object {
  enum Stage : uint8_t { kRecorded, kCompiling, kCompiled };

  explicit Trace(const Signature& key)
      : words(key.words.begin(), key.words.end()), signature{key.settings, words, key.hash} {}

  const std::vector<uint64_t> words;
  const Signature signature;
  FunctionRef function;
  std::vector<bool> path;
  // The key's items for the tensors that the host captures, and what it calls them.
  std::vector<uint64_t> captures;
  std::vector<std::string> capture_names;
  Ref<Object> host_data;
  uint64_t serial = 0;  // orders the traces of a cache
  std::atomic<uint64_t> last_used{0};
  std::atomic<Stage> stage{kRecorded};
};

using Traces = absl::InlinedVector<Ref<Trace>, 4>;

struct TraceCacheOptions {
  std::string name;
  std::vector<std::string> parameter_names;
  const Backend* backend = nullptr;  // null means the default at each call
  bool fullgraph = false;
  size_t max_traces = 64;
  size_t max_paths = 16;
  HookPoint rewrite;  // of each new trace; may be empty
};

class TraceCache final : public Object {
 public:
  using Clock = std::chrono::steady_clock;

  explicit TraceCache(TraceCacheOptions options) : options_(std::move(options)) {}

  const TraceCacheOptions& options() const { return options_; }

  // Whether keys have missed so often that this call had better not even look.
  bool SkipsCall();

  // Appends the key's traces, most recently used first. Gives the time of the look-up, as a serial.
  uint64_t Find(const Signature& key, Traces& found);
  void NoteHit(Trace& trace, uint64_t serial);

  // Whether the caller is to record the key, which it looked up at `serial`. If so, it keeps
  // `key` alive until it calls EndRecording. `why` is set to how the key differs from known ones.
  bool BeginRecording(const Signature& key, uint64_t serial, std::string& why);
  void EndRecording(const Signature& key);
  // Notes a recording that finished. `trace` is null if it gave nothing to keep. `note` is why the
  // trace was needed, or the reason for a break.
  void Add(Ref<Trace> trace, const std::string& note);
  // Notes time spent on recording or compiling.
  void Charge(Clock::duration spent);

  // Drops the traces whose keys have that identity.
  void Forget(uint64_t identity);

  int64_t trace_count() const;
  size_t size() const;
  std::string Explain() const;
  // Each warning is given once. "" if there is none.
  std::string TakeWarning();

 private:
  bool is_saturated() const { return recordings_ >= options_.max_traces; }
  std::string DescribeMiss(const Signature& key) const;
  void Log(std::string line);
  // The caller lets go of the result with no lock held, since host code runs then.
  template <typename Predicate>
  Traces Remove(Predicate should_go);

  const TraceCacheOptions options_;
  std::atomic<uint32_t> misses_in_a_row_{0};
  std::atomic<uint32_t> calls_to_skip_{0};

  mutable std::mutex mutex_;
  std::vector<Ref<Trace>> traces_;
  std::vector<const Signature*> being_recorded_;
  uint64_t serial_ = 0;
  size_t recordings_ = 0;
  int64_t trace_count_ = 0;
  bool warned_of_churn_ = false;
  Clock::time_point next_recording_;
  std::string last_miss_;
  std::deque<std::string> log_;
  std::vector<std::string> break_reasons_;
  std::deque<std::string> warnings_;
};

}  // namespace tapeline

#include "tracing/trace_cache.h"

#include <algorithm>
#include <utility>

namespace tapeline {
namespace {

constexpr auto kRelaxed = std::memory_order_relaxed;
constexpr size_t kLogLines = 32;
// A saturated cache waits this many times as long as it last worked before it records again.
constexpr int kPatience = 50;
// After this many misses in a row it starts to skip look-ups, up to so many at a time for a
// key with few traces.
constexpr uint32_t kMissesBeforeSkipping = 8;
constexpr uint32_t kMostSkips = 256;

std::string DescribeChange(const CallSettings& before, const CallSettings& after) {
  if (before.backend != after.backend) {
    return absl::StrCat("the backend changed from ", before.backend->name(), " to ",
                        after.backend->name(), ".");
  }
  if (before.no_grad != after.no_grad) return "the no-grad state changed.";
  return before == after ? "" : "the default float type changed.";
}

}  // namespace

bool TraceCache::SkipsCall() {
  // Threads may lose each other's updates here, which only shifts the next look-up.
  const uint32_t skips = calls_to_skip_.load(kRelaxed);
  if (skips > 0) calls_to_skip_.store(skips - 1, kRelaxed);
  return skips > 0;
}

uint64_t TraceCache::Find(const Signature& key, Traces& found) {
  const std::lock_guard lock(mutex_);
  for (const Ref<Trace>& trace : traces_) {
    if (trace->signature != key) continue;
    found.push_back(trace);
    const uint64_t last_used = trace->last_used.load(kRelaxed);
    for (size_t i = found.size() - 1; i > 0 && found[i - 1]->last_used.load(kRelaxed) < last_used;
         --i) {
      std::swap(found[i - 1], found[i]);
    }
  }
  return ++serial_;
}

void TraceCache::NoteHit(Trace& trace, uint64_t serial) {
  trace.last_used.store(serial, kRelaxed);
  misses_in_a_row_.store(0, kRelaxed);
}

bool TraceCache::BeginRecording(const Signature& key, uint64_t serial, std::string& why) {
  const std::lock_guard lock(mutex_);
  const auto is_key = [&](const Signature* other) { return *other == key; };
  const auto is_news = [&](const Ref<Trace>& t) {
    return t->serial > serial && t->signature == key;
  };
  if (std::ranges::any_of(being_recorded_, is_key) || std::ranges::any_of(traces_, is_news)) {
    return false;
  }
  if (is_saturated()) {
    if (!std::exchange(warned_of_churn_, true)) {
      warnings_.push_back(absl::StrCat(options_.name, " has been traced ", recordings_,
                                       " times, so most new calls now run eagerly. Last time, ",
                                       last_miss_));
    }
    if (Clock::now() < next_recording_) {
      const uint32_t misses = std::min(misses_in_a_row_.load(kRelaxed) + 1, kMostSkips);
      misses_in_a_row_.store(misses, kRelaxed);
      if (misses >= kMissesBeforeSkipping) {
        // A look-up costs more for a key that has many traces, each with guards to check.
        const auto has_key = [&](const Ref<Trace>& trace) { return trace->signature == key; };
        const uint32_t cost = 1 + std::ranges::count_if(traces_, has_key) / 4;
        calls_to_skip_.store(cost * std::min(4 * misses, kMostSkips), kRelaxed);
      }
      return false;
    }
  }
  why = DescribeMiss(key);
  being_recorded_.push_back(&key);
  return true;
}

void TraceCache::EndRecording(const Signature& key) {
  const std::lock_guard lock(mutex_);
  std::erase(being_recorded_, &key);
}

std::string TraceCache::DescribeMiss(const Signature& key) const {
  const auto likeness = [&](const Ref<Trace>& trace) {
    const auto differs = std::ranges::mismatch(trace->words, key.words).in1;
    return std::tuple(differs - trace->words.begin(), trace->signature == key,
                      trace->last_used.load(kRelaxed));
  };
  if (traces_.empty()) {
    return recordings_ == 0 ? "the first call."
                            : "the earlier traces went with the objects that they were for. Make "
                              "each object once, and pass the same one.";
  }
  const Signature& nearest = (*std::ranges::max_element(traces_, {}, likeness))->signature;
  return nearest.words == key.words
             ? DescribeChange(nearest.settings, key.settings)
             : DescribeChange(nearest.words, key.words, options_.parameter_names, "argument");
}

template <typename Predicate>
Traces TraceCache::Remove(Predicate should_go) {
  Traces removed;
  removed.reserve(traces_.size());
  for (Ref<Trace>& trace : traces_) {
    if (should_go(*trace)) removed.push_back(std::move(trace));
  }
  std::erase_if(traces_, [](const Ref<Trace>& trace) { return !trace; });
  return removed;
}

void TraceCache::Log(std::string line) {
  if (log_.size() == kLogLines) log_.pop_front();
  log_.push_back(std::move(line));
}

void TraceCache::Add(Ref<Trace> trace, const std::string& note) {
  Traces superseded, evicted;
  const std::lock_guard lock(mutex_);
  ++recordings_;
  last_miss_ = note;
  if (!trace) return;
  if (trace->function) {
    Log(absl::StrCat("trace ", ++trace_count_, ": ", note));
  } else {
    superseded = Remove([&](const Trace& other) { return other.signature == trace->signature; });
    if (break_reasons_.size() < kLogLines && std::ranges::count(break_reasons_, note) == 0) {
      break_reasons_.push_back(note);
      warnings_.push_back(absl::StrCat(options_.name, " runs eagerly: ", note));
    }
  }
  if (traces_.size() == options_.max_traces) {
    const auto age = [](const Ref<Trace>& other) { return other->last_used.load(kRelaxed); };
    const Trace* oldest = std::ranges::min_element(traces_, {}, age)->get();
    evicted = Remove([&](const Trace& other) { return &other == oldest; });
  }
  trace->serial = ++serial_;
  trace->last_used.store(serial_, kRelaxed);
  traces_.push_back(std::move(trace));
}

void TraceCache::Charge(Clock::duration spent) {
  const std::lock_guard lock(mutex_);
  if (is_saturated()) next_recording_ = std::max(next_recording_, Clock::now() + kPatience * spent);
}

void TraceCache::Forget(uint64_t identity) {
  Traces removed;
  const std::lock_guard lock(mutex_);
  removed = Remove([&](const Trace& trace) { return HasIdentity(trace.words, identity); });
}

int64_t TraceCache::trace_count() const {
  const std::lock_guard lock(mutex_);
  return trace_count_;
}

size_t TraceCache::size() const {
  const std::lock_guard lock(mutex_);
  return traces_.size();
}

std::string TraceCache::Explain() const {
  const std::lock_guard lock(mutex_);
  std::string text = absl::StrCat(options_.name, " has been traced ", trace_count_,
                                  trace_count_ == 1 ? " time" : " times");
  for (const std::string& line : log_) absl::StrAppend(&text, "\n  ", line);
  for (const std::string& reason : break_reasons_) absl::StrAppend(&text, "\n  break: ", reason);
  if (warned_of_churn_) text += "\n  It keeps missing, so most new calls now run eagerly.";
  return text;
}

std::string TraceCache::TakeWarning() {
  const std::lock_guard lock(mutex_);
  if (warnings_.empty()) return "";
  std::string warning = std::move(warnings_.front());
  warnings_.pop_front();
  return warning;
}

}  // namespace tapeline

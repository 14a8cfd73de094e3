// The profiler: a tree of timed events, and the context that adds one for each op.
#pragma once

#include <chrono>
#include <deque>
#include <string>
#include <vector>

#include "core/context.h"

namespace tapeline {

class Profile final : public Object {
 public:
  struct Event {
    std::string name;
    std::string shapes;
    int64_t parent;
    int64_t start_ns;
    int64_t end_ns;  // -1 while it is open
    int64_t bytes;
  };

  const std::deque<Event>& events() const { return events_; }
  int64_t DurationOf(const Event& event) const;

  // Gives what to pass to End. Ending an event ends those inside it.
  size_t Begin(std::string name, std::string shapes);
  void End(size_t depth);
  // A range may end where none has begun, if the profile was opened inside it.
  void BeginRange(std::string name);
  void EndRange();
  // Counts bytes for every open event.
  void AddBytes(int64_t bytes);

 private:
  struct Open {
    size_t event;
    bool is_range;
  };

  int64_t Now() const;

  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::deque<Event> events_;
  std::vector<Open> open_;
};

// An event that lasts as long as this does. `profile` may be null.
class ScopedEvent {
 public:
  ScopedEvent(Profile* profile, std::string name, std::string shapes = "")
      : profile_(profile),
        depth_(profile ? profile->Begin(std::move(name), std::move(shapes)) : 0) {}
  ScopedEvent(const ScopedEvent&) = delete;
  ScopedEvent& operator=(const ScopedEvent&) = delete;
  ~ScopedEvent() {
    if (profile_) profile_->End(depth_);
  }

 private:
  Profile* profile_;
  size_t depth_;
};

class Profiler final : public Context {
 public:
  Profiler(Context& parent, Profile& profile)
      : Context(kProfile, &parent), profile_(Share(&profile)) {}

  // `context`, or if the op is being profiled, a profiler on it for the ops inside the op.
  static Ref<Context> For(Context& context, const Op& op);

  Profile& profile() const { return *profile_; }
  absl::Status Execute(const Op& op, TensorRef* out) override;

 private:
  Ref<Profile> profile_;
};

// As "float32[2, 3], float32[3]".
std::string DescribeTypes(TensorSpan tensors);

std::string SummaryTable(const Profile& profile);
std::string ChromeTrace(const Profile& profile);

}  // namespace tapeline

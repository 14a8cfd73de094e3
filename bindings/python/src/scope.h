// The current context. It is kept in a context variable, so each thread and each asyncio task has
// its own, and `with` blocks change it.
#pragma once

#include <pthread.h>

#include <memory>
#include <string>
#include <vector>

#include "bindings/python/src/support.h"

namespace tapeline::python {

// A call that jit is recording.
struct Recording {
  tl_trace_call* call;  // null once it is over
  OwnedContext context;
  std::vector<nb::object> captures = {};
  bool may_run_long = false;  // whatever the time of its first runs
  bool has_python_rule = false;
};

class Scope {
 public:
  // `context` was made on top of the current one. Without `recording`, the current one goes on.
  explicit Scope(OwnedContext context, std::shared_ptr<Recording> recording = nullptr);

  // A scope for the context that make(current context, arguments..., out) gives.
  template <typename Make, typename... Arguments>
  static Scope Over(Make make, Arguments... arguments);

  // The innermost open scope of this thread and task, or null.
  static Scope* Current();
  static void Enter(nb::handle scope);
  static void Exit(nb::handle scope);

  tl_context* context() const { return context_.get(); }
  Recording* recording() const { return recording_ && recording_->call ? &*recording_ : nullptr; }

  // Whether a tape may see the operations.
  bool is_taped() const { return is_taped_; }
  void set_taped() { is_taped_ = true; }
  // For code that the library calls on real tensors, outside any tape or recording.
  void Detach() {
    is_taped_ = false;
    recording_ = nullptr;
  }

 private:
  OwnedContext context_;
  std::shared_ptr<Recording> recording_;
  nb::object outer_;
  PyThreadState* thread_ = nullptr;  // null unless it is open
  bool is_taped_ = false;
};

// Makes a context current until the end of a C++ block.
class Entered {
 public:
  explicit Entered(tl_context* context, std::shared_ptr<Recording> recording = nullptr);
  Entered(const Entered&) = delete;
  Entered& operator=(const Entered&) = delete;
  ~Entered();

  Scope& scope() const { return *nb::inst_ptr<Scope>(scope_); }

 private:
  nb::object scope_;
};

// The main thread has an eager context of its own, so that Ctrl-C cancels no other thread's calls.
extern tl_context* eager_context;
extern tl_context* main_thread_context;
extern pthread_t main_thread;
extern size_t open_scopes;  // in all threads

inline bool IsMainThread() { return pthread_equal(pthread_self(), main_thread); }

inline tl_context* CurrentContext() {
  if (const Scope* scope = open_scopes > 0 ? Scope::Current() : nullptr) return scope->context();
  return IsMainThread() ? main_thread_context : eager_context;
}

template <typename Make, typename... Arguments>
Scope Scope::Over(Make make, Arguments... arguments) {
  return Scope(
      Acquire<OwnedContext>([&](auto out) { return make(CurrentContext(), arguments..., out); }));
}

inline Recording* CurrentRecording() {
  const Scope* scope = open_scopes > 0 ? Scope::Current() : nullptr;
  return scope ? scope->recording() : nullptr;
}

// The file of the innermost frame that is not the package's own, or "".
std::string UserFile(int32_t& line);

// Tells the recording, if there is one, that the user's current line cannot be traced.
void BreakHere(const char* reason);

}  // namespace tapeline::python

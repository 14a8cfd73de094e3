// Contexts, and the one that this thread's ops go to.
#pragma once

#include "tapeline/cpp/base.hpp"

namespace tl {
namespace detail {

constinit inline thread_local tl_context* current = nullptr;

[[gnu::cold]] inline tl_context* UseSharedEager() {
  static tl_context* const eager = New<tl_context>(tl_eager_new, nullptr);
  return current = eager;
}

}  // namespace detail

// The context to pass to a C call. It is never on top of a pool, so results are owned.
inline tl_context* Current() {
  return detail::current ? detail::current : detail::UseSharedEager();
}

// Calls `function` with `ctx`, which is not on top of a pool, as the current context.
decltype(auto) RunIn(tl_context* ctx, auto&& function) {
  struct Restore {
    tl_context* former;
    ~Restore() { detail::current = former; }
  } const restore{std::exchange(detail::current, ctx)};
  return function();
}

class Context : public Handle<tl_context, tl_context_retain, tl_context_release> {
 public:
  using Handle::Handle;

  // 0 means every core, and no limit.
  static Context Eager(int32_t threads = 0, int64_t memory_limit = 0) {
    auto options = detail::Options<tl_eager_options>();
    options.threads = threads;
    options.memory_limit = memory_limit;
    return Context(detail::New<tl_context>(tl_eager_new, &options));
  }

  decltype(auto) Run(auto&& function) const { return RunIn(get(), function); }
};

// No tape records the ops of `function`.
decltype(auto) NoGrad(auto&& function) {
  return Context(detail::New<tl_context>(tl_no_grad_new, Current())).Run(function);
}

// Puts "NAME/" before the name of each op of `function`.
decltype(auto) NameScope(const std::string& name, auto&& function) {
  return Context(detail::New<tl_context>(tl_name_scope_new, Current(), name.c_str())).Run(function);
}

}  // namespace tl

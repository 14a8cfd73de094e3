// A function that is recorded on its first call for each key, and is compiled code after that.
#pragma once

#include <optional>
#include <string_view>
#include <tuple>

#include "tapeline/cpp/tensor.hpp"

namespace tl {

struct JitOptions {
  const char* backend = nullptr;  // null means the default at each call
  bool fullgraph = false;         // what cannot be traced is an error, and not run eagerly
  const char* name = nullptr;
};

namespace detail {

// Adds an argument to the key, and gives what the function is to get in its place. A tensor gets a
// new handle, so that it stays a constant where the function knows it by other means.
template <typename T>
auto AddToKey(tl_trace_call* call, const T& argument) {
  if constexpr (std::is_base_of_v<Tensor, T>) {
    T own = argument;
    static_cast<Tensor&>(own) = Fresh(argument);
    Check(tl_trace_call_add_tensor(call, own.get()));
    return own;
  } else if constexpr (std::is_convertible_v<const T&, std::string_view>) {
    const std::string_view text = argument;
    Check(tl_trace_call_add_string(call, text.data(), text.size()));
    return argument;
  } else if constexpr (std::ranges::sized_range<T>) {
    Check(tl_trace_call_add_group(call, 0, std::ranges::size(argument)));
    T items = argument;
    for (auto&& item : items) item = AddToKey<std::ranges::range_value_t<T>>(call, item);
    return items;
  } else {
    static_assert(Element<T> || std::is_enum_v<T>, "this type cannot be part of a key");
    if constexpr (std::is_floating_point_v<T>) {
      Check(tl_trace_call_add_float(call, argument));
    } else {
      Check(tl_trace_call_add_int(call, static_cast<int64_t>(argument)));
    }
    return argument;
  }
}

}  // namespace detail

// Arguments are tensors, variables, numbers, enums, strings, and vectors or arrays of those. The
// key has their types, the tensors' shapes, and the others' values. The result is void, a Tensor,
// or an array or a vector of them.
//
// Nothing can see what the function reads by other means. Variables that it captures are read on
// each call, but everything else is as it was when the key was recorded.
template <typename Body>
class Jit {
 public:
  explicit Jit(Body body, const JitOptions& options = {}) : body_(std::move(body)) {
    auto given = detail::Options<tl_trace_cache_options>();
    given.name = options.name;
    given.backend = options.backend;
    given.fullgraph = options.fullgraph;
    Check(tl_trace_cache_new(&given, cache_.out()));
  }

  template <typename... Arguments>
  auto operator()(const Arguments&... arguments) const {
    using Result = std::decay_t<decltype(body_(arguments...))>;
    if (tl_trace_cache_skips_call(cache_.get())) {
      return detail::Unflatten<Result>(Values([&] { return body_(arguments...); }));
    }
    // A generic body may differ with the arguments' types, so they are part of the key.
    static const uint64_t types = tl_identity_new();
    using Own = std::tuple<decltype(detail::AddToKey(nullptr, arguments))...>;
    std::optional<Own> own;  // the call borrows these, so they must outlive it
    const detail::Unique<tl_trace_call, tl_trace_call_release> call(
        detail::New<tl_trace_call>(tl_trace_call_new));
    own.emplace(Own{detail::AddToKey(call.get(), arguments)...});
    Check(tl_trace_call_add_identity(call.get(), types));
    return detail::Unflatten<Result>(
        RunOrRecord(call.get(), [&] { return std::apply(body_, *own); }));
  }

  int64_t trace_count() const { return tl_trace_cache_trace_count(cache_.get()); }
  // Why each recent trace was needed, what could not be traced, and what to do about it.
  std::string Explain() const { return detail::TextOf(tl_trace_cache_explain, cache_.get()); }

 private:
  static Tensors Values(auto&& function) {
    Tensors outputs = detail::Flatten(function);
    for (Tensor& output : outputs) output = output.Value();
    return outputs;
  }

  // A trace's user data is the number of its outputs.
  Tensors RunOrRecord(tl_trace_call* call, auto&& function) const {
    Check(tl_trace_call_begin(call, cache_.get(), Current()));
    for (void* count = nullptr; tl_trace_call_next(call, &count);) {
      Tensors outputs(reinterpret_cast<uintptr_t>(count));
      bool ran = false;
      Check(tl_trace_call_run(call, detail::Slots(outputs), outputs.size(), &ran));
      if (ran) return outputs;
    }
    tl_context* const recorder = detail::New<tl_context>(tl_trace_call_record, call);
    if (!recorder) return Values(function);
    Tensors outputs = RunIn(recorder, [&] { return Values(function); });
    Check(tl_trace_call_finish(call, detail::Pointers(outputs), outputs.size(), nullptr,
                               reinterpret_cast<void*>(outputs.size()), nullptr));
    return outputs;
  }

  Body body_;
  Handle<tl_trace_cache, tl_trace_cache_retain, tl_trace_cache_release> cache_;
};

}  // namespace tl

// Scopes whose entry and exit stay in a trace.
#pragma once

#include <exception>
#include <functional>

#include "tapeline/cpp/tensor.hpp"

namespace tl {

class Scope {
 public:
  // `enter` gives a value for the body and `exit`, which may be a null tensor. `error` is the
  // body's, or null. A tracer calls `exit` once more, to learn what to do if an op fails later.
  using Enter = std::function<Tensor()>;
  using Exit = std::function<void(const Tensor& value, const Error* error)>;

  Scope(Enter enter, Exit exit) {
    const tl_scope_enter on_enter = enter ? CallEnter : nullptr;
    const tl_scope_exit on_exit = exit ? CallExit : nullptr;
    scope_.reset(detail::New<tl_scope>(tl_scope_new, on_enter, on_exit,
                                       new Callbacks{std::move(enter), std::move(exit)},
                                       detail::Delete<Callbacks>));
  }

  // Gives `body(value)`, or throws what it threw, after the exit.
  template <typename Body>
  auto Run(Body&& body) const {
    Tensors results;
    std::exception_ptr thrown;
    auto run = [&](const Tensor& value) {
      try {
        results = detail::Flatten([&] { return body(value); });
        for (Tensor& result : results) result = result.Value();
      } catch (...) {
        thrown = std::current_exception();
        throw;
      }
    };
    const tl_scope_body call = [](void* user_data, tl_context* pool, tl_tensor* value, tl_tensor**,
                                  size_t) {
      return detail::Answer(pool, nullptr, 0, [&] {
        (*static_cast<decltype(run)*>(user_data))(Tensor(tl_tensor_retain(value)));
        return Tensors();
      });
    };
    tl_status* const status = tl_scope_run(Current(), scope_.get(), call, &run, nullptr, 0);
    if (thrown) {
      tl_status_release(status);
      std::rethrow_exception(thrown);
    }
    Check(status);
    return detail::Unflatten<std::decay_t<decltype(body(Tensor()))>>(std::move(results));
  }

 private:
  struct Callbacks {
    Enter enter;
    Exit exit;
  };

  static tl_status* CallEnter(void* user_data, tl_context* pool, tl_tensor** value) {
    return detail::Answer(pool, value, 1,
                          [&] { return Tensors{static_cast<Callbacks*>(user_data)->enter()}; });
  }

  static tl_status* CallExit(void* user_data, tl_context* pool, tl_tensor* value,
                             const tl_status* status) {
    return detail::Answer(pool, nullptr, 0, [&] {
      const Error error(tl_status_code(status), tl_status_message(status));
      static_cast<Callbacks*>(user_data)->exit(Tensor(tl_tensor_retain(value)),
                                               status ? &error : nullptr);
      return Tensors();
    });
  }

  detail::Unique<tl_scope, tl_scope_release> scope_;
};

}  // namespace tl

// Forward mode and batching, and the derivatives that are built on them. Each function that is
// transformed takes a Tensors.
#pragma once

#include "tapeline/cpp/tape.hpp"

namespace tl {
namespace detail {

inline void RequireOneEach(size_t given, size_t count, const char* what) {
  if (given == count) return;
  throw Error(TL_INVALID_ARGUMENT, std::string("there must be one ") + what + " for each tensor");
}

template <typename Body>
tl_status* CallChecked(void* body, tl_context* pool, tl_tensor* const* inputs, size_t count,
                       tl_tensor** output) {
  return Answer(pool, output, 1,
                [&] { return Tensors{(*static_cast<Body*>(body))(Retain(inputs, count))}; });
}

}  // namespace detail

// The outputs of `function(primals)`, and their derivatives in the direction of `tangents`.
std::pair<Tensors, Tensors> Jvp(auto&& function, List<Tensor> primals, List<Tensor> tangents) {
  detail::RequireOneEach(tangents.size(), primals.size(), "tangent");
  const Context jvp(detail::New<tl_context>(tl_jvp_new, Current()));
  Tensors inputs;
  for (const Tensor& tangent : tangents) {
    const Tensor& input = inputs.emplace_back(detail::Fresh(primals.data()[inputs.size()]));
    Check(tl_jvp_watch(jvp.get(), input.get(), tangent.get()));
  }
  Tensors outputs = jvp.Run([&] { return detail::Flatten([&] { return function(inputs); }); });
  Tensors derivatives;
  for (const Tensor& output : outputs) {
    derivatives.emplace_back(detail::New<tl_tensor>(tl_jvp_tangent, jvp.get(), output.get()));
  }
  return {std::move(outputs), std::move(derivatives)};
}

// Applies `function` to the slices of `stacks`, all at once, and stacks its results. The axes are 0
// unless they are given. Whatever the function captures is the same for every slice.
Tensors Vmap(auto&& function, List<Tensor> stacks, Ints in_axes = {}, Ints out_axes = {}) {
  const auto axis = [](Ints axes, size_t count, size_t index) -> int64_t {
    if (!axes.data()) return 0;
    detail::RequireOneEach(axes.size(), count, "axis");
    return axes.data()[index];
  };
  if (stacks.size() == 0) throw Error(TL_INVALID_ARGUMENT, "there is nothing to map over");
  const std::vector<int64_t> dims = stacks.data()->dims();
  const int64_t first = axis(in_axes, stacks.size(), 0);
  const auto place = static_cast<size_t>(first < 0 ? first + std::ssize(dims) : first);
  // An axis that is out of range is refused when its stack is batched.
  const int64_t size = place < dims.size() ? dims[place] : 0;
  const Context vmap(detail::New<tl_context>(tl_vmap_new, Current(), size));
  Tensors items;
  for (const Tensor& stack : stacks) {
    items.emplace_back(detail::New<tl_tensor>(tl_vmap_batch, vmap.get(), stack.get(),
                                              axis(in_axes, stacks.size(), items.size())));
  }
  Tensors results = vmap.Run([&] { return detail::Flatten([&] { return function(items); }); });
  for (size_t i = 0; i < results.size(); ++i) {
    results[i] = Tensor(detail::New<tl_tensor>(tl_vmap_unbatch, vmap.get(), results[i].get(),
                                               axis(out_axes, results.size(), i)));
  }
  return results;
}

// For each input, a tensor with the shape of the function's output and then that of the input.
Tensors Jacobian(auto&& function, List<Tensor> inputs) {
  const Tape tape({.watch_variables = false});
  Tensors sources;
  for (const Tensor& input : inputs) tape.Watch(sources.emplace_back(detail::Fresh(input)));
  const Tensor target = tape.Run([&] { return function(sources).Value(); });
  Tensors jacobians(sources.size());
  Check(tl_tape_jacobian(tape.get(), target.get(), detail::Pointers(sources), sources.size(),
                         detail::Slots(jacobians)));
  for (size_t i = 0; i < sources.size(); ++i) {
    if (!jacobians[i].is_null()) continue;
    std::vector<int64_t> dims = target.dims();
    for (const int64_t dim : sources[i].dims()) dims.push_back(dim);
    jacobians[i] = Zeros(dims, sources[i].dtype());
  }
  return jacobians;
}

// Of the sum of the function's output. With n inputs, block i * n + j is for inputs i and j.
template <typename Body>
Tensors Hessian(Body function, List<Tensor> inputs) {
  Tensors blocks(inputs.size() * inputs.size());
  Check(tl_hessian(Current(), detail::CallChecked<Body>, &function, detail::Pointers(inputs),
                   inputs.size(), detail::Slots(blocks)));
  return blocks;
}

// That Hessian times `vectors`, without forming it.
template <typename Body>
Tensors HessianVectorProduct(Body function, List<Tensor> inputs, List<Tensor> vectors) {
  detail::RequireOneEach(vectors.size(), inputs.size(), "vector");
  Tensors products(inputs.size());
  Check(tl_hessian_vector_product(Current(), detail::CallChecked<Body>, &function,
                                  detail::Pointers(inputs), detail::Pointers(vectors),
                                  inputs.size(), detail::Slots(products)));
  return products;
}

}  // namespace tl

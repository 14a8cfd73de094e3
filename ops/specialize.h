// Rewriting a function for one kind of call, into the form that backends compile: static shapes,
// primitives, no variables, constants folded, and nothing computed twice or for nothing.
#pragma once

#include <functional>
#include <vector>

#include "core/context.h"
#include "core/function.h"

namespace tapeline {

// What is known of one input of the call.
struct InputFacts {
  TensorType type;
  // Its value, if that is the same on every call.
  TensorRef constant;
  // An earlier input that is the same variable, or -1.
  int same_as = -1;
  // If not empty, the input arrives as the row-major array of shape `stored`, which is transposed
  // by `perm` and then broadcast.
  Dims stored;
  Dims perm;
};

struct SpecializeOptions {
  // Computes constants.
  Context& folder;
  // Whether to leave a composite whole.
  std::function<bool(const Op&)> keeps;
  // Whom the result is traced for; may be null.
  const Backend* backend;
  // Whether the marks of profile ranges stay.
  bool keeps_ranges = false;
  // Whether only the types of the result matter, so that it may keep external ops.
  bool only_types = false;
};

struct Specialized {
  // Takes each input, a variable by its value, and then `constants`. Gives the outputs, and then
  // the final value of each input in `written`.
  FunctionRef function;
  TensorRefs constants;
  std::vector<int> written;
};

// Fails as a call would if the shapes do not fit an op, and with UNIMPLEMENTED if the function has
// no such form, for example because a shape depends on the data.
absl::StatusOr<Specialized> Specialize(const Function& function,
                                       absl::Span<const InputFacts> inputs,
                                       const SpecializeOptions& options);

// The same function for inputs of these types, so that its outputs' shapes are known. It is only
// good for asking that.
absl::StatusOr<FunctionRef> Retype(const Function& function, TensorSpan examples, Context& folder);

}  // namespace tapeline

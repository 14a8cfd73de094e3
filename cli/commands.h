// The commands, and what they share.
#pragma once

#include <memory>
#include <vector>

#include "cli/arguments.h"
#include "tapeline/tapeline.h"

namespace tapeline::cli {

void Inspect(const Arguments& arguments);
void Run(const Arguments& arguments);
void Convert(const Arguments& arguments);
void Draw(const Arguments& arguments);
void Bench(const Arguments& arguments);

// Takes over a status, and throws its message.
void Check(tl_status* status);

template <typename T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

// A loaded function, with the inputs that the command line gives it.
class Model {
 public:
  explicit Model(const Arguments& arguments);

  // It owns the tensors that are made with it.
  tl_context* context() const { return pool_.get(); }
  tl_function* function() const { return function_.get(); }
  // One for each parameter; null where no file was given.
  std::vector<tl_tensor*> ReadInputs(const Arguments& arguments) const;
  // The outputs belong to `pool`.
  std::vector<tl_tensor*> Call(tl_context* pool, const std::vector<tl_tensor*>& inputs) const;

 private:
  Owned<tl_context> pool_;
  Owned<tl_function> function_;
};

Owned<tl_context> NewPool();

}  // namespace tapeline::cli

// Translating the functions that a node refers to.
#pragma once

#include "backends/graphdef/import/body.h"
#include "backends/graphdef/import/node.h"

namespace tapeline::graphdef::importer {

// Sends `function` to `into`, with its effects, and gives its `results`.
Values Call(Node& n, const Body& function, const Values& arguments, Ports results,
            const Builder& into);

// TensorFlow takes a number as a condition too.
Value AsCondition(const Builder& builder, const Value& value);

// The trace of a branch, or of a loop's condition or body. It captures what it uses from outside.
class InnerTrace {
 public:
  InnerTrace(const Builder& outer, const char* name);

  const Builder& builder() const { return builder_; }
  Value AddParameter(tl_dtype dtype, const Shape& shape) const;
  // One that is a list if `example` is.
  Value AddParameterLike(const Value& example) const;
  Owned<tl_function> Finish(const Values& outputs) const;

 private:
  Owned<tl_context> trace_;
  Builder builder_;
};

}  // namespace tapeline::graphdef::importer

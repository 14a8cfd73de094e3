// TensorFlow's tensor lists. One is held as the stack of its items, so it is an ordinary tensor.
#pragma once

#include "backends/graphdef/import/builder.h"

namespace tapeline::graphdef::importer {

Value AsList(const Tensor& stack);

// The stack of a list that was never written, for items of this shape.
Value ZerosFor(const Builder& builder, const Blank& blank, const Value& item_shape);

}  // namespace tapeline::graphdef::importer

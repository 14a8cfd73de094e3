// Indexing that forms in several files share.
#pragma once

#include "backends/graphdef/export/form.h"

namespace tapeline::graphdef::exporter {

// Int64 indices counted from the front. The graph fails if one is out of range.
Term Resolved(const Term& indices, const Term& size);

// True at each index, along a new last axis of `depth` elements.
Term IndexMask(const Term& indices, const Term& depth);

// `type` is TensorScatterAdd or TensorScatterUpdate. `x` is [a, n, b] and `updates` [a, m, b];
// `indices` has m elements, each below n.
Term ScatterAlongMiddle(const char* type, const Term& x, const Term& indices, const Term& updates,
                        bool may_be_empty);

}  // namespace tapeline::graphdef::exporter

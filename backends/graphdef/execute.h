// Sends a graph's nodes to a context. Sent to a plan's context, they become the plan.
#pragma once

#include <span>

#include "backends/graphdef/attributes.h"
#include "backends/graphdef/graph.pb.h"

namespace tapeline::graphdef {

// The nodes are of Tapeline's ops, and in program order. On success `outputs` are owned handles.
tl_status* Execute(const GraphDef& graph, const Referents& referents, tl_context* ctx,
                   std::span<tl_tensor* const> inputs, std::span<tl_tensor*> outputs);

}  // namespace tapeline::graphdef

#include "ops/outline.h"

#include "core/registry.h"
#include "ops/replay.h"
#include "ops/rewrite.h"
#include "ops/tracer.h"

namespace tapeline {

absl::StatusOr<FunctionRef> Outline(const Function& function, const std::vector<bool>& barriers,
                                    const Backend* backend, bool rolls_back) {
  const absl::Span<const Node> nodes = function.nodes();
  // A function cannot give a variable, so local ones are made in the outline. That has no effect
  // that could need undoing. Free ops are repeated wherever they are needed.
  const auto is_local = [&](size_t i) { return nodes[i].def == kOp<"NewVariable">; };
  const auto is_free = [](const Node& node, int) { return node.def->Has(kFree); };
  const Extractor extractor(function);
  std::vector<int> last_use(function.num_values(), -1);
  for (const Tensor* output : function.outputs()) last_use[ValueIndex(output)] = std::ssize(nodes);
  for (int i = static_cast<int>(nodes.size()); i-- > 0;) {
    const int until = is_free(nodes[i], i) ? last_use[ValueIndex(nodes[i].outputs[0])] : i;
    for (const Tensor* input : nodes[i].inputs) {
      last_use[ValueIndex(input)] = std::max(last_use[ValueIndex(input)], until);
    }
  }

  TL_ASSIGN_OR_RETURN(const Ref<Tracer> tracer, Tracer::Open(nullptr, nullptr, function.name()));
  TL_ASSIGN_OR_RETURN(const TensorRefs parameters, tracer->AddParametersOf(function));
  Replayer values(*tracer, function);
  values.Bind(function.inputs(), Borrow(parameters));
  const auto send_free_ops_for = [&](TensorSpan symbols) -> absl::Status {
    for (const int index : extractor.Gather({}, symbols, is_free).nodes) {
      TL_RETURN_IF_ERROR(values.Send(nodes[index]));
    }
    return absl::OkStatus();
  };
  for (int begin = 0, end = 0; begin <= std::ssize(nodes); begin = ++end) {
    while (end < std::ssize(nodes) && !barriers[end] && !is_local(end)) ++end;
    std::vector<int> members;
    TensorPointers outputs;
    for (int i = begin; i < end; ++i) {
      if (is_free(nodes[i], i)) continue;
      members.push_back(i);
      for (Tensor* output : nodes[i].outputs) {
        if (last_use[ValueIndex(output)] >= end) outputs.push_back(output);
      }
    }
    if (!members.empty()) {
      const Part part = extractor.Gather(std::move(members), outputs, is_free);
      TL_ASSIGN_OR_RETURN(FunctionRef piece, extractor.Trace(part, backend, function.name()));
      const TensorPointers operands = values.Lookup(part.inputs);
      const Attr attrs[] = {std::move(piece), rolls_back};
      TensorRefs results(outputs.size());
      TL_RETURN_IF_ERROR(tracer->Record({kOp<"Call">, operands, attrs}, results.data()));
      values.Bind(outputs, Borrow(results));
      rolls_back = false;
    }
    if (end == std::ssize(nodes)) break;
    TL_RETURN_IF_ERROR(send_free_ops_for(nodes[end].inputs));
    TL_RETURN_IF_ERROR(values.Send(nodes[end]));
    rolls_back &= !CannotBeUndone(nodes[end].op());
  }
  TL_RETURN_IF_ERROR(send_free_ops_for(function.outputs()));
  return tracer->Finalize(values.Lookup(function.outputs()));
}

bool IsRangeMarker(const Node& node) {
  return (node.def == kOp<"ScopeEnter"> && !node.attrs[0].is_none()) ||
         (node.def == kOp<"ScopeExit"> && node.attrs[0].as_bool());
}

}  // namespace tapeline

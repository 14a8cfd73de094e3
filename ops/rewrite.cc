#include "ops/rewrite.h"

#include <algorithm>

#include "core/hash_map.h"
#include "ops/replay.h"
#include "ops/tracer.h"

namespace tapeline {
namespace {

// Rewrites the functions that ops hold.
class BodyRewriter final : public Context {
 public:
  BodyRewriter(Context& parent, Wrapping wrap) : Context(kWrapper, &parent), wrap_(wrap) {}

  absl::Status Execute(const Op& op, TensorRef* out) override {
    std::vector<Attr> attrs(op.attrs.begin(), op.attrs.end());
    for (Attr& attr : attrs) {
      if (attr.kind() != AttrKind::kFunction || attr.is_list()) continue;
      TL_ASSIGN_OR_RETURN(attr, Rewrite(attr.as_function(), wrap_));
    }
    Op rewritten = op;
    rewritten.attrs = attrs;
    return parent()->Execute(rewritten, out);
  }

 private:
  Wrapping wrap_;
};

}  // namespace

absl::StatusOr<FunctionRef> TraceFunction(Context* outer, const Backend* backend, std::string name,
                                          TensorSpan examples, Body body) {
  TL_ASSIGN_OR_RETURN(const Ref<Tracer> tracer, Tracer::Open(outer, backend, std::move(name)));
  TensorRefs parameters;
  for (const Tensor* example : examples) {
    TL_ASSIGN_OR_RETURN(parameters.emplace_back(), tracer->AddParameterLike(*example));
  }
  TL_ASSIGN_OR_RETURN(const TensorRefs outputs, body(*tracer, Borrow(parameters)));
  return tracer->Finalize(Borrow(outputs));
}

TensorRef Placeholder(TensorType type, bool is_variable) {
  return MakeRef<Symbol>(std::move(type), is_variable, 0, 0);
}

absl::StatusOr<FunctionRef> Rewrite(const Function& function, Wrapping wrap) {
  TL_ASSIGN_OR_RETURN(const Ref<Tracer> tracer,
                      Tracer::Open(nullptr, function.backend(), function.name()));
  TensorRefs inputs;
  for (size_t i = 0; i < function.num_parameters(); ++i) {
    TL_ASSIGN_OR_RETURN(inputs.emplace_back(),
                        tracer->AddParameterLike(*function.inputs()[i], function.input_name(i)));
  }
  inputs.insert(inputs.end(), function.captures().begin(), function.captures().end());
  const Ref<Context> context = wrap(*MakeRef<BodyRewriter>(*tracer, wrap));
  TL_ASSIGN_OR_RETURN(const TensorRefs outputs, Replay(*context, function, Borrow(inputs)));
  return tracer->Finalize(Borrow(outputs));
}

Extractor::Extractor(const Function& function)
    : function_(function), producers_(function.num_values(), -1) {
  for (int i = 0; i < std::ssize(function.nodes()); ++i) {
    for (const Tensor* output : function.nodes()[i].outputs) producers_[ValueIndex(output)] = i;
  }
}

Part Extractor::Gather(std::vector<int> nodes, TensorSpan outputs,
                       absl::FunctionRef<bool(const Node&, int)> repeats) const {
  HashSet<int> included(nodes.begin(), nodes.end());
  Part part{std::move(nodes), {}, {outputs.begin(), outputs.end()}};
  const auto require = [&](Tensor* symbol) {
    const int index = producer(symbol);
    if (included.contains(index)) return;
    if (index >= 0 && repeats(function_.nodes()[index], index)) {
      included.insert(index);
      part.nodes.push_back(index);
    } else {
      part.inputs.push_back(symbol);
    }
  };
  std::ranges::for_each(outputs, require);
  // The list grows while it is walked.
  for (size_t i = 0; i != part.nodes.size(); ++i) {
    std::ranges::for_each(function_.nodes()[part.nodes[i]].inputs, require);
  }
  std::ranges::sort(part.nodes);
  std::ranges::sort(part.inputs, {}, ValueIndex);
  part.inputs.erase(std::unique(part.inputs.begin(), part.inputs.end()), part.inputs.end());
  return part;
}

absl::StatusOr<FunctionRef> Extractor::Trace(const Part& part, const Backend* backend,
                                             std::string name) const {
  const auto body = [&](Context& tracer, TensorSpan parameters) -> absl::StatusOr<TensorRefs> {
    HashMap<const Tensor*, TensorRef> values;
    for (size_t i = 0; i < function_.captures().size(); ++i) {
      values[function_.inputs()[function_.num_parameters() + i]] = function_.captures()[i];
    }
    for (size_t i = 0; i < parameters.size(); ++i) values[part.inputs[i]] = Share(parameters[i]);
    for (const int index : part.nodes) {
      const Node& node = function_.nodes()[index];
      TensorPointers inputs;
      for (const Tensor* input : node.inputs) inputs.push_back(values[input].get());
      Op op = node.op();
      op.inputs = inputs;
      TensorRefs results(node.outputs.size());
      TL_RETURN_IF_ERROR(tracer.Execute(op, results.data()));
      for (size_t i = 0; i < results.size(); ++i) values[node.outputs[i]] = results[i];
    }
    TensorRefs outputs;
    for (const Tensor* output : part.outputs) outputs.push_back(values[output]);
    return outputs;
  };
  return TraceFunction(nullptr, backend, std::move(name), part.inputs, body);
}

}  // namespace tapeline

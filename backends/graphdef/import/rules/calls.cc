#include "backends/graphdef/import/rules/calls.h"

#include <algorithm>

namespace tapeline::graphdef::importer {

Values Call(Node& n, const Body& function, const Values& arguments, Ports results,
            const Builder& into) {
  std::ranges::copy(function.Effects(), std::back_inserter(results));
  return Translate(function, AsArguments(function, arguments), results, into, n.library(),
                   n.depth() + 1);
}

Value AsCondition(const Builder& builder, const Value& value) {
  if (value.is_list || (value.has_rank() && value.rank() > 0))
    Refuse("a condition must be a scalar");
  return builder.Cast(value, TL_BOOL);
}

InnerTrace::InnerTrace(const Builder& outer, const char* name)
    : trace_(Make<tl_context>(tl_body_tracer_new, outer.trace(), name)),
      builder_(trace_.get(), outer.allowance()) {}

Value InnerTrace::AddParameter(tl_dtype dtype, const Shape& shape) const {
  return Tensor(Make<tl_tensor>(tl_tracer_add_parameter, trace_.get(), nullptr, dtype,
                                shape.dims.data(), shape.rank));
}

Value InnerTrace::AddParameterLike(const Value& example) const {
  Value parameter = AddParameter(example.dtype(), example.shape());
  parameter.is_list = example.is_list;
  return parameter;
}

Owned<tl_function> InnerTrace::Finish(const Values& outputs) const {
  if (std::ranges::any_of(outputs, [](const Value& output) { return !output; })) {
    Refuse("a list that was never written cannot leave a branch or a loop");
  }
  return Make<tl_function>(tl_tracer_finalize, trace_.get(), HandlesOf(outputs).data(),
                           outputs.size());
}

namespace {

Results Inline(Node& n, const Body& function, const Values& arguments) {
  return Call(n, function, arguments, function.Results(), n);
}

Results If(Node& n) {
  n.Pass({"output_shapes"});
  const Value condition = AsCondition(n, n.input(0));
  const Values arguments(n.operands().begin() + 1, n.operands().end());
  const Body* branches[] = {&n.Function("else_branch"), &n.Function("then_branch")};
  if (condition.is_concrete()) return Inline(n, *branches[condition.Ints()[0]], arguments);
  Owned<tl_function> traced[2];
  Values examples;
  for (const int taken : {0, 1}) {
    const InnerTrace inner(n, taken == 1 ? "if_true" : "if_false");
    examples = Call(n, *branches[taken], arguments, branches[taken]->Results(), inner.builder());
    traced[taken] = inner.Finish(examples);
  }
  std::vector<tl_tensor*> handles(examples.size());
  Check(tl_cond_functions(n.trace(), condition.get(), traced[1].get(), traced[0].get(), nullptr, 0,
                          handles.data(), handles.size()));
  Values outputs;
  for (const Tensor& output : Adopt(handles)) {
    const bool is_list = examples[outputs.size()].is_list;
    outputs.emplace_back(output).is_list = is_list;
  }
  return outputs;
}

const DefineRules kCallRules{
    // A node whose op is the name of a function.
    {"_Call", [](Node& n) { return Inline(n, n.library().Function(n.type()), n.operands()); }},
    {"PartitionedCall StatefulPartitionedCall",
     [](Node& n) {
       n.Pass({"config", "config_proto", "executor_type"});
       return Inline(n, n.Function("f"), n.operands());
     }},
    {"If StatelessIf", If},
};

}  // namespace
}  // namespace tapeline::graphdef::importer

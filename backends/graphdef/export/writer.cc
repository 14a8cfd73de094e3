#include "backends/graphdef/export/writer.h"

#include <algorithm>
#include <unordered_map>

#include "backends/graphdef/export/form.h"

namespace tapeline::graphdef::exporter {

namespace {

// The ops that write to variables, each with the op that gives their new values.
const std::map<std::string, const char*> kUpdates = {
    {"ApplyAdam", "AdamUpdate"},  {"ApplyMomentum", "MomentumUpdate"},
    {"AssignAddVariable", "Add"}, {"AssignSliceVariable", "SliceUpdate"},
    {"AssignSubVariable", "Sub"}, {"AssignVariable", nullptr}};

}  // namespace

std::string Writer::Save(const tl_function* function, std::span<tl_tensor* const> captures,
                         bool as_text) {
  const Listing listing = List(function);
  Graph graph;
  Terms inputs;
  for (size_t i = 0; i < listing.inputs.size() - captures.size(); ++i) {
    const Tensor& input = listing.inputs[i];
    inputs.push_back(graph.AddInput(listing.input_names[i], input.dtype(), input.shape()));
  }
  for (tl_tensor* capture : captures) inputs.push_back(graph.Constant(Tensor::Share(capture)));
  try {
    return file_.Finish(graph, TermsIn(Run(listing, SlotsFor(inputs), graph)), as_text);
  } catch (const Failure& failure) {
    Fail(failure.code, "cannot write a GraphDef: ", failure.message);
  }
}

Terms Writer::Inline(const tl_function* function, const Terms& inputs, Graph& graph) {
  return TermsIn(Run(List(function), SlotsFor(inputs), graph));
}

Writer::Slots Writer::SlotsFor(const Terms& terms) {
  Slots slots;
  for (const Term& term : terms) slots.push_back(std::make_shared<Slot>(Slot{term}));
  return slots;
}

Terms Writer::TermsIn(const Slots& slots) {
  Terms terms;
  for (const auto& slot : slots) terms.push_back(slot->term);
  return terms;
}

Writer::Slots Writer::Run(const Listing& listing, const Slots& inputs, Graph& graph) {
  std::unordered_map<const tl_tensor*, std::shared_ptr<Slot>> slots;
  const auto bind = [&](const std::vector<Tensor>& symbols, const Slots& values) {
    for (size_t i = 0; i < symbols.size(); ++i) slots[symbols[i].get()] = values.at(i);
  };
  const auto find = [&](const std::vector<Tensor>& symbols) {
    Slots values;
    for (const Tensor& symbol : symbols) values.push_back(slots.at(symbol.get()));
    return values;
  };
  bind(listing.inputs, inputs);
  for (const Step& step : listing.steps) {
    try {
      bind(step.outputs, Write(step, find(step.inputs), graph));
    } catch (const Failure& failure) {
      Fail(failure.code, step.type, step.place, ": ", failure.message);
    }
  }
  return find(listing.outputs);
}

void Writer::Update(const Step& step, const char* formula, const Slots& inputs, Graph& graph) {
  Step pure{.type = formula ? formula : "", .inputs = step.inputs};
  for (size_t i = 0; i < inputs.size() && tl_tensor_variable(step.inputs[i].get()); ++i) {
    if (!inputs[i]->is_local) Refuse("a frozen graph cannot write to a variable");
    pure.outputs.push_back(step.inputs[i]);
  }
  for (const auto& [name, attr] : step.attrs)
    pure.attrs[name] = Make<tl_attr>(tl_attr_copy, attr.get());
  const Terms values = formula ? TermsIn(Write(pure, inputs, graph)) : Terms{inputs[1]->term};
  for (size_t i = 0; i < values.size(); ++i) inputs[i]->term = values[i];
}

Writer::Slots Writer::Write(const Step& step, const Slots& inputs, Graph& graph) {
  if (step.type == "NewVariable") return {std::make_shared<Slot>(Slot{inputs[0]->term, true})};
  if (const auto update = kUpdates.find(step.type); update != kUpdates.end()) {
    Update(step, update->second, inputs, graph);
    return {};
  }
  if (step.type == "Checkpoint") return Run(List(step.Function("function")), inputs, graph);
  if (const Form* form = FindForm(step)) {
    return SlotsFor(Apply(*form, {step, TermsIn(inputs), graph, *this}));
  }
  if (const std::optional<Listing> parts = Expand(host_, step, TypesWithForms())) {
    return Run(*parts, inputs, graph);
  }
  if (std::ranges::all_of(step.inputs, &Tensor::is_static)) Refuse("TensorFlow has no such op");
  Refuse("it can be written only if its operands' shapes are known; trace it with known shapes");
}

}  // namespace tapeline::graphdef::exporter

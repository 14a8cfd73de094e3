#include "backends/graphdef/export/writer.h"

#include <algorithm>
#include <unordered_map>

#include "backends/graphdef/export/any_size.h"
#include "backends/graphdef/export/form.h"

namespace tapeline::graphdef::exporter {

namespace {

// The ops that write to variables, each with the op that gives their new values.
const std::map<std::string, const char*> kUpdates = {
    {"ApplyAdam", "AdamUpdate"},  {"ApplyMomentum", "MomentumUpdate"},
    {"AssignAddVariable", "Add"}, {"AssignSliceVariable", "SliceUpdate"},
    {"AssignSubVariable", "Sub"}, {"AssignVariable", nullptr}};

Term DimOf(const Terms& inputs, InputAxis place) {
  return Slice(ShapeOf(inputs[place.input]), 0, place.axis, place.axis + 1);
}

// Gives a float64 vector of one element.
Term Evaluate(const SizeFormula& formula, const Listing& listing, const Terms& inputs,
              Graph& graph) {
  Term value = graph.Constant(Tensor::Of({&formula.factor, 1}, {1}, TL_FLOAT64));
  for (size_t i = 0; i < formula.powers.size(); ++i) {
    if (formula.powers[i] == 0) continue;
    const std::optional<InputAxis>& place = listing.unknowns[i];
    if (!place) RefuseUnknownShapes();
    const Term size = Cast(DimOf(inputs, *place), TL_FLOAT64);
    if (formula.powers[i] < 0) value = value / size;
    for (int64_t k = 0; k < formula.powers[i]; ++k) value = value * size;
  }
  return formula.offset == 0 ? value : value + Like(value, formula.offset);
}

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

Terms Writer::Inline(const Step& step, const char* attr, const Terms& inputs, Graph& graph) {
  return TermsIn(RunBody(step, attr, SlotsFor(inputs), graph));
}

Terms Writer::WriteForAnySize(const Step& step, const Terms& inputs, Graph& graph) {
  const std::optional<AnySizeExpansion> expansion = ExpandForAnySize(host_, step, TypesWithForms());
  if (!expansion) RefuseUnknownShapes();
  const auto require = [&](InputAxis place, const Term& size) {
    Require(Equal(DimOf(inputs, place), size),
            absl::StrCat(
                step.type, step.place,
                ": a dimension that was unknown in the trace does not match the other operands'"));
  };
  for (const std::vector<InputAxis>& equal : expansion->equal) {
    for (size_t i = 1; i < equal.size(); ++i) require(equal[i], DimOf(inputs, equal[0]));
  }
  for (const auto& [place, size] : expansion->pinned) require(place, graph.Int(size));
  return TermsIn(Run(expansion->listing, SlotsFor(inputs), graph));
}

Writer::Slots Writer::RunBody(const Step& step, const char* attr, const Slots& inputs,
                              Graph& graph) {
  const auto body = step.bodies.find(attr);
  return body == step.bodies.end() ? Run(List(step.Function(attr)), inputs, graph)
                                   : Run(*body->second, inputs, graph);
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
      std::map<std::string, Term> varying;
      for (const auto& [name, formulas] : step.varying) {
        Terms values;
        for (const SizeFormula& formula : formulas) {
          values.push_back(Evaluate(formula, listing, TermsIn(inputs), graph));
        }
        varying[name] = values.size() == 1 ? values[0] : Concat(values);
      }
      bind(step.outputs, Write(step, find(step.inputs), graph, std::move(varying)));
    } catch (const Failure& failure) {
      Fail(failure.code, step.type, step.place, ": ", failure.message);
    }
  }
  return find(listing.outputs);
}

void Writer::Update(const Step& step, const char* formula, const Slots& inputs, Graph& graph) {
  if (!step.varying.empty()) RefuseUnknownShapes();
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

Writer::Slots Writer::Write(const Step& step, const Slots& inputs, Graph& graph,
                            std::map<std::string, Term> varying) {
  if (step.parts) return Run(*step.parts, inputs, graph);
  if (step.type == "NewVariable") return {std::make_shared<Slot>(Slot{inputs[0]->term, true})};
  if (const auto update = kUpdates.find(step.type); update != kUpdates.end()) {
    Update(step, update->second, inputs, graph);
    return {};
  }
  if (step.type == "Checkpoint") return RunBody(step, "function", inputs, graph);
  if (const Form* form = FindForm(step)) {
    return SlotsFor(Apply(*form, {step, TermsIn(inputs), graph, *this, std::move(varying)}));
  }
  if (const std::optional<Listing> parts = Expand(host_, step, TypesWithForms())) {
    return Run(*parts, inputs, graph);
  }
  if (std::ranges::all_of(step.inputs, &Tensor::is_static)) Refuse("TensorFlow has no such op");
  return SlotsFor(WriteForAnySize(step, TermsIn(inputs), graph));
}

}  // namespace tapeline::graphdef::exporter

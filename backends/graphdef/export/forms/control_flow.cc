// Branches and loops, as TensorFlow's functional If and While, and ops that only mark a trace.
#include <algorithm>

#include "backends/graphdef/export/form.h"
#include "backends/graphdef/export/writer.h"

namespace tapeline::graphdef::exporter {
namespace {

Terms Range(const Terms& terms, int64_t begin, int64_t end) {
  return {terms.begin() + begin, terms.begin() + end};
}

void Append(Terms& terms, const Terms& more) {
  terms.insert(terms.end(), more.begin(), more.end());
}

// Adds a node that holds functions.
class Holder {
 public:
  // Each function takes arguments like `operands`.
  Holder(const Site& site, Terms operands) : site_(site), operands_(std::move(operands)) {}

  // `write(graph, arguments)` gives the function's results.
  template <typename Write>
  void Define(const char* role, const Write& write) {
    Graph body;
    Terms arguments;
    for (const Term& operand : operands_) {
      arguments.push_back(
          body.AddInput(absl::StrCat("argument_", arguments.size()), operand.dtype));
    }
    const Terms results = write(body, arguments);
    attrs_[role] = site_.writer.file().AddFunction(role, body, results);
    has_effects_ |= !body.effects().empty();
  }

  // The same for one of the step's own functions.
  void Define(const char* role, const char* attr) {
    Define(role, [&](Graph& body, const Terms& arguments) {
      return site_.writer.Inline(site_.step, attr, arguments, body);
    });
  }

  Terms If(const Term& predicate, const Types& outputs) {
    operands_.insert(operands_.begin(), predicate);
    attrs_["Tout"] = outputs;
    return Add("If", outputs);
  }

  Terms While() { return Add("While", TypesOf(operands_)); }

 private:
  Terms Add(const char* type, const Types& outputs) {
    Graph& graph = site_.graph;
    Terms results = graph.AddAll(type, operands_, attrs_, outputs);
    if (has_effects_) graph.Keep({&graph, static_cast<int>(graph.nodes().size()) - 1});
    return results;
  }

  const Site& site_;
  Terms operands_;
  Attrs attrs_;
  bool has_effects_ = false;
};

Results If(const Site& s) {
  Holder node(s, Range(s.terms, 1, std::ssize(s.terms)));
  node.Define("then_branch", "if_true");
  node.Define("else_branch", "if_false");
  Types outputs;
  for (const Tensor& output : s.step.outputs) outputs.push_back({output.dtype()});
  return node.If(s[0], outputs);
}

// TensorFlow's body also gives back the operands that do not change.
Results While(const Site& s) {
  const int64_t carries = s.step.Int("num_carries");
  Holder node(s, s.terms);
  node.Define("cond", "condition");
  node.Define("body", [&](Graph& body, const Terms& arguments) {
    Terms next = s.writer.Inline(s.step, "body", arguments, body);
    Append(next, Range(arguments, carries, std::ssize(arguments)));
    return next;
  });
  return Range(node.While(), 0, carries);
}

// The shape of the slices of a stack, as tensor lists take it.
Term ItemShape(Graph& graph, const Tensor& stack) {
  if (!stack.has_rank()) return graph.Int(-1, TL_INT32);
  const Dims dims = stack.shape().dims;
  return graph.Vector({dims.begin() + 1, dims.end()}, TL_INT32);
}

Attrs ListOf(const Tensor& stack) { return {{"element_dtype", Type{stack.dtype()}}}; }

Term TripsOf(const Site& s) {
  if (s.varying.contains("length") || s.step.Int("length") >= 0) return s.Int("length");
  return s.step.Int("num_xs") > 0 ? s.Dim(s.step.Int("num_carries"), 0) : s.terms.back();
}

// A While over the step's operands, with lists for its xs, and then a list for each of its ys, the
// number of trips, and a counter.
Results Scan(const Site& s) {
  const int64_t carries = s.step.Int("num_carries");
  const int64_t xs_end = carries + s.step.Int("num_xs");
  const int64_t ys_at = std::ssize(s.terms);
  const int64_t num_ys = std::ssize(s.step.outputs) - carries;
  const auto in_order = [&](const Term& stack) {
    return s.step.Bool("reverse") ? Op("ReverseV2", {stack, s.graph.Vector({0})}) : stack;
  };
  const Term trips = Cast(Op("Maximum", {TripsOf(s), s.graph.Int(0)}), TL_INT32);
  Terms state = s.terms;
  for (int64_t i = carries; i < xs_end; ++i) {
    state[i] = Op("TensorListFromTensor", {in_order(s[i]), ItemShape(s.graph, s.symbol(i))});
  }
  for (int64_t i = carries; i < carries + num_ys; ++i) {
    state.push_back(
        Op("TensorListReserve", {ItemShape(s.graph, s.result(i)), trips}, ListOf(s.result(i))));
  }
  Append(state, {trips, Like(trips, 0)});

  Holder node(s, state);
  node.Define("cond", [](Graph&, const Terms& now) { return Terms{now.back() < now.end()[-2]}; });
  node.Define("body", [&](Graph& body, const Terms& now) {
    const Term& trip = now.back();
    Terms inputs = Range(now, 0, ys_at);
    for (int64_t i = carries; i < xs_end; ++i) {
      inputs[i] = Op("TensorListGetItem", {now[i], trip, ItemShape(body, s.symbol(i))},
                     ListOf(s.symbol(i)));
    }
    const Terms outputs = s.writer.Inline(s.step, "body", inputs, body);
    Terms next = now;
    std::copy_n(outputs.begin(), carries, next.begin());
    for (int64_t i = 0; i < num_ys; ++i) {
      next[ys_at + i] = Op("TensorListSetItem", {now[ys_at + i], trip, outputs[carries + i]});
    }
    next.back() = trip + Like(trip, 1);
    return next;
  });
  const Terms last = node.While();
  Terms results = Range(last, 0, carries);
  for (int64_t i = 0; i < num_ys; ++i) {
    const Tensor& stack = s.result(carries + i);
    results.push_back(in_order(
        Op("TensorListStack", {last[ys_at + i], ItemShape(s.graph, stack)}, ListOf(stack))));
  }
  return results;
}

const DefineForms kControlForms{
    {"If", kAsTheyAre, If},
    {"While", kAsTheyAre, While},
    {"Scan", kAsTheyAre, Scan},
    // A frozen graph has no state for a scope to restore.
    {"ScopeEnter ScopeExit", kAsTheyAre, [](const Site&) -> Results { return Terms(); }},
    {"CustomGradient", kAsTheyAre,
     [](const Site& s) -> Results {
       return Range(s.terms, std::ssize(s.terms) - std::ssize(s.step.outputs), std::ssize(s.terms));
     }},
    {"HostCall JournalOpen JournalRead JournalWrite", kAsTheyAre,
     [](const Site&) -> Results { Refuse("a graph cannot hold a host callback"); }},
};

}  // namespace
}  // namespace tapeline::graphdef::exporter

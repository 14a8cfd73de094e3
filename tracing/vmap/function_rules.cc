// Batching rules for the ops that hold functions or gradient rules. Every output is batched.
#include <algorithm>

#include "gradients/live_forward.h"
#include "ops/control_flow.h"
#include "ops/dispatch.h"
#include "ops/replay.h"
#include "ops/rewrite.h"
#include "tracing/vmap/vmap.h"

namespace tapeline {
namespace {

using Results = absl::StatusOr<TensorRefs>;
using ItemBody = absl::FunctionRef<Results(Vmap& inner, TensorSpan handles)>;

template <Results (*kRule)(Batching&)>
Exprs Checked(Batching& b) {
  const Results results = kRule(b);
  if (!results.ok()) return {b.Fail(results.status())};
  Exprs stacks;
  for (const TensorRef& result : *results) stacks.emplace_back(b, result);
  return stacks;
}

const Function& FunctionOf(const Batching& b, int attr) { return b.op.attr(attr).as_function(); }

// A function from stacks like `examples` to stacks. It captures whatever else `body` uses.
absl::StatusOr<FunctionRef> TraceBatched(Vmap& vmap, const std::string& name, TensorSpan examples,
                                         ItemBody body) {
  return TraceFunction(vmap.parent(), nullptr, name, examples,
                       [&](Context& tracer, TensorSpan stacks) -> Results {
                         const Ref<Vmap> inner = vmap.On(tracer);
    TL_ASSIGN_OR_RETURN(const TensorRefs outputs, body(*inner, Borrow(inner->WrapAll(stacks))));
                         return inner->StackAll(Borrow(outputs));
                       });
}

absl::StatusOr<FunctionRef> TraceReplay(Vmap& vmap, const Function& function, TensorSpan examples,
                                        TensorSpan captured) {
  return TraceBatched(vmap, function.name(), examples, [&](Vmap& inner, TensorSpan handles) {
    return Replay(inner, function, Joined<TensorPointers>(handles, captured));
  });
}

// Whether the function calls the host, or changes a variable that it is given, other than by taking
// a random key.
bool Writes(const Function& function) {
  const auto is_given = [&](const Tensor* input) {
    return input->is_variable() && std::ranges::count(function.inputs(), input) > 0;
  };
  const auto holds_write = [](const Attr& attr) {
    return attr.kind() == AttrKind::kFunction && !attr.is_list() && Writes(attr.as_function());
  };
  return function.is_external() || std::ranges::any_of(function.nodes(), [&](const Node& node) {
           if (node.def == kOp<"ReadVariable"> || node.def == kOp<"NextRandomKey"> ||
               std::ranges::none_of(node.inputs, is_given))
             return false;
           return node.def->Has(kStateful) || std::ranges::any_of(node.attrs, holds_write);
         });
}

// Runs `function` for the items whose `active` is true, of which there is at least one. The others
// compute on the first such item's operands, so that they cannot fail or hang, or put a NaN in a
// gradient; they get `otherwise`.
Results RunWhere(Vmap& vmap, Tensor& active, const Function& function, TensorSpan operands,
                 TensorSpan otherwise) {
  if (Writes(function)) {
    return Unimplemented(
        "under vmap, control flow that differs between items cannot write a variable or call the "
        "host");
  }
  Builder stacks(*vmap.parent());
  Builder items(vmap);
  const Expr first = Call<"ArgMax">(Cast(vmap.Stacked(stacks, active), DType::kInt32), 0);
  TensorRefs safe;
  for (Tensor* operand : operands) {
    Tensor* stack = operand->is_variable() ? nullptr : vmap.StackOf(*operand);
    const Expr stand_in =
        stack ? Call<"Index">(Call<"StopGradient">(stacks.Borrow(stack)), first, 0) : Expr();
    TL_RETURN_IF_ERROR(stacks.status());
    safe.push_back(
        stack ? Select(items.Borrow(&active), items.Borrow(operand), items.Borrow(stand_in.get()))
                    .Take()
              : Share(operand));
  }
  TL_RETURN_IF_ERROR(items.status());
  TL_ASSIGN_OR_RETURN(TensorRefs outputs, Replay(vmap, function, Borrow(safe)));
  for (size_t i = 0; i < outputs.size(); ++i) {
    outputs[i] =
        Select(items.Borrow(&active), Expr(items, outputs[i]), items.Borrow(otherwise[i])).Take();
  }
  TL_RETURN_IF_ERROR(items.status());
  return outputs;
}

absl::StatusOr<TensorRef> AnyItem(Vmap& vmap, Tensor& flag) {
  Builder builder(*vmap.parent());
  Expr any = Call<"Any">(vmap.Stacked(builder, flag));
  TL_RETURN_IF_ERROR(builder.status());
  return std::move(any).Take();
}

Results If(Batching& b) {
  const TensorSpan operands = b.op.inputs.subspan(1);
  if (!b.is_batched(0)) {
    TL_ASSIGN_OR_RETURN(const FunctionRef if_true,
                        TraceReplay(b.vmap, FunctionOf(b, kIfTrue), {}, operands));
    TL_ASSIGN_OR_RETURN(const FunctionRef if_false,
                        TraceReplay(b.vmap, FunctionOf(b, kIfFalse), {}, operands));
    return SendIf(b.context(), b.op.input(0), *if_true, *if_false, {});
  }
  TensorRefs stacks;
  for (const TensorType& type : b.types)
    stacks.push_back(b.Full(b.WithBatch(type.shape.dims), 0, type.dtype).Take());
  const Expr is_false = Call<"LogicalNot">(b.stacked(0));
  TL_RETURN_IF_ERROR(b.status());
  for (const int branch : {kIfTrue, kIfFalse}) {
    const Function& function = FunctionOf(b, branch);
    const TensorRef active =
        branch == kIfTrue ? Share(b.op.inputs[0]) : b.vmap.Wrap(Share(is_false.get()));
    const auto run = [&](Vmap& inner, TensorSpan so_far) {
      return RunWhere(inner, *active, function, operands, so_far);
    };
    TL_ASSIGN_OR_RETURN(const FunctionRef taken,
                        TraceBatched(b.vmap, function.name(), Borrow(stacks), run));
    TL_ASSIGN_OR_RETURN(const FunctionRef skipped,
                        TraceBatched(
                            b.vmap, function.name(), Borrow(stacks),
                            [](Vmap&, TensorSpan so_far) { return ShareAll(so_far); }));
    TL_ASSIGN_OR_RETURN(const TensorRef is_needed, AnyItem(b.vmap, *active));
    TL_ASSIGN_OR_RETURN(stacks, SendIf(b.context(), *is_needed, *taken, *skipped, Borrow(stacks)));
  }
  return stacks;
}

// A loop in which the carries and xs that are the same for every item, such as a counter, stay so.
struct Loop {
  std::vector<bool> is_batched;  // for each carry and x
  TensorRefs carries;
  TensorRefs xs;
  FunctionRef body;

  Results Replay(Batching& b, Vmap& inner, const Function& function, TensorSpan parameters) const {
    TensorRefs inputs = ShareAll(b.op.inputs);
    for (size_t i = 0; i < parameters.size(); ++i) {
      inputs[i] = is_batched[i] ? inner.Wrap(Share(parameters[i])) : Share(parameters[i]);
    }
    return tapeline::Replay(inner, function, Borrow(inputs));
  }

  Results Stacks(Batching& b, TensorRefs results) const {
    for (size_t i = 0; i < results.size(); ++i) {
      Expr result(b, results[i]);
      results[i] = (i >= carries.size() ? MoveAxis(result, 1, 0)
                    : is_batched[i]     ? result
                                        : b.vmap.Stacked(b, *results[i]))
                       .Take();
    }
    return results;
  }
};

// A carry is batched if it is on any trip, so the body is traced until no more turn out to be.
absl::StatusOr<Loop> BatchLoop(Batching& b, const Function& body) {
  const LoopOperands operands(b.op);
  const size_t num_carries = operands.carries.size();
  Loop loop;
  for (size_t i = 0; i < num_carries + operands.xs.size(); ++i) {
    loop.is_batched.push_back(b.is_batched(i));
    if (i >= num_carries)
      loop.xs.push_back(b.is_batched(i) ? MoveAxis(b.stacked(i), 0, 1).Take()
                                        : Share(b.op.inputs[i]));
  }
  std::vector<bool> found = loop.is_batched;
  const auto step = [&](Context& tracer, TensorSpan parameters) -> Results {
    const Ref<Vmap> inner = b.vmap.On(tracer);
    TL_ASSIGN_OR_RETURN(TensorRefs outputs, loop.Replay(b, *inner, body, parameters));
    Builder builder(tracer);
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (i < num_carries && inner->StackOf(*outputs[i])) found[i] = true;
      if (i >= num_carries || found[i]) outputs[i] = inner->Stacked(builder, *outputs[i]).Take();
    }
    TL_RETURN_IF_ERROR(builder.status());
    return outputs;
  };
  do {
    loop.is_batched = found;
    loop.carries.clear();
    for (size_t i = 0; i < num_carries; ++i)
      loop.carries.push_back(found[i] ? b.stacked(i).Take() : Share(b.op.inputs[i]));
    TL_RETURN_IF_ERROR(b.status());
    TL_ASSIGN_OR_RETURN(
        loop.body,
        TraceFunction(&b.context(), nullptr, body.name(),
                      Borrow(ScanExamples(Borrow(loop.carries), Borrow(loop.xs))), step));
  } while (found != loop.is_batched);
  return loop;
}

// The loop goes on while any item does. Its last carry says which, so the condition runs once a
// trip.
Results WhileAny(Batching& b) {
  const LoopOperands operands(b.op);
  const Function& condition = FunctionOf(b, kWhileCondition);
  const Function& body = FunctionOf(b, kWhileBody);
  TL_ASSIGN_OR_RETURN(const TensorRefs starts, Replay(b.vmap, condition, b.op.inputs));
  TL_ASSIGN_OR_RETURN(const TensorRefs state,
                      b.vmap.StackAll(Joined<TensorPointers>(operands.carries, Borrow(starts))));
  const auto step_and_test = [&](Context& context, TensorSpan inputs) -> Results {
    TL_ASSIGN_OR_RETURN(const TensorRefs next, Replay(context, body, inputs));
    TL_ASSIGN_OR_RETURN(const TensorRefs goes_on,
                        Replay(context, condition,
                               Joined<TensorPointers>(Borrow(next), inputs.subspan(next.size()))));
    return Joined<TensorRefs>(next, goes_on);
  };
  TL_ASSIGN_OR_RETURN(const FunctionRef trip,
                      TraceFunction(nullptr, nullptr, body.name(), b.op.inputs, step_and_test));
  const auto step = [&](Vmap& inner, TensorSpan handles) {
    return RunWhere(
        inner, *handles.back(), *trip,
        Joined<TensorPointers>(handles.first(operands.carries.size()), operands.invariants),
        handles);
  };
  const auto any = [&](Context& tracer, TensorSpan stacks) -> Results {
    const Ref<Vmap> inner = b.vmap.On(tracer);
    TL_ASSIGN_OR_RETURN(TensorRef result, AnyItem(*inner, *inner->Wrap(Share(stacks.back()))));
    return TensorRefs{std::move(result)};
  };
  TL_ASSIGN_OR_RETURN(const FunctionRef new_condition,
                      TraceFunction(&b.context(), nullptr, condition.name(), Borrow(state), any));
  TL_ASSIGN_OR_RETURN(const FunctionRef new_body,
                      TraceBatched(b.vmap, body.name(), Borrow(state), step));
  return SendWhile(b.context(), *new_condition, *new_body, Borrow(state));
}

Results While(Batching& b) {
  TL_ASSIGN_OR_RETURN(const Loop loop, BatchLoop(b, FunctionOf(b, kWhileBody)));
  bool items_differ = false;
  const auto test = [&](Context& tracer, TensorSpan parameters) -> Results {
    const Ref<Vmap> inner = b.vmap.On(tracer);
    TL_ASSIGN_OR_RETURN(TensorRefs verdict,
                        loop.Replay(b, *inner, FunctionOf(b, kWhileCondition), parameters));
    items_differ = inner->StackOf(*verdict[0]) != nullptr;
    return items_differ ? TensorRefs() : verdict;
  };
  TL_ASSIGN_OR_RETURN(const FunctionRef condition,
                      TraceFunction(&b.context(), nullptr, FunctionOf(b, kWhileCondition).name(),
                                    Borrow(loop.carries), test));
  if (items_differ) return WhileAny(b);
  TL_ASSIGN_OR_RETURN(const TensorRefs results,
                      SendWhile(b.context(), *condition, *loop.body, Borrow(loop.carries)));
  return loop.Stacks(b, results);
}

// A While's gradient runs it again as a Scan with no xs or ys, whose last operand is its length.
Results ScanOfManyLengths(Batching& b) {
  const LoopOperands operands(b.op);
  const Function& body = FunctionOf(b, kScanBody);
  const Expr lengths = b.stacked(b.op.inputs.size() - 1);
  const Expr longest = Call<"Max">(lengths);
  TL_ASSIGN_OR_RETURN(TensorRefs state, b.vmap.StackAll(Joined<TensorPointers>(
                                            operands.carries, b.op.inputs.last(1))));
  TL_RETURN_IF_ERROR(b.status());
  const auto step = [&](Vmap& inner, TensorSpan handles) -> Results {
    Builder items(inner);
    const Expr left = items.Borrow(handles.back());
    const Expr active = left > 0;
    const Expr next = left - 1;
    TL_RETURN_IF_ERROR(items.status());
    handles.remove_suffix(1);
    TL_ASSIGN_OR_RETURN(TensorRefs outputs,
                        RunWhere(inner, *active.get(), body,
                                 Joined<TensorPointers>(handles, operands.invariants), handles));
    outputs.push_back(Share(next.get()));
    return outputs;
  };
  TL_ASSIGN_OR_RETURN(const FunctionRef new_body,
                      TraceBatched(b.vmap, body.name(), Borrow(state), step));
  return SendCountedScan(b.context(), *new_body, Borrow(state), *longest.get());
}

Results Scan(Batching& b) {
  if (IsCounted(b.op) && b.is_batched(b.op.inputs.size() - 1)) return ScanOfManyLengths(b);
  TL_ASSIGN_OR_RETURN(const Loop loop, BatchLoop(b, FunctionOf(b, kScanBody)));
  TL_ASSIGN_OR_RETURN(
      const TensorRefs results,
      SendScanLike(b.context(), b.op, *loop.body, Borrow(loop.carries), Borrow(loop.xs)));
  return loop.Stacks(b, results);
}

Results Checkpoint(Batching& b) {
  TL_ASSIGN_OR_RETURN(const FunctionRef body,
                      TraceReplay(b.vmap, FunctionOf(b, 0), {}, b.op.inputs));
  return SendCheckpoint(b.context(), *body, {});
}

// The gradient of the batched function. Each source is stacked, so that each item has its own.
Results Vjp(Batching& b) {
  const Function& function = FunctionOf(b, 0);
  const DimSpan sources = b.op.attr(2).as_ints();
  Exprs operands;
  TensorRefs examples;
  std::vector<bool> is_stacked;
  for (size_t i = 0; i < b.op.inputs.size(); ++i) {
    const bool is_seed = i >= function.inputs().size();
    const bool is_variable = !is_seed && function.inputs()[i]->is_variable();
    is_stacked.push_back(is_seed || b.is_batched(i) ||
                         std::ranges::count(sources, std::ssize(operands)) > 0 ||
                         (is_variable && IsFloat(b.op.input(i).dtype())));
    operands.push_back(is_stacked[i] ? b.stacked(i) : b.Borrow(b.op.inputs[i]));
    TL_RETURN_IF_ERROR(b.status());
    if (!is_seed) examples.push_back(Placeholder(operands[i].get()->type(), is_variable));
  }
  const auto body = [&](Context& tracer, TensorSpan parameters) -> Results {
    const Ref<Vmap> inner = b.vmap.On(tracer);
    TensorRefs inputs = ShareAll(parameters);
    for (size_t i = 0; i < inputs.size(); ++i) {
      if (!is_stacked[i]) continue;
      TL_ASSIGN_OR_RETURN(inputs[i], inputs[i]->is_variable() ? inner->WrapVariable(inputs[i]) : inner->Wrap(inputs[i]));
    }
    TL_ASSIGN_OR_RETURN(const TensorRefs outputs, Replay(*inner, function, Borrow(inputs)));
    return inner->StackAll(Borrow(outputs));
  };
  std::vector<Attr> attrs(b.op.attrs.begin(), b.op.attrs.end());
  TL_ASSIGN_OR_RETURN(attrs[0],
                      TraceFunction(nullptr, nullptr, function.name(), Borrow(examples), body));
  TensorRefs results;
  for (Expr& grad : b.Apply(operands, attrs)) results.push_back(std::move(grad).Take());
  return results;
}

// Runs an item's rule on the whole batch.
class BatchedRule final : public CustomRule {
 public:
  BatchedRule(const Vmap& vmap, const CustomRule& rule)
      : batch_(vmap.batch()), rule_(Share(&rule)) {}

  absl::Status Apply(const Forward& f, const Exprs& output_grads,
                     Exprs& input_grads) const override {
    const auto vmap = MakeRef<Vmap>(f.builder().context(), batch_);
    Builder items(*vmap);
    TensorRefs inputs;
    TensorRefs outputs;
    Exprs grads;
    for (size_t i = 0; i < f.num_inputs(); ++i) inputs.push_back(vmap->Wrap(f.input(i).Take()));
    for (size_t i = 0; i < f.num_outputs(); ++i) {
      outputs.push_back(vmap->Wrap(f.output(i).Take()));
      grads.push_back(output_grads[i] ? Expr(items, vmap->Wrap(Share(output_grads[i].get())))
                                      : Expr());
    }
    const TensorPointers operands = Borrow(inputs);
    const Op op{f.op().def, operands, f.attrs(), f.op().info};
    Exprs results(inputs.size());
    TL_RETURN_IF_ERROR(rule_->Apply(LiveForward(items, op, Borrow(outputs)).get(), grads, results));
    for (size_t i = 0; i < results.size(); ++i) {
      if (results[i])
        input_grads[i] = Expr(f.builder(), vmap->Stacked(f.builder(), *results[i].get()).Take());
    }
    return items.status();
  }

 private:
  BatchSpec batch_;
  Ref<const CustomRule> rule_;
};

Exprs CustomGradient(Batching& b) {
  const Attr rule =
      Attr::Opaque(MakeRef<BatchedRule>(b.vmap, b.op.attr(0).as_opaque<CustomRule>()));
  return b.Apply(b.stacked(), {rule, b.op.attr(1)});
}

const DefineBatching kFunctionRules[] = {
    {{"If"}, Checked<If>},
    {{"While"}, Checked<While>},
    {{"Scan"}, Checked<Scan>},
    {{"Checkpoint"}, Checked<Checkpoint>},
    {{"Vjp", "LoopVjp"}, Checked<Vjp>},
    {{"CustomGradient"}, CustomGradient},
};

}  // namespace
}  // namespace tapeline

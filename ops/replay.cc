#include "ops/replay.h"

#include <algorithm>
#include <new>

#include "core/registry.h"
#include "ops/dispatch.h"
#include "ops/tracer.h"

namespace tapeline {

TensorPointers Replayer::Lookup(TensorSpan symbols) {
  TensorPointers values;
  for (const Tensor* symbol : symbols) values.push_back((*this)[symbol].get());
  return values;
}

void Replayer::Bind(TensorSpan symbols, TensorSpan values) {
  for (size_t i = 0; i < symbols.size(); ++i) (*this)[symbols[i]] = Share(values[i]);
}

absl::Status Replayer::Send(const Node& node, bool no_grad) {
  const TensorPointers inputs = Lookup(node.inputs);
  // A node's outputs are consecutive values.
  TensorRef* out = node.outputs.empty() ? nullptr : &(*this)[node.outputs.front()];
  return context_.Execute({node.def, inputs, node.attrs, &node.info, node.no_grad || no_grad}, out);
}

namespace {

// The scopes that a replay has entered and not left, so that a failure can leave them.
class OpenScopes {
 public:
  void Note(const Node& node, Replayer& values) {
    if (node.def == kOp<"ScopeExit"> && !scopes_.empty()) scopes_.pop_back();
    if (node.def != kOp<"ScopeEnter">) return;
    Scope& scope = scopes_.emplace_back(Scope{&node, {}});
    for (const Tensor* symbol : node.inputs) scope.operands.push_back(values[symbol]);
  }

  // The error that caused this is the one that the caller gets.
  void Unwind(Context& context, bool no_grad) {
    for (; !scopes_.empty(); scopes_.pop_back()) {
      const auto& [node, operands] = scopes_.back();
      context.Execute({kOp<"ScopeExit">, {}, {Attr(!node->attrs[0].is_none())}}, nullptr)
          .IgnoreError();
      if (const Attr& unwind = node->attrs[1]; !unwind.is_none()) {
        Replay(context, unwind.as_function(), Borrow(operands), nullptr, no_grad || node->no_grad)
            .IgnoreError();
      }
    }
  }

 private:
  struct Scope {
    const Node* node;
    TensorRefs operands;
  };
  absl::InlinedVector<Scope, 4> scopes_;
};

// Running out of memory is a failure like any other, after which the open scopes are left.
absl::Status SendAndNote(const Node& node, Replayer& values, OpenScopes& scopes, bool no_grad) {
  try {
    TL_RETURN_IF_ERROR(values.Send(node, no_grad));
    if (node.outputs.empty()) scopes.Note(node, values);
    return absl::OkStatus();
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("");
  }
}

}  // namespace

absl::Status Replay(Context& context, const Function& function, TensorSpan inputs, TensorRef* out,
                    bool no_grad) {
  Replayer values(context, function);
  values.Bind(function.inputs(), inputs);
  OpenScopes scopes;
  int index = 0;
  for (const Node& node : function.nodes()) {
    PrefetchNode(function.nodes(), index + 4);
    if (absl::Status status = SendAndNote(node, values, scopes, no_grad); !status.ok()) {
      scopes.Unwind(context, no_grad);
      return status;
    }
    for (const TensorSpan operands : {TensorSpan(node.inputs), TensorSpan(node.outputs)}) {
      for (const Tensor* symbol : operands) {
        if (function.last_use(symbol) <= index) values[symbol] = nullptr;
      }
    }
    ++index;
  }
  for (const Tensor* symbol : function.outputs()) *out++ = values[symbol];
  return absl::OkStatus();
}

absl::StatusOr<TensorRefs> Replay(Context& context, const Function& function, TensorSpan inputs) {
  TensorRefs outputs(function.outputs().size());
  TL_RETURN_IF_ERROR(Replay(context, function, inputs, outputs.data()));
  return outputs;
}

std::vector<bool> NeededNodes(const Function& function, TensorSpan wanted, bool keep_effects) {
  std::vector<bool> live(function.num_values());
  for (const Tensor* symbol : wanted) live[ValueIndex(symbol)] = true;
  std::vector<bool> needed(function.nodes().size());
  for (size_t i = needed.size(); i-- > 0;) {
    PrefetchNode(function.nodes(), i - 16);
    const Node& node = function.nodes()[i];
    needed[i] = std::ranges::any_of(node.outputs, [&](Tensor* s) { return live[ValueIndex(s)]; }) ||
                (keep_effects && (CanFail(node.op()) || IsStateful(node.op())));
    if (!needed[i]) continue;
    for (const Tensor* symbol : node.inputs) live[ValueIndex(symbol)] = true;
  }
  return needed;
}

absl::StatusOr<TensorRefs> BindArguments(Context& context, const Function& function,
                                         TensorSpan arguments) {
  if (arguments.size() != function.num_parameters()) {
    return InvalidArgument("function '", function.name(), "' takes ", function.num_parameters(),
                           " inputs, and was given ", arguments.size());
  }
  TensorRefs operands;
  operands.reserve(function.inputs().size());
  for (size_t i = 0; i < arguments.size(); ++i) {
    if (function.inputs()[i]->is_variable()) {
      operands.push_back(Share(arguments[i]));
    } else {
      TL_ASSIGN_OR_RETURN(operands.emplace_back(), ValueOf(context, *arguments[i]));
    }
  }
  operands.insert(operands.end(), function.captures().begin(), function.captures().end());
  return operands;
}

absl::Status CallFunction(Context& context, const Function& function, TensorSpan arguments,
                          TensorRef* out, OnFailure on_failure) {
  const auto call = [&](TensorSpan operands) {
    const Attr attrs[] = {Share(&function), on_failure == OnFailure::kRollBack};
    return context.Execute({kOp<"Call">, operands, attrs}, out);
  };
  const bool is_bound =
      function.captures().empty() &&
      std::ranges::equal(arguments, function.inputs(), [](const Tensor* a, const Tensor* b) {
        return a->is_variable() == b->is_variable();
      });
  if (is_bound) return call(arguments);
  TL_ASSIGN_OR_RETURN(const TensorRefs operands, BindArguments(context, function, arguments));
  return call(Borrow(operands));
}

absl::StatusOr<FunctionRef> Prune(const Function& function, const Backend* backend) {
  TL_ASSIGN_OR_RETURN(const Ref<Tracer> tracer, Tracer::Open(nullptr, backend, function.name()));
  tracer->Reserve(function.nodes().size());
  Replayer values(*tracer, function);
  TL_ASSIGN_OR_RETURN(const TensorRefs parameters, tracer->AddParametersOf(function));
  values.Bind(function.inputs(), Borrow(parameters));
  const std::vector<bool> needed = NeededNodes(function, function.outputs(), /*keep_effects=*/true);
  for (size_t i = 0; i < needed.size(); ++i) {
    if (needed[i]) TL_RETURN_IF_ERROR(values.Send(function.nodes()[i]));
  }
  return tracer->Finalize(values.Lookup(function.outputs()));
}

}  // namespace tapeline

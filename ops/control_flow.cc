#include "ops/control_flow.h"

#include <algorithm>

#include "core/hash_map.h"
#include "core/registry.h"
#include "ops/dispatch.h"
#include "ops/replay.h"
#include "ops/rewrite.h"

namespace tapeline {
namespace {

// Each level of nesting is a level of recursion in every pass.
constexpr int kMaxNesting = 64;

// In a body whose variable has become a tensor, reading it is the identity.
class ReadsAsIdentities final : public Context {
 public:
  explicit ReadsAsIdentities(Context& parent) : Context(kWrapper, &parent) {}

  absl::Status Execute(const Op& op, TensorRef* out) override {
    Op sent = op;
    if (op.def == kOp<"ReadVariable"> && !op.input(0).is_variable()) sent.def = kOp<"Identity">;
    return parent()->Execute(sent, out);
  }
};

// Functions that take the same trailing parameters in place of their captures.
struct Opened {
  std::vector<Attr> functions;
  TensorRefs operands;
};

// A variable that the bodies only read is read once, before the op. A gradient then need not keep
// its value from each trip, and the op stays pure.
absl::StatusOr<Opened> Open(Context& context, std::initializer_list<const Function*> bodies,
                            std::initializer_list<TensorSpan> leading, bool reads_early = true) {
  Opened opened;
  for (const TensorSpan group : leading) {
    for (Tensor* operand : group) {
      TL_ASSIGN_OR_RETURN(opened.operands.emplace_back(), ValueOf(context, *operand));
    }
  }
  const size_t first_capture = opened.operands.size();
  HashMap<const Tensor*, size_t> positions;
  for (const Function* body : bodies) {
    if (body->depth() >= kMaxNesting) {
      return InvalidArgument("control flow can be nested only ", kMaxNesting, " deep");
    }
    for (const TensorRef& capture : body->captures()) {
      if (positions.try_emplace(capture.get(), positions.size()).second)
        opened.operands.push_back(capture);
    }
    // Two symbols may turn out to be one variable, so any write rules out every early read.
    reads_early &= std::ranges::none_of(body->nodes(), [](const Node& node) {
      return node.def != kOp<"ReadVariable"> && node.def != kOp<"ScopeExit"> &&
             (node.def->Has(kExternal) || CannotBeUndone(node.op()) ||
              std::ranges::any_of(node.inputs, &Tensor::is_variable));
    });
  }
  for (size_t i = first_capture; reads_early && i < opened.operands.size(); ++i) {
    TL_ASSIGN_OR_RETURN(opened.operands[i], ValueOf(context, *opened.operands[i]));
  }

  for (const Function* body : bodies) {
    const size_t count = body->num_parameters();
    TensorPointers examples(body->inputs().begin(), body->inputs().begin() + count);
    for (size_t i = first_capture; i < opened.operands.size(); ++i)
      examples.push_back(opened.operands[i].get());
    const auto replay = [&](Context& tracer, TensorSpan parameters) {
      TensorPointers inputs(parameters.begin(), parameters.begin() + count);
      for (const TensorRef& capture : body->captures()) {
        inputs.push_back(parameters[count + positions[capture.get()]]);
      }
      return Replay(*MakeRef<ReadsAsIdentities>(tracer), *body, inputs);
    };
    TL_ASSIGN_OR_RETURN(opened.functions.emplace_back(),
                        TraceFunction(nullptr, nullptr, body->name(), examples, replay));
  }
  return opened;
}

absl::StatusOr<TensorRefs> SendOpened(Context& context, const OpDef* def, Opened opened,
                                      std::initializer_list<Attr> more) {
  opened.functions.insert(opened.functions.end(), more);
  const TensorPointers operands = Borrow(opened.operands);
  return Send(context, {def, operands, opened.functions});
}

}  // namespace

LoopOperands::LoopOperands(const Op& loop) {
  const bool is_scan = loop.def == kOp<"Scan">;
  carries = loop.inputs.first(loop.attr(is_scan ? int{kScanCarries} : int{kWhileCarries}).as_int());
  xs = loop.inputs.subspan(carries.size(), is_scan ? loop.attr(kScanXs).as_int() : 0);
  invariants = loop.inputs.subspan(carries.size() + xs.size());
}

int64_t ScanLength(const Op& scan) {
  if (const int64_t length = scan.attr(kScanLength).as_int(); length >= 0) return length;
  const TensorSpan xs = LoopOperands(scan).xs;
  for (const Tensor* x : xs) {
    if (x->rank() > 0 && x->dim(0) != kUnknownDim) return x->dim(0);
  }
  if (!xs.empty() || !scan.inputs.back()->is_dense()) return kUnknownDim;
  return std::max<int64_t>(*scan.inputs.back()->view().as<int64_t>(), 0);
}

bool IsCounted(const Op& scan) {
  return scan.attr(kScanLength).as_int() < 0 && scan.attr(kScanXs).as_int() == 0;
}

TensorRefs ScanExamples(TensorSpan carries, TensorSpan xs) {
  TensorRefs examples = ShareAll(carries);
  for (const Tensor* x : xs) examples.push_back(Placeholder(SliceType(*x)));
  return examples;
}

TensorType SliceType(const Tensor& stack) {
  return {stack.dtype(), stack.rank() > 0 ? Shape(stack.dims().subspan(1)) : Shape::Unknown()};
}

TensorType StackType(const Tensor& slice, int64_t length) {
  TensorType type = slice.type();
  if (type.shape.has_rank) type.shape.dims.insert(type.shape.dims.begin(), length);
  return type;
}

std::vector<Attr> TypeAttrs(const Types& types) {
  std::vector<Attr> dtypes;
  std::vector<Attr> shapes;
  for (const TensorType& type : types) {
    dtypes.emplace_back(type.dtype);
    shapes.emplace_back(type.shape);
  }
  return {Attr::List(AttrKind::kDType, std::move(dtypes)),
          Attr::List(AttrKind::kShape, std::move(shapes))};
}

absl::StatusOr<TensorRefs> Send(Context& context, const Op& op) {
  TensorRefs outputs(NumOutputs(op));
  TL_RETURN_IF_ERROR(context.Execute(op, outputs.data()));
  return outputs;
}

absl::StatusOr<TensorRefs> SendIf(Context& context, Tensor& predicate, const Function& if_true,
                                  const Function& if_false, TensorSpan inputs) {
  TL_ASSIGN_OR_RETURN(Opened opened, Open(context, {&if_true, &if_false}, {{&predicate}, inputs}));
  return SendOpened(context, kOp<"If">, std::move(opened), {});
}

absl::StatusOr<TensorRefs> SendWhile(Context& context, const Function& condition,
                                     const Function& body, TensorSpan carries) {
  TL_ASSIGN_OR_RETURN(Opened opened, Open(context, {&condition, &body}, {carries}));
  return SendOpened(context, kOp<"While">, std::move(opened), {carries.size()});
}

absl::StatusOr<TensorRefs> SendScan(Context& context, const Function& body, TensorSpan carries,
                                    TensorSpan xs, int64_t length, bool reverse) {
  if (length < -1 || (length < 0 && xs.empty())) {
    return InvalidArgument("Scan: needs a length that is not negative, or something to scan");
  }
  TL_ASSIGN_OR_RETURN(Opened opened, Open(context, {&body}, {carries, xs}));
  return SendOpened(context, kOp<"Scan">, std::move(opened),
                    {carries.size(), xs.size(), length, reverse});
}

absl::StatusOr<TensorRefs> SendCountedScan(Context& context, const Function& body,
                                           TensorSpan carries, Tensor& trips, bool reverse) {
  TL_ASSIGN_OR_RETURN(Opened opened, Open(context, {&body}, {carries}));
  const Attr inner = opened.functions[0];
  const auto ignore_trips = [&](Context& tracer, TensorSpan parameters) {
    return Replay(tracer, inner.as_function(), parameters.first(parameters.size() - 1));
  };
  TL_ASSIGN_OR_RETURN(
      opened.functions[0],
      TraceFunction(nullptr, nullptr, body.name(),
                    Joined<TensorPointers>(inner.as_function().inputs(), TensorSpan{&trips}),
                    ignore_trips));
  opened.operands.push_back(Share(&trips));
  return SendOpened(context, kOp<"Scan">, std::move(opened), {carries.size(), 0, -1, reverse});
}

absl::StatusOr<TensorRefs> SendScanLike(Context& context, const Op& scan, const Function& body,
                                        TensorSpan carries, TensorSpan xs) {
  const bool reverse = scan.attr(kScanReverse).as_bool();
  if (IsCounted(scan)) return SendCountedScan(context, body, carries, *scan.inputs.back(), reverse);
  return SendScan(context, body, carries, xs, scan.attr(kScanLength).as_int(), reverse);
}

absl::StatusOr<TensorRefs> SendCheckpoint(Context& context, const Function& body,
                                          TensorSpan inputs) {
  TL_ASSIGN_OR_RETURN(Opened opened, Open(context, {&body}, {inputs}));
  return SendOpened(context, kOp<"Checkpoint">, std::move(opened), {});
}

absl::Status SendScopeEnter(Context& context, const Function* unwind) {
  Opened opened{{Attr()}, {}};
  if (unwind) {
    TL_ASSIGN_OR_RETURN(opened, Open(context, {unwind}, {}, /*reads_early=*/false));
  }
  opened.functions.insert(opened.functions.begin(), Attr());
  return SendOpened(context, kOp<"ScopeEnter">, std::move(opened), {}).status();
}

}  // namespace tapeline

// The gradient of a Scan is a Scan in the other direction, over what the forward one has stacked.
#include <algorithm>

#include "gradients/split.h"
#include "gradients/tape.h"
#include "ops/control_flow.h"
#include "ops/derived.h"
#include "ops/replay.h"
#include "ops/rewrite.h"

namespace tapeline {
namespace {

struct Counts {
  int carries;
  int xs;
  int inputs;

  bool IsX(int input) const { return input >= carries && input < carries + xs; }
  bool IsInvariant(int position) const { return position >= carries + xs && position < inputs; }
};

class ScanRule final : public CustomRule {
 public:
  // `saved` has, for each position that the pullback reads, a stack or an invariant.
  // `length_source` is a stack that has the loop's length, if that is not static.
  ScanRule(Ref<Split> split, Counts counts, Mask watched, std::map<int, TensorRef> saved,
           int64_t length, TensorRef length_source)
      : split_(std::move(split)),
        counts_(counts),
        watched_(std::move(watched)),
        saved_(std::move(saved)),
        length_(length),
        length_source_(std::move(length_source)) {}

  Reads reads() const override { return kReadsNothing; }

  absl::Status Apply(const Forward& f, const Exprs& output_grads,
                     Exprs& input_grads) const override {
    Mask given;
    Mask wanted;
    for (int i = 0; i < std::ssize(output_grads); ++i)
      given.push_back(i < counts_.carries || output_grads[i]);
    for (int i = 0; i < counts_.inputs; ++i) wanted.push_back(i < counts_.carries || f.needs(i));
    TL_ASSIGN_OR_RETURN(const Ref<const Pullback> pullback, split_->Partial(given, wanted));

    // The backward loop carries the gradient of each watched carry, and a sum for each invariant.
    // It scans the stacks and the gradients of the ys, and stacks the gradients of the xs.
    Layout layout;
    Exprs carries;
    Exprs xs;
    Exprs invariants;
    Builder& builder = f.builder();
    const auto grad_of = [&](int i) {
      return output_grads[i] ? output_grads[i] : f.ZerosLikeOutput(i);
    };
    for (int i = 0; i < counts_.carries; ++i) {
      if (!watched_[i]) continue;
      layout.carried.push_back(i);
      carries.push_back(grad_of(i));
    }
    for (const int source : pullback->sources) {
      if (counts_.IsX(source)) layout.stacked.push_back(source);
      if (!counts_.IsInvariant(source)) continue;
      layout.carried.push_back(source);
      carries.push_back(
          BroadcastTo(builder.Scalar(0, f.input_dtype(source)), f.input_shape(source)));
    }
    std::vector<std::pair<Exprs*, size_t>> places;
    const auto add = [&](Exprs& group, Expr operand) {
      places.emplace_back(&group, group.size());
      group.push_back(std::move(operand));
    };
    for (const int position : pullback->saved) {
      add(counts_.IsInvariant(position) ? invariants : xs,
          builder.Borrow(saved_.at(position).get()));
    }
    for (const int target : pullback->targets) {
      if (target >= counts_.carries) {
        add(xs, grad_of(target));
      } else {
        places.emplace_back(&carries,
                            std::ranges::find(layout.carried, target) - layout.carried.begin());
      }
    }
    for (const TensorRef& capture : pullback->function->captures())
      add(invariants, builder.Borrow(capture.get()));
    if (length_source_) xs.push_back(builder.Borrow(length_source_.get()));
    TL_RETURN_IF_ERROR(builder.status());
    for (const auto& [group, index] : places) {
      const size_t start = group == &carries ? 0 : carries.size() + (group == &xs ? 0 : xs.size());
      layout.arguments.push_back(static_cast<int>(start + index));
    }

    const auto operands = Joined<Exprs>(carries, xs, invariants);
    const auto examples = Joined<TensorRefs>(ScanExamples(Pointers(carries), Pointers(xs)),
                                             ShareAll(Pointers(invariants)));
    auto key = Joined<std::vector<int64_t>>(layout.carried, layout.arguments);
    for (const TensorRef& example : examples) {
      key.push_back(example->rank());
      key.insert(key.end(), example->dims().begin(), example->dims().end());
    }
    TL_ASSIGN_OR_RETURN(
        const FunctionRef body,
        Derived(
            *pullback->function, Derivation::kBackwardBody, key,
            [&] { return TraceBackwardBody(*pullback, layout, Borrow(examples)); }));
    const Exprs grads =
        builder.RunAll(*kOp<"Scan">, Pointers(operands),
                       {body, carries.size(), xs.size(), length_, !f.attr(kScanReverse).as_bool()});
    TL_RETURN_IF_ERROR(builder.status());
    size_t next = 0;
    for (const int input : Joined<std::vector<int>>(layout.carried, layout.stacked))
      input_grads[input] = grads[next++];
    return absl::OkStatus();
  }

 private:
  struct Layout {
    std::vector<int> carried;    // the inputs whose gradients are carries
    std::vector<int> stacked;    // those whose gradients are ys
    std::vector<int> arguments;  // the operand for each input of the pullback
  };

  static TensorPointers Pointers(const Exprs& exprs) {
    TensorPointers pointers;
    for (const Expr& expr : exprs) pointers.push_back(expr.get());
    return pointers;
  }

  absl::StatusOr<FunctionRef> TraceBackwardBody(const Pullback& pullback, const Layout& layout,
                                                TensorSpan examples) const {
    const auto step = [&](Context& tracer, TensorSpan parameters) -> absl::StatusOr<TensorRefs> {
      TensorPointers arguments;
      for (const int operand : layout.arguments) arguments.push_back(parameters[operand]);
      TL_ASSIGN_OR_RETURN(const TensorRefs grads, Replay(tracer, *pullback.function, arguments));
      Builder builder(tracer);
      const auto grad_of = [&](int input) {
        const auto found = std::ranges::find(pullback.sources, input);
        return found == pullback.sources.end()
                   ? Expr()
                   : Expr(builder, grads[found - pullback.sources.begin()]);
      };
      TensorRefs outputs;
      for (const int input : layout.carried) {
        const Expr previous = builder.Borrow(parameters[outputs.size()]);
        const Expr grad = grad_of(input);
        outputs.push_back(Expr(counts_.IsInvariant(input) ? previous + grad
                               : grad                     ? grad
                                                          : ZerosLike(previous))
                              .Take());
      }
      for (const int input : layout.stacked) outputs.push_back(grad_of(input).Take());
      TL_RETURN_IF_ERROR(builder.status());
      return outputs;
    };
    return TraceFunction(nullptr, nullptr, pullback.function->name(), examples, step);
  }

  Ref<Split> split_;
  Counts counts_;
  Mask watched_;
  std::map<int, TensorRef> saved_;
  int64_t length_;
  TensorRef length_source_;
};

// Fails only if a gradient is asked of it.
struct FailingRule final : CustomRule {
  explicit FailingRule(absl::Status why) : status(std::move(why)) {}
  Reads reads() const override { return kReadsNothing; }
  absl::Status Apply(const Forward&, const Exprs&, Exprs&) const override { return status; }
  absl::Status status;
};

// A carry needs a gradient if it does on any trip.
absl::StatusOr<Ref<Split>> SplitBody(const Function& body, const Counts& counts, Mask& watched) {
  Mask invariant;
  for (int i = 0; i < counts.inputs; ++i) invariant.push_back(counts.IsInvariant(i));
  while (true) {
    TL_ASSIGN_OR_RETURN(Ref<Split> split, Split::Of(body, watched, invariant));
    const Mask before = watched;
    for (const int target : split->whole().targets) {
      if (target < counts.carries) watched[target] = true;
    }
    if (watched == before) return split;
  }
}

absl::Status RecordScan(Tape& tape, const Op& op, TensorRef* out) {
  Types types;
  TL_RETURN_IF_ERROR(InferTypes(op, types));
  const LoopOperands operands(op);
  const Counts counts{static_cast<int>(operands.carries.size()),
                      static_cast<int>(operands.xs.size()), static_cast<int>(op.inputs.size())};
  Mask watched;
  for (const Tensor* input : op.inputs) watched.push_back(tape.Tracks(*input));
  const absl::StatusOr<Ref<Split>> split =
      SplitBody(op.attr(kScanBody).as_function(), counts, watched);
  if (!split.ok()) {
    TL_RETURN_IF_ERROR(tape.parent()->Execute(op, out));
    return tape.Record(op, Borrow({out, types.size()}),
                       {.custom = MakeRef<FailingRule>(split.status())});
  }

  // The body also stacks the carries that the pullback reads, as they enter or leave a trip. If
  // the length is not static, an empty stack passes it on.
  const Function& forward = (*split)->forward();
  const int64_t length = op.attr(kScanLength).as_int();
  std::vector<int> extra;
  for (const int position : (*split)->whole().saved) {
    const bool is_carry = position < counts.carries ||
                          (position >= counts.inputs && position < counts.inputs + counts.carries);
    if (is_carry) extra.push_back(position);
  }
  const auto stack_more = [&](Context& tracer,
                              TensorSpan parameters) -> absl::StatusOr<TensorRefs> {
    TL_ASSIGN_OR_RETURN(TensorRefs outputs, Replay(tracer, forward, parameters));
    const auto values = Joined<TensorRefs>(ShareAll(parameters), outputs);
    for (const int position : extra) outputs.push_back(values[position]);
    Builder builder(tracer);
    if (length < 0) outputs.push_back(builder.Full({0}, 0, DType::kBool).Take());
    TL_RETURN_IF_ERROR(builder.status());
    return outputs;
  };
  std::vector<Attr> attrs(op.attrs.begin(), op.attrs.end());
  TL_ASSIGN_OR_RETURN(attrs[kScanBody], Derived(forward, Derivation::kStackingBody, {counts.carries, length < 0 ? 1 : 0}, [&] {
    return TraceFunction(nullptr, nullptr, forward.name(), forward.inputs(), stack_more);
                      }));
  Op stacking = op;
  stacking.attrs = attrs;
  TL_ASSIGN_OR_RETURN(const TensorRefs results, Send(*tape.parent(), stacking));

  const auto values = Joined<TensorRefs>(ShareAll(op.inputs), results);
  std::map<int, TensorRef> saved;
  for (size_t i = 0; i < extra.size(); ++i) saved[extra[i]] = results[forward.outputs().size() + i];
  for (const int position : (*split)->whole().saved) saved.try_emplace(position, values[position]);
  std::copy_n(results.begin(), types.size(), out);
  return tape.Record(
      op, Borrow({out, types.size()}),
      {.custom = MakeRef<ScanRule>(*split, counts, std::move(watched), std::move(saved), length,
                                   length < 0 ? results.back() : nullptr)});
}

const DefineTapeHandler kScan("Scan", RecordScan);

}  // namespace
}  // namespace tapeline

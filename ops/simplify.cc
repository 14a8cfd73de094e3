#include "ops/simplify.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

#include "core/hash_map.h"
#include "core/registry.h"
#include "ops/replay.h"
#include "ops/tracer.h"

namespace tapeline {
namespace {

// The bytes of a constant, where they are in one piece.
std::optional<absl::string_view> ConstantBytes(const OpDef* def, AttrSpan attrs) {
  if (def != kOp<"Const"> || !attrs[0].as_tensor().view().contiguous) return std::nullopt;
  const View& view = attrs[0].as_tensor().view();
  return absl::string_view(view.as<char>(), view.bytes());
}

// Two ops with one key compute the same thing.
struct Key {
  const OpDef* def;
  TensorPointers inputs;
  std::vector<Attr> attrs;

  bool operator==(const Key&) const = default;

  template <typename State>
  friend State AbslHashValue(State state, const Key& key) {
    state = State::combine(std::move(state), key.def, key.inputs);
    for (const Attr& attr : key.attrs) {
      state = attr.kind() == AttrKind::kString && !attr.is_list()
                  ? State::combine(std::move(state), attr.as_string())
                  : State::combine(std::move(state), attr.Hash());
    }
    return state;
  }
};

// Unlike other contexts, this may answer with a handle that it has given before.
class Simplifier final : public Context {
 public:
  explicit Simplifier(Tracer& tracer) : Context(kWrapper, &tracer) {}

  absl::Status Execute(const Op& op, TensorRef* out) override {
    const size_t count = NumOutputs(op);
    if (op.def == kOp<"Identity"> || op.def == kOp<"StopGradient"> ||
        op.def == kOp<"CustomGradient">) {
      std::ranges::transform(op.inputs.last(count), out, Share<Tensor>);
      return absl::OkStatus();
    }
    if (op.def == kOp<"Afresh">) return parent()->Execute({kOp<"Identity">, op.inputs, {}}, out);
    if (op.def->Has(kStateful)) return parent()->Execute(op, out);
    if (op.def == kOp<"If"> || op.def == kOp<"While"> || op.def == kOp<"Scan">) {
      return SimplifyBodies(op, out);
    }
    Types types;
    TL_RETURN_IF_ERROR(InferTypes(op, types));
    if (count == 1) {
      if (Tensor* same = Unchanged(op, types[0])) {
        *out = Share(same);
        return absl::OkStatus();
      }
      if (const std::optional<Key> simpler = Rewritten(op, types[0])) {
        return Execute({simpler->def, simpler->inputs, simpler->attrs, op.info}, out);
      }
    }
    return Merge(op, types, out);
  }

 private:
  absl::Status SimplifyBodies(const Op& op, TensorRef* out) {
    std::vector<Attr> attrs(op.attrs.begin(), op.attrs.end());
    for (Attr& attr : attrs) {
      if (attr.kind() != AttrKind::kFunction) continue;
      TL_ASSIGN_OR_RETURN(attr, Simplify(attr.as_function(), nullptr));
    }
    return parent()->Execute({op.def, op.inputs, attrs, op.info}, out);
  }

  // The input that the op would give back, if any.
  Tensor* Unchanged(const Op& op, const TensorType& type) const {
    const auto if_fits = [&](Tensor* input) { return input->type() == type ? input : nullptr; };
    if (op.def == kOp<"Reshape"> || op.def == kOp<"BroadcastTo"> || op.def == kOp<"Cast">) {
      return if_fits(op.inputs[0]);
    }
    if (op.def == kOp<"Mul"> && Uniform(op.input(0)) == 1.0) return if_fits(op.inputs[1]);
    if ((op.def == kOp<"Mul"> || op.def == kOp<"Div">) && Uniform(op.input(1)) == 1.0) {
      return if_fits(op.inputs[0]);
    }
    return nullptr;
  }

  std::optional<Key> Rewritten(const Op& op, const TensorType& type) const {
    if (op.def == kOp<"Reshape">) {
      // Backends are spared a -1, and a chain of reshapes.
      const auto source = reshaped_.find(op.inputs[0]);
      if (source == reshaped_.end() && op.attr(0).as_shape() == type.shape) return std::nullopt;
      return Key{op.def, {source == reshaped_.end() ? op.inputs[0] : source->second}, {type.shape}};
    }
    if (op.def == kOp<"MulNoNan"> && Uniform(op.input(1)).value_or(0) != 0) {
      return Key{kOp<"Mul">, {op.inputs.begin(), op.inputs.end()}, {}};
    }
    return std::nullopt;
  }

  // The value of every element, if that is one known number.
  std::optional<double> Uniform(const Tensor& symbol) const {
    const auto found = uniform_.find(&symbol);
    return found == uniform_.end() ? std::nullopt : std::optional(found->second);
  }

  absl::Status Merge(const Op& op, const Types& types, TensorRef* out) {
    Key key{op.def, {op.inputs.begin(), op.inputs.end()}, {op.attrs.begin(), op.attrs.end()}};
    if (const auto bytes = ConstantBytes(op.def, op.attrs)) {
      key.attrs = {*bytes, types[0].dtype, types[0].shape};
    }
    auto [entry, is_new] = computed_.try_emplace(std::move(key), types.size());
    TensorRefs& results = entry->second;
    if (is_new) {
      TL_RETURN_IF_ERROR(parent()->Execute(op, results.data()));
      if (results.size() == 1) Learn(op, *results[0]);
    }
    std::ranges::copy(results, out);
    return absl::OkStatus();
  }

  void Learn(const Op& op, const Tensor& result) {
    if (op.def == kOp<"Reshape">) reshaped_[&result] = op.inputs[0];
    if (op.def == kOp<"Const"> && result.size() == 1) {
      uniform_[&result] = LoadAsDouble(result.dtype(), op.attr(0).as_tensor().view().data);
    } else if (op.def == kOp<"BroadcastTo"> || op.def == kOp<"Reshape">) {
      if (const std::optional<double> value = Uniform(op.input(0))) uniform_[&result] = *value;
    }
  }

  HashMap<Key, TensorRefs> computed_;
  HashMap<const Tensor*, Tensor*> reshaped_;
  HashMap<const Tensor*, double> uniform_;
};

}  // namespace

absl::StatusOr<FunctionRef> Simplify(const Function& function, const Backend* backend) {
  TL_ASSIGN_OR_RETURN(const Ref<Tracer> tracer, Tracer::Open(nullptr, nullptr, function.name()));
  TL_ASSIGN_OR_RETURN(const TensorRefs parameters, tracer->AddParametersOf(function));
  TL_ASSIGN_OR_RETURN(const TensorRefs results,
                      Replay(*MakeRef<Simplifier>(*tracer), function, Borrow(parameters)));
  TL_ASSIGN_OR_RETURN(const FunctionRef simplified, tracer->Finalize(Borrow(results)));
  return Prune(*simplified, backend);
}

}  // namespace tapeline

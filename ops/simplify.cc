#include "ops/simplify.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <deque>
#include <optional>

#include "absl/container/flat_hash_set.h"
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

struct Entry {
  Key key;
  size_t hash;
  TensorRefs results;
};

struct ByKey {
  size_t operator()(const Entry* entry) const { return entry->hash; }
  bool operator()(const Entry* a, const Entry* b) const { return a->key == b->key; }
};
using Index = absl::flat_hash_set<const Entry*, ByKey, ByKey>;

struct Known {
  Tensor* reshapes = nullptr;
  std::optional<double> uniform;  // the value of every element
};

// Unlike other contexts, this may answer with a handle that it has given before.
class Simplifier final : public Context {
 public:
  Simplifier(Tracer& tracer, size_t ops)
      : Context(kWrapper, &tracer), room_(ops + 16), computed_(4 * room_ / 3) {}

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
      Tensor* const source = KnownOf(op.input(0)).reshapes;
      if (!source && op.attr(0).as_shape() == type.shape) return std::nullopt;
      return Key{op.def, {source ? source : op.inputs[0]}, {type.shape}};
    }
    if (op.def == kOp<"MulNoNan"> && Uniform(op.input(1)).value_or(0) != 0) {
      return Key{kOp<"Mul">, {op.inputs.begin(), op.inputs.end()}, {}};
    }
    return std::nullopt;
  }

  std::optional<double> Uniform(const Tensor& value) const { return KnownOf(value).uniform; }

  absl::Status Merge(const Op& op, const Types& types, TensorRef* out) {
    Key key{op.def, {op.inputs.begin(), op.inputs.end()}, {op.attrs.begin(), op.attrs.end()}};
    if (const auto bytes = ConstantBytes(op.def, op.attrs)) {
      key.attrs = {*bytes, types[0].dtype, types[0].shape};
    }
    const size_t hash = absl::HashOf(key);
    Entry fresh{std::move(key), hash, TensorRefs(types.size())};
    if (const auto found = computed_.find(&fresh); found != computed_.end()) {
      std::ranges::copy((*found)->results, out);
      return absl::OkStatus();
    }
    TL_RETURN_IF_ERROR(parent()->Execute(op, fresh.results.data()));
    if (types.size() == 1) Learn(op, *fresh.results[0]);
    std::ranges::copy(fresh.results, out);
    MakeRoom();
    computed_.insert(&entries_.emplace_back(std::move(fresh)));
    return absl::OkStatus();
  }

  void Learn(const Op& op, const Tensor& result) {
    if (op.def == kOp<"Reshape">) About(result).reshapes = op.inputs[0];
    if (op.def == kOp<"Const"> && result.size() == 1) {
      About(result).uniform = LoadAsDouble(result.dtype(), op.attr(0).as_tensor().view().data);
    } else if (op.def == kOp<"BroadcastTo"> || op.def == kOp<"Reshape">) {
      About(result).uniform = Uniform(op.input(0));
    }
  }

  Known& About(const Tensor& symbol) {
    known_.resize(std::max<size_t>(known_.size(), ValueIndex(&symbol) + 1));
    return known_[ValueIndex(&symbol)];
  }

  Known KnownOf(const Tensor& value) const {
    const bool is_listed = Symbol::From(value) && ValueIndex(&value) < std::ssize(known_);
    return is_listed ? known_[ValueIndex(&value)] : Known();
  }

  // A flat table misses the cache least, but is left corrupt if it fails to grow by itself.
  void MakeRoom() {
    if (computed_.size() < room_) return;
    Index larger(computed_.begin(), computed_.end(), 4 * (room_ *= 2) / 3);
    computed_.swap(larger);
  }

  std::deque<Entry> entries_;
  size_t room_;
  Index computed_;
  std::vector<Known> known_;  // by symbol
};

}  // namespace

absl::StatusOr<FunctionRef> Simplify(const Function& function, const Backend* backend) {
  TL_ASSIGN_OR_RETURN(const Ref<Tracer> tracer, Tracer::Open(nullptr, nullptr, function.name()));
  TL_ASSIGN_OR_RETURN(const TensorRefs parameters, tracer->AddParametersOf(function));
  tracer->Reserve(function.nodes().size());
  TL_ASSIGN_OR_RETURN(
      const TensorRefs results,
      Replay(*MakeRef<Simplifier>(*tracer, function.nodes().size()), function, Borrow(parameters)));
  TL_ASSIGN_OR_RETURN(const FunctionRef simplified, tracer->Finalize(Borrow(results)));
  return Prune(*simplified, backend);
}

}  // namespace tapeline

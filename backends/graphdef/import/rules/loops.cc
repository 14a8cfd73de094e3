// TensorFlow's While. A loop that only counts up to a bound becomes a Scan, which hands over the
// items of the lists that it reads and collects those that it writes, without copying any list.
#include <algorithm>

#include "backends/graphdef/import/rules/calls.h"
#include "backends/graphdef/import/rules/lists.h"

namespace tapeline::graphdef::importer {
namespace {

class Loop {
 public:
  explicit Loop(Node& n)
      : n_(n),
        condition_(n.Function("cond")),
        body_(n.Function("body")),
        values_(n.operands()),
        results_(body_.Results()) {
    AsArguments(condition_, values_);
    AsArguments(body_, values_);
    if (results_.size() != values_.size() || condition_.Results().size() != 1) {
      Reject("the body or the condition has the wrong number of outputs");
    }
    for (int i = 0; i < std::ssize(values_); ++i) {
      roles_.push_back(Is(body_, results_[i], i) ? kInvariant : kCarried);
    }
  }

  Values Translate() && {
    if (condition_.Effects().empty()) trips_ = Trips(condition_.Results()[0], 0);
    if (trips_) {
      trips_ = n_.Op("Maximum", {*trips_, n_.Scalar(0, TL_INT64)});
      if (length() == 0) return values_;
      for (int i = 0; i < std::ssize(values_); ++i) CollectIfPossible(i);
    }
    ShapeBlankLists();
    if (trips_) {
      SendScan();
    } else {
      SendWhile();
    }
    return values_;
  }

 private:
  enum Role : uint8_t { kInvariant, kCarried, kCollected };

  static bool Is(const Body& function, Port port, int argument) {
    return function.Origin(port) == Port{Port::kArgument, argument};
  }

  // The number of trips, or -1 if it is not a constant.
  int64_t length() const { return trips_->is_concrete() ? trips_->Ints()[0] : -1; }

  static bool IsConstant(const Value& value, int64_t wanted) {
    return value.is_concrete() && value.size() == 1 &&
           value.Floats()[0] == static_cast<double>(wanted);
  }

  // The arguments that `roots` depend on.
  std::set<int> ArgumentsBehind(const Body& function, const Ports& roots) const {
    Body::Needs needs = function.Walk(roots);
    n_.allowance().CountOps(roots.size() + needs.nodes.size());
    return std::move(needs.arguments);
  }

  // The value at a port, if it is plainly the same on every trip.
  std::optional<Value> Unchanging(const Body& function, Port port) const {
    if (port.is_argument()) {
      return roles_[port.output] == kInvariant ? std::optional(values_[port.output]) : std::nullopt;
    }
    if (port.is_control() || function.TypeOf(port) != "Const") return std::nullopt;
    if (!ArgumentsBehind(function, {port}).empty()) return std::nullopt;
    return importer::Translate(function, {}, {port}, n_, n_.library(), n_.depth() + 1)[0];
  }

  // Whether a port is an integer argument to which each trip adds 1.
  bool IsCounter(Port port) const {
    if (!port.is_argument()) return false;
    const Value& start = values_[port.output];
    const Port next = body_.Origin(results_[port.output]);
    if (start.is_list || !IsSigned(start.dtype()) || start.shape().rank != 0) return false;
    if (body_.TypeOf(next) != "AddV2" && body_.TypeOf(next) != "Add") return false;
    const Ports terms = body_.InputsOf(next.node);
    if (terms.size() < 2 || !Is(body_, terms[0], port.output)) return false;
    const std::optional<Value> step = Unchanging(body_, body_.Origin(terms[1]));
    return step && IsConstant(*step, 1);
  }

  bool CountsTrips(Port port) const {
    return IsCounter(port) && IsConstant(values_[port.output], 0);
  }

  // For a condition of the form `counter < bound && ...`.
  std::optional<Value> Trips(Port port, int depth) const {
    port = condition_.Origin(port);
    const Ports terms = port.is_argument() ? Ports() : condition_.InputsOf(port.node);
    if (terms.size() != 2 || depth > 2) return std::nullopt;
    if (condition_.TypeOf(port) == "LogicalAnd") {
      const std::optional<Value> first = Trips(terms[0], depth + 1);
      const std::optional<Value> second = Trips(terms[1], depth + 1);
      return first && second ? std::optional(n_.Op("Minimum", {*first, *second})) : std::nullopt;
    }
    const Port counter = condition_.Origin(terms[0]);
    if (condition_.TypeOf(port) != "Less" || !IsCounter(counter)) return std::nullopt;
    const std::optional<Value> bound = Unchanging(condition_, condition_.Origin(terms[1]));
    if (!bound || bound->is_list || bound->shape().rank != 0) return std::nullopt;
    return n_.Op("Sub", {n_.Cast(*bound, TL_INT64), n_.Cast(values_[counter.output], TL_INT64)});
  }

  // A new list, to which each trip writes its own item, and which the body does not read.
  void CollectIfPossible(int index) {
    const Port write = body_.Origin(results_[index]);
    if (!values_[index].blank || body_.TypeOf(write) != "TensorListSetItem") return;
    const Ports operands = body_.InputsOf(write.node);
    if (operands.size() != 3 || operands[2].is_control() || !Is(body_, operands[0], index)) return;
    if (!CountsTrips(body_.Origin(operands[1]))) return;
    Ports roots = results_;
    roots[index] = operands[2];
    std::ranges::copy(body_.Effects(), std::back_inserter(roots));
    if (ArgumentsBehind(body_, roots).contains(index)) return;
    roles_[index] = kCollected;
    results_[index] = operands[2];
  }

  // A carry needs its shape before the loop. One trip ahead of the loop tells it; nothing uses
  // that trip's values, so it is not compiled.
  void ShapeBlankLists() {
    Values first;
    for (const int i : Having(kCarried)) {
      if (!values_[i].blank) continue;
      if (first.empty()) first = Call(n_, body_, values_, results_, n_);
      if (!first[i]) Refuse("a list is carried, and never written");
      values_[i] = AsList(n_.Op("ZerosLike", {first[i]}));
    }
  }

  std::vector<int> Having(Role role) const {
    std::vector<int> indices;
    for (int i = 0; i < std::ssize(roles_); ++i) {
      if (roles_[i] == role) indices.push_back(i);
    }
    return indices;
  }

  static Values Pick(const Values& values, const std::vector<int>& indices) {
    Values picked;
    for (const int index : indices) picked.push_back(values[index]);
    return picked;
  }

  // The carries become parameters, and the rest is captured.
  Values ArgumentsIn(const InnerTrace& inner) const {
    Values arguments = values_;
    for (const int i : Having(kCarried)) arguments[i] = inner.AddParameterLike(values_[i]);
    return arguments;
  }

  void TakeCarries(const std::vector<Tensor>& outputs) {
    auto output = outputs.begin();
    for (const int i : Having(kCarried)) {
      values_[i] = values_[i].is_list ? AsList(*output++) : Value(*output++);
    }
  }

  void SendWhile() {
    const InnerTrace test(n_, "condition");
    const Values verdict =
        Call(n_, condition_, ArgumentsIn(test), condition_.Results(), test.builder());
    const Owned<tl_function> condition = test.Finish({AsCondition(test.builder(), verdict[0])});
    const InnerTrace trip(n_, "body");
    const Values next = Call(n_, body_, ArgumentsIn(trip), results_, trip.builder());
    const Owned<tl_function> body = trip.Finish(Pick(next, Having(kCarried)));
    const Values carries = Pick(values_, Having(kCarried));
    std::vector<tl_tensor*> outputs(carries.size());
    Check(tl_while_loop_functions(n_.trace(), condition.get(), body.get(),
                                  HandlesOf(carries).data(), carries.size(), outputs.data()));
    TakeCarries(Adopt(outputs));
  }

  void SendScan() {
    const InnerTrace trip(n_, "body");
    Values arguments = ArgumentsIn(trip);
    Values xs;
    const auto scan = [&](const Value& stack) {
      xs.push_back(stack);
      const Dims dims = stack.shape().dims;
      return trip.AddParameter(stack.dtype(), Shape::Of({dims.begin() + 1, dims.end()}));
    };
    const int64_t count = length();
    // A length that is known only at run time is that of something to scan.
    if (count < 0) scan(n_.Iota(*trips_));
    const auto items =
        std::make_shared<ItemSource>([&](const Value& stack) -> std::optional<Value> {
          const auto is_it = [&](const Value& value) { return value.get() == stack.get(); };
          if (count < 0 || std::ranges::none_of(values_, is_it) || stack.dim(0) != count) return {};
          return scan(stack);
        });
    for (const int i : Having(kCarried)) {
      if (CountsTrips({Port::kArgument, i})) arguments[i].items = items;
    }
    const Values next = Call(n_, body_, arguments, results_, trip.builder());
    Values results = Pick(next, Having(kCarried));
    const size_t num_carries = results.size();
    std::ranges::copy(Pick(next, Having(kCollected)), std::back_inserter(results));
    const Owned<tl_function> body = trip.Finish(results);

    std::vector<tl_tensor*> handles(results.size());
    Check(tl_scan_function(
        n_.trace(), body.get(), HandlesOf(Pick(values_, Having(kCarried))).data(), num_carries,
        HandlesOf(xs).data(), xs.size(), count, false, handles.data(), handles.size()));
    const std::vector<Tensor> outputs = Adopt(handles);
    TakeCarries(outputs);
    size_t stack = num_carries;
    for (const int i : Having(kCollected)) values_[i] = Filled(*values_[i].blank, outputs[stack++]);
  }

  // A list may be longer than the loop.
  Value Filled(const Blank& blank, const Value& stack) const {
    if (length() >= 0 && IsConstant(blank.length, length())) return AsList(stack);
    const Value zeros = ZerosFor(n_, blank, n_.Slice(n_.ShapeOf(stack), 0, 1, INT64_MAX));
    return AsList(n_.Op("ScatterUpdate", {zeros, stack, n_.Iota(*trips_)}));
  }

  Node& n_;
  const Body& condition_;
  const Body& body_;
  Values values_;  // before the loop, and in the end after it
  Ports results_;  // of the body; for a list that is collected, its item
  std::vector<Role> roles_;
  std::optional<Value> trips_;
};

const DefineRules kLoopRules{
    {"While StatelessWhile",
     [](Node& n) -> Results {
       n.Pass({"output_shapes", "parallel_iterations"});
       return Loop(n).Translate();
     }},
};

}  // namespace
}  // namespace tapeline::graphdef::importer

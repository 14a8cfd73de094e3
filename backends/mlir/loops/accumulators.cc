#include "backends/mlir/loops/accumulators.h"

#include <algorithm>
#include <array>

namespace tapeline::compiler {
namespace {

constexpr int64_t kMostTermsInTurn = 128;

}  // namespace

Value Accumulators::Identity(int id) const {
  const Instruction& reduction = kernel_.code[id];
  return context_.builder.Constant(context_.VectorType(reduction.type), reduction.bits);
}

Value Accumulators::Combine(int id, Value a, Value b) const {
  if (mlirValueIsNull(a)) return b;
  const Instruction& reduction = kernel_.code[id];
  // Maximum tests its first operand for NaN, and the test need not wait for the running result.
  const std::array<Pack, 2> both = {
      {{&context_, reduction.type, {b}}, {&context_, reduction.type, {a}}}};
  return reduction.op->emit(both, reduction.type).parts[0];
}

void Accumulators::Add(int id, int vector, Value term, int count) {
  Builder& b = context_.builder;
  if (count < context_.width) {
    term = b.Pure("arith.select", {b.FirstLanes(context_.width, count), term, Identity(id)});
  }
  open_[id][vector] = Combine(id, open_[id][vector], term);
}

bool Accumulators::Rounds(int id) const {
  return kernel_.code[id].type.is_real() && kernel_.code[id].op->name == "Add";
}

Value Accumulators::Start(int id, Value total) const {
  return Rounds(id) ? Combine(id, Identity(id), total) : total;
}

Value Accumulators::Fold(int id, Values terms) const {
  // Taking from the front and adding to the back makes a balanced tree.
  for (size_t i = 0; i + 1 < terms.size(); i += 2)
    terms.push_back(Combine(id, terms[i], terms[i + 1]));
  return terms.back();
}

// Each step combines lanes that are `distance` apart. Half of its results would be duplicates, so
// it does the work of two vectors at once, until one is left.
Value Accumulators::ToLanes(int id, const Values& vectors, int rows) const {
  const int64_t run = std::ssize(vectors) / rows;
  Values left;
  for (auto first = vectors.begin(); first != vectors.end(); first += run) {
    left.push_back(Fold(id, {first, first + run}));
  }
  const int width = context_.width;
  Shape own(width);
  Shape partners(width);
  for (int distance = 1; distance < width; distance *= 2) {
    for (int lane = 0; lane < width; ++lane) {
      own[lane] = (lane & distance) == 0 ? lane : width + lane;
      partners[lane] = own[lane] ^ distance;
    }
    Values next;
    for (size_t i = 0; i < left.size(); i += 2) {
      const Value a = left[i];
      const Value b = left[std::min(i + 1, left.size() - 1)];
      next.push_back(Combine(id, context_.builder.Shuffle(a, b, own),
                             context_.builder.Shuffle(a, b, partners)));
    }
    left = std::move(next);
  }
  return Start(id, left[0]);
}

void Accumulators::Loop(const Index& begin, const Index& end, int64_t step, int64_t trips,
                        const std::function<void(const Index&)>& body) {
  if (trips == 1) return body(begin);
  const bool rounds =
      std::ranges::any_of(open_, [&](const auto& entry) { return Rounds(entry.first); });
  if (!rounds || trips <= kMostTermsInTurn) return ShortLoop(begin, end, step, body);
  const int64_t span = step * kMostTermsInTurn;
  Loop(begin, end, span, CeilDiv(trips, kMostTermsInTurn),
       [&](const Index& start) { ShortLoop(start, (start + span).AtMost(end), step, body); });
}

void Accumulators::ShortLoop(const Index& begin, const Index& end, int64_t step,
                             const std::function<void(const Index&)>& body) {
  Builder& b = context_.builder;
  const std::map<int, Values> before = open_;
  for (auto& [id, sums] : open_) std::ranges::fill(sums, Identity(id));
  Unflatten(b.For(begin.value(), end.value(), step, Flatten(), [&](Value i, const Values& sums) {
    Unflatten(sums);
    body({b, i});
    return Flatten();
  }));
  for (auto& [id, sums] : open_) {
    for (size_t part = 0; part < sums.size(); ++part) {
      sums[part] = Combine(id, before.at(id)[part], sums[part]);
    }
  }
}

Values Accumulators::Flatten() const {
  Values values;
  for (const auto& [id, sums] : open_) values.insert(values.end(), sums.begin(), sums.end());
  return values;
}

void Accumulators::Unflatten(const Values& values) {
  auto next = values.begin();
  for (auto& [id, sums] : open_) {
    for (Value& sum : sums) sum = *next++;
  }
}

}  // namespace tapeline::compiler

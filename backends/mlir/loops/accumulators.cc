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
  const std::array<Pack, 2> both = {
      {{&context_, reduction.type, {a}}, {&context_, reduction.type, {b}}}};
  return reduction.op->emit(both, reduction.type).parts[0];
}

void Accumulators::Add(int id, const Values& tile) {
  Builder& b = context_.builder;
  Values& sums = open_[id];
  for (size_t part = 0; part < tile.size(); ++part) {
    Value term = tile[part];
    if (context_.active[part] < context_.width) {
      const Value active = b.FirstLanes(context_.width, context_.active[part]);
      term = b.Pure("arith.select", {active, term, Identity(id)});
    }
    sums[part] = Combine(id, sums[part], term);
  }
}

Values Accumulators::Close(int id, int groups, bool strided) {
  const Values sums = std::move(open_.extract(id).mapped());
  const int size = parts_ / groups;
  Values results;
  for (int group = 0; group < groups; ++group) {
    Values terms;
    for (int i = 0; i < size; ++i)
      terms.push_back(sums[strided ? i * groups + group : group * size + i]);
    // Taking from the front and adding to the back makes a balanced tree.
    for (size_t i = 0; i + 1 < terms.size(); i += 2) {
      terms.push_back(Combine(id, terms[i], terms[i + 1]));
    }
    results.push_back(terms.back());
  }
  return results;
}

Values Accumulators::AcrossLanes(int id, Values vectors) const {
  std::vector<int64_t> partners(context_.width);
  for (int distance = context_.width / 2; distance > 0; distance /= 2) {
    for (int lane = 0; lane < context_.width; ++lane) partners[lane] = lane ^ distance;
    for (Value& vector : vectors) {
      vector = Combine(id, vector, context_.builder.Shuffle(vector, vector, partners));
    }
  }
  // The maximum of 0 and -0 is whichever comes last, so lanes can differ.
  if (kernel_.code[id].type.is_real() && kernel_.code[id].op->name != "Add") {
    std::ranges::fill(partners, 0);
    for (Value& vector : vectors) vector = context_.builder.Shuffle(vector, vector, partners);
  }
  return vectors;
}

void Accumulators::Loop(const Index& begin, const Index& end, int64_t step, int64_t trips,
                        const std::function<void(const Index&)>& body) {
  if (trips == 1) return body(begin);
  const bool rounds = std::ranges::any_of(open_, [&](const auto& entry) {
    return kernel_.code[entry.first].type.is_real() && kernel_.code[entry.first].op->name == "Add";
  });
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
    for (int part = 0; part < parts_; ++part) {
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
    sums.assign(next, next + parts_);
    next += parts_;
  }
}

}  // namespace tapeline::compiler

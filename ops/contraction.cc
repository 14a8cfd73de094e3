#include "ops/contraction.h"

#include <algorithm>
#include <limits>
#include <utility>
#include <vector>

#include "absl/algorithm/container.h"
#include "absl/strings/str_join.h"
#include "ops/math.h"
#include "ops/matrices.h"

namespace tapeline {
namespace {

// The number of labels, if it is not among them.
int AxisOf(DimSpan labels, int64_t label) {
  int axis = 0;
  while (axis < std::ssize(labels) && labels[axis] != label) ++axis;
  return axis;
}

bool Has(DimSpan labels, int64_t label) { return AxisOf(labels, label) < std::ssize(labels); }

template <typename Predicate>
Labels Filter(const Labels& labels, const Predicate& keep) {
  Labels kept;
  absl::c_copy_if(labels, std::back_inserter(kept), keep);
  return kept;
}

Dims Join(Dims first, DimSpan second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

// An operand or an intermediate product. It has no label twice, and no axis of size 1.
struct Term {
  Dims DimsOf(const Labels& some) const {
    Dims dims;
    for (const int64_t label : some) {
      dims.push_back(Has(labels, label) ? value.dim(AxisOf(labels, label)) : 1);
    }
    return dims;
  }

  // The value with its axes in this order, and with one of size 1 for each label that it lacks.
  Expr Arranged(const Labels& order) const {
    Dims perm;
    for (const int64_t label : order) {
      if (Has(labels, label)) perm.push_back(AxisOf(labels, label));
    }
    return Reshape(Transpose(value, perm), DimsOf(order));
  }

  Expr value;
  Labels labels;
};

// Drops the axes that broadcast, and takes the diagonal of those that share a label.
Term MakeTerm(const Expr& value, const Labels& labels) {
  Term term;
  Dims dims;
  for (int axis = 0; axis < value.rank(); ++axis) {
    if (value.dim(axis) == 1) continue;
    term.labels.push_back(labels[axis]);
    dims.push_back(value.dim(axis));
  }
  term.value = Reshape(value, dims);
  for (int axis = static_cast<int>(dims.size()) - 1; axis > 0; --axis) {
    const int twin = AxisOf(term.labels, term.labels[axis]);
    if (twin == axis) continue;
    // With the two side by side and merged, the diagonal is every (size + 1)th element.
    Dims perm;
    for (int other = 0; other < static_cast<int>(dims.size()); ++other) {
      if (other != axis) perm.push_back(other);
      if (other == twin) perm.push_back(axis);
    }
    const int64_t size = dims[axis];
    dims.erase(dims.begin() + axis);
    term.labels.erase(term.labels.begin() + axis);
    Dims merged = dims;
    merged[twin] = size * size;
    term.value =
        SliceAxis(Reshape(Transpose(term.value, perm), merged), twin, 0, size * size, size + 1);
  }
  return term;
}

Term SumAllBut(const Term& term, const Labels& needed) {
  const Labels kept = Filter(term.labels, [&](int64_t label) { return Has(needed, label); });
  if (kept.size() == term.labels.size()) return term;
  Dims axes;
  for (const int64_t label : term.labels) {
    if (!Has(kept, label)) axes.push_back(AxisOf(term.labels, label));
  }
  return {Cast(Call<"Sum">(term.value, axes), term.value.dtype()), kept};
}

// Every label of either term is needed later, or else in the other term.
Term Multiply(const Term& a, const Term& b, const Labels& needed) {
  const Labels shared = Filter(a.labels, [&](int64_t label) { return Has(b.labels, label); });
  const Labels batch = Filter(shared, [&](int64_t label) { return Has(needed, label); });
  const Labels summed = Filter(shared, [&](int64_t label) { return !Has(needed, label); });
  const Labels rows = Filter(a.labels, [&](int64_t label) { return !Has(shared, label); });
  const Labels columns = Filter(b.labels, [&](int64_t label) { return !Has(shared, label); });
  const Labels result = Join(Join(batch, rows), columns);

  // A product for each of many short dot products would be all overhead.
  const int64_t depth = NumElements(a.DimsOf(summed));
  if (summed.empty() || (rows.empty() && columns.empty() && !batch.empty() && depth < 128)) {
    const Labels all = Join(result, summed);
    return SumAllBut({a.Arranged(all) * b.Arranged(all), all}, needed);
  }
  const Dims batch_dims = a.DimsOf(batch), row_dims = a.DimsOf(rows);
  const Dims column_dims = b.DimsOf(columns);
  const Expr left = Reshape(a.Arranged(Join(Join(batch, rows), summed)),
                            Join(batch_dims, {NumElements(row_dims), depth}));
  const Expr right = Reshape(b.Arranged(Join(Join(batch, summed), columns)),
                             Join(batch_dims, {depth, NumElements(column_dims)}));
  return {Reshape(MatMul(left, right), Join(Join(batch_dims, row_dims), column_dims)), result};
}

// The labels of the output and of every term but two.
Labels NeededBesides(const std::vector<Term>& terms, size_t i, size_t j, Labels output) {
  for (size_t other = 0; other < terms.size(); ++other) {
    if (other != i && other != j) output = Join(std::move(output), terms[other].labels);
  }
  return output;
}

// The pair whose product takes the fewest multiplications.
std::pair<size_t, size_t> CheapestPair(const std::vector<Term>& terms) {
  std::pair<size_t, size_t> cheapest = {0, 1};
  double least = std::numeric_limits<double>::infinity();
  for (size_t j = 1; j < terms.size(); ++j) {
    for (size_t i = 0; i < j; ++i) {
      const Labels added =
          Filter(terms[j].labels, [&](int64_t label) { return !Has(terms[i].labels, label); });
      const double cost =
          static_cast<double>(terms[i].value.size()) * NumElements(terms[j].DimsOf(added));
      if (cost >= least) continue;
      least = cost;
      cheapest = {i, j};
    }
  }
  return cheapest;
}

// Whether two operands are labelled as MatMul takes them: "...ik,...kj->...ij".
bool IsMatMul(const Contraction& contraction, const Exprs& operands) {
  if (operands.size() != 2) return false;
  const DimSpan a = contraction.inputs[0], b = contraction.inputs[1], out = contraction.output;
  const size_t rank = out.size();
  if (rank < 2 || a.size() != rank || b.size() != rank) return false;
  const int64_t summed = a.back();
  return a.first(rank - 1) == out.first(rank - 1) && b.first(rank - 2) == out.first(rank - 2) &&
         b[rank - 2] == summed && b.back() == out.back() && !Has(out, summed) &&
         operands[0].dim(-1) == operands[1].dim(-2);
}

}  // namespace

absl::StatusOr<Shape> ContractedShape(const Contraction& contraction, TensorSpan operands) {
  Labels seen;
  Dims sizes;
  for (size_t i = 0; i < operands.size(); ++i) {
    const Labels& labels = contraction.inputs[i];
    for (int axis = 0; axis < operands[i]->rank(); ++axis) {
      const int64_t size = operands[i]->dim(axis);
      if (!Has(seen, labels[axis])) {
        seen.push_back(labels[axis]);
        sizes.push_back(1);
      }
      int64_t& known = sizes[AxisOf(seen, labels[axis])];
      const bool square = Compatible(size, operands[i]->dim(AxisOf(labels, labels[axis])));
      if (!square || (size != 1 && known != 1 && !Compatible(size, known))) {
        const auto describe = [](std::string* out, const Tensor* x) { *out += ToString(*x); };
        return InvalidArgument("axis ", axis, " of operand ", i, " should have size ", known,
                               ", among ", absl::StrJoin(operands, " and ", describe));
      }
      if (size != 1) known = known == 1 ? size : MoreKnown(known, size);
    }
  }
  Dims dims;
  for (const int64_t label : contraction.output) dims.push_back(sizes[AxisOf(seen, label)]);
  return Shape(std::move(dims));
}

Expr Contract(const Contraction& contraction, const Exprs& operands) {
  if (IsMatMul(contraction, operands)) return MatMul(operands[0], operands[1]);
  Builder& builder = operands[0].builder();
  std::vector<Term> terms;
  terms.reserve(operands.size());
  for (size_t i = 0; i < operands.size(); ++i) {
    terms.push_back(MakeTerm(Widen(operands[i]), contraction.inputs[i]));
  }
  for (size_t i = 0; i < terms.size(); ++i) {
    terms[i] = SumAllBut(terms[i], NeededBesides(terms, i, i, contraction.output));
  }
  while (terms.size() > 1 && builder.ok()) {
    const auto [i, j] = CheapestPair(terms);
    terms[i] = Multiply(terms[i], terms[j], NeededBesides(terms, i, j, contraction.output));
    terms.erase(terms.begin() + j);
  }
  return Cast(terms[0].Arranged(contraction.output), operands[0].dtype());
}

}  // namespace tapeline

// Einsum, Tensordot and Vecdot. Each only labels its operands' axes, and leaves the rest to
// Contract.

#include <algorithm>
#include <numeric>
#include <optional>

#include "absl/algorithm/container.h"
#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_split.h"
#include "ops/contraction.h"
#include "ops/expansion.h"
#include "ops/shape_rules.h"

namespace tapeline {
namespace {

// Choosing the order of the products takes time that grows with the cube of this.
constexpr size_t kMaxEinsumOperands = 64;

// Letters are their own labels. Axes that broadcast from the right are -1, -2 and so on.
Labels BroadcastLabels(int rank) {
  Labels labels(rank);
  std::iota(labels.begin(), labels.end(), -rank);
  return labels;
}

// The subscripts of one operand, or of the output.
struct Subscripts {
  Labels letters;
  std::optional<size_t> ellipsis;  // How many letters come before it.

  Labels Expand(int ellipsis_rank) const {
    Labels labels = letters;
    const Labels hidden = BroadcastLabels(ellipsis_rank);
    labels.insert(labels.begin() + ellipsis.value_or(0), hidden.begin(), hidden.end());
    return labels;
  }
};

absl::StatusOr<Subscripts> ParseSubscripts(absl::string_view text) {
  Subscripts subscripts;
  for (absl::string_view rest = text; !rest.empty();) {
    if (absl::ascii_isalpha(rest[0])) {
      subscripts.letters.push_back(rest[0]);
      rest.remove_prefix(1);
    } else if (rest[0] == ' ') {
      rest.remove_prefix(1);
    } else if (!subscripts.ellipsis && absl::ConsumePrefix(&rest, "...")) {
      subscripts.ellipsis = subscripts.letters.size();
    } else {
      return InvalidArgument("subscripts are letters and at most one '...', got '",
                             absl::CHexEscape(text), "'");
    }
  }
  return subscripts;
}

// Without an arrow, the output has the ellipsis and then the letters that appear once, in order.
Subscripts ImplicitOutput(const Labels& all) {
  Subscripts output = {{}, 0};
  for (int64_t letter = 'A'; letter <= 'z'; ++letter) {
    if (absl::c_count(all, letter) == 1) output.letters.push_back(letter);
  }
  return output;
}

absl::StatusOr<Contraction> LabelEinsum(const Op& op) {
  const absl::string_view equation = op.attr(0).as_string();
  const size_t arrow = equation.find("->");
  absl::InlinedVector<absl::string_view, 4> terms;
  for (const absl::string_view term : absl::StrSplit(equation.substr(0, arrow), ',')) {
    terms.push_back(term);
  }
  if (terms.size() != op.inputs.size()) {
    return InvalidArgument("the equation has subscripts for ", terms.size(), " operands, got ",
                           op.inputs.size());
  }
  if (terms.size() > kMaxEinsumOperands) {
    return InvalidArgument("takes at most ", kMaxEinsumOperands, " operands, got ", terms.size());
  }

  Contraction contraction;
  Labels all;
  int ellipsis_rank = 0;
  for (size_t i = 0; i < terms.size(); ++i) {
    TL_ASSIGN_OR_RETURN(const Subscripts subscripts, ParseSubscripts(terms[i]));
    const int64_t hidden = op.input(i).rank() - std::ssize(subscripts.letters);
    if (hidden < 0 || (hidden > 0 && !subscripts.ellipsis)) {
      return InvalidArgument("subscripts '", terms[i], "' do not fit ", ToString(op.input(i)));
    }
    ellipsis_rank = std::max<int>(ellipsis_rank, hidden);
    contraction.inputs.push_back(subscripts.Expand(hidden));
    all.insert(all.end(), subscripts.letters.begin(), subscripts.letters.end());
  }

  TL_ASSIGN_OR_RETURN(const Subscripts output, arrow == std::string::npos
                                                   ? ImplicitOutput(all)
                                                   : ParseSubscripts(equation.substr(arrow + 2)));
  for (const int64_t letter : output.letters) {
    if (absl::c_count(output.letters, letter) > 1 || absl::c_count(all, letter) == 0) {
      return InvalidArgument("output subscript '", std::string(1, static_cast<char>(letter)),
                             "' is repeated, or is in no operand");
    }
  }
  if (ellipsis_rank > 0 && !output.ellipsis) {
    return InvalidArgument("the operands have axes under '...', but the output has no '...'");
  }
  contraction.output = output.Expand(ellipsis_rank);
  return contraction;
}

// Unlike those of Einsum, these contracted axes do not broadcast.
absl::Status CheckContractible(const Op& op, int a_axis, int b_axis) {
  if (Compatible(op.input(0).dim(a_axis), op.input(1).dim(b_axis))) return absl::OkStatus();
  return InvalidArgument("axis ", a_axis, " of ", ToString(op.input(0)), " and axis ", b_axis,
                         " of ", ToString(op.input(1)), " differ in size");
}

absl::StatusOr<Contraction> LabelTensordot(const Op& op) {
  const int a_rank = op.input(0).rank(), b_rank = op.input(1).rank();
  const DimSpan a_axes = op.attr(0).as_ints(), b_axes = op.attr(1).as_ints();
  if (a_axes.size() != b_axes.size()) {
    return InvalidArgument("the axes ", ToString(a_axes), " and ", ToString(b_axes),
                           " differ in number");
  }
  TL_ASSIGN_OR_RETURN(const uint32_t a_summed, ResolveAxes(a_axes, a_rank));
  TL_RETURN_IF_ERROR(ResolveAxes(b_axes, b_rank).status());
  Labels a(a_rank), b(b_rank), output;
  std::iota(a.begin(), a.end(), 0);
  std::iota(b.begin(), b.end(), a_rank);
  for (size_t i = 0; i < a_axes.size(); ++i) {
    const int a_axis = *ResolveAxis(a_axes[i], a_rank), b_axis = *ResolveAxis(b_axes[i], b_rank);
    TL_RETURN_IF_ERROR(CheckContractible(op, a_axis, b_axis));
    b[b_axis] = a_axis;
  }
  absl::c_copy_if(a, std::back_inserter(output),
                  [&](int64_t axis) { return !(a_summed >> axis & 1); });
  absl::c_copy_if(b, std::back_inserter(output), [&](int64_t label) { return label >= a_rank; });
  return Contraction{{a, b}, output};
}

absl::StatusOr<Contraction> LabelVecdot(const Op& op) {
  constexpr int64_t kSummed = 0;
  Contraction contraction;
  int axes[2];
  for (int i = 0; i < 2; ++i) {
    TL_ASSIGN_OR_RETURN(axes[i], ResolveAxis(op.attr(0).as_int(), op.input(i).rank()));
    Labels labels = BroadcastLabels(op.input(i).rank() - 1);
    if (labels.size() > contraction.output.size()) contraction.output = labels;
    labels.insert(labels.begin() + axes[i], kSummed);
    contraction.inputs.push_back(std::move(labels));
  }
  TL_RETURN_IF_ERROR(CheckContractible(op, axes[0], axes[1]));
  return contraction;
}

using Labeller = absl::StatusOr<Contraction> (*)(const Op& op);

template <Labeller kLabel>
absl::Status Infer(const Op& op, Types& out) {
  if (op.inputs.empty()) return InvalidArgument("needs at least one operand");
  TL_RETURN_IF_ERROR(CheckSameDType(op.inputs, kNumbers));
  if (!absl::c_all_of(op.inputs, [](const Tensor* x) { return x->has_rank(); })) {
    return Give(out, op.input(0).dtype(), Shape::Unknown());
  }
  TL_ASSIGN_OR_RETURN(const Contraction contraction, kLabel(op));
  TL_ASSIGN_OR_RETURN(Shape shape, ContractedShape(contraction, op.inputs));
  return Give(out, op.input(0).dtype(), std::move(shape));
}

template <Labeller kLabel>
void Decompose(Expansion& e) {
  e.Return(Contract(*kLabel(e.op()), e.inputs()));
}

const DefineOps kEinsumOps{
    {.signature = "Einsum(operands[], equation: string)",
     .doc = "A sum of products in Einstein's notation, as in NumPy: \"bij,bjk->bik\". It takes "
            "'...', repeated subscripts and an implicit output, and axes of size 1 broadcast.",
     .infer = Infer<LabelEinsum>,
     .decompose = Decompose<LabelEinsum>},
    {.signature = "Tensordot(a, b, axes_a: int[], axes_b: int[])",
     .doc = "Sums products over pairs of axes. The result has the other axes of `a`, and then "
            "those of `b`.",
     .traits = kBilinear,
     .infer = Infer<LabelTensordot>,
     .decompose = Decompose<LabelTensordot>},
    {.signature = "Vecdot(a, b, axis: int = -1)",
     .doc = "Dot products along an axis of each operand. The other axes broadcast.",
     .traits = kBilinear,
     .infer = Infer<LabelVecdot>,
     .decompose = Decompose<LabelVecdot>},
};

}  // namespace
}  // namespace tapeline

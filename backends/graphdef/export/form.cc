#include "backends/graphdef/export/form.h"

#include <algorithm>

#include "absl/strings/str_split.h"

namespace tapeline::graphdef::exporter {
namespace {

struct Table {
  std::map<std::string, Form> forms;
  std::vector<const char*> always;
};

Table& TheTable() {
  static Table& table = *new Table;
  return table;
}

tl_dtype Widened(tl_dtype dtype, Widening widening) {
  if (widening >= kHalves && (dtype == TL_FLOAT16 || dtype == TL_BFLOAT16)) return TL_FLOAT32;
  if (widening < kValues || IsFloat(dtype)) return dtype;
  if (dtype == TL_UINT64) return widening == kBits ? TL_INT64 : dtype;
  return dtype == TL_UINT32 || dtype == TL_INT64 ? TL_INT64 : TL_INT32;
}

}  // namespace

Term Site::ShapeOf(size_t input) const {
  return symbol(input).is_static() ? graph.Vector(symbol(input).shape().dims)
                                   : exporter::ShapeOf(terms[input]);
}

Term Site::Dim(size_t input, int64_t axis) const {
  if (const int64_t dim = symbol(input).dim(axis); dim != TL_UNKNOWN_DIM) return graph.Int(dim);
  return Squeeze(Slice(ShapeOf(input), 0, axis, axis == -1 ? INT64_MAX : axis + 1), {0});
}

Term Site::Vector(const char* name) const {
  const auto found = varying.find(name);
  if (found == varying.end()) return graph.Vector(step.Ints(name));
  // The end of a slice may be too large to come back from a float.
  const Term limit = Like(found->second, 0x1p62);
  return Cast(Op("Rint", {Op("Maximum", {Op("Minimum", {found->second, limit}), -limit})}),
              TL_INT64);
}

Term Site::Int(const char* name) const {
  return varying.contains(name) ? Squeeze(Vector(name), {0}) : graph.Int(step.Int(name));
}

Term Site::ShapeOperand(size_t index) const {
  return index < terms.size() ? terms[index] : Vector("shape");
}

DefineForms::DefineForms(std::initializer_list<Form> forms) {
  for (const Form& form : forms) {
    for (const absl::string_view type : absl::StrSplit(form.types, ' ')) {
      const auto added = TheTable().forms.emplace(type, form).first;
      if (!form.needs_unknown_shapes) TheTable().always.push_back(added->first.c_str());
    }
  }
}

const Form* FindForm(const Step& step) {
  const auto found = TheTable().forms.find(step.type);
  if (found == TheTable().forms.end()) return nullptr;
  const bool is_static = std::ranges::all_of(step.inputs, &Tensor::is_static) &&
                         std::ranges::all_of(step.outputs, &Tensor::is_static);
  return found->second.needs_unknown_shapes && is_static ? nullptr : &found->second;
}

const std::vector<const char*>& TypesWithForms() { return TheTable().always; }

Terms Apply(const Form& form, Site site) {
  for (Term& term : site.terms) term = Cast(term, Widened(term.dtype, form.widening));
  Terms results = form.write(site).terms;
  for (size_t i = 0; i < results.size(); ++i) results[i] = Cast(results[i], site.result(i).dtype());
  return results;
}

}  // namespace tapeline::graphdef::exporter

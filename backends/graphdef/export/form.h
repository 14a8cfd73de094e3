// The table of forms: how each of the library's ops is written with TensorFlow's. A composite op
// that has none is expanded.
#pragma once

#include <initializer_list>
#include <vector>

#include "backends/graphdef/export/listing.h"
#include "backends/graphdef/export/terms.h"

namespace tapeline::graphdef::exporter {

class Writer;

// A step, with the terms that stand for its inputs.
struct Site {
  const Term& operator[](size_t index) const { return terms[index]; }
  // The symbol of an input, which tells what is known of its shape.
  const Tensor& symbol(size_t index) const { return step.inputs[index]; }
  const Tensor& result(size_t index = 0) const { return step.outputs[index]; }

  // These are constants where they can be.
  Term ShapeOf(size_t input) const;
  Term Dim(size_t input, int64_t axis) const;
  // An attribute as a vector of int64, or as a scalar, even if it depends on unknown dimensions.
  Term Vector(const char* name) const;
  Term Int(const char* name) const;
  // For an op whose shape is an attribute, or else its input at `index`.
  Term ShapeOperand(size_t index) const;

  const Step& step;
  Terms terms;
  Graph& graph;
  Writer& writer;
  // The values of the step's formulas, as float64 vectors.
  std::map<std::string, Term> varying;
};

// What a form gives: one term, or any number. They are cast to the dtypes of the step's outputs.
struct Results {
  Results(Term one) : terms{one} {}
  Results(Terms all) : terms(std::move(all)) {}
  Terms terms;
};

// TensorFlow computes little in the narrow and the unsigned types, so operands may be widened.
enum Widening : uint8_t {
  kAsTheyAre,
  // 16-bit floats become float32, which is how we compute them too.
  kHalves,
  // Besides, bools and integers become int32 or int64, which keeps their values, but for uint64.
  kValues,
  // Besides, uint64 becomes int64, for ops whose results wrap alike.
  kBits,
};

struct Form {
  // The types of op that it writes, separated by spaces.
  const char* types;
  Widening widening;
  Results (*write)(const Site& s);
  // For a form that is only a fallback: with known shapes, the op is expanded.
  bool needs_unknown_shapes = false;
};

// A constant of this type at namespace scope adds forms to the table.
struct DefineForms {
  DefineForms(std::initializer_list<Form> forms);
};

// Null if the step has none.
const Form* FindForm(const Step& step);
// The types that always have one.
const std::vector<const char*>& TypesWithForms();

// Widens the site's operands, and applies the form.
Terms Apply(const Form& form, Site site);

}  // namespace tapeline::graphdef::exporter

#include "gradients/rule.h"

#include <deque>

#include "gradients/added_rules.h"

namespace tapeline {
namespace {

constinit PerOp<const GradientRule*> standard_rules = {};

void Define(absl::string_view op_type, GradientRule rule) {
  static std::deque<GradientRule>& kept = *new std::deque<GradientRule>;
  SetStandardRule(InternOp(op_type), kept.emplace_back(std::move(rule)));
}

}  // namespace

DefineGradient::DefineGradient(absl::string_view op_type, std::initializer_list<Partial> partials,
                               RuleShapes shapes) {
  Define(op_type, {partials, {}, nullptr, shapes});
}

DefineJointGradient::DefineJointGradient(absl::string_view op_type, Joint joint,
                                         RuleShapes shapes) {
  Define(op_type, {{}, joint, nullptr, shapes});
}

DefineNotDifferentiable::DefineNotDifferentiable(std::initializer_list<const char*> op_types) {
  for (const char* op_type : op_types) Define(op_type, {});
}

void SetStandardRule(const OpDef& def, const GradientRule& rule) {
  standard_rules[def.index] = &rule;
}

const GradientRule* StandardRule(const OpDef& def) { return standard_rules[def.index]; }

ShapeArg Forward::ShapeOfSaved(const Saved& saved) const {
  return saved.is_static ? ShapeArg(DimsOf(saved)) : ShapeOf(Value(saved));
}

Expr Forward::ZerosLikeOutput(size_t index) const {
  return BroadcastTo(builder_.Scalar(0, output_dtype(index)), output_shape(index));
}

Expr Forward::Undeclared() const {
  return builder_.Fail(Blame(op_, absl::InternalError("its gradient reads an undeclared value")));
}

}  // namespace tapeline

#include "backends/mlir/emit/pack.h"

#include <array>

namespace tapeline::compiler {

MlirType LaneContext::ScalarType(Element element) const {
  if (element.is_real() && !element.is_half()) return builder.Float(element.bits());
  return builder.Integer(element == kBoolean ? 1 : element.bits());
}

MlirType LaneContext::VectorType(Element element) const {
  return Builder::Vector(width, ScalarType(element));
}

Pack Pack::Splat(uint64_t bits, Element element) const {
  return {context, element,
          Values(parts.size(), builder().Constant(context->VectorType(element), bits))};
}

Pack Pack::As(Element element) const {
  Pack result{context, element, parts};
  for (Value& part : result.parts) part = builder().Bitcast(part, context->ScalarType(element));
  return result;
}

Pack Each(std::string_view op, std::initializer_list<Pack> operands) {
  return Each(op, operands, std::rbegin(operands)->type);
}

Pack Each(std::string_view op, std::initializer_list<Pack> operands, Element result,
          const std::string& attributes) {
  const Pack& first = *operands.begin();
  Pack pack{first.context, result, {}};
  const MlirType type = first.context->VectorType(result);
  for (size_t part = 0; part < first.parts.size(); ++part) {
    Values values;
    for (const Pack& operand : operands) values.push_back(operand.parts[part]);
    pack.parts.push_back(first.builder().Pure(op, type, values, attributes));
  }
  return pack;
}

Pack Compare(Relation relation, const Pack& a, const Pack& b) {
  // The numbers of arith's predicates, in the order of Relation.
  constexpr std::array kReal = {1, 13, 4, 5};
  constexpr std::array kSigned = {0, 1, 2, 3};
  constexpr std::array kUnsigned = {0, 1, 6, 7};
  const bool is_real = a.type.is_real();
  const auto& predicates = is_real ? kReal : a.type.kind == Element::kSigned ? kSigned : kUnsigned;
  return Each(is_real ? "arith.cmpf" : "arith.cmpi", {a, b}, kBoolean,
              "predicate = " + std::to_string(predicates[static_cast<size_t>(relation)]));
}

Pack Choose(const Pack& mask, const Pack& if_true, const Pack& if_false) {
  return Each("arith.select", {mask, if_true.As(if_false.type), if_false});
}

}  // namespace tapeline::compiler

// Gradient rules, which are written as ops, and the table of the standard ones.
//
//   const DefineGradient kMul("Mul", {
//       {In(1), [](const Forward& f, const Expr& g) { return Chain(f.input(1), g); }},
//       {In(0), [](const Forward& f, const Expr& g) { return Chain(f.input(0), g); }}});
//
// A composite needs no rule: a tape differentiates its decomposition.
#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <vector>

#include "core/registry.h"
#include "ops/expr.h"

namespace tapeline {

// The values that a rule reads, which are all that a tape keeps. Types are always at hand.
using Reads = uint32_t;
constexpr Reads In(int index) { return Reads{1} << index; }  // In(15) stands for later ones too
constexpr Reads Out(int index = 0) { return Reads{1} << (16 + index); }
inline constexpr Reads kReadsNothing = 0;
inline constexpr Reads kReadsInputs = 0xffff;
inline constexpr Reads kReadsOutputs = 0xffff0000;

// What a tape kept of an input or an output.
struct Saved {
  TensorRef value;     // null unless it is read, or its shape is not static
  int32_t slot;        // where its gradient is gathered, or -1 if it has none
  uint32_t first_dim;  // in the tape's list of dimensions
  int8_t rank;
  DType dtype;
  bool is_static;
  bool needs_gradient;
};

// The forward op, as a rule sees it.
class Forward {
 public:
  Forward(Builder& builder, const Op& op, absl::Span<const Saved> inputs,
          absl::Span<const Saved> outputs, const int64_t* dims)
      : builder_(builder), op_(op), inputs_(inputs), outputs_(outputs), dims_(dims) {}

  Builder& builder() const { return builder_; }
  const Op& op() const { return op_; }  // without its inputs
  const Attr& attr(size_t index) const { return op_.attr(index); }
  AttrSpan attrs() const { return op_.attrs; }
  size_t num_inputs() const { return inputs_.size(); }
  size_t num_outputs() const { return outputs_.size(); }

  // Asking for a value that the rule does not declare is an error.
  Expr input(size_t index) const { return Value(inputs_[index]); }
  Expr output(size_t index = 0) const { return Value(outputs_[index]); }

  DType input_dtype(size_t index) const { return inputs_[index].dtype; }
  DType output_dtype(size_t index = 0) const { return outputs_[index].dtype; }
  // Static, unless the rule says that it takes any shape.
  DimSpan input_dims(size_t index) const { return DimsOf(inputs_[index]); }
  DimSpan output_dims(size_t index = 0) const { return DimsOf(outputs_[index]); }
  // For Reshape, BroadcastTo and SumTo, whether or not the shape is static.
  ShapeArg input_shape(size_t index) const { return ShapeOfSaved(inputs_[index]); }
  ShapeArg output_shape(size_t index = 0) const { return ShapeOfSaved(outputs_[index]); }

  Expr ZerosLikeOutput(size_t index) const;

  // Whether anyone asked for this input's gradient.
  bool needs(size_t index) const { return inputs_[index].needs_gradient; }

 private:
  Expr Value(const Saved& saved) const {
    return saved.value ? builder_.Borrow(saved.value.get()) : Undeclared();
  }
  DimSpan DimsOf(const Saved& saved) const {
    return {dims_ + saved.first_dim, static_cast<size_t>(std::max<int>(saved.rank, 0))};
  }
  ShapeArg ShapeOfSaved(const Saved& saved) const;
  Expr Undeclared() const;

  Builder& builder_;
  const Op& op_;
  absl::Span<const Saved> inputs_;
  absl::Span<const Saved> outputs_;
  const int64_t* dims_;
};

// The gradient of one input of an op with one output, given that output's gradient `g`. An empty
// Partial, or a result of Expr(), means that none flows.
//
// For an elementwise op this multiplies `g` by the partial derivative, so it serves forward mode
// too. The tape sums the result to the input's shape.
struct Partial {
  Reads reads = kReadsNothing;
  Expr (*apply)(const Forward& f, const Expr& g) = nullptr;
};

// All the inputs' gradients at once, for an op with several outputs, a list of inputs, or work to
// share. `output_grads` has Expr() for an output that was not used, though never for all of them.
// `input_grads` starts with Expr() for each input.
struct Joint {
  Reads reads = kReadsNothing;
  void (*apply)(const Forward& f, const Exprs& output_grads, Exprs& input_grads) = nullptr;
};

// Elementwise rules take any shape. Other rules see only static shapes unless they say so: for an
// op with unknown dimensions, the tape puts the rule off until they are known.
enum RuleShapes : uint8_t { kStaticShapes, kAnyShape };

// A joint rule that is made at run time, and has state.
class CustomRule : public Object {
 public:
  virtual Reads reads() const { return kReadsInputs | kReadsOutputs; }
  // The function that the rule is, if it was read from a file.
  virtual const Function* traced() const { return nullptr; }
  virtual absl::Status Apply(const Forward& f, const Exprs& output_grads,
                             Exprs& input_grads) const = 0;
};

// With none of its three forms, a rule marks its op as not differentiable.
struct GradientRule {
  std::vector<Partial> partials;
  Joint joint;
  Ref<const CustomRule> custom;
  RuleShapes shapes = kStaticShapes;

  bool stops_gradients() const { return partials.empty() && !joint.apply && !custom; }
};

// A constant of one of these types at namespace scope adds to the standard rules.
struct DefineGradient {
  DefineGradient(absl::string_view op_type, std::initializer_list<Partial> partials,
                 RuleShapes shapes = kStaticShapes);
};
struct DefineJointGradient {
  DefineJointGradient(absl::string_view op_type, Joint joint, RuleShapes shapes = kStaticShapes);
};
struct DefineNotDifferentiable {
  DefineNotDifferentiable(std::initializer_list<const char*> op_types);
};

// Null if the op has none.
const GradientRule* StandardRule(const OpDef& def);

// `partial * g`, but zero wherever `g` is zero, even if the partial is infinite or NaN.
inline Expr Chain(const Expr& partial, const Expr& g) { return Call<"MulNoNan">(partial, g); }

// The partial of an op that passes its gradient on unchanged.
inline constexpr Partial kPassThrough{kReadsNothing,
                                      [](const Forward&, const Expr& g) { return g; }};

}  // namespace tapeline

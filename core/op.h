// An operation, and the record that defines its type.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "core/attr.h"
#include "core/status.h"
#include "core/tensor.h"

namespace tapeline {

class Expansion;
class Profile;
struct OpDef;

// What an operation carries besides its meaning.
struct OpInfo {
  std::string name;
  bool is_named = false;  // by the user, and not by a tracer
  std::string file;
  int line = 0;
  std::vector<std::pair<std::string, Attr>> annotations;
};

// One use of an op type. It borrows all its parts.
struct Op {
  const OpDef* def;
  TensorSpan inputs;
  AttrSpan attrs;  // one for each attribute of the signature, in its order
  const OpInfo* info = nullptr;
  bool no_grad = false;        // no tape records it
  Profile* profile = nullptr;  // to be told of the work inside it

  Tensor& input(size_t index) const { return *inputs[index]; }
  const Attr& attr(size_t index) const { return attrs[index]; }
};

// Facts about an op type that passes ask for.
enum OpTrait : uint32_t {
  // Each output element depends on the matching elements of the inputs, which broadcast.
  kElementwise = 1 << 0,
  // Elementwise, with a bool result.
  kPredicate = 1 << 1,
  // Linear in its floating-point inputs together; or in each of the first two.
  kLinear = 1 << 2,
  kBilinear = 1 << 3,
  // May fail on some values, so it runs even if its result is not used.
  kCanFail = 1 << 4,
  kCanFailOnIntegers = 1 << 5,
  // Reads or changes something outside its operands, so it keeps its place in the program. A
  // composite with variable inputs is atomic.
  kStateful = 1 << 6,
  // Its first attribute is a shape, which its optional last input, an int64 vector, replaces.
  // Shape rules read it with ShapeOperand; kernels and decompositions only see the attribute.
  kShapeOperand = 1 << 7,
  // Variables among its list of inputs are passed as they are, and not read.
  kPassesVariables = 1 << 8,
  // Has no typed call, and is left out of the op reference.
  kInternal = 1 << 9,
  // A view or a constant: it takes no memory, and is better repeated than passed around.
  kFree = 1 << 10,
  // Stateful, with an effect outside the library. With no outputs, it may be put off.
  kExternal = 1 << 11,
};

using Types = absl::InlinedVector<TensorType, 3>;

// What the author of an op writes.
struct OpRecord {
  // Inputs, then attributes, then outputs if there is not exactly one:
  //   "Sum(x, axes: int[]?, keepdims: bool = false)"
  //   "TopK(x, k: int, axis: int = -1) -> values, indices"
  //   "AssignVariable(variable: var, value) -> ()"
  // Trailing inputs may be optional ("mask?"), or the last one a list ("xs[]"), as may the only
  // output. Attributes are string, int, float, bool, dtype, shape, tensor, function or opaque;
  // "[]" makes a list, and "?" allows none. Defaults are written as in JSON; a dtype's is its name.
  const char* signature;
  const char* doc;
  // The name in bindings, where the snake case of the type would not do.
  const char* alias = nullptr;
  uint32_t traits = 0;
  // The shape rule. It checks dtypes, shapes and attributes, and appends the outputs' types.
  // Dimensions and ranks may be unknown. The caller puts the op's name before an error.
  absl::Status (*infer)(const Op& op, Types& out) = nullptr;
  // Makes the op a composite. It is called after the shape rule has passed, with static shapes.
  void (*decompose)(Expansion& e) = nullptr;
  // The length of a list of outputs. It is called before the shape rule.
  size_t (*count_outputs)(const Op& op) = nullptr;
};

struct InputSpec {
  std::string name;
  bool is_optional = false;
  bool is_list = false;
  bool is_variable = false;
};

struct AttrSpec {
  std::string name;
  AttrKind kind = AttrKind::kNone;
  bool is_list = false;
  bool is_optional = false;
  std::string default_text;  // empty if there is no default
  Attr default_value;
};

// A record with its signature parsed. It lives as long as the process.
struct OpDef : OpRecord {
  std::string type;
  int index = 0;  // for tables that are indexed by op
  std::vector<InputSpec> inputs;
  std::vector<AttrSpec> attrs;
  std::vector<std::string> outputs;
  const Object* plugin = nullptr;  // what a plugin gave to define it

  bool Has(uint32_t any_of) const { return (traits & any_of) != 0; }
  bool is_defined() const { return signature != nullptr; }
};

inline size_t NumOutputs(const Op& op) {
  return op.def->count_outputs ? op.def->count_outputs(op) : op.def->outputs.size();
}

// Checks the number of inputs, and the kinds of the attributes, against the signature.
absl::Status CheckSignature(const Op& op);

// Runs the shape rule, and checks the sizes that it gives.
absl::Status InferTypes(const Op& op, Types& out);

// Whether the op may fail on some values, or has effects, in the functions that it holds too.
bool CanFail(const Op& op);
bool IsStateful(const Op& op);
// Whether the op has an external effect that cannot wait until a compiled call has succeeded.
bool CannotBeUndone(const Op& op);

// Puts the op's type before the message, and its name and location after.
[[gnu::cold]] absl::Status Blame(const Op& op, const absl::Status& status);
// Only the latter, for an error that already names an op.
[[gnu::cold]] absl::Status Locate(const OpInfo* info, const absl::Status& status);

}  // namespace tapeline

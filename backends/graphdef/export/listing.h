// A function as a list of steps that can be kept and walked, and the expansion of a composite op.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "backends/graphdef/export/size_formula.h"
#include "backends/graphdef/failure.h"
#include "backends/graphdef/tensor.h"
#include "tapeline/backend.h"

namespace tapeline::graphdef::exporter {

struct Listing;

struct InputAxis {
  bool operator==(const InputAxis&) const = default;

  size_t input;
  int64_t axis;
};

// One of the library's ops. Its inputs and outputs are symbols.
struct Step {
  // Whether an optional attribute is there.
  bool Has(const char* name) const { return attrs.contains(name); }
  bool Bool(const char* name) const;
  int64_t Int(const char* name) const;
  double Float(const char* name) const;
  std::string String(const char* name) const;
  // A list of integers, or a shape's dimensions.
  Dims Ints(const char* name) const;
  Tensor Constant(const char* name) const;
  tl_function* Function(const char* name) const;

  std::string type;
  std::string place;  // in the user's program, for errors
  std::vector<Tensor> inputs;
  std::vector<Tensor> outputs;
  std::map<std::string, Owned<tl_attr>> attrs;

  // Only in a listing for any size. These take the place of attributes, which the calls above then
  // refuse to read, and `parts` that of the whole step.
  std::map<std::string, std::vector<SizeFormula>> varying;
  std::map<std::string, std::shared_ptr<const Listing>> bodies;
  std::shared_ptr<const Listing> parts;
};

struct Listing {
  Listing() = default;
  Listing(const tl_backend_host& host, const tl_function* function);

  std::vector<std::string> input_names;
  std::vector<Tensor> inputs;
  std::vector<Step> steps;
  std::vector<Tensor> outputs;
  // Where each unknown of the steps' formulas can be read, if anywhere.
  std::vector<std::optional<InputAxis>> unknowns;
};

// Adds a parameter to a tracer for each shape, with the dtype of the example in its place.
std::vector<Tensor> ParametersLike(tl_context* tracer, const std::vector<Tensor>& examples,
                                   const std::vector<Shape>& shapes);

// The ops that define a step, but for those in `keep`. Gives none for a primitive, and for a
// composite whose definition needs shapes that are not known. `shapes` may stand in for the
// inputs'.
std::optional<Listing> Expand(const tl_backend_host& host, const Step& step,
                              const std::vector<const char*>& keep, std::vector<Shape> shapes = {});

[[noreturn]] void RefuseUnknownShapes();

}  // namespace tapeline::graphdef::exporter

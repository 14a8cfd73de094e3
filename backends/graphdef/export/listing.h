// A function as a list of steps that can be kept and walked, and the expansion of a composite op.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "backends/graphdef/failure.h"
#include "backends/graphdef/tensor.h"
#include "tapeline/backend.h"

namespace tapeline::graphdef::exporter {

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
};

struct Listing {
  Listing(const tl_backend_host& host, const tl_function* function);

  std::vector<std::string> input_names;
  std::vector<Tensor> inputs;
  std::vector<Step> steps;
  std::vector<Tensor> outputs;
};

// The ops that define a step, but for those in `keep`. Gives none for a primitive, and for a
// composite whose definition needs shapes that are not known.
std::optional<Listing> Expand(const tl_backend_host& host, const Step& step,
                              const std::vector<const char*>& keep);

}  // namespace tapeline::graphdef::exporter

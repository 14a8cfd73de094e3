// Which tensors of a graph become the function's parameters and outputs.
#pragma once

#include <string>
#include <vector>

#include "backends/graphdef/import/body.h"

namespace tapeline::graphdef::importer {

struct Signature {
  struct Input {
    std::string name;
    Port port;
    int type;  // TensorFlow's
    Shape shape;
  };

  std::vector<Input> inputs;
  std::vector<std::string> output_names;
  Ports outputs;  // with no names, perhaps a control edge

  std::set<Port> fed() const;
};

// Takes what the options name, and infers the rest.
Signature ChooseSignature(const GraphDef& graph, const Body& body, const tl_load_options& options);

}  // namespace tapeline::graphdef::importer

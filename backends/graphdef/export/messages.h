// Turns finished graphs into TensorFlow's messages. Nodes that nothing needs are left out.
#pragma once

#include <memory>
#include <string>

#include "backends/graphdef/export/graph.h"

namespace tapeline::graphdef {
class GraphDef;
}  // namespace tapeline::graphdef

namespace tapeline::graphdef::exporter {

class File {
 public:
  File();
  ~File();

  // Puts a function in the library, and gives its name there. Its inputs are its arguments.
  FunctionName AddFunction(const char* role, const Graph& body, const Terms& results);
  std::string Finish(const Graph& graph, const Terms& outputs, bool as_text);

 private:
  std::unique_ptr<GraphDef> message_;
};

}  // namespace tapeline::graphdef::exporter

// Counts the ops that a graph's outputs need, in its functions too, before any is translated.
#pragma once

#include <map>
#include <set>
#include <string>

#include "backends/graphdef/import/signature.h"

namespace tapeline::graphdef::importer {

class Survey {
 public:
  struct Uses {
    int64_t count = 0;
    std::string first;  // the name of a node
  };

  // Rejects functions that call themselves, or are nested too deep.
  Survey(const Body& graph, const Signature& signature, Library& library);

  const std::map<std::string, Uses>& ops() const { return ops_; }
  // A line for each op that is not supported, and then what can be done about them; or "".
  std::string Unsupported() const;

 private:
  void Visit(const Body& body, const Ports& roots, const std::set<Port>& fed);
  void VisitFunction(const std::string& name);

  Library& library_;
  std::map<std::string, Uses> ops_;
  std::map<std::string, Uses> unsupported_;
  std::set<std::string> seen_;
  std::set<std::string> open_;
};

}  // namespace tapeline::graphdef::importer

// The functions and host values that a graph's attributes refer to.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "backends/graphdef/attributes.h"
#include "backends/graphdef/graph.pb.h"
#include "backends/graphdef/names.h"
#include "tapeline/backend.h"

namespace tapeline::graphdef {

// Each function is written into the graph's library, and its handle is kept: an op that holds one
// has it compiled from a trace of its own, for the shapes that it meets.
class Library final : public Referents {
 public:
  Library(const tl_backend_host& host, GraphDef& graph) : host_(host), graph_(graph) {}

  tl_status* AddFunction(tl_function* function, std::string& name) override;
  tl_status* AddOpaque(const tl_attr* attr, uint32_t& number) override;
  tl_function* FindFunction(const std::string& name) const override;
  const tl_attr* FindOpaque(uint32_t number) const override;

 private:
  const tl_backend_host& host_;
  GraphDef& graph_;
  UniqueNames names_;
  std::unordered_map<std::string, Owned<tl_function>> functions_;
  std::unordered_map<const tl_function*, std::string> name_of_;
  std::vector<Owned<tl_attr>> opaques_;
};

}  // namespace tapeline::graphdef

// Attributes of every kind, to and from their messages.
#pragma once

#include <cstdint>
#include <string>

#include "backends/graphdef/graph.pb.h"
#include "backends/graphdef/handles.h"

namespace tapeline::graphdef {

// Holds what an attribute's message only refers to.
class Referents {
 public:
  // Puts the function in the graph's library, unless it is there, and gives its name there.
  virtual tl_status* AddFunction(tl_function* function, std::string& name) = 0;
  virtual tl_status* AddOpaque(const tl_attr* attr, uint32_t& number) = 0;
  // These give null, which the library refuses, for what was never added.
  virtual tl_function* FindFunction(const std::string& name) const = 0;
  virtual const tl_attr* FindOpaque(uint32_t number) const = 0;

 protected:
  ~Referents() = default;
};

tl_status* WriteAttr(const tl_attr* attr, Referents& referents, AttrValue& out);
tl_status* SetAttr(tl_op* op, const AttrEntry& attr, const Referents& referents);

}  // namespace tapeline::graphdef

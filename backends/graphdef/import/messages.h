// Reading TensorFlow's messages, which come from anywhere and are not trusted.
#pragma once

#include <string>
#include <string_view>

#include "backends/graphdef/graph.pb.h"
#include "backends/graphdef/import/builder.h"

namespace tapeline::graphdef::importer {

void ParseGraph(std::string_view contents, bool is_text, GraphDef& graph);

// Null if the node has no such attribute.
const AttrValue* FindAttr(const NodeDef& node, std::string_view name);

// Gives 0 for a type that the library does not have.
tl_dtype DTypeOrZero(int type);
// Refuses such a type.
tl_dtype SupportedDType(int type);
std::string DTypeName(int type);

Tensor ReadConstant(const TensorProto& tensor, Allowance& allowance);

// A name from a file, fit to be shown on one line.
std::string Shown(const std::string& name);

}  // namespace tapeline::graphdef::importer

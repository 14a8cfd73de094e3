// Reading a frozen TensorFlow graph as a function of the library's own ops.
#pragma once

#include <string>
#include <string_view>

#include "backends/graphdef/handles.h"

namespace tapeline::graphdef::importer {

Owned<tl_function> Load(std::string_view contents, bool is_text, const tl_load_options& options);

// Lists the inputs, the outputs, TensorFlow's ops, and those of them that are not supported.
std::string Summarize(std::string_view contents, bool is_text, const tl_load_options& options);

}  // namespace tapeline::graphdef::importer

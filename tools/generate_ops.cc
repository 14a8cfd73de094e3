// Writes what is made from the op table: the typed C and C++ calls, api.json and the op reference.
//
// usage: generate_ops FOLDER
#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "c_api/op_table.h"
#include "core/registry.h"
#include "tools/generate_cpp.h"

namespace tapeline {
namespace {

using absl::StrAppend;
using absl::StrCat;
using Defs = std::vector<const OpDef*>;

// One typed call: its parameters, and the TypedCall methods that pass them on.
struct Wrapper {
  std::string name;
  std::vector<std::string> parameters{"tl_context* ctx"};
  std::string steps;

  void Add(const std::string& declaration, const std::string& step) {
    if (!declaration.empty()) parameters.push_back(declaration);
    StrAppend(&steps, ".", step);
  }
  std::string Prototype() const {
    return StrCat("tl_status* ", name, "(", absl::StrJoin(parameters, ", "), ")");
  }
};

absl::Status AddAttr(const AttrSpec& spec, Wrapper& wrapper) {
  static constexpr const char* kTypes[] = {
      "", "const char*", "int64_t",      "double", "bool", "tl_dtype",
      "", "tl_tensor*",  "tl_function*", ""};
  const std::string type = kTypes[static_cast<int>(spec.kind)];
  const std::string& name = spec.name;
  if (spec.kind == AttrKind::kShape && !spec.is_list) {
    wrapper.Add(StrCat("const int64_t* ", name, ", int32_t ", name, "_rank"),
                StrCat("ShapeValue(", name, ", ", name, "_rank)"));
  } else if (spec.is_list && (spec.kind == AttrKind::kInt || spec.kind == AttrKind::kFloat)) {
    wrapper.Add(StrCat("const ", type, "* ", name, ", size_t num_", name),
                StrCat("List(", name, ", num_", name, ")"));
  } else if (spec.is_list || type.empty()) {
    return Unimplemented(wrapper.name, ": attribute '", name, "' has no C form");
  } else if (type.back() == '*') {
    wrapper.Add(StrCat(type, " ", name), StrCat("Value(", name, ")"));
  } else if (spec.is_optional) {
    wrapper.Add(StrCat("const ", type, "* ", name), StrCat("Value(", name, ")"));
  } else {
    wrapper.Add(StrCat(type, " ", name), StrCat("Value(&", name, ")"));
  }
  return absl::OkStatus();
}

// An op with a shape operand has two calls: one takes constants, and the dynamic one a tensor.
absl::StatusOr<Wrapper> MakeWrapper(const OpDef& def, bool is_dynamic) {
  Wrapper wrapper{.name = StrCat("tl_", BindingName(def), is_dynamic ? "_dynamic" : "")};
  for (const InputSpec& spec : def.inputs) {
    const std::string& name = spec.name;
    if (def.Has(kShapeOperand) && !is_dynamic && &spec == &def.inputs.back()) {
      wrapper.Add("", "NoInput()");
    } else if (spec.is_list) {
      wrapper.Add(StrCat("tl_tensor* const* ", name, ", size_t num_", name),
                  StrCat("Inputs(", name, ", num_", name, ")"));
    } else {
      wrapper.Add(StrCat(spec.is_variable ? "tl_variable* " : "tl_tensor* ", name),
                  StrCat("Input(", name, ")"));
    }
  }
  for (const AttrSpec& spec : def.attrs) {
    if (is_dynamic && &spec == def.attrs.data()) {
      wrapper.Add("", "Default()");
    } else {
      TL_RETURN_IF_ERROR(AddAttr(spec, wrapper));
    }
  }
  for (const std::string& name : def.outputs) wrapper.parameters.push_back("tl_tensor** " + name);
  if (def.count_outputs) {
    const std::string& name = def.outputs[0];
    wrapper.Add("size_t num_" + name, StrCat("Run(", name, ", num_", name, ")"));
  } else {
    wrapper.Add("", StrCat("Run({", absl::StrJoin(def.outputs, ", "), "})"));
  }
  return wrapper;
}

std::string Body(const OpDef& def, const Wrapper& wrapper) {
  const std::string op = StrCat("kOp<\"", def.type, "\">");
  std::vector<std::string> inputs;
  for (const InputSpec& spec : def.inputs) {
    if (!spec.is_list && !spec.is_optional && !spec.is_variable) inputs.push_back(spec.name);
  }
  if (inputs.size() == def.inputs.size() && def.attrs.empty() && def.outputs.size() == 1 &&
      !def.count_outputs) {
    return StrCat("CallPlain(", op, ", ctx, {", absl::StrJoin(inputs, ", "), "}, ", def.outputs[0],
                  ")");
  }
  return StrCat("TypedCall(", op, ", ctx)", wrapper.steps);
}

// Breaks text at the separator so that lines stay within 100 columns.
std::string Wrapped(absl::string_view text, absl::string_view separator, absl::string_view indent) {
  std::string wrapped;
  size_t line_start = 0;
  for (const absl::string_view word : absl::StrSplit(text, StrCat(separator, " "))) {
    if (!wrapped.empty()) {
      const bool fits = wrapped.size() - line_start + word.size() + 3 <= 100;
      StrAppend(&wrapped, separator, fits ? " " : "\n");
      if (!fits) line_start = wrapped.size();
      if (!fits) StrAppend(&wrapped, indent);
    }
    StrAppend(&wrapped, word);
  }
  return wrapped;
}

constexpr absl::string_view kHeaderStart =
    R"(/* A typed call for each op. Generated from the op table.
 *
 * Lists are a pointer and a count. An optional input or attribute is left out by passing NULL; for
 * `axes` that means all of them. A list of outputs is an array and the room in it. */
#ifndef TAPELINE_OPS_H_
#define TAPELINE_OPS_H_

#include "tapeline/base.h"
#include "tapeline/tensor.h"

#ifdef __cplusplus
extern "C" {
#endif
)";

constexpr absl::string_view kHeaderEnd = R"(
#ifdef __cplusplus
}
#endif

#endif /* TAPELINE_OPS_H_ */
)";

constexpr absl::string_view kSourceStart = R"(// Generated from the op table.
#include "tapeline/ops.h"

#include "c_api/typed_call.h"

using namespace tapeline;
)";

constexpr absl::string_view kReferenceStart = R"(# Op reference

This page is generated from the op table. Each op has a typed C call in `<tapeline/ops.h>`, and can
be run by its type through `tl_op_new`.

A signature lists inputs, then attributes with their kinds, then outputs if there is not exactly one.
`?` marks what may be left out, and `[]` a list. An op with a `dims?` input takes its shape either as
the attribute or, through the `_dynamic` call, as an int64 vector. A composite is defined by the ops
that it decomposes into.

| Signature | C call | Meaning | Composite | Gradient |
|---|---|---|---|---|
)";

// A file that has not changed is left alone, so that what includes it is not built again.
absl::Status Write(const std::filesystem::path& path, const std::string& text) {
  std::stringstream old;
  old << std::ifstream(path).rdbuf();
  if (old.str() == text) return absl::OkStatus();
  std::filesystem::create_directories(path.parent_path());
  if (std::ofstream(path) << text << std::flush) return absl::OkStatus();
  return Error(absl::StatusCode::kUnavailable, "cannot write ", path.string());
}

absl::Status Generate(const std::filesystem::path& folder) {
  TL_ASSIGN_OR_RETURN(const Defs defs, AllOps());
  std::string header(kHeaderStart);
  std::string source(kSourceStart);
  std::string reference(kReferenceStart);
  for (const OpDef* def : defs) {
    if (def->Has(kInternal)) continue;
    StrAppend(&header, "\n", Wrapped(StrCat("/* ", def->doc, " */"), "", " * "), "\n");
    for (const bool is_dynamic : {false, true}) {
      if (is_dynamic && !def->Has(kShapeOperand)) continue;
      TL_ASSIGN_OR_RETURN(const Wrapper wrapper, MakeWrapper(*def, is_dynamic));
      StrAppend(&header, Wrapped(wrapper.Prototype(), ",", "    "), ";\n");
      StrAppend(&source, "\n", wrapper.Prototype(), " {\n  return ", Body(*def, wrapper), ";\n}\n");
    }
    StrAppend(&reference, "| `", def->signature, "` | `tl_", BindingName(*def), "` | ",
              absl::StrReplaceAll(def->doc, {{"|", "\\|"}}), " | ", def->decompose ? "yes" : "",
              " | ", GradientKind(*def), " |\n");
  }
  TL_RETURN_IF_ERROR(Write(folder / "include/tapeline/ops.h", StrCat(header, kHeaderEnd)));
  TL_RETURN_IF_ERROR(Write(folder / "include/tapeline/cpp/ops.hpp", CppOpsHeader(defs)));
  TL_RETURN_IF_ERROR(Write(folder / "ops.cc", source));
  TL_RETURN_IF_ERROR(Write(folder / "api.json", OpTableJson(defs)));
  return Write(folder / "ops.md", reference);
}

}  // namespace
}  // namespace tapeline

int main(int argc, char** argv) try {
  const absl::Status status = argc == 2 ? tapeline::Generate(argv[1])
                                        : absl::InvalidArgumentError("usage: generate_ops FOLDER");
  if (!status.ok()) std::cerr << status.message() << "\n";
  return status.ok() ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << "\n";
  return 1;
}

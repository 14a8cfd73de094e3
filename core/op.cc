#include "core/op.h"

#include <algorithm>

#include "core/annotations.h"
#include "core/function.h"

namespace tapeline {
namespace {

std::string Describe(AttrKind kind, bool is_list) {
  return absl::StrCat(is_list ? "a list of " : "", Name(kind));
}

absl::Status CheckInputs(const Op& op) {
  const std::vector<InputSpec>& specs = op.def->inputs;
  const size_t given = op.inputs.size();
  if (given > specs.size() && (specs.empty() || !specs.back().is_list)) {
    return InvalidArgument("takes at most ", specs.size(), " inputs, and was given ", given);
  }
  if (given < specs.size() && !specs[given].is_optional && !specs[given].is_list) {
    return InvalidArgument("input '", specs[given].name, "' is missing");
  }
  for (size_t i = 0; i < given; ++i) {
    const InputSpec& spec = specs[std::min(i, specs.size() - 1)];
    if (spec.is_variable && !op.input(i).is_variable()) {
      return InvalidArgument("input '", spec.name, "' must be a variable, not a tensor");
    }
  }
  return absl::OkStatus();
}

bool AnyFunction(const Op& op, bool (Function::*has)() const) {
  return std::ranges::any_of(op.attrs, [&](const Attr& attr) {
    return attr.kind() == AttrKind::kFunction && !attr.is_list() && (attr.as_function().*has)();
  });
}

}  // namespace

absl::Status CheckSignature(const Op& op) {
  if (absl::Status status = CheckInputs(op); !status.ok()) return Blame(op, status);
  for (size_t i = 0; i < op.attrs.size(); ++i) {
    const AttrSpec& spec = op.def->attrs[i];
    const Attr& attr = op.attrs[i];
    if (attr.is_none()) {
      if (spec.is_optional) continue;
      return Blame(op, InvalidArgument("attribute '", spec.name, "' is missing"));
    }
    if (attr.kind() != spec.kind || attr.is_list() != spec.is_list) {
      return Blame(op, InvalidArgument("attribute '", spec.name, "' must be ",
                                       Describe(spec.kind, spec.is_list), ", not ",
                                       Describe(attr.kind(), attr.is_list())));
    }
  }
  return absl::OkStatus();
}

absl::Status InferTypes(const Op& op, Types& out) {
  absl::Status status = op.def->infer(op, out);
  for (const TensorType& type : out) {
    if (status.ok()) status = CheckDims(type.shape.dims, /*allow_unknown=*/true);
  }
  if (status.ok() && out.size() != NumOutputs(op)) {
    status = absl::InternalError("the shape rule gave the wrong number of outputs");
  }
  return status.ok() ? status : Blame(op, status);
}

bool CanFail(const Op& op) {
  return op.def->Has(kCanFail) ||
         (op.def->Has(kCanFailOnIntegers) && !IsFloat(op.input(0).dtype())) ||
         AnyFunction(op, &Function::can_fail);
}

bool IsStateful(const Op& op) {
  return op.def->Has(kStateful) || AnyFunction(op, &Function::is_stateful);
}

bool CannotBeUndone(const Op& op) {
  return (op.def->Has(kExternal) && NumOutputs(op) > 0) || AnyFunction(op, &Function::is_external);
}

absl::Status Blame(const Op& op, const absl::Status& status) {
  absl::string_view type = op.def->type;
  if (op.info) {
    for (const auto& [name, value] : op.info->annotations) {
      if (name == kPartOf && value.kind() == AttrKind::kString && !value.is_list()) {
        type = value.as_string();
      }
    }
  }
  return Locate(op.info, Error(status.code(), type, ": ", status.message()));
}

absl::Status Locate(const OpInfo* info, const absl::Status& status) {
  if (!info) return status;
  std::string message(status.message());
  if (info->is_named) absl::StrAppend(&message, " (in op '", info->name, "')");
  if (!info->file.empty()) absl::StrAppend(&message, " (at ", info->file, ":", info->line, ")");
  return {status.code(), message};
}

}  // namespace tapeline

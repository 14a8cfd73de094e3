// Checking the definition of a plugin's op, and adding it to the tables.
#include <algorithm>
#include <set>

#include "absl/strings/ascii.h"
#include "c_api/host_rule.h"
#include "c_api/op_handle.h"
#include "c_api/plugins/plugin_op.h"
#include "core/added_ops.h"
#include "core/signature.h"
#include "gradients/added_rules.h"
#include "ops/shape_rules.h"

struct tl_output_types {
  tapeline::Types& types;
};

namespace tapeline {
namespace {

constexpr std::pair<tl_op_traits, uint32_t> kTraits[] = {{TL_OP_ELEMENTWISE, kElementwise},
                                                         {TL_OP_LINEAR, kLinear},
                                                         {TL_OP_BILINEAR, kBilinear},
                                                         {TL_OP_CAN_FAIL, kCanFail},
                                                         {TL_OP_EXTERNAL, kStateful | kExternal},
                                                         {TL_OP_NOT_DIFFERENTIABLE, 0}};

absl::Status Infer(const Op& op, Types& out) {
  const tl_op_definition& callbacks = PluginOp::Of(*op.def).callbacks;
  const tl_op lent{op};
  tl_output_types types{out};
  TL_RETURN_IF_ERROR(Import(callbacks.shape_function(callbacks.user_data, &lent, &types)));
  if (op.def->Has(kElementwise) && out.size() == 1) {
    TL_ASSIGN_OR_RETURN(out[0].shape, BroadcastAll(op.inputs));
  }
  if (std::ranges::all_of(op.inputs, &Tensor::is_static) &&
      !std::ranges::all_of(out, &Shape::IsStatic, &TensorType::shape)) {
    return InvalidArgument("the shape rule left a shape unknown, though the inputs' are known");
  }
  return absl::OkStatus();
}

// An error is found again when the op runs.
size_t CountOutputs(const Op& op) {
  Types types;
  return Infer(op, types).ok() ? types.size() : 0;
}

bool IsIdentifier(absl::string_view name) {
  const auto is_part = [](char c) { return absl::ascii_isalnum(c) || c == '_'; };
  return !name.empty() && absl::ascii_isalpha(name[0]) && std::ranges::all_of(name, is_part);
}

// The parser trusts the library's own records, so what it lets pass is refused here.
absl::Status CheckParsed(const OpDef& def) {
  const absl::string_view text = def.signature;
  const absl::string_view rest = text.substr(std::min(text.find(')'), text.size()));
  if (text.find('(') == text.npos || rest.empty() ||
      (absl::StripAsciiWhitespace(rest) != ")" && rest.find("->") == rest.npos)) {
    return InvalidArgument("a signature has the form 'Type(inputs, attributes) -> outputs'");
  }
  std::vector<std::string> names = def.outputs;
  for (size_t i = 0; i < def.inputs.size(); ++i) {
    const InputSpec& input = def.inputs[i];
    names.push_back(input.name);
    if (input.is_variable) return InvalidArgument("an input cannot be a variable");
    if (i + 1 == def.inputs.size()) continue;
    if (input.is_list) return InvalidArgument("only the last input can be a list");
    if (input.is_optional && !def.inputs[i + 1].is_optional) {
      return InvalidArgument("only trailing inputs can be optional");
    }
  }
  for (const AttrSpec& attr : def.attrs) {
    names.push_back(attr.name);
    if (attr.kind > AttrKind::kTensor) {
      return InvalidArgument("an attribute cannot be of the kind ", Name(attr.kind));
    }
  }
  if (def.count_outputs && def.outputs.size() > 1) {
    return InvalidArgument("only a sole output can be a list");
  }
  if (std::set(names.begin(), names.end()).size() < names.size()) {
    return InvalidArgument("a name is used twice");
  }
  names.push_back(def.type);
  for (const std::string& name : names) {
    if (!IsIdentifier(name)) return InvalidArgument("'", name, "' is not a name");
  }
  return absl::OkStatus();
}

absl::Status CheckTraits(const OpDef& def, const tl_op_definition& given) {
  if (def.Has(kElementwise) && (def.outputs.size() != 1 || def.count_outputs ||
                                def.inputs.empty() || def.inputs.size() > kMaxElementwiseInputs ||
                                def.inputs.front().is_optional || def.inputs.back().is_list)) {
    return InvalidArgument("an elementwise op has one output, and from 1 to ",
                           kMaxElementwiseInputs, " inputs that are not a list");
  }
  if (def.Has(kBilinear) && def.inputs.size() < 2) {
    return InvalidArgument("a bilinear op has at least two inputs");
  }
  if (given.partial_function && !def.Has(kElementwise)) {
    return InvalidArgument("only an elementwise op can have a partial_function");
  }
  const bool forms[] = {given.gradient_function != nullptr, given.partial_function != nullptr,
                        (given.traits & TL_OP_NOT_DIFFERENTIABLE) != 0};
  if (std::ranges::count(forms, true) <= 1) return absl::OkStatus();
  return InvalidArgument("give only one of gradient_function, partial_function and ",
                         "TL_OP_NOT_DIFFERENTIABLE");
}

absl::StatusOr<OpDef> Define(const PluginOp& plugin) {
  const tl_op_definition& definition = plugin.callbacks;
  TL_REQUIRE(definition.shape_function);
  TL_REQUIRE(definition.kernel_function);
  OpDef def;
  def.type = std::string(SignatureType(plugin.signature));
  def.signature = plugin.signature.c_str();
  def.doc = plugin.doc.c_str();
  def.infer = Infer;
  def.plugin = &plugin;
  if (absl::StripAsciiWhitespace(plugin.signature).back() == ']') def.count_outputs = CountOutputs;
  tl_op_traits unknown = definition.traits;
  for (const auto& [given, trait] : kTraits) {
    if ((definition.traits & given) != 0) def.traits |= trait;
    unknown &= ~given;
  }
  if (unknown != 0) return Unimplemented("this version of the library has no trait ", unknown);
  TL_RETURN_IF_ERROR(ParseSignature(def));
  TL_RETURN_IF_ERROR(CheckParsed(def));
  TL_RETURN_IF_ERROR(CheckTraits(def, definition));
  return def;
}

absl::Status Add(Ref<PluginOp> plugin) {
  TL_ASSIGN_OR_RETURN(OpDef def, Define(*plugin));
  const tl_op_definition& given = plugin->callbacks;
  GradientRule& rule = plugin->rule;
  if (given.gradient_function) rule.custom = HostRule(given.gradient_function, plugin->user_data);
  if (given.partial_function) rule.partials = PluginPartials();
  const bool has_rule = !rule.stops_gradients() || (given.traits & TL_OP_NOT_DIFFERENTIABLE) != 0;
  return AddOp(std::move(def), [&](const OpDef& added) {
    internal::kernels[added.index] =
        added.Has(kElementwise) ? &kElementwisePluginKernel : &kPluginKernel;
    if (has_rule) SetStandardRule(added, rule);
    plugin->Retain();
  });
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_output_types_add(tl_output_types* outputs, tl_dtype dtype, const int64_t* dims,
                               int32_t rank) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(outputs);
    TL_ASSIGN_OR_RETURN(Types added, ToTypes(&dtype, &rank, dims, 1, /*allow_unknown=*/true));
    outputs->types.push_back(std::move(added[0]));
    return absl::OkStatus();
  });
}

tl_status* tl_op_register(const tl_op_definition* definition) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(definition);
    // In another version, not even the destructor can be found.
    if (definition->interface_version != TL_OP_INTERFACE_VERSION) {
      return FailedPrecondition("the op has version ", definition->interface_version,
                                " of the op interface, and the library has version ",
                                TL_OP_INTERFACE_VERSION);
    }
    TL_ASSIGN_OR_RETURN(const tl_op_definition given, ReadOptions(definition));
    UserData owned(given.user_data, given.destructor);
    TL_REQUIRE(given.signature);
    if (SignatureType(given.signature).empty()) return InvalidArgument("the op has no type");
    const auto plugin = MakeRef<PluginOp>();
    plugin->callbacks = given;
    plugin->user_data = MakeRef<SharedUserData>(std::move(owned));
    plugin->signature = given.signature;
    plugin->doc = given.doc ? given.doc : "";
    absl::Status status = Add(plugin);
    if (status.ok()) return status;
    return Error(status.code(), "cannot register '", given.signature, "': ", status.message());
  });
}

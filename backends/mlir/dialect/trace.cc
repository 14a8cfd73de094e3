#include "backends/mlir/dialect/trace.h"

#include "backends/mlir/dialect/attributes.h"
#include "backends/mlir/dialect/types.h"
#include "mlir-c/BuiltinAttributes.h"
#include "mlir-c/BuiltinTypes.h"
#include "tapeline/function.h"

namespace tapeline::compiler {
namespace {

FunctionWriter& WriterOf(void* writer) { return *static_cast<FunctionWriter*>(writer); }

// Whether the name is only the op's type and a count.
bool SaysNothing(std::string_view name, std::string_view type) {
  return name.starts_with(type) && name.find_first_not_of("_0123456789", type.size()) == name.npos;
}

// The op's name, around its place in the user's program. MLIR looks each name up among all the
// others, which slows a long trace down.
MlirLocation LocationOf(MlirContext context, const tl_op* op) {
  int32_t line = 0;
  const std::string_view file = tl_op_location(op, &line);
  const MlirLocation place = file.empty() ? mlirLocationUnknownGet(context)
                                          : mlirLocationFileLineColGet(context, Ref(file), line, 0);
  const std::string_view name = tl_op_name(op);
  return SaysNothing(name, tl_op_type(op)) ? place : mlirLocationNameGet(context, Ref(name), place);
}

}  // namespace

const tl_trace_sink FunctionWriter::kSink = {
    .struct_size = sizeof(tl_trace_sink),
    .add_input =
        [](void* writer, const char* name, tl_tensor* symbol) {
          return Guard([&] {
            WriterOf(writer).AddInput(name, symbol);
            return absl::OkStatus();
          });
        },
    .add_op =
        [](void* writer, const tl_op* op, tl_tensor* const* outputs, size_t count) {
          return Guard([&] { return WriterOf(writer).AddOp(op, {outputs, count}); });
        },
    .finish =
        [](void* writer, tl_tensor* const* outputs, size_t count) {
          return Guard([&] { return WriterOf(writer).Finish({outputs, count}); });
        },
};

FunctionWriter::FunctionWriter(Trace& trace, std::string_view name)
    : trace_(trace), symbol_(name), body_(mlirBlockCreate(0, nullptr, nullptr)) {
  for (size_t n = trace.bodies_.size(); !trace.bodies_.try_emplace(symbol_, body_).second; ++n) {
    symbol_ = std::string(name) + '_' + std::to_string(n);
  }
}

FunctionWriter::~FunctionWriter() {
  if (!finished_) mlirBlockDestroy(body_);
}

void FunctionWriter::AddInput(const char* name, tl_tensor* symbol) {
  const MlirContext context = trace_.context();
  values_[tl_tensor_id(symbol)] =
      mlirBlockAddArgument(body_, TypeOf(context, symbol), mlirLocationUnknownGet(context));
  const MlirNamedAttribute named = Named("tl.name", mlirStringAttrGet(context, Ref(name)));
  input_attributes_.push_back(mlirDictionaryAttrGet(context, 1, &named));
}

absl::Status FunctionWriter::AddOp(const tl_op* op, std::span<tl_tensor* const> outputs) {
  const MlirContext context = trace_.context();
  std::vector<MlirValue> operands(tl_op_num_inputs(op));
  for (size_t i = 0; i < operands.size(); ++i) {
    TL_ASSIGN_OR_RETURN(operands[i], Find(tl_op_input(op, i)));
  }
  std::vector<MlirType> types;
  for (tl_tensor* output : outputs) types.push_back(TypeOf(context, output));

  std::vector<MlirNamedAttribute> attributes;
  std::vector<std::pair<std::string, OwnedAttr>> copies;
  for (size_t i = 0; i < tl_op_num_attrs(op); ++i) {
    const tl_attr* attr = tl_op_attr(op, i);
    if (tl_attr_get_kind(attr) == TL_ATTR_NONE) continue;
    tl_attr* copy = nullptr;
    TL_RETURN_IF_ERROR(Check(tl_attr_copy(attr, &copy)));
    copies.emplace_back(tl_op_attr_name(op, i), OwnedAttr(copy));
    TL_ASSIGN_OR_RETURN(
        const MlirAttribute attribute,
        ToMlir(context, attr, [&](tl_function* function) { return trace_.SymbolOf(function); }));
    attributes.push_back(Named(copies.back().first, attribute));
  }
  if (tl_op_is_no_grad(op)) attributes.push_back(Named("tl.no_grad", mlirUnitAttrGet(context)));

  const MlirOperation added = CreateOperation(std::string(kDialectPrefix) + tl_op_type(op),
                                              LocationOf(context, op), types, operands, attributes);
  mlirBlockAppendOwnedOperation(body_, added);
  if (!copies.empty()) trace_.attributes_[added.ptr] = std::move(copies);
  for (intptr_t i = 0; i < std::ssize(outputs); ++i) {
    values_[tl_tensor_id(outputs[i])] = mlirOperationGetResult(added, i);
  }
  return absl::OkStatus();
}

absl::Status FunctionWriter::Finish(std::span<tl_tensor* const> outputs) {
  std::vector<MlirValue> results(outputs.size());
  for (size_t i = 0; i < results.size(); ++i) {
    TL_ASSIGN_OR_RETURN(results[i], Find(outputs[i]));
  }
  const MlirAttribute inputs =
      mlirArrayAttrGet(trace_.context(), std::ssize(input_attributes_), input_attributes_.data());
  finished_ = true;
  AppendFunction(trace_.module_.get(), symbol_, body_, results, {Named("arg_attrs", inputs)});
  values_.Reset();
  return absl::OkStatus();
}

absl::StatusOr<MlirValue> FunctionWriter::Find(const tl_tensor* symbol) const {
  const auto value = values_.find(tl_tensor_id(symbol));
  if (value == values_.end()) return absl::InternalError("a tensor is not part of the MLIR trace");
  return value->second;
}

absl::StatusOr<std::string> Trace::SymbolOf(tl_function* function) {
  if (const auto known = functions_.find(function); known != functions_.end()) return known->second;
  FunctionWriter writer(*this, tl_function_name(function));
  TL_RETURN_IF_ERROR(Check(host->send_function(function, &FunctionWriter::kSink, &writer)));
  return functions_[function] = writer.symbol();
}

MlirBlock Trace::BodyOf(MlirOperation op, std::string_view attribute) const {
  const MlirAttribute symbol = mlirOperationGetAttributeByName(op, Ref(attribute));
  return bodies_.find(View(mlirFlatSymbolRefAttrGetValue(symbol)))->second;
}

absl::StatusOr<OwnedOp> Trace::Rebuild(MlirOperation op, tl_context* context) const {
  tl_op* created = nullptr;
  TL_RETURN_IF_ERROR(Check(tl_op_new(context, std::string(TypeName(op)).c_str(), &created)));
  OwnedOp rebuilt(created);
  MlirLocation place = mlirOperationGetLocation(op);
  if (mlirLocationIsAName(place)) place = mlirLocationNameGetChildLoc(place);
  if (mlirLocationIsAFileLineColRange(place)) {
    const std::string file(View(mlirIdentifierStr(mlirLocationFileLineColRangeGetFilename(place))));
    TL_RETURN_IF_ERROR(Check(tl_op_set_location(created, file.c_str(),
                                                mlirLocationFileLineColRangeGetStartLine(place))));
  }
  if (const auto copies = attributes_.find(op.ptr); copies != attributes_.end()) {
    for (const auto& [name, attr] : copies->second) {
      TL_RETURN_IF_ERROR(Check(tl_op_set_attr(created, name.c_str(), attr.get())));
    }
  }
  return rebuilt;
}

std::string_view TypeName(MlirOperation op) {
  return View(mlirIdentifierStr(mlirOperationGetName(op))).substr(kDialectPrefix.size());
}

void AppendFunction(MlirModule module, std::string_view symbol, MlirBlock body,
                    std::span<const MlirValue> results,
                    std::vector<MlirNamedAttribute> attributes) {
  const MlirContext context = mlirModuleGetContext(module);
  const MlirLocation nowhere = mlirLocationUnknownGet(context);
  mlirBlockAppendOwnedOperation(body, CreateOperation("func.return", nowhere, {}, results, {}));
  const std::vector<MlirType> inputs = TypesOf(ArgumentsOf(body));
  const std::vector<MlirType> outputs = TypesOf(results);
  const MlirType type = mlirFunctionTypeGet(context, std::ssize(inputs), inputs.data(),
                                            std::ssize(outputs), outputs.data());
  attributes.push_back(Named("sym_name", mlirStringAttrGet(context, Ref(symbol))));
  attributes.push_back(Named("function_type", mlirTypeAttrGet(type)));
  const MlirRegion region = mlirRegionCreate();
  mlirRegionAppendOwnedBlock(region, body);
  mlirBlockAppendOwnedOperation(
      mlirModuleGetBody(module),
      CreateOperation("func.func", nowhere, {}, {}, attributes, {&region, 1}));
}

}  // namespace tapeline::compiler

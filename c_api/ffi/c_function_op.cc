// A C function as an elementwise op. This is a plugin like any other.
#include <algorithm>
#include <bit>
#include <cstring>

#include "c_api/ffi/c_signature.h"
#include "c_api/op_handle.h"
#include "c_api/plugins/plugin_op.h"
#include "tapeline/ffi.h"

namespace tapeline {
namespace {

constexpr int64_t kElementsPerTask = 2048;

struct CFunction;

// The operands of one run of the kernel.
struct Work {
  const CFunction& function;
  char* inputs[kMaxElementwiseInputs];
  char* output;
  int64_t size;
};

using Loop = void (*)(const Work& work, int64_t begin, int64_t end);

struct CFunction {
  tl_c_function_op given;
  UserData user_data;
  CSignature signature;
  Loop loop = nullptr;
};

void CallThroughLibffi(const Work& work, int64_t begin, int64_t end) {
  static_assert(std::endian::native == std::endian::little, "a result is its register's low bytes");
  const CSignature& signature = work.function.signature;
  const size_t result_size = signature.result().layout->size;
  for (int64_t i = begin; i < end; ++i) {
    void* arguments[kMaxElementwiseInputs];
    for (size_t k = 0; k < signature.arguments().size(); ++k) {
      arguments[k] = work.inputs[k] + i * signature.arguments()[k].layout->size;
    }
    CResult result;
    ffi_call(signature.cif(), work.function.given.function, &result, arguments);
    std::memcpy(work.output + i * result_size, &result, result_size);
  }
}

template <typename T, size_t>
using Repeated = T;

template <typename T, size_t... kIndex>
void CallDirectly(const Work& work, int64_t begin, int64_t end) {
  const auto call = reinterpret_cast<T (*)(Repeated<T, kIndex>...)>(work.function.given.function);
  T* const output = reinterpret_cast<T*>(work.output);
  for (int64_t i = begin; i < end; ++i) {
    output[i] = call(reinterpret_cast<const T*>(work.inputs[kIndex])[i]...);
  }
}

template <typename T>
constexpr Loop kDirectLoops[] = {CallDirectly<T, 0>, CallDirectly<T, 0, 1>,
                                 CallDirectly<T, 0, 1, 2>};

// libffi takes longer to make a call than most of libm does to answer it.
Loop LoopFor(const CSignature& signature) {
  const DType dtype = signature.result().dtype;
  const size_t count = signature.arguments().size();
  const auto is_alike = [&](const CType& type) { return type.dtype == dtype; };
  if (!IsFloat(dtype) || count > std::size(kDirectLoops<float>) ||
      !std::ranges::all_of(signature.arguments(), is_alike)) {
    return CallThroughLibffi;
  }
  return (dtype == DType::kFloat32 ? kDirectLoops<float> : kDirectLoops<double>)[count - 1];
}

tl_status* CheckDTypes(void* user_data, const tl_op* op, tl_output_types* outputs) {
  const CSignature& signature = static_cast<const CFunction*>(user_data)->signature;
  for (size_t i = 0; i < signature.arguments().size(); ++i) {
    const DType wanted = signature.arguments()[i].dtype;
    const Tensor& input = op->op.input(i);
    if (input.dtype() == wanted) continue;
    return Export(
        InvalidArgument("input ", i, " must be ", Name(wanted), ", not ", ToString(input)));
  }
  return tl_output_types_add(outputs, Index(signature.result().dtype), nullptr, TL_UNKNOWN_RANK);
}

void RunTask(void* user_data, int64_t task) {
  const Work& work = *static_cast<const Work*>(user_data);
  const int64_t begin = task * kElementsPerTask;
  work.function.loop(work, begin, std::min(begin + kElementsPerTask, work.size));
}

tl_status* RunKernel(void* user_data, const tl_kernel_call* call) {
  const tl_buffer* output = tl_kernel_output(call, 0);
  Work work{.function = *static_cast<const CFunction*>(user_data),
            .output = static_cast<char*>(tl_buffer_data(output)),
            .size = tl_buffer_size(output)};
  for (size_t i = 0; i < tl_kernel_num_inputs(call); ++i) {
    work.inputs[i] = static_cast<char*>(tl_buffer_data(tl_kernel_input(call, i)));
  }
  if (work.function.given.parallel && work.size > kElementsPerTask) {
    tl_kernel_parallel_for(call, (work.size - 1) / kElementsPerTask + 1, RunTask, &work);
  } else {
    work.function.loop(work, 0, work.size);
  }
  return nullptr;
}

tl_status* ForwardPartial(void* user_data, tl_context* ctx, const tl_op* op, tl_tensor* output,
                          size_t index, tl_tensor** derivative) {
  const tl_c_function_op& given = static_cast<const CFunction*>(user_data)->given;
  return given.partial_function(given.user_data, ctx, op, output, index, derivative);
}

absl::Status ParseScalars(absl::string_view text, CSignature& signature) {
  TL_RETURN_IF_ERROR(signature.Parse(text));
  const auto is_scalar = [](const CType& type) { return type.role == CType::kValue; };
  if (is_scalar(signature.result()) && !signature.arguments().empty() &&
      std::ranges::all_of(signature.arguments(), is_scalar)) {
    return absl::OkStatus();
  }
  return InvalidArgument("an op needs a scalar result, and one or more scalar arguments");
}

}  // namespace
}  // namespace tapeline

using namespace tapeline;

tl_status* tl_op_register_c_function(const tl_c_function_op* definition) {
  return Guard([&]() -> absl::Status {
    TL_REQUIRE(definition);
    TL_ASSIGN_OR_RETURN(const tl_c_function_op given, ReadOptions(definition));
    UserData owned(given.user_data, given.destructor);
    TL_REQUIRE(given.type);
    TL_REQUIRE(given.function);
    TL_REQUIRE(given.signature);
    std::unique_ptr<CFunction> function(new CFunction{given, std::move(owned)});
    if (const absl::Status status = ParseScalars(given.signature, function->signature);
        !status.ok()) {
      return InvalidArgument("bad signature '", given.signature, "': ", status.message());
    }
    if (absl::string_view(given.type).find_first_of("()") != absl::string_view::npos) {
      return InvalidArgument("'", given.type, "' is not a name");
    }
    function->loop = LoopFor(function->signature);
    std::string signature = absl::StrCat(given.type, "(x0");
    for (size_t i = 1; i < function->signature.arguments().size(); ++i) {
      absl::StrAppend(&signature, ", x", i);
    }
    signature += ')';
    const std::string doc = absl::StrCat("A C function of the type ", given.signature, ".");
    const tl_op_definition op{
        .struct_size = sizeof(op),
        .interface_version = TL_OP_INTERFACE_VERSION,
        .traits = TL_OP_ELEMENTWISE,
        .signature = signature.c_str(),
        .doc = doc.c_str(),
        .shape_function = CheckDTypes,
        .kernel_function = RunKernel,
        .partial_function = given.partial_function ? ForwardPartial : nullptr,
        .user_data = function.release(),
        .destructor = [](void* refused) { delete static_cast<CFunction*>(refused); }};
    return Import(tl_op_register(&op));
  });
}

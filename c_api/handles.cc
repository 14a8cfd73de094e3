#include "c_api/handles.h"

#include <algorithm>
#include <cstring>

namespace tapeline {

absl::StatusOr<TensorSpan> UnwrapAll(tl_tensor* const* tensors, size_t count, const char* name) {
  if (!tensors && count > 0) return InvalidArgument("'", name, "' is NULL");
  for (size_t i = 0; i < count; ++i) {
    if (!tensors[i]) return InvalidArgument("entry ", i, " of '", name, "' is NULL");
  }
  return TensorSpan(reinterpret_cast<Tensor* const*>(tensors), count);
}

absl::Status CheckNesting(const Context& parent) {
  constexpr int kMaxDepth = 256;
  int depth = 0;
  for (const Context* context = &parent; context; context = context->parent()) ++depth;
  if (depth < kMaxDepth) return absl::OkStatus();
  return InvalidArgument("contexts can be nested only ", kMaxDepth, " deep");
}

absl::StatusOr<DType> ToDType(tl_dtype dtype) {
  if (!IsDType(dtype)) return InvalidArgument(dtype, " is not a dtype");
  return static_cast<DType>(dtype);
}

absl::StatusOr<Shape> ToShape(const int64_t* dims, int32_t rank, bool allow_unknown) {
  if (allow_unknown && rank == kUnknownRank) return Shape::Unknown();
  if (rank < 0) return InvalidArgument("rank ", rank, " is negative");
  if (rank > 0) TL_REQUIRE(dims);
  const DimSpan list(dims, rank);
  TL_RETURN_IF_ERROR(CheckDims(list, allow_unknown));
  return Shape(list);
}

absl::StatusOr<Types> ToTypes(const tl_dtype* dtypes, const int32_t* ranks, const int64_t* dims,
                              size_t count, bool allow_unknown) {
  TL_REQUIRE_ARRAY(dtypes, count);
  TL_REQUIRE_ARRAY(ranks, count);
  Types types;
  for (size_t i = 0; i < count; ++i) {
    TL_ASSIGN_OR_RETURN(const DType dtype, ToDType(dtypes[i]));
    TL_ASSIGN_OR_RETURN(Shape shape, ToShape(dims, ranks[i], allow_unknown));
    dims += shape.dims.size();
    types.push_back({dtype, std::move(shape)});
  }
  return types;
}

void DeliverAll(const Context& context, absl::Span<TensorRef> results, tl_tensor** out) {
  if (!context.pool()) {
    for (TensorRef& result : results) *out++ = Wrap(result.Leak());
    return;
  }
  const TensorPointers pointers = Borrow(results);
  for (TensorRef& result : results) Deliver(context, std::move(result));
  std::copy_n(Wrap(pointers), pointers.size(), out);
}

absl::Status RunInto(const Context& context, size_t count, tl_tensor** out, size_t room,
                     absl::FunctionRef<absl::Status(TensorRef* results)> call) {
  if (!out && room > 0) return InvalidArgument("the output pointer is NULL");
  if (room < count) {
    return InvalidArgument("there are ", count, " outputs, but room for only ", room);
  }
  TensorRefs results(count);
  TL_RETURN_IF_ERROR(call(results.data()));
  DeliverAll(context, absl::MakeSpan(results), out);
  return absl::OkStatus();
}

absl::StatusOr<TensorRefs> TakeOutputs(Context& context, absl::Span<tl_tensor* const> outputs) {
  TensorRefs taken;
  for (tl_tensor* output : outputs) {
    if (!output) return InvalidArgument("the callback did not set output ", taken.size());
    TL_ASSIGN_OR_RETURN(taken.emplace_back(), ValueOf(context, *Unwrap(output)));
  }
  return taken;
}

absl::Status CopyOptions(const void* given, void* options, size_t size) {
  if (!given) return absl::OkStatus();
  const size_t given_size = *static_cast<const size_t*>(given);
  constexpr size_t kLargestStruct = 4096;
  if (given_size < sizeof(size_t) || given_size > kLargestStruct) {
    return InvalidArgument("struct_size is ", given_size, "; set it to the size of the struct");
  }
  const char* bytes = static_cast<const char*>(given);
  if (std::any_of(bytes + std::min(size, given_size), bytes + given_size, std::identity())) {
    return Unimplemented("the struct sets a field that this version of the library does not have");
  }
  std::memcpy(options, given, std::min(size, given_size));
  return absl::OkStatus();
}

}  // namespace tapeline

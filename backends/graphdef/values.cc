#include "backends/graphdef/values.h"

#include <string>
#include <utility>

namespace tapeline::graphdef {
namespace {

constexpr std::pair<tl_dtype, DataType> kDTypes[] = {
    {TL_BOOL, DT_BOOL},      {TL_INT8, DT_INT8},         {TL_INT16, DT_INT16},
    {TL_INT32, DT_INT32},    {TL_INT64, DT_INT64},       {TL_UINT8, DT_UINT8},
    {TL_UINT16, DT_UINT16},  {TL_UINT32, DT_UINT32},     {TL_UINT64, DT_UINT64},
    {TL_FLOAT16, DT_HALF},   {TL_BFLOAT16, DT_BFLOAT16}, {TL_FLOAT32, DT_FLOAT},
    {TL_FLOAT64, DT_DOUBLE},
};

}  // namespace

DataType WriteDType(tl_dtype dtype) {
  for (const auto& [ours, theirs] : kDTypes) {
    if (ours == dtype) return theirs;
  }
  return DT_INVALID;
}

tl_dtype ReadDType(int type) {
  for (const auto& [ours, theirs] : kDTypes) {
    if (theirs == type) return ours;
  }
  return 0;
}

void WriteShape(const int64_t* dims, int32_t rank, TensorShapeProto& out) {
  out.set_unknown_rank(rank == TL_UNKNOWN_RANK);
  for (int32_t axis = 0; axis < rank; ++axis) out.add_dim()->set_size(dims[axis]);
}

void WriteShapeOf(const tl_tensor* tensor, TensorShapeProto& out) {
  WriteShape(tl_tensor_dims(tensor), tl_tensor_rank(tensor), out);
}

Shape ReadShape(const TensorShapeProto& shape) {
  Shape result;
  if (shape.unknown_rank()) return result;
  result.rank = shape.dim_size();
  for (const TensorShapeProto::Dim& dim : shape.dim()) result.dims.push_back(dim.size());
  return result;
}

tl_status* WriteTensor(const tl_tensor* tensor, TensorProto& out) {
  const tl_dtype dtype = tl_tensor_dtype(tensor);
  out.set_dtype(WriteDType(dtype));
  WriteShapeOf(tensor, *out.mutable_tensor_shape());
  std::string& content = *out.mutable_tensor_content();
  content.resize(tl_tensor_size(tensor) * tl_dtype_size(dtype));
  return tl_tensor_read(tensor, content.data(), content.size());
}

tl_status* ReadTensor(const TensorProto& tensor, Owned<tl_tensor>& out) {
  const Shape shape = ReadShape(tensor.tensor_shape());
  const std::string& content = tensor.tensor_content();
  tl_tensor* made = nullptr;
  TL_TRY(tl_tensor_new(nullptr, ReadDType(tensor.dtype()), shape.dims.data(), shape.rank,
                       content.data(), content.size(), &made));
  out.reset(made);
  return nullptr;
}

}  // namespace tapeline::graphdef

// Dtypes, shapes and tensors, to and from their messages.
#pragma once

#include <cstdint>
#include <vector>

#include "backends/graphdef/graph.pb.h"
#include "backends/graphdef/tensor.h"

namespace tapeline::graphdef {

DataType WriteDType(tl_dtype dtype);
// Gives 0, which the library refuses, for a type that it does not have.
tl_dtype ReadDType(int type);

void WriteShape(const int64_t* dims, int32_t rank, TensorShapeProto& out);
void WriteShapeOf(const tl_tensor* tensor, TensorShapeProto& out);
Shape ReadShape(const TensorShapeProto& shape);

tl_status* WriteTensor(const tl_tensor* tensor, TensorProto& out);
tl_status* ReadTensor(const TensorProto& tensor, Owned<tl_tensor>& out);

}  // namespace tapeline::graphdef

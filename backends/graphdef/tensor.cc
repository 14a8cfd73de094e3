#include "backends/graphdef/tensor.h"

#include <algorithm>
#include <numeric>

#include "backends/graphdef/failure.h"

namespace tapeline::graphdef {
namespace {

// No op has nearly so many, and a file may claim billions.
constexpr size_t kMaxOutputs = 1 << 16;

template <typename T>
Tensor FromElements(std::span<const T> elements, const Dims& dims, tl_dtype dtype) {
  return Tensor(Make<tl_tensor>(tl_tensor_new, nullptr, dtype, dims.data(),
                                static_cast<int32_t>(dims.size()), elements.data(),
                                elements.size_bytes()));
}

template <typename T>
std::vector<T> ElementsOf(const Tensor& tensor) {
  std::vector<T> elements(std::max<int64_t>(tensor.size(), 0));
  Check(tl_tensor_read(tensor.get(), elements.data(), elements.size() * sizeof(T)));
  return elements;
}

}  // namespace

bool Shape::is_static() const {
  return has_rank() && std::ranges::count(dims, TL_UNKNOWN_DIM) == 0;
}

Dims Sequence(int64_t begin, int64_t end) {
  Dims numbers(std::max<int64_t>(end - begin, 0));
  std::iota(numbers.begin(), numbers.end(), begin);
  return numbers;
}

Tensor Tensor::Of(std::span<const int64_t> elements, const Dims& dims, tl_dtype dtype) {
  return FromElements(elements, dims, TL_INT64).Cast(dtype);
}

Tensor Tensor::Of(std::span<const double> elements, const Dims& dims, tl_dtype dtype) {
  return FromElements(elements, dims, TL_FLOAT64).Cast(dtype);
}

Tensor Tensor::Cast(tl_dtype to) const {
  return to == dtype() ? *this : Tensor(Make<tl_tensor>(tl_cast, Calculator(), get(), to));
}

Shape Tensor::shape() const {
  const int64_t* dims = tl_tensor_dims(get());
  return has_rank() ? Shape::Of({dims, dims + rank()}) : Shape();
}

int64_t Tensor::rank() const {
  if (!has_rank()) Refuse("the rank of an operand must be known");
  return tl_tensor_rank(get());
}

int64_t Tensor::Axis(int64_t axis) const {
  if (axis < -rank() || axis >= rank()) Reject("there is no axis ", axis, " at rank ", rank());
  return axis < 0 ? axis + rank() : axis;
}

Dims Tensor::Ints() const { return ElementsOf<int64_t>(Cast(TL_INT64)); }
std::vector<double> Tensor::Floats() const { return ElementsOf<double>(Cast(TL_FLOAT64)); }

std::vector<Tensor> Adopt(const std::vector<tl_tensor*>& handles) {
  std::vector<Tensor> tensors;
  tensors.reserve(handles.size());
  for (tl_tensor* handle : handles) tensors.emplace_back(Owned<tl_tensor>(handle));
  return tensors;
}

std::vector<Tensor> RunOp(tl_op* op) {
  size_t count = 0;
  Check(tl_op_num_outputs(op, &count));
  if (count > kMaxOutputs) Reject("an op may have ", kMaxOutputs, " outputs, not ", count);
  std::vector<tl_tensor*> outputs(count);
  Check(tl_op_execute(op, outputs.data(), &count));
  return Adopt(outputs);
}

tl_context* Calculator() {
  static tl_context* const kContext = Make<tl_context>(tl_eager_new, nullptr).release();
  return kContext;
}

}  // namespace tapeline::graphdef

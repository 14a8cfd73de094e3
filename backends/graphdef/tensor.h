// The library's tensors as values that can be copied, and their shapes.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "backends/graphdef/handles.h"

namespace tapeline::graphdef {

using Dims = std::vector<int64_t>;

struct Shape {
  Dims dims;
  int32_t rank = TL_UNKNOWN_RANK;

  static Shape Of(const Dims& dims) { return {dims, static_cast<int32_t>(dims.size())}; }
  bool has_rank() const { return rank != TL_UNKNOWN_RANK; }
  bool is_static() const;
};

inline bool IsFloat(tl_dtype dtype) { return dtype >= TL_FLOAT16; }
inline bool IsSigned(tl_dtype dtype) { return dtype >= TL_INT8 && dtype <= TL_INT64; }
inline bool IsInteger(tl_dtype dtype) { return dtype >= TL_INT8 && dtype <= TL_UINT64; }

// The numbers from `begin` up to `end`.
Dims Sequence(int64_t begin, int64_t end);

class Tensor {
 public:
  Tensor() = default;
  explicit Tensor(Owned<tl_tensor> handle) : handle_(std::move(handle)) {}
  static Tensor Share(tl_tensor* lent) { return Tensor(Owned<tl_tensor>(tl_tensor_retain(lent))); }
  Tensor(const Tensor& other) : handle_(tl_tensor_retain(other.get())) {}
  Tensor(Tensor&&) = default;
  Tensor& operator=(Tensor other) noexcept {
    handle_ = std::move(other.handle_);
    return *this;
  }

  // A concrete tensor of these elements, converted as by Cast.
  static Tensor Of(std::span<const int64_t> elements, const Dims& dims, tl_dtype dtype = TL_INT64);
  static Tensor Of(std::span<const double> elements, const Dims& dims, tl_dtype dtype);

  tl_tensor* get() const { return handle_.get(); }
  explicit operator bool() const { return handle_ != nullptr; }

  tl_dtype dtype() const { return tl_tensor_dtype(get()); }
  Shape shape() const;
  bool has_rank() const { return tl_tensor_rank(get()) != TL_UNKNOWN_RANK; }
  // Refuses a tensor whose rank is unknown.
  int64_t rank() const;
  // Counts an axis from the front, and checks it.
  int64_t Axis(int64_t axis) const;
  // TL_UNKNOWN_DIM if that, or the rank, is unknown.
  int64_t dim(int64_t axis) const { return has_rank() ? tl_tensor_dims(get())[Axis(axis)] : -1; }
  int64_t size() const { return tl_tensor_size(get()); }
  bool is_static() const { return size() >= 0; }
  bool is_concrete() const { return tl_tensor_is_concrete(get()); }

  // The elements of a concrete tensor, converted as by Cast.
  Dims Ints() const;
  std::vector<double> Floats() const;

 private:
  Tensor Cast(tl_dtype dtype) const;

  Owned<tl_tensor> handle_;
};

template <typename Tensors>
std::vector<tl_tensor*> HandlesOf(const Tensors& tensors) {
  std::vector<tl_tensor*> handles;
  handles.reserve(tensors.size());
  for (const Tensor& tensor : tensors) handles.push_back(tensor.get());
  return handles;
}

// Takes over the handles that a call gave.
std::vector<Tensor> Adopt(const std::vector<tl_tensor*>& handles);

// Runs an op that is ready.
std::vector<Tensor> RunOp(tl_op* op);

// A context for small sums, which lives as long as the process.
tl_context* Calculator();

}  // namespace tapeline::graphdef

// Sends the library's ops to the trace of an imported graph. Ops on constants are computed at
// once, and so is what can be told of a shape that is partly unknown.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "backends/graphdef/failure.h"
#include "backends/graphdef/tensor.h"

namespace tapeline::graphdef::importer {

struct Value;
struct Blank;
struct Padding;

// Gives this trip's item of a list, if the loop can hand it over without indexing.
using ItemSource = std::function<std::optional<Value>(const Value& list)>;

// What flows along one of the graph's edges.
struct Value : Tensor {
  Value() = default;
  Value(Tensor tensor) : Tensor(std::move(tensor)) {}

  // For a small integer symbol: its elements in float64, with NaN for those that are unknown.
  Tensor partial;
  // A tensor list is the stack of its items; or, until their shape is known, only `blank`.
  bool is_list = false;
  std::shared_ptr<const Blank> blank;
  // Set on the result of padding with zeros, which a convolution can do by itself.
  std::shared_ptr<const Padding> padding;
  // Set on the counter of a loop's trips.
  std::shared_ptr<const ItemSource> items;
};

using Values = std::vector<Value>;

struct Blank {
  Value length;
  tl_dtype dtype;
};

struct Padding {
  Value unpadded;
  Dims before;
  Dims after;
};

struct DType {
  tl_dtype number;
};

struct Attr {
  const char* name;
  std::variant<bool, int64_t, double, std::string, Dims, DType, Shape> value;
};
using Attrs = std::vector<Attr>;

// Each element of a small integer tensor, if it is known.
using KnownInts = std::vector<std::optional<int64_t>>;
// Gives none if the number of elements is unknown or large.
std::optional<KnownInts> KnownElements(const Value& value);

// Bounds the work that a file can cause while it is loaded.
class Allowance {
 public:
  Allowance(int64_t file_size, int64_t max_expansion);

  // Counts ops, or as much other work, and fails when functions have been expanded into too many.
  void CountOps(size_t count = 1);
  // Counts the bytes of a constant that the file does not spell out, and fails after too many.
  void CountExpansion(int64_t bytes);
  // Counts elements that are read or written, and gives whether there is time for them.
  bool Spend(int64_t elements);
  tl_context* folder() const { return folder_.get(); }

 private:
  int64_t max_ops_;
  int64_t max_expansion_;
  int64_t ops_ = 0;
  int64_t expansion_ = 0;
  int64_t spare_elements_;
  Owned<tl_context> folder_;
};

class Builder {
 public:
  // The ops are named `name`, for their errors.
  Builder(tl_context* trace, Allowance& allowance, std::string name = "")
      : trace_(trace), allowance_(&allowance), name_(std::move(name)) {}

  tl_context* trace() const { return trace_; }
  Allowance& allowance() const { return *allowance_; }

  Values OpAll(const char* type, const Values& inputs, const Attrs& attrs = {}) const;
  Value Op(const char* type, const Values& inputs, const Attrs& attrs = {}) const;

  static Value Scalar(double value, tl_dtype dtype);
  static Value Vector(const Dims& elements);

  Value Cast(const Value& x, tl_dtype dtype) const;
  // The dimensions as an int64 vector, and one of them as a scalar.
  Value ShapeOf(const Value& x) const;
  Value Dim(const Value& x, int64_t axis) const;
  Value Slice(const Value& x, int64_t axis, int64_t begin, int64_t end, int64_t step = 1) const;
  // x[..., index, ...], without that axis.
  Value Item(const Value& x, int64_t axis, int64_t index) const;
  Value Reshape(const Value& x, const Value& shape) const;
  // An op whose last operand is a shape. Its result keeps what is known of that.
  Value Shaped(const char* type, Values inputs, const Value& shape, Attrs attrs = {}) const;
  // The int64 numbers below `count`, a scalar.
  Value Iota(const Value& count) const;

 private:
  std::optional<Values> Fold(const char* type, const Values& inputs, const Attrs& attrs) const;
  std::optional<Tensor> FoldPartly(const char* type, const Values& inputs,
                                   const Attrs& attrs) const;
  Values Send(tl_context* ctx, const char* type, const Values& inputs, const Attrs& attrs) const;

  tl_context* trace_;
  Allowance* allowance_;
  std::string name_;
};

}  // namespace tapeline::graphdef::importer

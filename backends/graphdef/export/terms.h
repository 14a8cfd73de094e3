// Arithmetic on terms, and other short ways to add TensorFlow's ops to their graph.
#pragma once

#include <cstdint>
#include <string>

#include "backends/graphdef/export/graph.h"

namespace tapeline::graphdef::exporter {

// There is at least one input, and it tells the graph.
Term Op(const std::string& type, const Terms& inputs, Attrs attrs = {});

// A scalar of the same dtype.
Term Like(const Term& x, double value);

inline Term operator-(const Term& x) { return Op("Neg", {x}); }
inline Term operator+(const Term& x, const Term& y) { return Op("AddV2", {x, y}); }
inline Term operator-(const Term& x, const Term& y) { return Op("Sub", {x, y}); }
inline Term operator*(const Term& x, const Term& y) { return Op("Mul", {x, y}); }
inline Term operator/(const Term& x, const Term& y) { return Op("RealDiv", {x, y}); }
inline Term operator<(const Term& x, const Term& y) { return Op("Less", {x, y}); }
inline Term operator>=(const Term& x, const Term& y) { return Op("GreaterEqual", {x, y}); }
inline Term Equal(const Term& x, const Term& y) { return Op("Equal", {x, y}); }
inline Term And(const Term& x, const Term& y) { return Op("LogicalAnd", {x, y}); }
inline Term Or(const Term& x, const Term& y) { return Op("LogicalOr", {x, y}); }
inline Term Select(const Term& c, const Term& x, const Term& y) {
  return Op("SelectV2", {c, x, y});
}

// TensorFlow's own, which does not saturate.
Term Cast(const Term& x, tl_dtype dtype);
Term Bitcast(const Term& x, tl_dtype dtype);
// The bits of a float, as a signed integer.
Term BitsOf(const Term& x);

// Shapes are int64 vectors.
Term ShapeOf(const Term& x);
Term Reshape(const Term& x, const Term& shape);
Term Concat(const Terms& parts, int64_t axis = 0);
Term ExpandDims(const Term& x, int64_t axis);
Term Squeeze(const Term& x, const Dims& axes);
Term Transpose(const Term& x, const Dims& perm);
// Exchanges two axes, which are counted from the front.
Term SwapAxes(const Term& x, int64_t rank, int64_t a, int64_t b);
Term Gather(const Term& x, const Term& indices, int64_t axis);
// x[begin:end:step] along an axis, which may be counted from the end.
Term Slice(const Term& x, int64_t axis, int64_t begin, int64_t end, int64_t step = 1);
// The int64 numbers below a scalar.
Term Iota(const Term& count);
// `type` is a reduction, such as "Sum".
Term Reduce(const char* type, const Term& x, const Term& axes, bool keeps_dims);
Term Reduce(const char* type, const Term& x, const Dims& axes, bool keeps_dims);
Term AllAxes(const Term& x);
Term SumTo(const Term& x, const Term& shape);
// Of matrices, whose batches broadcast.
Term MatMul(const Term& a, const Term& b, bool transposes_a = false, bool transposes_b = false);

// Makes the graph fail with the message unless every element of `holds` is true.
void Require(const Term& holds, const std::string& message);

}  // namespace tapeline::graphdef::exporter
